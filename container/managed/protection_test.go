package managed_test

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

func TestProtectionFailsThePlan(t *testing.T) {
	const (
		prevent, abandon = "deletion_policy = \"PREVENT\"\n", "deletion_policy = \"ABANDON\"\n"
		unprotected      = "deletion_protection = false\n"
	)
	a, b := block("a", ""), block("b", "")
	for name, c := range map[string]struct{ before, after, err string }{
		"destroyed":                    {rig.Cluster(a), "", "deletion_protection = false"},
		"replaced":                     {rig.Cluster(a), rig.Cluster(a + `network = "two"`), "network"},
		"unprotected in the same plan": {rig.Cluster(a), rig.Cluster(a + unprotected + `network = "two"`), "deletion_protection = false"},
		"unprotected":                  {rig.Cluster(a + unprotected), "", ""},
		"abandoned":                    {rig.Cluster(a + abandon), "", ""},
		"prevented":                    {rig.Cluster(a + unprotected + prevent), "", `deletion_policy = "DELETE"`},
		"a pool resource":              {rig.Pool(prevent), "", `deletion_policy = "DELETE"`},
		"a pool resource, replaced":    {rig.Pool(prevent), named("name", "other"), `deletion_policy = "DELETE"`},
		"an inline pool":               {rig.Cluster(a + b + prevent), rig.Cluster(b + prevent), `cannot delete node pool "a"`},
		"an inline pool, just freed":   {rig.Cluster(a + b + prevent), rig.Cluster(b), `cannot delete node pool "a"`},
		"an inline pool, just guarded": {rig.Cluster(a + b), rig.Cluster(b + prevent), `cannot delete node pool "a"`},
		"the default pool":             {rig.Cluster(prevent), rig.Cluster(prevent + "remove_default_node_pool = true"), `cannot delete node pool "default-pool"`},
		"an inline pool, not guarded":  {rig.Cluster(a + b), rig.Cluster(b), ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			r.Converge(c.before)
			_, err := r.TryPlan(c.after)
			expectError(t, c.err, err)
		})
	}
}

// replacing demands a replacement that the provider did not ask for, as -replace does.
type replacing struct{ tfprotov5.ProviderServer }

func (s replacing) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	resp := rig.Must(s.ProviderServer.PlanResourceChange(ctx, req))
	resp.RequiresReplace = append(resp.RequiresReplace, tftypes.NewAttributePath().WithAttributeName("node_count"))
	return resp, nil
}

func TestProtectionFailsAReplacementThatTerraformDemands(t *testing.T) {
	for policy, want := range map[string]string{"PREVENT": "cannot destroy", "DELETE": ""} {
		r := rig.For(t, replacing{rig.Least(rig.V1, provider.NodePoolType, pools)})
		r.Converge(rig.Pool("node_count = 1\ndeletion_policy = \"" + policy + "\""))
		_, err := r.TryPlan(rig.Pool("node_count = 2"))
		expectError(t, want, err)
	}
}

// Terraform asks for the plan of a destroy only if the provider says that it wants to be asked.
func TestTheServerPlansDestroys(t *testing.T) {
	server := rig.Must(provider.New())
	expect(t, "the schema's capability", true, rig.Must(server.GetProviderSchema(t.Context(), new(tfprotov5.GetProviderSchemaRequest))).ServerCapabilities.PlanDestroy)
	expect(t, "the metadata's", true, rig.Must(server.GetMetadata(t.Context(), new(tfprotov5.GetMetadataRequest))).ServerCapabilities.PlanDestroy)
}

func TestWithoutTheWrapperProtectionFailsTheApply(t *testing.T) {
	const prevent = "deletion_policy = \"PREVENT\"\n"
	r := rig.For(t, rig.Provider().GRPCProvider())
	r.Converge(rig.Cluster(prevent + block("a", "") + block("b", "")))
	expectError(t, `cannot delete node pool "b"`, try(t, r, rig.Cluster(prevent+block("a", ""))))
	expectError(t, "cannot destroy", try(t, r, ""))
	expect(t, "the writes", nil, writes(r))
}

func TestAnAbandonedPoolKeepsRunning(t *testing.T) {
	r := start(t)
	r.Converge(rig.Pool(`deletion_policy = "ABANDON"`))
	r.Converge("")
	expect(t, "the pool at GKE", `"p"`, r.Held("c/p", "name"))
}

func TestARemovedPolicyReturnsToTheProviders(t *testing.T) {
	r := start(t)
	r.Converge(rig.Pool(`deletion_policy = "ABANDON"`))
	r.Converge(rig.Pool(""))
	expect(t, "the policy", `"DELETE"`, r.Stored(rig.PoolAddress, "deletion_policy"))
}
