package scenario

import (
	"context"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// grownProvider is the reference provider with more attributes in every pool.
func grownProvider() *schema.Provider {
	p := rig.Provider()
	inline, _ := p.ResourcesMap[provider.ClusterType].Schema["node_pool"].Elem.(*schema.Resource)
	for _, pool := range []*schema.Resource{p.ResourcesMap[provider.NodePoolType], inline} {
		pool.Schema["added_output"] = &schema.Schema{Type: schema.TypeString, Computed: true}
		pool.Schema["added_setting"] = &schema.Schema{Type: schema.TypeString, Computed: true, Optional: true}
		pool.Schema["unused_flag"] = &schema.Schema{Type: schema.TypeBool, Optional: true}
		pool.Schema["unused_count"] = &schema.Schema{Type: schema.TypeInt, Optional: true, Computed: true}
	}
	return p
}

// grown fills in the added attributes on a refresh, and plans effective_taints as unknown in every update.
type grown struct{ tfprotov5.ProviderServer }

func (g grown) set(ctx context.Context, resourceType string, packed *tfprotov5.DynamicValue, prefix string, to any) *tfprotov5.DynamicValue {
	t := rig.Must(g.GetProviderSchema(ctx, &tfprotov5.GetProviderSchemaRequest{})).ResourceSchemas[resourceType].ValueType()
	v := rig.Must(tftypes.Transform(rig.Must(packed.Unmarshal(t)), func(path *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if name, _ := path.LastStep().(tftypes.AttributeName); strings.HasPrefix(string(name), prefix) {
			return tftypes.NewValue(v.Type(), to), nil
		}
		return v, nil
	}))
	return new(rig.Must(tfprotov5.NewDynamicValue(t, v)))
}

func (g grown) ReadResource(ctx context.Context, req *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	resp := rig.Must(g.ProviderServer.ReadResource(ctx, req))
	if resp.NewState != nil {
		resp.NewState = g.set(ctx, req.TypeName, resp.NewState, "added_", "filled")
	}
	return resp, nil
}

func (g grown) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	resp := rig.Must(g.ProviderServer.PlanResourceChange(ctx, req))
	if resp.PlannedState == nil || len(req.PriorState.MsgPack) <= 1 {
		return resp, nil
	}
	t := rig.Must(g.GetProviderSchema(ctx, &tfprotov5.GetProviderSchemaRequest{})).ResourceSchemas[req.TypeName].ValueType()
	if !rig.Must(resp.PlannedState.Unmarshal(t)).Equal(rig.Must(req.PriorState.Unmarshal(t))) {
		resp.PlannedState = g.set(ctx, req.TypeName, resp.PlannedState, "effective_taints", tftypes.UnknownValue)
	}
	return resp, nil
}

func TestAScenarioOutlivesNewComputedValues(t *testing.T) {
	pool := func(name, taint string) string {
		body := `key = "k"` + "\n" + `effect = "NO_SCHEDULE"` + "\n" + `value = "` + taint + `"`
		return rig.Block("node_pool", `name = "`+name+"\"\n"+rig.Block("node_config.taint", body))
	}
	text := "-- 1.tf --\n" + rig.Cluster(pool("a", "1")) +
		"-- 2.tf --\n" + rig.Cluster(pool("a", "2")+pool("b", "1")) +
		"-- 3.tf --\n" + rig.Cluster(pool("b", "1"))
	failures, recorded := run(t, Runner{Update: true}, text)
	if failures != "" {
		t.Fatal(failures)
	}
	r := Runner{Provider: grownProvider, Server: func(p *schema.Provider) tfprotov5.ProviderServer { return grown{schema.NewGRPCProviderServer(p)} }}
	if failures, _ := run(t, r, recorded); failures != "" {
		t.Error(failures)
	}
	r.Update = true
	if _, anew := run(t, r, text); !strings.Contains(anew, `node_pool.0.node_config.0.effective_taints.0.key: "k" -> null`) {
		t.Errorf("the plan has gained nothing:\n%s", anew)
	}
}
