package provider_test

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// upstreamTypes reads a listing of upstream's schema: a path, a type and flags on each line.
func upstreamTypes(t *testing.T, file, resource string) map[string]string {
	t.Helper()
	listing, err := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("GKESHIM_SHARED"), "../../../shared"), file))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("upstream's schema does not lie beside the checkout; see docs/testing.md")
	}
	rig.Check(t, err)
	types := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		if line, ok := strings.CutPrefix(strings.TrimSpace(line), resource+"."); ok {
			columns := strings.Split(line, "\t")
			if words := strings.Fields(columns[1]); words[0] == "block" {
				columns[1] = "block " + words[1]
			} else if strings.Contains(columns[2], "sensitive") {
				columns[1] += " sensitive"
			}
			types[columns[0]] = columns[1]
		}
	}
	return types
}

// listTypes lists a schema in the same words.
func listTypes(block *tfprotov5.SchemaBlock, prefix string, into map[string]string) {
	for _, a := range block.Attributes {
		text := rig.Must(a.Type.MarshalJSON()) //nolint:staticcheck // the listing has types as the protocol spells them
		into[prefix+a.Name] = strings.NewReplacer(`"`, "", ",", ", ", ":", ": ").Replace(string(text))
		if a.Sensitive {
			into[prefix+a.Name] += " sensitive"
		}
	}
	for _, b := range block.BlockTypes {
		into[prefix+b.TypeName] = strings.ToLower(fmt.Sprint("block ", b.Nesting))
		listTypes(b.Block, prefix+b.TypeName+".", into)
	}
}

func TestSchemaIsUpstreams(t *testing.T) {
	tables := map[string]container.Table{}
	for resource, table := range rig.Must(provider.Tables()) {
		tables[resource] = rig.Must(table.Patch(container.Upstream("7.33.0")))
	}
	schemas := rig.Must(rig.Must(provider.Register(provider.Empty(), tables)).GetProviderSchema(t.Context(), &tfprotov5.GetProviderSchemaRequest{}))
	for _, c := range []struct {
		resource, file string
		// ours has what upstream 7.33.0 lacks and is no row, and unlisted the paths that are not compared.
		ours, unlisted string
	}{
		{provider.NodePoolType, "upstream-nodepool-schema.tsv", "written undeclared ignore_node_count_changes timeouts.read", "node_config.host_maintenance_policy"},
		{provider.ClusterType, "upstream-cluster-schema.tsv", "written undeclared default_pool_status ignore_node_count_changes skip_node_pool_refresh", "node_config. node_pool."},
	} {
		t.Run(c.resource, func(t *testing.T) {
			want, got := upstreamTypes(t, c.file, c.resource), map[string]string{}
			listTypes(schemas.ResourceSchemas[c.resource].Block, "", got)
			unlisted := func(path, _ string) bool {
				return slices.ContainsFunc(strings.Fields(c.unlisted), func(prefix string) bool { return strings.HasPrefix(path, prefix) })
			}
			maps.DeleteFunc(want, unlisted)
			maps.DeleteFunc(got, unlisted)
			for name := range strings.FieldsSeq(c.ours) {
				want[name] = cmp.Or(got[name], "an attribute")
			}
			if diff := gocmp.Diff(want, got); diff != "" {
				t.Errorf("(-upstream +ours):\n%s", diff)
			}
		})
	}
}
