package container

import "github.com/hashicorp/go-cty/cty"

func addonRows() []Field {
	return []Field{{
		Name: "addons_config", API: "addonsConfig", Type: Block, Mode: Computed,
		Update: "desiredAddonsConfig", Request: Request{Omitted: Merged()},
		Description: "The add-ons that GKE runs.",
		Fields: []Field{
			wrapped("http_load_balancing", "httpLoadBalancing", "The controller for Ingress and Gateway objects.", addonDisabled(cty.False)),
			wrapped("horizontal_pod_autoscaling", "horizontalPodAutoscaling", "Scaling the replicas of a workload by its metrics.", addonDisabled(cty.False)),
			wrapped("network_policy_config", "networkPolicyConfig", "The control plane's part in network policy.", addonDisabled(cty.True)),
			dnsCache(),

			wrapped("gce_persistent_disk_csi_driver_config", "gcePersistentDiskCsiDriverConfig", "The driver for persistent disks.", onWhenNew(addonEnabled())),
			wrapped("gcp_filestore_csi_driver_config", "gcpFilestoreCsiDriverConfig", "The driver for Filestore.", onForAutopilot(addonEnabled())),
			wrapped("gcs_fuse_csi_driver_config", "gcsFuseCsiDriverConfig", "The driver for Cloud Storage buckets.", withIdentity(onForAutopilot(addonEnabled()))),
			wrapped("parallelstore_csi_driver_config", "parallelstoreCsiDriverConfig", "The driver for Parallelstore.", onForAutopilot(addonEnabled())),
			lustre(),
			wrapped("gke_backup_agent_config", "gkeBackupAgentConfig", "The agent of Backup for GKE.", withIdentity(addonEnabled())),
			wrapped("stateful_ha_config", "statefulHaConfig", "The operator that speeds up the failover of stateful pods.", onForAutopilot(addonEnabled())),
			wrapped("high_scale_checkpointing_config", "highScaleCheckpointingConfig", "Checkpoints of large training jobs.", addonEnabled()),
			wrapped("pod_snapshot_config", "podSnapshotConfig", "Saving and restoring running pods.", addonEnabled()),

			cloudRun(),
			wrapped("config_connector_config", "configConnectorConfig", "Google Cloud resources as Kubernetes objects.", withIdentity(addonEnabled())),
			wrapped("ray_operator_config", "rayOperatorConfig", "The operator for Ray clusters.", addonEnabled(),
				wrapped("ray_cluster_logging_config", "rayClusterLoggingConfig", "Their logs.", enabled("Whether they are collected.")),
				wrapped("ray_cluster_monitoring_config", "rayClusterMonitoringConfig", "Their metrics.", enabled("Whether they are collected."))),
			wrapped("slurm_operator_config", "slurmOperatorConfig", "The operator for Slurm clusters.", addonEnabled()),
			wrapped("slice_controller_config", "sliceControllerConfig", "The controller for slices of TPUs.", addonEnabled()),
			wrapped("node_readiness_config", "nodeReadinessConfig", "The controller that keeps pods off a node until it is ready for them.", addonEnabled()),
			wrapped("agent_sandbox_config", "agentSandboxConfig", "The controller for the sandboxes of AI agents.", addonEnabled()),
		},
	}}
}

// wrapped is a block around a flag, in which GKE spells a false as {}.
func wrapped(name, api, description string, fields ...Field) Field {
	return Field{Name: name, API: api, Type: Block, Mode: Computed, Literal: true, Description: description, Fields: fields}
}

func addonEnabled() Field { return enabled("Whether it is on.") }

func addonDisabled(absent cty.Value) Field {
	return Field{Name: "disabled", API: "disabled", Type: Bool, Mode: Required, Default: absent, Description: "Whether it is off."}
}

// onWhenNew is for the flag of a feature that a new cluster has, and that an old one lacks if
// its message is absent. No Default says both, and a written false must not pass for absence.
func onWhenNew(flag Field) Field {
	flag.Send, flag.Removal, flag.Docs.Absent = SendZero, ResetsTo(cty.True), "on in a new cluster"
	return flag
}

func onForAutopilot(flag Field) Field {
	flag.Variants = []Variant{{Place: Autopilot(), Default: cty.True}}
	return flag
}

func dnsCache() Field {
	flag := addonEnabled()
	flag.Removal, flag.Docs.Absent = Stays(), "on from 1.34, and on Autopilot"
	block := wrapped("dns_cache_config", "dnsCacheConfig", "A DNS cache on each node.", flag)
	block.Effect = RecreatesNodes
	return block
}

func lustre() Field {
	block := wrapped("lustre_csi_driver_config", "lustreCsiDriverConfig", "The driver for Managed Lustre.", addonEnabled(),
		Field{Name: "enable_legacy_lustre_port", API: "enableLegacyLustrePort", Type: Bool, Description: "Whether its kernel modules use port 6988."},
		Field{Name: "disable_multi_nic", API: "disableMultiNic", Type: Bool, Description: "Whether it keeps to one network interface."})
	block.Effect = MayRecreateNodes
	return block
}

// cloudRun is not Literal, which would send the load balancer's default.
func cloudRun() Field {
	off := addonDisabled(cty.True)
	off.Request.Omitted = Kept()
	off.Quirks = []Quirk{OnRead(func(addon Message) (bool, bool) { return addon.Bool("disabled"), true })}
	return Field{
		Name: "cloudrun_config", API: "cloudRunConfig", Type: Block, Mode: Computed,
		Description: "Knative serving.",
		Fields: []Field{off, prefixedEnum(Field{
			Name: "load_balancer_type", API: "loadBalancerType", Default: cty.StringVal("LOAD_BALANCER_TYPE_EXTERNAL"),
			Description: "The kind of load balancer in front of it.",
		}, "LOAD_BALANCER_TYPE_", "EXTERNAL", "INTERNAL")},
	}
}
