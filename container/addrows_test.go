package container

import (
	"errors"
	"slices"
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

func TestClusterRowsFitBothVersionsTogetherAndAlone(t *testing.T) {
	choices := [][]string{nil}
	for _, row := range restOfCluster().Fields {
		choices = append(choices, []string{row.Name})
	}
	for _, names := range choices {
		table, r := patched(t, Cluster(), AddClusterRows(names...)), &schema.Resource{}
		err := errors.Join(Fit[gke.Cluster](table), Fit[beta.Cluster](table), table.Install(r), schema.InternalMap(r.SchemaMap()).InternalValidate(nil))
		if err != nil {
			t.Errorf("AddClusterRows(%q): %v", names, err)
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
