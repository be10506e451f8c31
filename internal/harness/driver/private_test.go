package driver_test

import (
	"context"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// thing is a resource that keeps what it is given, and fails while "fail" is true.
func thing() *schema.Resource {
	write := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		d.SetId("a")
		if d.Get("fail") == true {
			return diag.FromErr(errors.New("failed"))
		}
		return nil
	}
	return &schema.Resource{
		CreateContext: write, UpdateContext: write, ReadContext: schema.NoopContext, DeleteContext: schema.NoopContext,
		Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		Schema: map[string]*schema.Schema{
			"fail": {Type: schema.TypeBool, Optional: true},
			"size": {Type: schema.TypeInt, Optional: true, ForceNew: true},
			"tags": {Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
			"rule": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
				"key":  {Type: schema.TypeString, Required: true},
				"mode": {Type: schema.TypeString, Optional: true, Computed: true},
			}}},
		},
	}
}

// tracer appends the name of each call to the private state, which it hides from the SDK.
type tracer struct{ tfprotov5.ProviderServer }

func traced(private []byte, call string) []byte { return []byte(string(private) + "/" + call) }

func (s tracer) ImportResourceState(ctx context.Context, req *tfprotov5.ImportResourceStateRequest) (*tfprotov5.ImportResourceStateResponse, error) {
	resp, err := s.ProviderServer.ImportResourceState(ctx, req)
	resp.ImportedResources[0].Private = traced(nil, "import")
	return resp, err
}

func (s tracer) ReadResource(ctx context.Context, req *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	private := traced(req.Private, "read")
	req.Private = nil
	resp, err := s.ProviderServer.ReadResource(ctx, req)
	resp.Private = private
	return resp, err
}

func (s tracer) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	private := traced(req.PriorPrivate, "plan")
	req.PriorPrivate = nil
	resp, err := s.ProviderServer.PlanResourceChange(ctx, req)
	resp.PlannedPrivate = private
	return resp, err
}

func (s tracer) ApplyResourceChange(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	private := traced(req.PlannedPrivate, "apply")
	req.PlannedPrivate = nil
	resp, err := s.ProviderServer.ApplyResourceChange(ctx, req)
	resp.Private = private
	return resp, err
}

func TestTheStateIsKeptAsTerraformKeepsIt(t *testing.T) {
	type result struct {
		Action  driver.Action
		Private string
		Tainted bool
	}
	config := func(body string) string { return "resource \"x_thing\" \"a\" {\n" + body + "\n}\n" }
	const a, b = "rule {\nkey = \"a\"\nmode = \"m\"\n}\n", "rule {\nkey = \"b\"\nmode = \"m\"\n}\n"
	for name, c := range map[string]struct {
		steps []string
		want  result
	}{
		"import":           {[]string{config("") + "import {\nto = x_thing.a\nid = \"a\"\n}"}, result{driver.NoOp, "/import/read", false}},
		"no change":        {[]string{config(""), config("")}, result{driver.NoOp, "/plan/apply/read", false}},
		"update":           {[]string{config(""), config(`tags = ["a"]`)}, result{driver.Update, "/plan/apply/read/plan/apply", false}},
		"failed update":    {[]string{config(""), config("fail = true")}, result{driver.Update, "/plan/apply/read/plan/apply", false}},
		"failed create":    {[]string{config("fail = true")}, result{driver.Create, "/plan/apply", true}},
		"replacement":      {[]string{config(""), config("size = 2")}, result{driver.Replace, "/plan/apply", false}},
		"sets in an order": {[]string{config(a + b + `tags = ["a", "b"]`), config(b + a + `tags = ["b", "a", "a"]`)}, result{driver.NoOp, "/plan/apply/read", false}},
	} {
		p := &schema.Provider{ResourcesMap: map[string]*schema.Resource{"x_thing": thing()}}
		w := driver.NewWorkspace(rig.Must(driver.Open(t.Context(), tracer{schema.NewGRPCProviderServer(p)})))
		var got result
		for _, step := range c.steps {
			plan := rig.Must(w.Plan(t.Context(), rig.Must(tfconfig.Parse("main.tf", []byte(step)))))
			_ = w.Apply(t.Context(), plan) // Some cases fail on purpose.
			got = result{plan.Changes[0].Action, string(w.State["x_thing.a"].Private), w.State["x_thing.a"].Tainted}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
