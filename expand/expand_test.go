package expand_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func decoded[T any](document string) *T {
	v := new(T)
	return rig.Must(v, container.Decode([]byte(document), v))
}

func encoded[T any](v *T) string { return string(rig.Must(json.Marshal(v))) }

func config(document string) map[string]any {
	var raw map[string]any
	return *rig.Must(&raw, json.Unmarshal([]byte(document), &raw))
}

func installed(table container.Table) *schema.Resource {
	r := &schema.Resource{}
	return rig.Must(r, table.Install(r))
}

// updating returns the ResourceData of going from what read stores to a configuration.
func updating(r *schema.Resource, read func(*schema.ResourceData) error, document string) *schema.ResourceData {
	d := r.Data(nil)
	d.SetId("id")
	state := rig.Must(d, read(d)).State()
	state.RawConfig = rig.Must(schema.JSONMapToStateValue(config(document), r.CoreConfigSchema()))
	diff := rig.Must(r.Diff(context.Background(), state, terraform.NewResourceConfigRaw(config(document)), nil))
	return rig.Must(schema.InternalMap(r.Schema).Data(state, diff))
}

func TestBlockWithTestResourceDataRaw(t *testing.T) {
	blocks := container.KubeletConfig().MustInstall(new(schema.Resource)).Schema
	for written, want := range map[string]string{
		`[]`:                         `null`,
		`[{}]`:                       `null`,
		`[{"eviction_soft": [{}]}]`:  `null`,
		`[{"pod_pids_limit": 2000}]`: `{"podPidsLimit":"2000"}`,
		`[{"cpu_cfs_quota": false}]`: `{"cpuCfsQuota":false}`,
		`[{"cpu_cfs_quota": true, "shutdown_grace_period_seconds": 0}]`: `{"cpuCfsQuota":true,"shutdownGracePeriodSeconds":0}`,
		`[{"container_log_monitor_interval": "soon"}]`:                  `kubelet_config: container_log_monitor_interval: "soon" is not a duration such as "30s"`,
	} {
		d := schema.TestResourceDataRaw(t, blocks, config(`{"kubelet_config": `+written+`}`))
		kubelet, err := expand.Block[gke.NodeKubeletConfig](container.KubeletConfig(), d, "kubelet_config")
		got := encoded(kubelet)
		if err != nil {
			got = err.Error()
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", written, diff)
		}
	}
}

func TestBlockUpdate(t *testing.T) {
	table := rig.Must(container.KubeletConfig().Patch(container.Remove("reserved_system_cpus")))
	r := table.MustInstall(new(schema.Resource))
	for name, c := range map[string]struct{ read, held, written, want, warning string }{
		"no change":            {`{"podPidsLimit":"2000"}`, ``, `"pod_pids_limit": 2000, "memory_manager": [{"policy": "None"}]`, `null`, ""},
		"false over absent":    {`{}`, ``, `"cpu_cfs_quota": false`, `{"cpuCfsQuota":false}`, ""},
		"a bridge's default":   {`{}`, ``, `"cpu_cfs_quota": true, "pod_pids_limit": 2000`, `{"podPidsLimit":"2000"}`, ""},
		"everything removed":   {`{"podPidsLimit":"2000"}`, ``, ``, `{}`, ""},
		"an unwritten false":   {`{"cpuCfsQuota":false}`, ``, `"pod_pids_limit": 2000`, `{"cpuCfsQuota":false,"podPidsLimit":"2000"}`, "kubelet_config.cpu_cfs_quota"},
		"a field with no row":  {`{"reservedSystemCpus":"0"}`, ``, `"pod_pids_limit": 2000`, `{"podPidsLimit":"2000","reservedSystemCpus":"0"}`, ""},
		"drift since the plan": {`{}`, `{"cpuManagerPolicy":"static"}`, `"pod_pids_limit": 2000`, `{"cpuManagerPolicy":"static","podPidsLimit":"2000"}`, ""},
		"GKE is there already": {`{}`, `{"imageMinimumGcAge":"60s"}`, `"image_minimum_gc_age": "1m"`, `null`, ""},
	} {
		d := updating(r, func(d *schema.ResourceData) error {
			return d.Set("kubelet_config", rig.Must(flatten.Block(table, decoded[gke.NodeKubeletConfig](c.read))))
		}, `{"kubelet_config": [{`+c.written+`}]}`)
		if c.held == "" {
			c.held = c.read
		}
		held := decoded[gke.NodeKubeletConfig](c.held)
		update, diags := expand.BlockUpdate(table, d, "kubelet_config", held)
		warning := ""
		for _, d := range diags {
			warning, _, _ = strings.Cut(d.Detail, ":")
		}
		if diff := cmp.Diff([]string{c.want, c.warning, c.held}, []string{encoded(update), warning, encoded(held)}); diff != "" || diags.HasError() {
			t.Errorf("%s: %v; update, warning and held (-want +got):\n%s", name, diags, diff)
		}
	}
}

