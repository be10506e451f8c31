package managed_test

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/managed"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

func TestAProvidersOwnLabelsAreLeftAlone(t *testing.T) {
	p := provider.Empty()
	r := rig.For(t, rig.Must(managed.Register(p, managed.Resources{provider.ClusterType: managed.Resource[gke.Cluster]{
		Table: clusters, Client: provider.Client,
		Own: managed.Own[gke.Cluster]{
			Resource: &schema.Resource{Schema: map[string]*schema.Schema{"terraform_labels": {Type: schema.TypeMap, Computed: true, Elem: &schema.Schema{Type: schema.TypeString}}}},
			Read: func(_ context.Context, d *schema.ResourceData, _ any, _ *gke.Cluster) error {
				return d.Set("terraform_labels", map[string]string{"by": "provider"})
			},
		},
	}})))
	r.Converge(rig.Cluster(""))
	expect(t, "the provider's label", `"provider"`, r.Stored(rig.ClusterAddress, "terraform_labels.by"))
}

func TestAStateWithoutManagedLabelsPlansNothing(t *testing.T) {
	labelled := container.Must(clusters.Patch(container.AddClusterRows("resource_labels")))
	r := rig.For(t, rig.Must(provider.Register(provider.Empty(), map[string]container.Table{provider.NodePoolType: pools, provider.ClusterType: labelled})))
	config := rig.Cluster(`resource_labels = { team = "web" }`)
	r.Converge(config)

	stored := r.State[rig.ClusterAddress]
	attributes := stored.Value.AsValueMap()
	attributes["terraform_labels"] = cty.NullVal(cty.Map(cty.String))
	stored.Value = cty.ObjectVal(attributes)
	r.State[rig.ClusterAddress] = stored
	for _, r.SkipRefresh = range []bool{true, false} {
		if pending := r.Pending(config); pending != nil {
			t.Errorf("without a refresh %t, it plans %q", r.SkipRefresh, pending)
		}
	}
}
