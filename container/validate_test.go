package container_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestValidation(t *testing.T) {
	in := func(resource func(string) string, path string) func(string) string {
		return func(body string) string { return resource(rig.Block(path, strings.ReplaceAll(body, ";", "\n"))) }
	}
	node, kubelet := in(rig.Pool, "node_config"), in(rig.Pool, "node_config.kubelet_config")
	pool, cluster := in(rig.Pool, "autoscaling"), in(rig.Cluster, "")
	nap, defaults := in(rig.Cluster, "cluster_autoscaling"), in(rig.Cluster, "cluster_autoscaling.auto_provisioning_defaults")
	blueGreen := in(rig.Cluster, "cluster_autoscaling.auto_provisioning_defaults.upgrade_settings.blue_green_settings")
	soft := func(signal, level string) string {
		return kubelet("eviction_soft {;" + signal + ` = "` + level + `";};eviction_soft_grace_period {;` + signal + ` = "0s";}`)
	}
	taint := func(key, value string) string {
		return node(`taint {;key = "` + key + `";value = "` + value + `";effect = "NO_EXECUTE";}`)
	}
	// late refers to a value that is unknown at plan.
	late := func(config string) string {
		return strings.ReplaceAll(config, "LATE", "google_container_cluster.k.initial_node_count") + rig.Cluster("")
	}
	// An empty want means that the configuration is accepted.
	for _, c := range []struct{ config, want string }{
		{kubelet("pod_pids_limit = 1023"), "main.tf:7: google_container_node_pool.p: Invalid pod_pids_limit"},
		{kubelet("pod_pids_limit = 4194304"), "is 4194304; it must be from 1024 to 4194303"},
		{kubelet("pod_pids_limit = 0"), ""},
		{kubelet(`cpu_manager_policy = "Static"`), `is "Static"; it must be one of "none", "static"`},
		{kubelet(`cpu_cfs_quota_period = "1001ms"`), "a duration from 1ms to 1s"},
		{kubelet(`cpu_cfs_quota_period = "100"`), `is "100"`},
		{kubelet(`cpu_cfs_quota_period = "1000µs"`), ""},
		{kubelet(`container_log_max_size = "0.5Gi"`), "from 10Mi to 500Mi"},
		{kubelet(`container_log_max_size = "10240Ki"`), ""},
		{kubelet(`container_log_max_size = "20MB"`), `is "20MB"`},
		{kubelet(`insecure_kubelet_readonly_port_enabled = false`), `is "false"; it must be "TRUE" or "FALSE"`},
		{kubelet(`allowed_unsafe_sysctls = ["net.core.somaxconn", "kernel.shm*", "kernel.msgmax", "fs.mqueue.*"]`), ""},
		{kubelet(`allowed_unsafe_sysctls = ["net.*", "vm.swappiness"]`), `allowed_unsafe_sysctls.1 is "vm.swappiness"`},
		{kubelet(`allowed_unsafe_sysctls = [null]`), "main.tf:7: google_container_node_pool.p: Null value"},
		{kubelet(`reserved_system_cpus = "3-1"`), "a list of CPUs"},
		{kubelet(`image_minimum_gc_age = "0s"`), "image_minimum_gc_age"},
		{kubelet(`image_minimum_gc_age = "1m";image_maximum_gc_age = "60s"`), `("1m") must be less than image_maximum_gc_age ("60s")`},
		{kubelet(`image_minimum_gc_age = "1m";image_maximum_gc_age = "0s"`), ""},
		{kubelet("image_gc_low_threshold_percent = 50;image_gc_high_threshold_percent = 50"), "must be less than"},
		{kubelet("image_gc_high_threshold_percent = 50"), ""},
		{kubelet("shutdown_grace_period_seconds = 60"), "one of 0, 30, 120"},
		{kubelet("shutdown_grace_period_seconds = 30;shutdown_grace_period_critical_pods_seconds = 15"), ""},
		{kubelet("shutdown_grace_period_seconds = 120"), "neither Spot nor preemptible"},
		{kubelet("shutdown_grace_period_seconds = 30;shutdown_grace_period_critical_pods_seconds = 31"), "(31) must be at most"},
		{kubelet(`memory_manager {;policy = "static";}`), ""},
		{kubelet(`eviction_minimum_reclaim {;pid_available = "10.1%";}`), "from 0% to 10%"},
		{soft("memory_available", "99Mi"), "100Mi or more"},
		{soft("imagefs_available", "14%"), "from 15% to 50%"},
		{soft("nodefs_inodes_free", "5%"), ""},
		{pool("max_node_count = -1"), "max_node_count is -1"},
		{pool("max_node_count = 3000000000"), "from 0 to 2147483647"},
		{pool("min_node_count = 0;max_node_count = 0;total_max_node_count = 3"), ""},
		{pool("total_min_node_count = 4;total_max_node_count = 3"), "total_min_node_count (4) must be at most"},
		{pool(`max_node_count = 1;location_policy = "any"`), `one of "BALANCED", "ANY"`},
		{late(pool("min_node_count = 5;max_node_count = LATE")), ""},
		{late(kubelet("pod_pids_limit = LATE;image_gc_low_threshold_percent = 80;image_gc_high_threshold_percent = LATE")), ""},
		{late(node(`labels = { a = "x${LATE}" };taint {;key = "k${LATE}";value = "";effect = "NO_EXECUTE";};taint {;key = "j${LATE}";value = "";effect = "NO_EXECUTE";}`)), ""},
		{taint("example.com/A_b.c", "v-1"), ""},
		{taint("", ""), `key is ""`},
		{taint("Example.com/a", ""), "key is"},
		{taint("a/b/c", ""), "key is"},
		{taint("a", strings.Repeat("v", 64)), "value is"},
		{node(`labels = { "-a" = "" }`), `A key of node_config.0.labels is "-a"`},
		{node(`labels = { a = null }`), ""},
		{node(`labels = { for i in range(20) : "k${i}" => "` + strings.Repeat("v", 60) + `" }`), "at most 1024"},
		{nap(`resource_limits {;resource_type = "cpu";minimum = 2;maximum = 1;}`), "resource_limits.0: minimum (2) must be at most maximum (1)"},
		{nap(cpuLimit + cpuLimit), `more than one resource_limits block has resource_type "cpu"`},
		{nap("enabled = true;" + cpuLimit), `missing: ["memory"]`},
		{nap(cpuLimit), ""},
		{defaults("disk_size = 9"), "disk_size is 9"},
		{defaults(`upgrade_settings {;strategy = "BLUE_GREEN";max_surge = 1;}`), ""},
		{defaults(`upgrade_settings {;strategy = "BLUE_GREEN";max_surge = 0;}`), ""},
		{blueGreen("standard_rollout_policy {;batch_percentage = 20;}"), "from 0 to 1"},
		{blueGreen("standard_rollout_policy {;batch_percentage = 0;batch_node_count = 1;}"), ""},
		{blueGreen("standard_rollout_policy {};autoscaled_rollout_policy {}"), "cannot both be set"},
		{blueGreen(`autoscaled_rollout_policy {;wait_for_drain_duration = "169h";}`), "wait_for_drain_duration"},
		{cluster(`node_pool {;name = "a";};node_pool {;name = "a";}`), `more than one node_pool block has name "a"`},
		{cluster(`node_pool {;name = "a/../b";}`), `name is "a/../b"`},
		{cluster(`node_pool {;name = "a";};node_pool {;name = "b";autoscaling {};}`), "node_pool.1.autoscaling.0: max_node_count"},
		{cluster(`enable_autopilot = true;cluster_autoscaling {;enabled = true;}`), ""},
		{cluster(`enable_autopilot = true;cluster_autoscaling {;enabled = false;}`), "enabled = false is not allowed on Autopilot"},
		{cluster(`enable_autopilot = true;cluster_autoscaling {;` + cpuLimit + "}"), "resource_limits is not allowed on Autopilot"},
		{cluster(`enable_autopilot = true;node_pool {;name = "a";}`), "node_pool is not allowed on Autopilot"},
	} {
		_, err := rig.New(t).TryPlan(c.config)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got the error %v, want %q, for:\n%s", err, c.want, c.config)
		}
	}
}

