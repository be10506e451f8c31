package acceptance

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// With the released table, the rest of the pool counts as the provider's own attributes.
func TestSkippingUnchangedPoolsChangesNoPlan(t *testing.T) {
	a := poolBlock("a", "node_count = 1\n"+rig.Block("node_config.kubelet_config", "pod_pids_limit = 2000\ncpu_cfs_quota = false"))
	b := poolBlock("b", rig.Block("node_config", `tags = ["web"]`))
	edits := map[string]string{
		"nothing":           a + b,
		"a row":             strings.Replace(a, "2000", "3000", 1) + b,
		"a reset":           strings.Replace(a, "cpu_cfs_quota = false", "", 1) + b,
		"an own attribute":  strings.Replace(a, "node_count = 1", "node_count = 2", 1) + b,
		"a removal":         a + poolBlock("b", rig.Block("node_config", "")),
		"a replacement":     a + poolBlock("b", rig.Block("node_config", "spot = true")),
		"a new pool":        a + b + poolBlock("c", ""),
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

// The first pool is edited. The second is left alone, and does not write its management,
// which with the released table is a Computed block of the provider's own.
func TestSkippingBesideTheProvidersCustomizeDiff(t *testing.T) {
	const row, own = "node_pool.1.node_config.0.kubelet_config.0.pod_pids_limit", "node_pool.1.node_count"
	pool := func(name, limit string) string {
		return poolBlock(name, "node_count = 1\n"+rig.Block("node_config.kubelet_config", "pod_pids_limit = "+limit))
	}
	pools := func(limit string) string { return rig.Cluster(pool("a", limit) + pool("b", "2000")) }
	type outcome struct {
		Action, Row, Own string
		SawRow           bool
	}
	for name, c := range map[string]struct {
		customize func(*schema.ResourceDiff) error
		want      outcome
	}{
		"it changes nothing": {func(*schema.ResourceDiff) error { return nil }, outcome{"update", "2000", "1", false}},
		"it changes the skipped pool": {func(d *schema.ResourceDiff) error {
			list, _ := d.Get("node_pool").([]any)
			second, _ := list[1].(map[string]any)
			second["node_count"] = 3
			return d.SetNew("node_pool", list)
		}, outcome{"update", "2000", "3", true}},
		"it needs the row": {func(d *schema.ResourceDiff) error {
			if d.Get(row) == 0 {
				return errors.New("no limit")
			}
			return nil
		}, outcome{"update", "2000", "1", true}},
		"it replaces the cluster": {func(d *schema.ResourceDiff) error {
			return d.ForceNew("node_pool.0.node_config.0.kubelet_config.0.pod_pids_limit")
		}, outcome{"replace", "2000", "1", true}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var got outcome
			var editing bool
			p := rig.Provider()
			cluster := p.ResourcesMap[provider.ClusterType]
			cluster.CustomizeDiff = customdiff.All(cluster.CustomizeDiff, func(_ context.Context, d *schema.ResourceDiff, _ any) error {
				if !editing || d.Id() == "" {
					return nil
				}
				got.SawRow = d.Get(row) != 0
				return c.customize(d)
			})
			tables := map[string]container.Table{provider.ClusterType: container.Cluster()}
			r := rig.For(t, rig.Must(container.Wrap(schema.NewGRPCProviderServer(p), tables, container.ServerOptions{SkipUnchangedPools: true})))
			r.Converge(pools("2000"))
			editing = true
			change := rig.Must(r.TryPlan(pools("3000"))).Changes[0]
			leaves := leavesThatSaySomething(inspect.Tree(change.Planned))
			got.Action, got.Row, got.Own = fmt.Sprint(change.Action), strings.Trim(leaves[row], `"`), strings.Trim(leaves[own], `"`)
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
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
