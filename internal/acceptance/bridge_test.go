package acceptance

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// bridges turn a true raw configuration into what callers outside the protocol pass.
var bridges = map[string]func(cty.Value) cty.Value{
	"no raw values":     func(cty.Value) cty.Value { return cty.NilVal },
	"not an object":     func(cty.Value) cty.Value { return cty.StringVal("{}") },
	"an empty object":   func(cty.Value) cty.Value { return cty.EmptyObjectVal },
	"a true raw config": func(v cty.Value) cty.Value { return v },
	"null for empty lists": mapLists(func(list cty.Value, _ int) cty.Value {
		if list.LengthInt() == 0 {
			return cty.NullVal(list.Type())
		}
		return list
	}),
	"one inline pool only": mapLists(func(list cty.Value, depth int) cty.Value {
		if depth == 1 && list.LengthInt() > 1 {
			return cty.ListVal(list.AsValueSlice()[:1])
		}
		return list
	}),
	"nested blocks missing": mapLists(func(list cty.Value, depth int) cty.Value {
		if depth > 1 && list.Type().ElementType().IsObjectType() {
			return cty.ListValEmpty(list.Type().ElementType())
		}
		return list
	}),
}

func mapLists(f func(list cty.Value, depth int) cty.Value) func(cty.Value) cty.Value {
	return func(v cty.Value) cty.Value {
		return rig.Must(cty.Transform(v, func(path cty.Path, v cty.Value) (cty.Value, error) {
			if v.Type().IsListType() && !v.IsNull() {
				return f(v, len(path)), nil
			}
			return v, nil
		}))
	}
}

// bridgeStep gives a configuration in JSON, and what GKE must then hold by resource and path.
type bridgeStep struct {
	config string
	held   map[[2]string]string
	idle   bool
}

func TestBridges(t *testing.T) {
	const kubelet, quota = `"node_config": [{"kubelet_config": [{%s}]}]`, "config.kubeletConfig.cpuCfsQuota"
	k := func(body string) string { return fmt.Sprintf(kubelet, body) }
	pool := func(config, path, held string) bridgeStep {
		return bridgeStep{config: config, held: map[[2]string]string{{"c/p", path}: held}}
	}
	const taints = `"node_config": [{"taint": [{"key": "%s", "value": "", "effect": "NO_SCHEDULE"}, {"key": "%s", "value": "", "effect": "NO_SCHEDULE"}]}]`
	const rollout = `"cluster_autoscaling": [{"auto_provisioning_defaults": [{"upgrade_settings": [{"blue_green_settings": [{"standard_rollout_policy": [{%s}]}]}]}]}]`
	const rolloutAPI = "autoscaling.autoprovisioningNodePoolDefaults.upgradeSettings.blueGreenSettings.standardRolloutPolicy"
	a, b := `{"name": "a", `+k(`"cpu_cfs_quota": false`)+`}`, `{"name": "b", `+k(`"pod_pids_limit": 2000`)+`}`
	quotas := map[[2]string]string{{"k/a", quota}: "false", {"k/b", quota}: "null"}

	for _, c := range []struct {
		name, resource string
		steps          []bridgeStep
	}{
		{"unwritten quota", provider.NodePoolType, []bridgeStep{
			pool(k(`"pod_pids_limit": 2000`), quota, "null"),
			pool(k(`"pod_pids_limit": 3000`), quota, "null"),
			{config: k(`"pod_pids_limit": 3000, "cpu_cfs_quota": true, "topology_manager": [{"policy": "none"}]`), idle: true},
			pool(k(`"cpu_cfs_quota": false`), quota, "false"),
		}},
		{"written quota", provider.NodePoolType, []bridgeStep{
			pool(k(`"cpu_cfs_quota": false`), quota, "false"),
			pool(k(`"cpu_cfs_quota": false, "topology_manager": [{"scope": "pod"}]`), quota, "false"),
			{config: `"node_config": [{"kubelet_config": []}]`, idle: true},
			pool(k(`"cpu_cfs_quota": true`), "config.kubeletConfig.topologyManager", "null"),
		}},
		{"autoscaling", provider.NodePoolType, []bridgeStep{
			pool(`"autoscaling": [{"max_node_count": 2}]`, "autoscaling.maxNodeCount", "2"),
			pool(`"autoscaling": [{"total_max_node_count": 2}]`, "autoscaling.maxNodeCount", "null"),
			pool(`"node_config": []`, "autoscaling", "{}"),
		}},
		{"labels and taints", provider.NodePoolType, []bridgeStep{
			pool(`"node_config": [{"labels": {"a": "1"}}]`, "config.labels", `{"a":"1"}`),
			pool(`"node_config": [{"labels": {"a": ""}}]`, "config.labels", `{"a":""}`),
			pool(fmt.Sprintf(taints, "x", "y"), "config.labels", `{"a":""}`),
			{config: fmt.Sprintf(taints, "y", "x"), idle: true},
			{config: `"node_config": [{"labels": {}}]`, held: map[[2]string]string{{"c/p", "config.labels"}: "null", {"c/p", "config.taints"}: "null"}},
		}},
		{"one-of", provider.ClusterType, []bridgeStep{
			{config: fmt.Sprintf(rollout, `"batch_percentage": 0.5`)},
			{config: fmt.Sprintf(rollout, `"batch_node_count": 2`), held: map[[2]string]string{{"k", rolloutAPI}: `{"batchNodeCount":2}`}},
			{config: fmt.Sprintf(rollout, ``), idle: true},
		}},
		{"inline pools", provider.ClusterType, []bridgeStep{
			{config: `"node_pool": [` + b + `,` + a + `]`, held: quotas},
			{config: `"node_pool": [` + a + `,` + b + `]`, held: quotas},
			{config: `"node_pool": [` + b + `]`, held: map[[2]string]string{{"k/b", quota}: "null", {"k/a", ""}: "null"}},
			{config: `"node_pool": [` + b + `,` + a + `]`, held: quotas},
		}},
	} {
		for bridge, raw := range bridges {
			t.Run(c.name+"/"+bridge, func(t *testing.T) {
				t.Parallel()
				runBridge(t, c.resource, raw, c.steps)
			})
		}
	}
}

