package managed_test

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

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
