package container_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// kubeletInSpec is a resource that has one block, at a path of its own, and
// keeps its JSON in held.
func kubeletInSpec(held *string) *schema.Resource {
	const path = "spec.0.kubelet_config"
	table := container.KubeletConfig()
	load := func() *gke.NodeKubeletConfig {
		var k gke.NodeKubeletConfig
		return rig.Must(&k, container.Decode([]byte(*held), &k))
	}
	store := func(d *schema.ResourceData, k *gke.NodeKubeletConfig) diag.Diagnostics {
		if d.SetId("id"); k != nil {
			*held = string(rig.Must(json.Marshal(k)))
		}
		return diag.FromErr(d.Set("spec", []any{map[string]any{"kubelet_config": rig.Must(flatten.Block(table, load()))}}))
	}
	r := &schema.Resource{
		Schema: map[string]*schema.Schema{"spec": {Type: schema.TypeList, Required: true, Elem: &schema.Resource{}}},
		CreateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return store(d, rig.Must(expand.Block[gke.NodeKubeletConfig](table, d, path)))
		},
		UpdateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			k, diags := expand.BlockUpdate(table, d, path, load())
			return append(diags, store(d, k)...)
		},
		ReadContext:   func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics { return store(d, nil) },
		DeleteContext: schema.NoopContext,
	}
	return rig.Must(r, table.Install(r, "spec"))
}

func TestResetOnRemovalOfABlockAtAnyPath(t *testing.T) {
	const written = `{"cpuCfsQuota":false,"maxParallelImagePulls":5}`
	for enabled, want := range map[bool]string{true: `{}`, false: written} {
		var held string
		p := &schema.Provider{ResourcesMap: map[string]*schema.Resource{"my_pool": kubeletInSpec(&held)}}
		tables := map[string]container.Table{"my_pool.spec": container.KubeletConfig()}
		r := rig.For(t, rig.Must(container.Wrap(p.GRPCProvider(), tables, container.ServerOptions{ResetOnRemoval: func() bool { return enabled }})))
		config := func(spec string) string { return rig.Block(`resource "my_pool" "p".spec`, spec) }

		r.Converge(config(rig.Block("kubelet_config", "cpu_cfs_quota = false\nmax_parallel_image_pulls = 5")))
		created := held
		r.Converge(config(""))
		if diff := cmp.Diff([]string{written, want}, []string{created, held}); diff != "" {
			t.Errorf("enabled = %t (-want +got):\n%s", enabled, diff)
		}
		_, err := r.TryPlan(config(rig.Block("kubelet_config", "shutdown_grace_period_seconds = 0\nshutdown_grace_period_critical_pods_seconds = 1")))
		wantError(t, err, "spec.0.kubelet_config.0: shutdown_grace_period_critical_pods_seconds (1) must be at most")
	}
}
