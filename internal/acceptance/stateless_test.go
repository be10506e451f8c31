package acceptance

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// Config Connector keeps no state: it builds one on every reconcile from what it has observed.
func TestTaintsConvergeWithoutState(t *testing.T) {
	taints := func(keys ...string) (list []any) {
		for _, key := range keys {
			list = append(list, map[string]any{"key": key, "value": "1", "effect": "NO_SCHEDULE"})
		}
		return list
	}
	for name, c := range map[string]struct {
		managed, spec []string
		want          []string
	}{
		"nothing to do":         {[]string{"a"}, []string{"a"}, []string{"a", "theirs"}},
		"one is added":          {[]string{"a"}, []string{"a", "b"}, []string{"a", "b", "theirs"}},
		"one is removed":        {[]string{"a"}, nil, []string{"theirs"}},
		"all are taken as ours": {[]string{"a", "theirs"}, []string{"b"}, []string{"b"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := rig.Provider()
			r, resource := rig.For(t, schema.NewGRPCProviderServer(p)), p.ResourcesMap[provider.NodePoolType]
			r.Converge(rig.Pool(""))
			rig.Check(t, r.GKE.Set("c/p", "config.taints",
				`[{"key": "a", "value": "1", "effect": "NO_SCHEDULE"}, {"key": "theirs", "value": "1", "effect": "NO_SCHEDULE"}]`))
			config := terraform.NewResourceConfigRaw(map[string]any{
				"name": "p", "cluster": "c", "location": "us-central1-a", "node_config": []any{map[string]any{"taint": taints(c.spec...)}},
			})
			reconcile := func(managed []string) (busy bool) {
				d := resource.Data(&terraform.InstanceState{ID: "projects/p/locations/us-central1-a/clusters/c/nodePools/p"})
				rig.Check(t, d.Set("node_config", []any{map[string]any{"taint": taints(managed...), "effective_taints": taints(managed...)}}))
				state, diags := resource.RefreshWithoutUpgrade(t.Context(), d.State(), p.Meta())
				diff := rig.Must(resource.Diff(t.Context(), state, config, p.Meta()))
				if !diff.Empty() {
					_, diags = resource.Apply(t.Context(), state, diff, p.Meta())
				}
				if diags.HasError() {
					t.Fatal(diags)
				}
				return !diff.Empty()
			}
			reconcile(c.managed)
			if reconcile(c.spec) {
				t.Error("the second reconcile still has a diff")
			}
			var keys []string
			for _, taint := range jsontree.Get[jsontree.List](inspect.Held(r.GKE.Emulator)["c/p"], "config.taints") {
				keys = append(keys, jsontree.Get[string](taint, "key"))
			}
			if diff := cmp.Diff(c.want, keys); diff != "" {
				t.Errorf("the taints that GKE holds (-want +got):\n%s", diff)
			}
		})
	}
}