func runBridge(t *testing.T, resourceType string, raw func(cty.Value) cty.Value, steps []bridgeStep) {
	p := rig.Provider()
	r, resource := rig.For(t, schema.NewGRPCProviderServer(p)), p.ResourcesMap[resourceType]
	names := map[string]string{provider.NodePoolType: `"name": "p", "cluster": "c"`, provider.ClusterType: `"name": "k"`}
	block, state := resource.CoreConfigSchema(), &terraform.InstanceState{}
	for i, step := range steps {
		var config map[string]any
		rig.Check(t, json.Unmarshal(fmt.Appendf(nil, `{"location": "us-central1-a", %s, %s}`, names[resourceType], step.config), &config))
		diff := func() *terraform.InstanceDiff {
			if state.RawConfig = raw(rig.Must(schema.JSONMapToStateValue(config, block))); state.RawConfig != cty.NilVal {
				// Upjet passes the old state as the raw plan here.
				state.RawPlan = rig.Must(state.AttrsAsObjectValue(block.ImpliedType()))
			}
			return rig.Must(resource.Diff(t.Context(), state, terraform.NewResourceConfigRaw(config), p.Meta()))
		}
		changes := diff()
		if changes.Empty() != step.idle {
			t.Fatalf("step %d: want idle = %t, got the diff %#v", i+1, step.idle, changes)
		} else if step.idle {
			continue
		}
		if state.RawConfig != cty.NilVal {
			// And here, one that holds only what changed.
			changes.RawPlan, _ = changes.ApplyToValue(cty.EmptyObjectVal, block)
		}
		var diags diag.Diagnostics
		if state, diags = resource.Apply(t.Context(), state, changes, p.Meta()); diags.HasError() {
			t.Fatalf("step %d: %v", i+1, diags)
		}
		for where, want := range step.held {
			if got := r.Held(where[0], where[1]); got != want {
				t.Fatalf("step %d: %s %s is %s, want %s; sent %s", i+1, where[0], where[1], got, want, jsontree.Format(r.Sent()))
			}
		}
		if state, diags = resource.RefreshWithoutUpgrade(t.Context(), state, p.Meta()); diags.HasError() || !diff().Empty() {
			t.Fatalf("step %d: the next diff is %#v (%v)", i+1, diff(), diags)
		}
	}
}
