package container

// upstreamLacks lists, by release of terraform-provider-google, the built-in rows
// that it has no attribute for. A path starts at a resource, a pool or node_config.
var upstreamLacks = map[string][]string{
	"7.33.0": {
		"kubelet_config.container_log_max_workers",
		"kubelet_config.container_log_monitor_interval",
		"kubelet_config.crash_loop_back_off",
		"kubelet_config.reserved_resources_config",
		"kubelet_config.reserved_system_cpus",
		"kubelet_config.shutdown_grace_period_critical_pods_seconds",
		"kubelet_config.shutdown_grace_period_seconds",

		"cluster_autoscaling.auto_provisioning_defaults.upgrade_settings.blue_green_settings.autoscaled_rollout_policy",
		"cluster_autoscaling.autopilot_general_profile",
		"cluster_autoscaling.autoprovisioning_restriction_config",
		"cluster_autoscaling.compute_class",
		"cluster_autoscaling.scale_to_zero_config",
	},
}
