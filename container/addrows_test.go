package container

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"
)

func addedRows() []Field { return slices.Concat(restOfPool().Fields, restOfNodeConfig().Fields) }

func TestPoolRowsFitBothVersionsTogetherAndAlone(t *testing.T) {
	choices := [][]string{nil}
	for _, row := range addedRows() {
		choices = append(choices, []string{row.Name})
	}
	for _, names := range choices {
		pool, cluster := patched(t, NodePool(), AddPoolRows(names...)), patched(t, Cluster(), AddPoolRows(names...))
		problems := []error{Fit[gke.NodePool](pool), Fit[beta.NodePool](pool), Fit[gke.Cluster](cluster), Fit[beta.Cluster](cluster)}
		for _, table := range []Table{pool, cluster} {
			r := &schema.Resource{}
			problems = append(problems, table.Install(r), schema.InternalMap(r.SchemaMap()).InternalValidate(nil))
		}
		if err := errors.Join(problems...); err != nil {
			t.Errorf("AddPoolRows(%q): %v", names, err)
		}
	}
}

// An import claims Optional rows, so one that cannot be updated would let an omission replace the pool.
func TestOnlySpotAndPreemptibleAreOptionalAndImmutable(t *testing.T) {
	var got []string
	var find func(row Field, forceNew bool)
	find = func(row Field, forceNew bool) {
		if forceNew = forceNew || row.ForceNew; forceNew && row.Mode == Optional {
			got = append(got, row.Name)
		}
		for _, child := range row.Fields {
			find(child, forceNew)
		}
	}
	for _, row := range addedRows() {
		find(row, false)
	}
	if diff := cmp.Diff([]string{"spot", "preemptible"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSpellings(t *testing.T) {
	const subnetwork = "projects/p/regions/r/subnetworks/s"
	for _, c := range []struct {
		same          func(held, written string) bool
		held, written string
		want          bool
	}{
		{versionSatisfies, "1.33.5-gke.100", "1.33", true},
		{versionSatisfies, "1.33.5-gke.100", "1.33.5", true},
		{versionSatisfies, "1.33.5-gke.100", "1.3", false},
		{versionSatisfies, "1.33.51-gke.100", "1.33.5", false},
		{versionSatisfies, "1.33.5-gke.100", "1.33.5-gke.10", false},
		{blockSatisfies, "10.4.0.0/20", "/20", true},
		{blockSatisfies, "10.4.0.0/20", "10.4.0.1/20", true},
		{blockSatisfies, "10.4.0.0/20", "/2", false},
		{blockSatisfies, "10.4.0.0/20", "10.8.0.0/20", false},
		{blockSatisfies, "", "x", false},
		{sameResource, subnetwork, "s", true},
		{sameResource, "s", subnetwork, true},
		{sameResource, subnetwork, "https://compute.example/compute/v1/" + subnetwork, true},
		{sameResource, "projects/p/regions/r/subnetworks/xs", "s", false},
		{sameResource, subnetwork, "projects/q/regions/r/subnetworks/s", false},
	} {
		if got := c.same(c.held, c.written); got != c.want {
			t.Errorf("GKE holds %q and %q is written: the same is %t, want %t", c.held, c.written, got, c.want)
		}
	}
}

// attributeTypes lists a schema in the words of upstream-nodepool-schema.tsv.
func attributeTypes(t *testing.T, block *schema.Resource, prefix string, into map[string]string) {
	t.Helper()
	types := block.CoreConfigSchema().Attributes
	for name, s := range block.SchemaMap() {
		if inner, nested := s.Elem.(*schema.Resource); nested && types[name] == nil {
			into[prefix+name] = "block " + strings.ToLower(strings.TrimPrefix(s.Type.String(), "Type"))
			attributeTypes(t, inner, prefix+name+".", into)
			continue
		}
		text, err := types[name].Type.MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		into[prefix+name] = strings.NewReplacer(`"`, "", ",", ", ", ":", ": ").Replace(string(text))
	}
}

func TestWholePoolHasUpstreamsAttributes(t *testing.T) {
	shared := os.Getenv("GKESHIM_SHARED")
	if shared == "" {
		shared = "../../shared"
	}
	listing, err := os.ReadFile(filepath.Join(shared, "upstream-nodepool-schema.tsv"))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("upstream's schema does not lie beside the checkout; see docs/testing.md")
	} else if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		if line, ok := strings.CutPrefix(strings.TrimSpace(line), "google_container_node_pool."); ok {
			columns := strings.Split(line, "\t")
			if words := strings.Fields(columns[1]); words[0] == "block" {
				columns[1] = "block " + words[1]
			}
			want[columns[0]] = columns[1]
		}
	}
	// The provider has the first line's, and the v1 API does not back the second's.
	notRows := strings.Fields(`id project location cluster name node_count timeouts
		deletion_policy operation name_prefix managed_instance_group_urls node_config.host_maintenance_policy`)
	maps.DeleteFunc(want, func(path, _ string) bool {
		return slices.ContainsFunc(notRows, func(name string) bool { return strings.HasPrefix(path+".", name+".") })
	})
	// The library's record.
	want["written"], want["undeclared"] = "string", "[list, string]"

	r, got := &schema.Resource{}, map[string]string{}
	if err := patched(t, NodePool(), AddPoolRows(), Upstream("7.33.0")).Install(r); err != nil {
		t.Fatal(err)
	}
	attributeTypes(t, r, "", got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-upstream +ours):\n%s", diff)
	}
}