func TestBlockUpdateTurnsAutoscalingOff(t *testing.T) {
	held := &gke.NodePoolAutoscaling{Enabled: true, MaxNodeCount: 3, Autoprovisioned: true}
	d := updating(installed(container.Autoscaling()), func(d *schema.ResourceData) error {
		return d.Set("autoscaling", rig.Must(flatten.Block(container.Autoscaling(), held)))
	}, `{}`)
	if update, diags := expand.BlockUpdate(container.Autoscaling(), d, "autoscaling", held); encoded(update) != `{"enabled":false}` || diags != nil {
		t.Errorf("got %s and %v", encoded(update), diags)
	}
}

func TestCreateKeepsTheCallersFields(t *testing.T) {
	d := schema.TestResourceDataRaw(t, installed(container.Cluster()).Schema, config(
		`{"node_pool": [{"name": "a"}, {"name": "b", "node_config": [{"labels": {"x": "y"}}]}]}`))
	cluster := decoded[gke.Cluster](`{"name": "k", "nodePools": [{"name": "b", "config": {"diskSizeGb": 50}}]}`)
	rig.Check(t, expand.Create(container.Cluster(), d, "", cluster))
	want := `{"name":"k","nodePools":[{"name":"a"},{"config":{"diskSizeGb":50,"labels":{"x":"y"}},"name":"b"}]}`
	if diff := cmp.Diff(want, jsontree.Format(rig.Must(jsontree.Parse([]byte(encoded(cluster)))))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMisuseIsAnError(t *testing.T) {
	pools, kubelet := container.NodePool(), container.KubeletConfig()
	d := schema.TestResourceDataRaw(t, installed(pools).Schema, config(`{"node_config": [{"kubelet_config": [{"cpu_cfs_quota": false}]}]}`))
	block := func(table container.Table, d *schema.ResourceData, path string) error {
		_, err := expand.Block[gke.NodeKubeletConfig](table, d, path)
		return err
	}
	update := func(pool *gke.NodePool) error {
		diags := expand.Update(t.Context(), pools, d, func() (*gke.NodePool, error) { return pool, nil }, func(expand.Request) error { return nil })
		return errors.New(diags[0].Summary)
	}
	sendErr := expand.Request{Call: expand.DeleteNodePool, Pool: "p/../.."}.Send(t.Context(), nil, "")
	for _, c := range []struct {
		err  error
		want string
	}{
		{block(kubelet, d, "node_config.kubelet_config"), `"node_config.kubelet_config": the resource has no such block`},
		{block(kubelet, d, "node_config.0.kubelet"), "no such block"},
		{block(kubelet, d, "node_config.0.kubelet_config.0"), "no such block"},
		{block(kubelet, d, "node_config.0.labels"), "no such block"},
		{block(kubelet, d, "autoscaling"), "no such block"},
		{block(kubelet, d, ""), "no such block"},
		{block(kubelet, nil, "a"), "is nil"},
		{block(pools, d, ""), "use expand.Create"},
		{block(container.Table{}, d, "a"), "is empty"},
		{expand.Create(kubelet, d, "", &gke.NodePool{}), "use expand.Block"},
		{expand.Create(container.Cluster(), d, "", &gke.Cluster{}), "was the table installed?"},
		{expand.Create(pools, d, "", &gke.Operation{}), "does not fit"},
		{expand.Create[gke.NodePool](pools, d, "", nil), "needs a struct"},
		{update(nil), "neither an object nor an error"},
		{update(&gke.NodePool{Config: &gke.NodeConfig{KubeletConfig: &gke.NodeKubeletConfig{}}}), "container.Transport"},
		{sendErr, "not the name of a node pool"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("got the error %v, want %q", c.err, c.want)
		}
	}
}

func FuzzPath(f *testing.F) {
	for _, path := range []string{"", "node_config.0.kubelet_config", "node_pool.1.node_config.0.kubelet_config", "node_pool.-1", "node_pool.#", "node_config.0.labels.%", "..", "node_pool.99999999999999999999.autoscaling"} {
		f.Add(path)
	}
	d := updating(installed(container.Cluster()), func(*schema.ResourceData) error { return nil },
		`{"node_pool": [{"name": "a", "node_config": [{"labels": {"a": "b"}, "kubelet_config": [{"pod_pids_limit": 2000}]}]}]}`)
	f.Fuzz(func(t *testing.T, path string) {
		expand.Written[int](d, path)
		_ = expand.Create(container.NodePool(), d, path, &gke.NodePool{})
		kubelet, err := expand.Block[gke.NodeKubeletConfig](container.KubeletConfig(), d, path)
		if got := encoded(kubelet); err == nil && got != "null" && got != `{"podPidsLimit":"2000"}` {
			t.Errorf("%q gives %s, which nobody wrote", path, got)
		}
	})
}
