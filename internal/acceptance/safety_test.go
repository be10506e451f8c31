package acceptance

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// These tests need more than the scenarios in testdata/scenarios/safety can say.

// poolsAtGKE returns the sorted names of the pools of the cluster "k".
func poolsAtGKE(r *rig.Rig) (names []string) {
	for _, resource := range r.GKE.Resources() {
		if name, ok := strings.CutPrefix(resource, "k/"); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func poolBlock(name, body string) string {
	return rig.Block("node_pool", fmt.Sprintf("name = %q\n%s", name, body))
}

func importBlock(address, id string) string {
	return fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", address, id)
}

// The provider has no server wrapper here, so Install and expand.Update do it all.
// In each case, the blocks give way to one for a pool named "new".
func TestOnlyDeclaredPoolsAreDeletedWithoutTheWrapper(t *testing.T) {
	open := func(folder string) func(*testing.T, *rig.Rig) {
		return func(t *testing.T, r *rig.Rig) {
			rig.Check(t, r.GKE.Seed(frozenFile(folder, "gke.json")))
			rig.Check(t, r.Load(t.Context(), frozenFile(folder, "state.json")))
			maps.DeleteFunc(r.State, func(address string, _ driver.Object) bool { return address != rig.ClusterAddress })
		}
	}
	apply := func(body string) func(*testing.T, *rig.Rig) {
		return func(_ *testing.T, r *rig.Rig) { r.Converge(rig.Cluster(body)) }
	}
	for name, c := range map[string]struct {
		start       func(*testing.T, *rig.Rig)
		left, letGo []string
	}{
		"declared":     {apply(poolBlock("old", "")), []string{"new"}, nil},
		"default pool": {apply("initial_node_count = 1"), []string{"default-pool", "new"}, []string{"default-pool"}},
		"left out": {func(t *testing.T, r *rig.Rig) {
			apply(poolBlock("old", ""))(t, r)
			apply("")(t, r)
		}, []string{"new", "old"}, []string{"old"}},
		"release 1":  {open("gkeshim-1"), []string{"inline", "new", "p"}, []string{"inline"}},
		"release 2":  {open("gkeshim-2"), []string{"inline", "new", "p"}, []string{"inline"}},
		"upstream 4": {open("upstream-4.81.0"), []string{"default-pool", "new", "p"}, []string{"default-pool"}},
		"upstream 7": {open("upstream-7.33.0"), []string{"default-pool", "new", "p"}, []string{"default-pool"}},
		"import": {func(t *testing.T, r *rig.Rig) {
			rig.Check(t, r.GKE.Seed([]byte(`{"name": "k", "nodePools": [{"name": "a"}, {"name": "b"}]}`)))
			r.Converge(rig.Cluster("") + importBlock(rig.ClusterAddress, "p/us-central1-a/k"))
		}, []string{"a", "b", "new"}, []string{"a", "b"}},
	} {
		for _, refresh := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s/refresh=%t", name, refresh), func(t *testing.T) {
				t.Parallel()
				r := rig.For(t, schema.NewGRPCProviderServer(rig.Provider()))
				c.start(t, r)
				r.SkipRefresh = !refresh
				plan, _ := r.Converge(rig.Cluster(poolBlock("new", "")))
				if diff := cmp.Diff(c.left, poolsAtGKE(r)); diff != "" {
					t.Errorf("pools at GKE (-want +got):\n%s", diff)
				}
				named := slices.DeleteFunc(poolsAtGKE(r), func(pool string) bool {
					return !strings.Contains(strings.Join(plan.Warnings, ""), fmt.Sprintf("%q leaves the state", pool))
				})
				if diff := cmp.Diff(strings.Join(c.letGo, " "), strings.Join(named, " ")); diff != "" {
					t.Errorf("pools that a warning lets go of (-want +got):\n%s", diff)
				}
			})
		}
	}
}

func TestAFailedRemovalOfTheDefaultPoolTaintsNothing(t *testing.T) {
	r, config := rig.New(t), rig.Cluster("initial_node_count = 1\nremove_default_node_pool = true")
	rig.Check(t, r.GKE.Inject(containertest.NoFault, containertest.OperationFails))
	plan := rig.Must(r.TryPlan(config))
	rig.Check(t, r.Apply(t.Context(), plan))
	if !strings.Contains(strings.Join(plan.Warnings, ""), "not removed yet") {
		t.Errorf("the warnings are %q", plan.Warnings)
	}
	if pending := r.Pending(config); pending[0] != "update "+rig.ClusterAddress || !slices.Contains(pending, "remove_default_node_pool: false -> true") {
		t.Errorf("the next plan is %q", pending)
	}
	if r.Converge(config); poolsAtGKE(r) != nil {
		t.Errorf("GKE still has %q", poolsAtGKE(r))
	}
}

