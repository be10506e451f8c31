package adopted

import (
	"flag"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/container/containertest/scenario"
)

var update = flag.Bool("update", false, "rewrite what the scenarios expect")

func TestScenarios(t *testing.T) {
	// The pool cache and the locks are global, so each scenario needs a project of its own.
	scenario.Runner{Provider: Provider, Server: Server, OwnProject: true, Update: *update}.Run(t, "testdata")
}

func TestTablesFitTheClient(t *testing.T) {
	for _, err := range []error{container.Fit[gke.NodePool](poolTable), container.Fit[gke.Cluster](clusterTable), container.Fit[gke.Cluster](byNameTable)} {
		if err != nil {
			t.Error(err)
		}
	}
}

// This is the condition for doing without KeepPools. It fails when someone adds
// an attribute to a pool that is neither a row nor read with expand.ByName.
func TestEveryPoolAttributeGoesByName(t *testing.T) {
	readByName := []string{"node_config.tags"}
	if diff := cmp.Diff(readByName, byNameTable.PositionalAttributes(byNameResource())); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Every update calls a constructor, and Terraform runs ten at a time.
func TestConstructorsRunConcurrently(t *testing.T) {
	var running sync.WaitGroup
	for range 10 {
		running.Go(func() {
			if err := Provider().InternalValidate(); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	if poolSchema["autoscaling"] != nil || clusterSchema["cluster_autoscaling"] != nil {
		t.Error("Install wrote into a shared schema")
	}
}

func TestDataSourceShowsAllAndDeclaresNothing(t *testing.T) {
	server := container.Must(containertest.NewServer())
	defer server.Close()
	err := server.Seed([]byte(`{"name": "c", "nodePools": [
		{"name": "a", "config": {"taints": [{"key": "k", "value": "v", "effect": "NO_SCHEDULE"}], "kubeletConfig": {"cpuCfsQuota": false}}},
		{"name": "nap", "config": {"machineType": "e2-small"}, "autoscaling": {"enabled": true, "autoprovisioned": true}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	p := Provider()
	arguments := map[string]any{"project": "p", "container_custom_endpoint": server.Endpoint}
	if diags := p.Configure(t.Context(), terraform.NewResourceConfigRaw(arguments)); diags.HasError() {
		t.Fatal(diags)
	}
	source := p.DataSourcesMap[clusterType]
	d := schema.TestResourceDataRaw(t, source.Schema, map[string]any{"name": "c", "location": "us-central1-a"})
	if err := source.Read(d, p.Meta()); err != nil { //nolint:staticcheck // Upstream still has these callbacks.
		t.Fatal(err)
	}
	for path, want := range map[string]any{
		"node_pool.0.node_config.0.taint.#":                        0,
		"node_pool.0.node_config.0.effective_taints.0.key":         "k",
		"node_pool.0.node_config.0.kubelet_config.0.cpu_cfs_quota": false,
		"node_pool.1.node_config.0.kubelet_config.0.cpu_cfs_quota": true,
		"node_pool.1.node_config.0.machine_type":                   "e2-small",
	} {
		if diff := cmp.Diff(want, d.Get(path)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	}
}
