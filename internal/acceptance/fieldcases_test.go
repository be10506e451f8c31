package acceptance

// fieldCase says what must become of one attribute. It is written out, not
// derived from the tables, so that a wrong row fails. Values are JSON.
type fieldCase struct {
	path, api string
	// set is a value to write, and held what GKE then has, if that differs.
	set, held string
	// drift is another value for GKE to hold.
	drift string
	// zero is the type's zero, and zeroHeld what GKE then has, if anything.
	zero, zeroHeld string
	// When it is unset, GKE has filled, if anything, and the state reads this.
	filled, reads string
	// keeps means that removal leaves GKE's value.
	keeps bool
	// beside is HCL that the attribute needs, and otherwise what its absence needs.
	beside, otherwise string
}

const (
	limits = "resource_limits {\nresource_type = \"cpu\"\nmaximum = 8\n}\nresource_limits {\nresource_type = \"memory\"\nmaximum = 32\n}"

	filledScopes = `["` + scope + `devstorage.read_only","` + scope + `logging.write","` + scope + `monitoring","` +
		scope + `service.management.readonly","` + scope + `servicecontrol","` + scope + `trace.append"]`
)

// kubeletCases are under node_config.kubelet_config.
var kubeletCases = []fieldCase{
	{path: "cpu_cfs_quota", api: "cpuCfsQuota", set: `false`, drift: `null`, zero: `false`, reads: `true`, zeroHeld: `false`, keeps: true},
	{path: "cpu_cfs_quota_period", api: "cpuCfsQuotaPeriod", set: `"50ms"`, drift: `"20ms"`, zero: `""`, reads: `"100ms"`},
	{path: "cpu_manager_policy", api: "cpuManagerPolicy", set: `"static"`, drift: `"none"`, zero: `""`, reads: `"none"`},
	{path: "pod_pids_limit", api: "podPidsLimit", set: `1024`, held: `"1024"`, drift: `"4194303"`, zero: `0`, reads: `0`},
	{path: "insecure_kubelet_readonly_port_enabled", api: "insecureKubeletReadonlyPortEnabled", set: `"TRUE"`, held: `true`, drift: `false`, zero: `"FALSE"`, reads: `"FALSE"`, zeroHeld: `false`, filled: `false`, keeps: true},
	{path: "single_process_oom_kill", api: "singleProcessOomKill", set: `true`, drift: `false`, zero: `false`, reads: `false`, zeroHeld: `false`, keeps: true},
	{path: "allowed_unsafe_sysctls", api: "allowedUnsafeSysctls", set: `["net.*","kernel.sem"]`, drift: `["fs.mqueue.*"]`, zero: `[]`, reads: `[]`},
	{path: "container_log_max_size", api: "containerLogMaxSize", set: `"0.25Gi"`, drift: `"20Mi"`, zero: `""`, reads: `"10Mi"`},
	{path: "container_log_max_files", api: "containerLogMaxFiles", set: `2`, drift: `10`, zero: `0`, reads: `5`},
	{path: "container_log_max_workers", api: "containerLogMaxWorkers", set: `10`, drift: `2`, zero: `0`, reads: `1`},
	{path: "container_log_monitor_interval", api: "containerLogMonitorInterval", set: `"1m0.5s"`, held: `"60.500s"`, drift: `"3s"`, zero: `""`, reads: `"10s"`},
	{path: "image_gc_low_threshold_percent", api: "imageGcLowThresholdPercent", set: `10`, drift: `20`, zero: `0`, reads: `80`},
	{path: "image_gc_high_threshold_percent", api: "imageGcHighThresholdPercent", set: `82`, drift: `83`, zero: `0`, reads: `85`},
	{path: "image_minimum_gc_age", api: "imageMinimumGcAge", set: `"1m"`, drift: `"30s"`, zero: `""`, reads: `"2m"`},
	{path: "image_maximum_gc_age", api: "imageMaximumGcAge", set: `"1.5h"`, drift: `"5m"`, zero: `""`, reads: `"0s"`},
	{path: "max_parallel_image_pulls", api: "maxParallelImagePulls", set: `5`, drift: `4`, zero: `0`, reads: `2`, zeroHeld: `2`, filled: `2`, keeps: true},
	{path: "eviction_soft.memory_available", api: "evictionSoft.memoryAvailable", set: `"100Mi"`, drift: `"1Gi"`, zero: `""`, reads: `""`, beside: `eviction_soft_grace_period { memory_available = "1m" }`},
	{path: "eviction_soft.nodefs_available", api: "evictionSoft.nodefsAvailable", set: `"15.5%"`, drift: `"50%"`, zero: `""`, reads: `""`, beside: `eviction_soft_grace_period { nodefs_available = "1m" }`},
	{path: "eviction_soft.nodefs_inodes_free", api: "evictionSoft.nodefsInodesFree", set: `"15.5%"`, drift: `"50%"`, zero: `""`, reads: `""`, beside: `eviction_soft_grace_period { nodefs_inodes_free = "1m" }`},
	{path: "eviction_soft.imagefs_available", api: "evictionSoft.imagefsAvailable", set: `"15.5%"`, drift: `"50%"`, zero: `""`, reads: `""`, beside: `eviction_soft_grace_period { imagefs_available = "1m" }`},
	{path: "eviction_soft.imagefs_inodes_free", api: "evictionSoft.imagefsInodesFree", set: `"15.5%"`, drift: `"50%"`, zero: `""`, reads: `""`, beside: `eviction_soft_grace_period { imagefs_inodes_free = "1m" }`},
	{path: "eviction_soft.pid_available", api: "evictionSoft.pidAvailable", set: `"15.5%"`, drift: `"50%"`, zero: `""`, reads: `""`, beside: `eviction_soft_grace_period { pid_available = "1m" }`},
	{path: "eviction_soft_grace_period.memory_available", api: "evictionSoftGracePeriod.memoryAvailable", set: `"3.6m"`, drift: `"5m"`, zero: `""`, reads: `""`},
	{path: "eviction_soft_grace_period.nodefs_available", api: "evictionSoftGracePeriod.nodefsAvailable", set: `"3.6m"`, drift: `"5m"`, zero: `""`, reads: `""`},
	{path: "eviction_soft_grace_period.nodefs_inodes_free", api: "evictionSoftGracePeriod.nodefsInodesFree", set: `"3.6m"`, drift: `"5m"`, zero: `""`, reads: `""`},
	{path: "eviction_soft_grace_period.imagefs_available", api: "evictionSoftGracePeriod.imagefsAvailable", set: `"3.6m"`, drift: `"5m"`, zero: `""`, reads: `""`},
	{path: "eviction_soft_grace_period.imagefs_inodes_free", api: "evictionSoftGracePeriod.imagefsInodesFree", set: `"3.6m"`, drift: `"5m"`, zero: `""`, reads: `""`},
	{path: "eviction_soft_grace_period.pid_available", api: "evictionSoftGracePeriod.pidAvailable", set: `"3.6m"`, drift: `"5m"`, zero: `""`, reads: `""`},
	{path: "eviction_minimum_reclaim.memory_available", api: "evictionMinimumReclaim.memoryAvailable", set: `"5.0%"`, drift: `"10%"`, zero: `""`, reads: `""`},
	{path: "eviction_minimum_reclaim.nodefs_available", api: "evictionMinimumReclaim.nodefsAvailable", set: `"5.0%"`, drift: `"10%"`, zero: `""`, reads: `""`},
	{path: "eviction_minimum_reclaim.nodefs_inodes_free", api: "evictionMinimumReclaim.nodefsInodesFree", set: `"5.0%"`, drift: `"10%"`, zero: `""`, reads: `""`},
	{path: "eviction_minimum_reclaim.imagefs_available", api: "evictionMinimumReclaim.imagefsAvailable", set: `"5.0%"`, drift: `"10%"`, zero: `""`, reads: `""`},
	{path: "eviction_minimum_reclaim.imagefs_inodes_free", api: "evictionMinimumReclaim.imagefsInodesFree", set: `"5.0%"`, drift: `"10%"`, zero: `""`, reads: `""`},
	{path: "eviction_minimum_reclaim.pid_available", api: "evictionMinimumReclaim.pidAvailable", set: `"5.0%"`, drift: `"10%"`, zero: `""`, reads: `""`},
	{path: "eviction_max_pod_grace_period_seconds", api: "evictionMaxPodGracePeriodSeconds", set: `300`, drift: `1`, zero: `0`, reads: `0`},
	{path: "shutdown_grace_period_seconds", api: "shutdownGracePeriodSeconds", set: `120`, drift: `0`, zero: `0`, reads: `30`, zeroHeld: `0`, keeps: true},
	{path: "shutdown_grace_period_critical_pods_seconds", api: "shutdownGracePeriodCriticalPodsSeconds", set: `60`, drift: `0`, zero: `0`, reads: `15`, zeroHeld: `0`, keeps: true, beside: `shutdown_grace_period_seconds = 120`},
	{path: "memory_manager.policy", api: "memoryManager.policy", set: `"Static"`, drift: `"None"`, zero: `""`, reads: `"None"`, keeps: true},
	{path: "topology_manager.policy", api: "topologyManager.policy", set: `"restricted"`, drift: `"best-effort"`, zero: `""`, reads: `"none"`, keeps: true},
	{path: "topology_manager.scope", api: "topologyManager.scope", set: `"pod"`, drift: `"container"`, zero: `""`, reads: `"container"`, keeps: true},
	{path: "crash_loop_back_off.max_container_restart_period", api: "crashLoopBackOff.maxContainerRestartPeriod", set: `"3m2.6s"`, drift: `"1s"`, zero: `""`, reads: `"5m"`},
	{path: "reserved_system_cpus", api: "reservedSystemCpus", set: `"0-1,4"`, drift: `"2"`, zero: `""`, reads: `""`},
	{path: "reserved_resources_config.cpu_reserved_millicore", api: "reservedResourcesConfig.cpuReservedMillicore", set: `1500`, held: `"1500"`, drift: `"2000"`, zero: `0`, reads: `0`},
	{path: "reserved_resources_config.memory_reserved_mib", api: "reservedResourcesConfig.memoryReservedMib", set: `2048`, held: `"2048"`, drift: `"4096"`, zero: `0`, reads: `0`},
}

