package benchmark

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// filledPool writes every attribute of kubelet_config, and one pair of limits.
const filledPool = `{"name": "pool-%d",
"autoscaling": [{"min_node_count": 1, "max_node_count": 9, "location_policy": "ANY"}],
"node_config": [{
	"labels": {"tier": "gold"},
	"taint": [{"key": "tier", "value": "gold", "effect": "NO_SCHEDULE"}],
	"kubelet_config": [{
		"cpu_cfs_quota": false, "cpu_cfs_quota_period": "50ms", "cpu_manager_policy": "static", "pod_pids_limit": 2048,
		"insecure_kubelet_readonly_port_enabled": "FALSE", "single_process_oom_kill": true, "allowed_unsafe_sysctls": ["net.*", "kernel.sem"],
		"container_log_max_size": "20Mi", "container_log_max_files": 3, "container_log_max_workers": 2, "container_log_monitor_interval": "30s",
		"image_gc_low_threshold_percent": 50, "image_gc_high_threshold_percent": 70, "image_minimum_gc_age": "1m", "image_maximum_gc_age": "1h",
		"max_parallel_image_pulls": 4, "eviction_max_pod_grace_period_seconds": 60, "reserved_system_cpus": "0-1",
		"shutdown_grace_period_seconds": 120, "shutdown_grace_period_critical_pods_seconds": 20,
		"eviction_soft": [{"memory_available": "200Mi", "nodefs_available": "20%%", "nodefs_inodes_free": "20%%",
			"imagefs_available": "20%%", "imagefs_inodes_free": "20%%", "pid_available": "20%%"}],
		"eviction_soft_grace_period": [{"memory_available": "1m", "nodefs_available": "1m", "nodefs_inodes_free": "1m",
			"imagefs_available": "1m", "imagefs_inodes_free": "1m", "pid_available": "1m"}],
		"eviction_minimum_reclaim": [{"memory_available": "5%%", "nodefs_available": "5%%", "nodefs_inodes_free": "5%%",
			"imagefs_available": "5%%", "imagefs_inodes_free": "5%%", "pid_available": "5%%"}],
		"memory_manager": [{"policy": "Static"}], "topology_manager": [{"policy": "restricted", "scope": "pod"}],
		"crash_loop_back_off": [{"max_container_restart_period": "30s"}],
		"reserved_resources_config": [{"cpu_reserved_millicore": 1500, "memory_reserved_mib": 2048}]
	}]
}]}`

// fixture is a cluster with inline pools, as the SDK presents it on create.
type fixture struct {
	resource *schema.Resource
	config   *terraform.ResourceConfig
	raw      cty.Value
	diff     *terraform.InstanceDiff
	// reply is what GKE would answer, and pools is that decoded.
	reply []byte
	pools []*gke.NodePool

	kubeletPaths, autoscalingPaths []string
}

func newFixture(tb testing.TB, pools int) *fixture {
	tb.Helper()
	f := &fixture{resource: &schema.Resource{}}
	rig.Check(tb, container.Cluster().Install(f.resource))
	blocks := make([]string, pools)
	for i := range blocks {
		blocks[i] = fmt.Sprintf(filledPool, i)
		f.kubeletPaths = append(f.kubeletPaths, fmt.Sprintf("node_pool.%d.node_config.0.kubelet_config", i))
		f.autoscalingPaths = append(f.autoscalingPaths, fmt.Sprintf("node_pool.%d.autoscaling", i))
	}
	var config map[string]any
	rig.Check(tb, json.Unmarshal([]byte(`{"node_pool": [`+strings.Join(blocks, ",")+`]}`), &config))
	f.raw = rig.Must(schema.JSONMapToStateValue(config, f.resource.CoreConfigSchema()))
	f.config = terraform.NewResourceConfigShimmed(f.raw, f.resource.CoreConfigSchema())
	f.diff = rig.Must(f.resource.SimpleDiff(tb.Context(), &terraform.InstanceState{RawConfig: f.raw, RawPlan: f.raw}, f.config, nil))

	var cluster gke.Cluster
	rig.Check(tb, expand.Create(container.Cluster(), f.creating(), "", &cluster))
	f.reply = rig.Must(json.Marshal(cluster))
	rig.Check(tb, container.Decode(f.reply, &cluster))
	f.pools = cluster.NodePools
	return f
}

// creating returns a new ResourceData, as each callback gets. One that was
// reused would answer Get from its cache.
func (f *fixture) creating() *schema.ResourceData {
	return rig.Must(schema.InternalMap(f.resource.Schema).Data(nil, f.diff))
}

// updating returns a source of ResourceData in which each pool's pod_pids_limit changes.
func (f *fixture) updating() func() *schema.ResourceData {
	state := &terraform.InstanceState{ID: "id", Attributes: map[string]string{}}
	for key, attribute := range f.diff.Attributes {
		if !attribute.NewComputed {
			state.Attributes[key] = attribute.New
		}
	}
	diff := terraform.NewInstanceDiff()
	diff.RawConfig, diff.RawState, diff.RawPlan = f.raw, f.raw, f.raw
	for _, path := range f.kubeletPaths {
		diff.Attributes[path+".0.pod_pids_limit"] = &terraform.ResourceAttrDiff{Old: "2048", New: "4096"}
	}
	return func() *schema.ResourceData {
		d := rig.Must(schema.InternalMap(f.resource.Schema).Data(state, diff))
		d.Get("node_pool.#") // the first read copies the state, for either side
		return d
	}
}

// bySize runs a benchmark for each number of pools, and reports the cost per pool.
func bySize(b *testing.B, run func(*testing.B, *fixture)) {
	b.Helper()
	for _, pools := range []int{1, 10, 100, 1000} {
		b.Run(fmt.Sprintf("pools=%d", pools), func(b *testing.B) {
			b.ReportAllocs()
			run(b, newFixture(b, pools))
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*pools), "ns/pool")
		})
	}
}
