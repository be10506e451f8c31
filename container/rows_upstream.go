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

		"best_effort_provisioning",
		"maintenance_policy",
		"management.upgrade_options",
		"min_provision_nodes",
		"network_config.additional_pod_network_configs.network_attachment",
		"network_config.datapath_provider",
		"network_config.network",
		"node_drain_config.grace_termination_duration",
		"node_drain_config.pdb_timeout_duration",
		"upgrade_settings.blue_green_settings.autoscaled_rollout_policy",

		"consolidation_delay",
		"effective_cgroup_mode",
		"ephemeral_storage_local_ssd_config.ephemeral_capacity_gb",
		"gpudirect_strategy",
		"guest_accelerator.gpu_driver_installation_config.specific_version",
		"linux_node_config.additional_etc_hosts",
		"linux_node_config.additional_etc_resolv_conf",
		"linux_node_config.additional_etc_systemd_resolved_conf",
		"linux_node_config.custom_node_init",
		"linux_node_config.disk_io_scheduler",
		"linux_node_config.kernel_overrides",
		"linux_node_config.node_vfio_config",
		"linux_node_config.time_zone",
		"node_image_config",
		"sandbox_config.sandbox_type",
		"taint_config",

		"cluster_autoscaling.auto_provisioning_defaults.upgrade_settings.blue_green_settings.autoscaled_rollout_policy",
		"cluster_autoscaling.autopilot_general_profile",
		"cluster_autoscaling.autoprovisioning_restriction_config",
		"cluster_autoscaling.compute_class",
		"cluster_autoscaling.scale_to_zero_config",
	},
}
