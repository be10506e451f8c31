package acceptance

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/managed"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// wrapped returns a rig on a cluster resource with a CustomizeDiff of the provider's.
func wrapped(t *testing.T, skip bool, customize schema.CustomizeDiffFunc) *rig.Rig {
	t.Helper()
	p, table := provider.Empty(), rig.Must(container.Cluster().Patch(container.AddPoolRows("tags")))
	rig.Must(managed.Register(p, managed.Resources{provider.ClusterType: managed.Resource[gke.Cluster]{
		Table: table, Client: provider.Client, Own: managed.Own[gke.Cluster]{Resource: &schema.Resource{CustomizeDiff: customize}},
	}}))
	tables := map[string]container.Table{provider.ClusterType: table}
	return rig.For(t, rig.Must(container.Wrap(p.GRPCProvider(), tables, container.ServerOptions{SkipUnchangedPools: skip})))
}

func TestSkippingUnchangedPoolsChangesNoPlan(t *testing.T) {
	a := poolBlock("a", "node_count = 1\n"+rig.Block("node_config.kubelet_config", "pod_pids_limit = 2000\ncpu_cfs_quota = false"))
	b := poolBlock("b", rig.Block("node_config", `tags = ["web"]`))
	edits := map[string]string{
		"nothing":           a + b,
		"a row":             strings.Replace(a, "2000", "3000", 1) + b,
		"a reset":           strings.Replace(a, "cpu_cfs_quota = false", "", 1) + b,
		"an own attribute":  strings.Replace(a, "node_count = 1", "node_count = 2", 1) + b,
		"a removal":         a + poolBlock("b", rig.Block("node_config", "")),
		"a move":            b + a,
		"a new pool":        a + b + poolBlock("c", ""),
		"a pool that goes":  a,
		"the cluster alone": a + b + "deletion_protection = false\n",
	}
	plans := map[bool]map[string]string{}
	for _, skip := range []bool{false, true} {
		r := wrapped(t, skip, nil)
		r.Converge(rig.Cluster(a + b))
		plans[skip] = map[string]string{}
		for edit, pools := range edits {
			change := rig.Must(r.TryPlan(rig.Cluster(pools))).Changes[0]
			plans[skip][edit] = fmt.Sprint(change.Action, leavesThatSaySomething(inspect.Tree(change.Planned)))
		}
	}
	if diff := cmp.Diff(plans[false], plans[true]); diff != "" {
		t.Errorf("(-whole +skipping):\n%s", diff)
	}
}

func TestWhatTheProvidersCustomizeDiffSeesOfAnUnchangedPool(t *testing.T) {
	const limit = ".node_config.0.kubelet_config.0.pod_pids_limit"
	pool := func(name, limit string) string {
		return poolBlock(name, "node_count = 1\n"+rig.Block("node_config.kubelet_config", "pod_pids_limit = "+limit))
	}
	for skip, want := range map[bool]string{false: "3000 2000 1", true: "3000 0 1"} {
		var saw string
		r := wrapped(t, skip, func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			saw = fmt.Sprint(d.Get("node_pool.0"+limit), d.Get("node_pool.1"+limit), d.Get("node_pool.1.node_count"))
			return nil
		})
		r.Converge(rig.Cluster(pool("a", "2000") + pool("b", "2000")))
		rig.Must(r.TryPlan(rig.Cluster(pool("a", "3000") + pool("b", "2000"))))
		if diff := cmp.Diff(want, saw); diff != "" {
			t.Errorf("skip = %t: the edited row, the other pool's, and its own attribute (-want +got):\n%s", skip, diff)
		}
	}
}

// leavesThatSaySomething drops nulls and empty collections, between which the SDK's plans waver.
func leavesThatSaySomething(plan jsontree.Node) map[string]string {
	leaves := map[string]string{}
	for path, value := range jsontree.Leaves(plan) {
		if text := jsontree.Format(value); text != "null" && text != "[]" && text != "{}" {
			leaves[path] = text
		}
	}
	return leaves
}
