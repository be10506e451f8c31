package managed_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container/managed"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

func TestDataSourcesShowAllThatGKEHolds(t *testing.T) {
	p := provider.Empty()
	r := rig.For(t, rig.Must(managed.Register(p, managed.Resources{
		provider.ClusterType: managed.Resource[gke.Cluster]{Table: clusters, Client: provider.Client, DataSource: true},
		"pool":               managed.Resource[gke.NodePool]{Table: pools, Client: provider.Client, DataSource: true},
	})))
	rig.Check(t, p.InternalValidate())
	r.Converge(rig.Cluster(block("a", `node_config {;taint {;key = "t";value = "v";effect = "NO_SCHEDULE";};}`) + block("nap", autoscaled)))
	rig.Check(t, r.GKE.Set("k/nap", "autoscaling.autoprovisioned", "true"))
	resizeElsewhere(t, r, "k", "nap", 3)
	for _, c := range []struct {
		source, name, err string
		want              map[string]any
	}{
		{provider.ClusterType, "k", "", map[string]any{
			"project": "p", "node_pool.#": 2, "node_pool.1.node_count": 3,
			"node_pool.0.node_config.0.taint.#": 0, "node_pool.0.node_config.0.effective_taints.0.key": "t",
		}},
		{"pool", "nap", "", map[string]any{"node_count": 3, "autoscaling.#": 1}},
		{provider.ClusterType, "gone", "reading " + zone + "/clusters/gone", nil},
	} {
		source, arguments := p.DataSourcesMap[c.source], map[string]any{"name": c.name, "location": "us-central1-a"}
		if c.source == "pool" {
			arguments["cluster"] = "k"
		}
		d := schema.TestResourceDataRaw(t, source.Schema, arguments)
		var failure string
		if diags := source.ReadContext(t.Context(), d, p.Meta()); diags != nil {
			failure = diags[0].Summary[:min(len(c.err), len(diags[0].Summary))]
			expect(t, "whether it is an error", c.err != "", diags.HasError())
		}
		expect(t, "the error", c.err, failure)
		for path, want := range c.want {
			expect(t, path, want, d.Get(path))
		}
	}
}
