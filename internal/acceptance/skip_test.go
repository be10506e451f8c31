package acceptance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// With the released table, the rest of the pool counts as the provider's own attributes.
func TestSkippingUnchangedPoolsChangesNoPlan(t *testing.T) {
	pool := func(name, body string) string { return rig.Block("node_pool", "name = \""+name+"\"\n"+body) }
	a := pool("a", "node_count = 1\n"+rig.Block("node_config.kubelet_config", "pod_pids_limit = 2000\ncpu_cfs_quota = false"))
	b := pool("b", rig.Block("node_config", `tags = ["web"]`))
	edits := map[string]string{
		"nothing":           a + b,
		"a row":             strings.Replace(a, "2000", "3000", 1) + b,
		"a reset":           strings.Replace(a, "cpu_cfs_quota = false", "", 1) + b,
		"an own attribute":  strings.Replace(a, "node_count = 1", "node_count = 2", 1) + b,
		"a removal":         a + pool("b", rig.Block("node_config", "")),
		"a replacement":     a + pool("b", rig.Block("node_config", "spot = true")),
		"a new pool":        a + b + pool("c", ""),
		"a pool that goes":  a,
		"the cluster alone": a + b + "deletion_protection = false\n",
	}
	for name, table := range map[string]container.Table{
		"released":   container.Cluster(),
		"whole pool": rig.Must(container.Cluster().Patch(container.AddPoolRows())),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			plans := map[bool]map[string]string{}
			for _, skip := range []bool{false, true} {
				r := rig.For(t, rig.Must(container.Wrap(schema.NewGRPCProviderServer(rig.Provider()), map[string]container.Table{provider.ClusterType: table},
					container.ServerOptions{SkipUnchangedPools: skip, ResetOnRemoval: func() bool { return true }})))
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
		})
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