const cpuLimit = `resource_limits {;resource_type = "cpu";maximum = 1;};`

func TestValidationTakesAnyRawValue(t *testing.T) {
	r := rig.Provider().ResourcesMap[provider.ClusterType]
	object := func(name string, v cty.Value) cty.Value { return cty.ObjectVal(map[string]cty.Value{name: v}) }
	for _, raw := range []cty.Value{
		cty.NilVal, cty.DynamicVal, cty.True, cty.EmptyObjectVal, cty.NullVal(cty.EmptyObject),
		object("node_pool", cty.UnknownVal(cty.List(cty.EmptyObject))),
		object("node_pool", cty.TupleVal([]cty.Value{cty.NullVal(cty.EmptyObject), cty.DynamicVal, cty.Zero})),
		object("node_config", cty.TupleVal([]cty.Value{object("labels", cty.True)})),
		object("cluster_autoscaling", cty.StringVal("x").Mark("sensitive")),
	} {
		var resp schema.ValidateResourceConfigFuncResponse
		r.ValidateRawResourceConfigFuncs[0](t.Context(), schema.ValidateResourceConfigFuncRequest{RawConfig: raw}, &resp)
		if resp.Diagnostics != nil {
			t.Errorf("%#v: %v", raw, resp.Diagnostics)
		}
	}
}