// autoscalingCases are under autoscaling.
var autoscalingCases = []fieldCase{
	{path: "min_node_count", api: "minNodeCount", set: `1`, drift: `2`, zero: `0`, reads: `0`, beside: `max_node_count = 9`},
	{path: "total_min_node_count", api: "totalMinNodeCount", set: `1`, drift: `2`, zero: `0`, reads: `0`, beside: `total_max_node_count = 9`},
	{path: "max_node_count", api: "maxNodeCount", set: `3`, drift: `4`, zero: `0`, reads: `0`, otherwise: `total_max_node_count = 9`},
	{path: "total_max_node_count", api: "totalMaxNodeCount", set: `3`, drift: `4`, zero: `0`, reads: `0`, otherwise: `max_node_count = 9`},
	{path: "location_policy", api: "locationPolicy", set: `"ANY"`, drift: `"BALANCED"`, zero: `""`, reads: `"BALANCED"`, zeroHeld: `"BALANCED"`, filled: `"BALANCED"`, keeps: true, beside: `max_node_count = 9`},
}

// nodeConfigCases are under node_config.
var nodeConfigCases = []fieldCase{
	{path: "labels", api: "labels", set: `{"a":"1","b":""}`, drift: `{"c":"3"}`, zero: `{}`, reads: `{}`, keeps: true},
}

