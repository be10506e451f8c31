package acceptance

import (
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// The comparison is ImportStateVerify's: the state of the last apply, with no refresh since.
func TestAnImportHasTheStateOfTheLastApply(t *testing.T) {
	nodeConfig := func(body string) string { return rig.Block("node_config", body) }
	pool := func(name, body string) string { return rig.Block("node_pool", `name = "`+name+"\"\n"+nodeConfig(body)) }
	taint := func(key string) string {
		return rig.Block("taint", `key = "`+key+"\"\nvalue = \"1\"\neffect = \"NO_SCHEDULE\"")
	}
	const n1, tags = "machine_type = \"n1-standard-4\"\n", "tags = [\"new\"]\n"
	cluster := func(body string) string { return rig.Cluster("initial_node_count = 1\n" + body) }
	for name, c := range map[string]struct {
		address string
		configs []string
		// refused is applied before the last of configs, and GKE turns it down.
		refused string
	}{
		"a pool changes": {address: rig.PoolAddress, configs: []string{rig.Pool(nodeConfig(n1)), rig.Pool(nodeConfig(n1 + tags + taint("a")))}},
		"the default pool gets a taint": {address: rig.ClusterAddress, configs: []string{
			cluster(nodeConfig(taint("b"))), cluster(nodeConfig(taint("a") + taint("b"))),
		}},
		"the default pool loses a block": {address: rig.ClusterAddress, configs: []string{
			cluster(""), cluster(nodeConfig(rig.Block("linux_node_config.node_kernel_module_loading", `policy = "ENFORCE_SIGNED_MODULES"`))),
			cluster(nodeConfig(rig.Block("linux_node_config", `cgroup_mode = "CGROUP_MODE_V2"`))),
		}},
		"the first pool changes": {address: rig.ClusterAddress, configs: []string{
			rig.Cluster(pool("a", "") + pool("b", n1)), rig.Cluster(pool("a", tags+taint("a")) + pool("b", n1)),
		}},
		"the first pool has left": {address: rig.ClusterAddress, configs: []string{
			rig.Cluster(pool("a", tags) + pool("b", n1+taint("b"))), rig.Cluster(pool("b", n1+taint("b"))), rig.Cluster(pool("b", n1+taint("b"))),
		}},
		"an update has failed": {
			address: rig.ClusterAddress, configs: []string{cluster(""), cluster(nodeConfig(tags))}, refused: cluster(nodeConfig(taint("a"))),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			for i, config := range c.configs {
				if c.refused != "" && i == len(c.configs)-1 {
					rig.Check(t, r.GKE.Inject(containertest.Denied))
					if err := r.Apply(t.Context(), rig.Must(r.TryPlan(c.refused))); err == nil {
						t.Fatal("the update was not refused")
					}
				}
				r.Converge(config)
			}
			applied, id := inspect.Tree(r.State[c.address].Value), r.Stored(c.address, "id")
			clear(r.State)
			plan, err := r.TryPlan(c.configs[len(c.configs)-1] + rig.Block("import", "to = "+c.address+"\nid = "+id))
			rig.Check(t, err)
			if diff := cmp.Diff(verified(applied), verified(inspect.Tree(plan.Changes[0].Prior))); diff != "" {
				t.Errorf("the states differ (-applied +imported):\n%s", diff)
			}
		})
	}
}

// verified returns the values that ImportStateVerify compares, which leaves out nulls and empty collections.
func verified(state jsontree.Node) map[string]string {
	leaves := jsontree.Leaves(state)
	maps.DeleteFunc(leaves, func(_, value string) bool { return value == "null" || value == "[]" || value == "{}" })
	return leaves
}