func TestEffectiveTaintsAreUnknownOnlyWhereThePlanChangesThem(t *testing.T) {
	nodes := func(value, more string) string {
		return rig.Block("node_config", more+"\n"+rig.Block("taint", fmt.Sprintf("key = \"team\"\nvalue = %q\neffect = \"NO_EXECUTE\"", value)))
	}
	a, b := poolBlock("a", nodes("1", "")), poolBlock("b", nodes("2", ""))
	const own, first, second = "node_config.0.effective_taints", "node_pool.0.node_config.0.effective_taints", "node_pool.1.node_config.0.effective_taints"
	for name, c := range map[string]struct {
		before, after string
		unknown       []string
	}{
		"edited":       {rig.Pool(nodes("1", "")), rig.Pool(nodes("2", "")), []string{own}},
		"removed":      {rig.Pool(nodes("1", "")), rig.Pool("node_config {}"), []string{own}},
		"another edit": {rig.Pool(nodes("1", "")), rig.Pool(nodes("1", `labels = { a = "b" }`)), nil},
		"default pool": {rig.Cluster(nodes("1", "")), rig.Cluster(nodes("2", "")), []string{own, first}},
		"one of two":   {rig.Cluster(a + b), rig.Cluster(a + poolBlock("b", nodes("3", ""))), []string{second}},
		"the first":    {rig.Cluster(a + b), rig.Cluster(poolBlock("a", nodes("3", "")) + b), []string{own, first}},
		"swapped":      {rig.Cluster(a + b), rig.Cluster(b + a), nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.Converge(c.before)
			plan, _ := r.Converge(c.after)
			planned := inspect.Tree(plan.Changes[0].Planned)
			unknown := slices.DeleteFunc([]string{own, first, second}, func(path string) bool { return jsontree.Get[string](planned, path) != inspect.Unknown })
			if diff := cmp.Diff(strings.Join(c.unknown, " "), strings.Join(unknown, " ")); diff != "" {
				t.Errorf("unknown in the plan (-want +got):\n%s", diff)
			}
		})
	}
}

// TestMovingAPoolOutAndBack follows the recipe in docs/pools.md through a real CLI.
func TestMovingAPoolOutAndBack(t *testing.T) {
	binary := buildProvider(t)
	settings := "node_count = 2\n" + rig.Block("autoscaling", "max_node_count = 3") + rig.Block("node_config",
		rig.Block("taint", "key = \"team\"\nvalue = \"a\"\neffect = \"NO_SCHEDULE\"")+rig.Block("kubelet_config", "cpu_cfs_quota = false"))
	moved, resource := poolBlock("p", settings), strings.Replace(rig.Pool(settings), `"c"`, rig.ClusterAddress+".name", 1)
	importCluster := importBlock(rig.ClusterAddress, "p/us-central1-a/k")
	for name, c := range map[string]struct {
		others string
		pools  []string
	}{
		"first of two": {poolBlock("web", rig.Block("node_config", `machine_type = "n2-standard-4"`)), []string{"p", "web"}},
		"only block":   {"", []string{"p"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cli := newCLI(t, rig.New(t), binary, "")
			step := func(stage, config string) {
				t.Helper()
				if plan := cli.apply(config); plan != "" {
					t.Fatalf("%s: the next plan is not empty: %s", stage, plan)
				}
				if diff := cmp.Diff(c.pools, poolsAtGKE(cli.Rig)); diff != "" {
					t.Fatalf("%s: pools at GKE (-want +got):\n%s", stage, diff)
				}
				if sent := cli.Sent(); sent != nil && stage != "create" {
					t.Fatalf("%s sends %s", stage, jsontree.Format(sent))
				}
			}
			step("create", rig.Cluster(moved+c.others))

			cli.terraform("state", "rm", rig.ClusterAddress)
			step("out", rig.Cluster(c.others)+importCluster+resource+importBlock(rig.PoolAddress, "p/us-central1-a/k/p"))

			cli.terraform("state", "rm", rig.ClusterAddress, rig.PoolAddress)
			step("back", rig.Cluster(c.others+moved)+importCluster)
		})
	}
}

func TestAPlanSaysOneThingOfAPoolThatItDeletes(t *testing.T) {
	const removes = "remove_default_node_pool = true\n"
	for name, c := range map[string]struct{ before, after string }{
		"a first block comes": {"", removes + poolBlock("web", "")},
		"its own block goes":  {poolBlock("default-pool", ""), removes},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.Converge(rig.Cluster(c.before))
			plan, _ := r.Converge(rig.Cluster(c.after))
			if all := strings.Join(plan.Warnings, "\n"); !strings.Contains(all, `"default-pool" will be deleted`) || strings.Contains(all, "is not deleted") {
				t.Errorf("the warnings are:\n%s", all)
			}
		})
	}
}