// clusterCases are under cluster_autoscaling.
var clusterCases = []fieldCase{
	{path: "enabled", api: "enableNodeAutoprovisioning", set: `true`, drift: `false`, zero: `false`, reads: `false`, keeps: true, beside: limits},
	{path: "autoscaling_profile", api: "autoscalingProfile", set: `"OPTIMIZE_UTILIZATION"`, drift: `"BALANCED"`, zero: `""`, reads: `"BALANCED"`, zeroHeld: `"BALANCED"`, filled: `"BALANCED"`, keeps: true},
	{path: "auto_provisioning_locations", api: "autoprovisioningLocations", set: `["us-central1-f","us-central1-a"]`, drift: `["us-central1-b"]`, zero: `[]`, reads: `[]`, keeps: true},
	{path: "default_compute_class_enabled", api: "defaultComputeClassConfig.enabled", set: `true`, drift: `false`, zero: `false`, reads: `false`, keeps: true},
	{path: "compute_class", api: "defaultComputeClassConfig.computeClass", set: `"batch"`, drift: `"web"`, zero: `""`, reads: `""`},
	{path: "autopilot_general_profile", api: "autopilotGeneralProfile", set: `"NO_PERFORMANCE"`, drift: `"NONE"`, zero: `""`, reads: `"NONE"`},
	{path: "autoprovisioning_restriction_config.authorized_service_accounts", api: "autoprovisioningRestrictionConfig.authorizedServiceAccounts", set: `["a@example.com"]`, drift: `["b@example.com"]`, zero: `[]`, reads: `[]`},
	{path: "autoprovisioning_restriction_config.service_account_permission_check", api: "autoprovisioningRestrictionConfig.serviceAccountPermissionCheck", set: `"ENABLED"`, drift: `"DISABLED"`, zero: `""`, reads: `""`},
	{path: "scale_to_zero_config.enabled", api: "scaleToZeroConfig.enabled", set: `true`, drift: `false`, zero: `false`, reads: `false`, keeps: true},
	{path: "scale_to_zero_config.delay", api: "scaleToZeroConfig.delay", set: `"0s"`, drift: `"60s"`, zero: `""`, reads: `"10800s"`},
}

// provisioningCases are under auto_provisioning_defaults.
var provisioningCases = []fieldCase{
	{path: "service_account", api: "serviceAccount", set: `"a@example.com"`, drift: `"b@example.com"`, zero: `""`, reads: `"default"`, zeroHeld: `"default"`, filled: `"default"`, keeps: true},
	{path: "oauth_scopes", api: "oauthScopes", set: `["` + scope + `cloud-platform"]`, drift: `["` + scope + `compute"]`, zero: `[]`, reads: filledScopes, zeroHeld: filledScopes, filled: filledScopes, keeps: true},
	{path: "disk_size", api: "diskSizeGb", set: `10`, drift: `200`, zero: `0`, reads: `100`, keeps: true},
	{path: "disk_type", api: "diskType", set: `"pd-ssd"`, drift: `"pd-balanced"`, zero: `""`, reads: `"pd-standard"`, keeps: true},
	{path: "image_type", api: "imageType", set: `"UBUNTU_CONTAINERD"`, drift: `"COS"`, zero: `""`, reads: `"COS_CONTAINERD"`, zeroHeld: `"COS_CONTAINERD"`, filled: `"COS_CONTAINERD"`, keeps: true},
	{path: "boot_disk_kms_key", api: "bootDiskKmsKey", set: `"one"`, drift: `"two"`, zero: `""`, reads: `""`},
	{path: "min_cpu_platform", api: "minCpuPlatform", set: `"AMD Milan"`, drift: `"AMD Rome"`, zero: `""`, reads: `""`},
	{path: "management.auto_upgrade", api: "management.autoUpgrade", set: `false`, held: `null`, drift: `true`, zero: `false`, reads: `true`, filled: `true`, keeps: true},
	{path: "management.auto_repair", api: "management.autoRepair", set: `false`, held: `null`, drift: `true`, zero: `false`, reads: `true`, filled: `true`, keeps: true},
	{path: "shielded_instance_config.enable_secure_boot", api: "shieldedInstanceConfig.enableSecureBoot", set: `true`, drift: `false`, zero: `false`, reads: `false`, keeps: true},
	{path: "shielded_instance_config.enable_integrity_monitoring", api: "shieldedInstanceConfig.enableIntegrityMonitoring", set: `false`, held: `null`, drift: `true`, zero: `false`, reads: `true`, keeps: true},
	{path: "upgrade_settings.strategy", api: "upgradeSettings.strategy", set: `"BLUE_GREEN"`, drift: `"SURGE"`, zero: `""`, reads: `"SURGE"`, keeps: true},
	{path: "upgrade_settings.max_surge", api: "upgradeSettings.maxSurge", set: `2`, drift: `3`, zero: `0`, reads: `0`},
	{path: "upgrade_settings.max_unavailable", api: "upgradeSettings.maxUnavailable", set: `2`, drift: `3`, zero: `0`, reads: `0`},
}

// blueGreenCases are under blue_green_settings.
var blueGreenCases = []fieldCase{
	{path: "node_pool_soak_duration", api: "nodePoolSoakDuration", set: `"1h"`, held: `"3600s"`, drift: `"5s"`, zero: `""`, reads: `""`, keeps: true},
	{path: "standard_rollout_policy.batch_percentage", api: "standardRolloutPolicy.batchPercentage", set: `0.2`, drift: `1`, zero: `0`, reads: `0`, zeroHeld: `0`, keeps: true},
	{path: "standard_rollout_policy.batch_node_count", api: "standardRolloutPolicy.batchNodeCount", set: `2`, drift: `3`, zero: `0`, reads: `1`, zeroHeld: `0`, keeps: true},
	{path: "standard_rollout_policy.batch_soak_duration", api: "standardRolloutPolicy.batchSoakDuration", set: `"30m"`, held: `"1800s"`, drift: `"5s"`, zero: `""`, reads: `"0s"`, keeps: true},
	{path: "autoscaled_rollout_policy.wait_for_drain_duration", api: "autoscaledRolloutPolicy.waitForDrainDuration", set: `"168h"`, held: `"604800s"`, drift: `"0s"`, zero: `""`, reads: `"259200s"`},
}

// portCases are at the top of a cluster.
var portCases = []fieldCase{
	{path: "node_pool_defaults.node_config_defaults.insecure_kubelet_readonly_port_enabled", api: "nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig.insecureKubeletReadonlyPortEnabled", set: `"TRUE"`, held: `true`, drift: `false`, zero: `"FALSE"`, reads: `"FALSE"`, zeroHeld: `false`, filled: `false`, keeps: true},
	{path: "node_pool_auto_config.node_kubelet_config.insecure_kubelet_readonly_port_enabled", api: "nodePoolAutoConfig.nodeKubeletConfig.insecureKubeletReadonlyPortEnabled", set: `"TRUE"`, held: `true`, drift: `false`, zero: `"FALSE"`, reads: `"FALSE"`, zeroHeld: `false`, filled: `false`, keeps: true},
}
