package container_test

// This is the table of API-default round trips: what must become of each attribute
// on its way from a configuration to GKE and back. It is written out, and not
// derived from the library's rows, so that a wrong row fails. TestFieldRoundTrips
// runs each line against the emulator, on v1 and on v1beta1. After every apply,
// the next plan must be empty.
//
//	attribute  The Terraform path, below the table's block.
//	API        The JSON path, if it is not the attribute in camel case.
//	filled     What GKE holds when the attribute is unset. Nothing may be sent for it.
//	reads      What the state has then, if it has the block at all. Writing that plans nothing.
//	write      A value to write. GKE must hold it, or what follows an arrow.
//	drift      A value that someone else gives GKE. The written one must come back, and with none it stays.
//	zero       The type's zero, written in a new resource. GKE must hold what
//	           follows an arrow, or else what it fills in.
//	kind       What a change does, and what leaving the attribute out again does:
//	             resets    In place. GKE's default comes back, or what follows an arrow.
//	             keeps     In place. Leaving it out sends nothing, whatever GKE holds.
//	             replaces  A change replaces the resource, and is refused in a cluster's pool. Leaving it out plans nothing.
//	             needed    As replaces, but leaving it out is a change too.
//	             once      It counts only at creation, and plans nothing afterwards.
//	effect     What a change in place does: it "restarts" the control plane, "resizes" the pools,
//	           "rolls" (re-creates) the nodes or "may-roll" them. A dash is none of these.
//	with       What is written beside it. A path with a slash starts at the resource,
//	           and what follows "else" is written only while the attribute is unset or zero.
//
// Values are JSON, and a block is an object. A dash is no value, a star is any
// value that GKE chooses, and a $name is in longValues. An empty cell skips its check.

// reports are the faults that this library exists for: issue 15767 of terraform-provider-google,
// issue 1445 of terraform-google-kubernetes-engine, and an operator who could not
// tell whether four pools carried what was declared, among all that GKE adds.
var reports = []roundTrips{
	{Block: "node_config.kubelet_config", API: "config.kubeletConfig", Rows: `
report                                       | attribute     | filled | reads | write    | drift | zero          | kind   | with
provider 15767: unwritten, yet sent as false | cpu_cfs_quota | -      | true  |          |       |               | resets | cpu_manager_policy="static"
provider 15767: a written false is lost      | cpu_cfs_quota | -      | true  | false    | -     | false → false | resets |
provider 15767: a written true never settles | cpu_cfs_quota | -      | true  | true → - |       |               | keeps  |
`},
	{Block: "autoscaling", API: "autoscaling", With: `max_node_count=9`, Rows: `
report                              | attribute       | filled     | reads      | write             | drift | kind
module 1445: null plans forever     | location_policy | "BALANCED" | "BALANCED" | null → "BALANCED" |       | keeps
module 1445: GKE changes its choice | location_policy | "BALANCED" | "BALANCED" |                   | "ANY" | resets
`},
	{Block: "autoscaling", API: "autoscaling", With: `max_node_count=9`, Dialect: "no-location-policy", Rows: `
report                                      | attribute       | filled | reads | drift      | kind
module 1445: an upgrade to 1.24 fills it in | location_policy | -      | ""    | "BALANCED" | resets
`},
	{Block: "node_config", API: "config", With: `sandbox_config.type="GVISOR"`, Rows: `
report                         | attribute | API    | filled     | reads      | write                          | drift              | kind
four pools: taints among GKE's | taint     | taints | [$gvisor]  | []         | [$team] → [$team,$gvisor]      | [$gvisor]          | resets
four pools: labels among GKE's | labels    |        | {$runtime} | {$runtime} | {"a":"1"} → {"a":"1",$runtime} | {"b":"2",$runtime} | resets
`},
}

// ofPools are the attributes of a node pool.
var ofPools = []roundTrips{
	{Block: "node_config.kubelet_config", API: "config.kubeletConfig", AlsoIn: []place{inlinePool, defaultPool}, Rows: `
attribute                              | filled | reads   | write                  | drift           | zero          | kind
cpu_cfs_quota                          | -      | true    | false                  | -               | false → false | resets
cpu_cfs_quota_period                   | -      | "100ms" | "50ms"                 | "20ms"          | ""            | resets
cpu_manager_policy                     | -      | "none"  | "static"               | "none"          | ""            | resets
pod_pids_limit                         | -      | 0       | 1024 → "1024"          | "4194303"       | 0             | resets
insecure_kubelet_readonly_port_enabled | false  | "FALSE" | "TRUE" → true          | false           | "FALSE"       | resets
single_process_oom_kill                | -      | false   | true                   | false           | false → false | resets
allowed_unsafe_sysctls                 | -      | []      | ["net.*","kernel.sem"] | ["fs.mqueue.*"] | []            | resets
`},
	{Block: "node_config.kubelet_config", API: "config.kubeletConfig", Rows: `
attribute                                        | filled | reads | write                | drift | zero | kind
container_log_max_files                          | -      | 5     | 2                    | 10    | 0    | resets
container_log_max_workers                        | -      | 1     | 10                   | 2     | 0    | resets
container_log_monitor_interval                   | -      | "10s" | "1m0.5s" → "60.500s" | "3s"  | ""   | resets
image_gc_low_threshold_percent                   | -      | 80    | 10                   | 20    | 0    | resets
image_gc_high_threshold_percent                  | -      | 85    | 82                   | 83    | 0    | resets
image_minimum_gc_age                             | -      | "2m"  | "1m"                 | "30s" | ""   | resets
image_maximum_gc_age                             | -      | "0s"  | "1.5h"               | "5m"  | ""   | resets
max_parallel_image_pulls                         | 2      | 2     | 5                    | 4     | 0    | resets → *
eviction_max_pod_grace_period_seconds            | -      | 0     | 300                  | 1     | 0    | resets
crash_loop_back_off.max_container_restart_period | -      | "5m"  | "3m2.6s"             | "1s"  | ""   | resets
reserved_system_cpus                             | -      | ""    | "0-1,4"              | "2"   | ""   | resets
`},
	{Block: "node_config.kubelet_config", API: "config.kubeletConfig", Rows: `
attribute                                        | filled | reads  | write         | drift  | zero | kind   | with
container_log_max_size                           | -      | "10Mi" | "0.25Gi"      | "20Mi" | ""   | resets | /node_config.disk_size_gb=200
memory_manager.policy                            | -      | "None" | "Static"      | "None" | ""   | resets | /node_config.machine_type="c4-standard-2"
reserved_resources_config.cpu_reserved_millicore | -      | 0      | 1500 → "1500" | "2000" | 0    | resets | /version="1.37"
reserved_resources_config.memory_reserved_mib    | -      | 0      | 2048 → "2048" | "4096" | 0    | resets | /version="1.37"
`},
	{Block: "node_config.kubelet_config", API: "config.kubeletConfig", Rows: `
attribute               | filled | reads       | write        | drift         | zero | kind   | with
topology_manager.policy | -      | "none"      | "restricted" | "best-effort" | ""   | resets | topology_manager.scope="pod" /node_config.machine_type="c4-standard-2"
topology_manager.scope  | -      | "container" | "pod"        | "container"   | ""   | resets | topology_manager.policy="restricted" /node_config.machine_type="c4-standard-2"
`},
	{Block: "node_config.kubelet_config", API: "config.kubeletConfig", With: `/node_config.spot=true`, Rows: `
attribute                                   | filled | reads | write | drift | zero  | kind   | with
shutdown_grace_period_seconds               | -      | 30    | 120   | 0     | 0 → 0 | resets |
shutdown_grace_period_critical_pods_seconds | -      | 15    | 60    | 0     | 0 → 0 | resets | shutdown_grace_period_seconds=120
`},
	{Block: "node_config.kubelet_config", API: "config.kubeletConfig", Rows: `
attribute                                      | filled | reads | write   | drift | zero | kind   | with
eviction_soft.memory_available                 | -      | ""    | "100Mi" | "1Gi" | ""   | resets | eviction_soft_grace_period.memory_available="1m"
eviction_soft.nodefs_available                 | -      | ""    | "15.5%" | "50%" | ""   | resets | eviction_soft_grace_period.nodefs_available="1m"
eviction_soft.nodefs_inodes_free               | -      | ""    | "15.5%" | "50%" | ""   | resets | eviction_soft_grace_period.nodefs_inodes_free="1m"
eviction_soft.imagefs_available                | -      | ""    | "15.5%" | "50%" | ""   | resets | eviction_soft_grace_period.imagefs_available="1m"
eviction_soft.imagefs_inodes_free              | -      | ""    | "15.5%" | "50%" | ""   | resets | eviction_soft_grace_period.imagefs_inodes_free="1m"
eviction_soft.pid_available                    | -      | ""    | "15.5%" | "50%" | ""   | resets | eviction_soft_grace_period.pid_available="1m"
eviction_soft_grace_period.memory_available    | -      | ""    | "3.6m"  | "5m"  | ""   | resets |
eviction_soft_grace_period.nodefs_available    | -      | ""    | "3.6m"  | "5m"  | ""   | resets |
eviction_soft_grace_period.nodefs_inodes_free  | -      | ""    | "3.6m"  | "5m"  | ""   | resets |
eviction_soft_grace_period.imagefs_available   | -      | ""    | "3.6m"  | "5m"  | ""   | resets |
eviction_soft_grace_period.imagefs_inodes_free | -      | ""    | "3.6m"  | "5m"  | ""   | resets |
eviction_soft_grace_period.pid_available       | -      | ""    | "3.6m"  | "5m"  | ""   | resets |
eviction_minimum_reclaim.memory_available      | -      | ""    | "5.0%"  | "10%" | ""   | resets |
eviction_minimum_reclaim.nodefs_available      | -      | ""    | "5.0%"  | "10%" | ""   | resets |
eviction_minimum_reclaim.nodefs_inodes_free    | -      | ""    | "5.0%"  | "10%" | ""   | resets |
eviction_minimum_reclaim.imagefs_available     | -      | ""    | "5.0%"  | "10%" | ""   | resets |
eviction_minimum_reclaim.imagefs_inodes_free   | -      | ""    | "5.0%"  | "10%" | ""   | resets |
eviction_minimum_reclaim.pid_available         | -      | ""    | "5.0%"  | "10%" | ""   | resets |
`},
	{Block: "autoscaling", API: "autoscaling", AlsoIn: []place{inlinePool}, Rows: `
attribute            | filled     | reads      | write | drift      | zero | kind   | with
min_node_count       | -          | 0          | 1     | 2          | 0    | resets | max_node_count=9
total_min_node_count | -          | 0          | 1     | 2          | 0    | resets | total_max_node_count=9
max_node_count       | -          | 0          | 3     | 4          | 0    | resets | else total_max_node_count=9
total_max_node_count | -          | 0          | 3     | 4          | 0    | resets | else max_node_count=9
location_policy      | "BALANCED" | "BALANCED" | "ANY" | "BALANCED" | ""   | resets | max_node_count=9
`},
	{Block: "node_config", API: "config", AlsoIn: []place{inlinePool, defaultPool}, Rows: `
attribute    | API    | filled      | reads       | write            | drift      | zero  | kind
labels       |        | -           | {}          | {"a":"1","b":""} | {"c":"3"}  | {}    | resets
taint        | taints | -           | []          | [$team]          | -          |       | resets
tags         |        | -           | []          | ["web","ssh"]    | ["db"]     | []    | resets
machine_type |        | "e2-medium" | "e2-medium" | "n2-standard-4"  | "e2-small" | ""    | keeps
spot         |        | -           | false       | true             | -          | false | needed
`},
	{Rows: `
attribute                | API                                      | filled | reads | write     | drift | zero  | kind
initial_node_count       |                                          | -      | 0     | 2         |       | 0     | once
max_pods_per_node        | maxPodsConstraint.maxPodsPerNode         | "110"  | 110   | 32 → "32" | "64"  | 0     | replaces
best_effort_provisioning | bestEffortProvisioning.enabled           | -      | false | true      |       | false | once
min_provision_nodes      | bestEffortProvisioning.minProvisionNodes | -      | 0     | 2         |       | 0     | once
`},
	{Rows: `
attribute      | API       | filled            | reads             | write                     | drift             | zero | kind
node_locations | locations | ["us-central1-a"] | ["us-central1-a"] | ["us-central1-b"]         | ["us-central1-f"] | []   | keeps
version        |           | *                 | *                 | "1.34" → "1.34.5-gke.100" | "1.33.5-gke.100"  | ""   | keeps
`},
	{Rows: `
attribute                                                 | filled  | reads   | write        | drift   | zero          | kind
management.auto_upgrade                                   | true    | true    | false → -    | true    | false → -     | resets
management.auto_repair                                    | true    | true    | false → -    | true    | false → -     | resets
upgrade_settings.strategy                                 | "SURGE" | "SURGE" | "BLUE_GREEN" | "SURGE" | ""            | resets
upgrade_settings.max_surge                                | 1       | 1       | 3            | 2       |               | resets
upgrade_settings.max_unavailable                          | -       | 0       | 2            | 3       | 0             | resets
node_drain_config.respect_pdb_during_node_pool_deletion   | -       | false   | true         | false   | false → false | resets → false
node_drain_config.pdb_timeout_duration                    | -       | ""      | "1m" → "60s" | "5s"    | ""            | resets
node_drain_config.grace_termination_duration              | -       | ""      | "1m" → "60s" | "5s"    | ""            | resets
maintenance_policy.exclusion_until_end_of_support.enabled | -       | false   | true         | -       | false         | resets
placement_policy.type                                     | -       | ""      | "COMPACT"    | -       | ""            | needed
placement_policy.policy_name                              | -       | ""      | "near"       | "far"   | ""            | needed
placement_policy.tpu_topology                             | -       | ""      | "2x2"        | "2x4"   | ""            | needed
`},
	{Rows: `
attribute           | filled | reads | write | drift | zero      | kind   | with
queued_provisioning | -      | []    | $on   | {}    | $off → {} | needed | /node_config.reservation_affinity.consume_reservation_type="NO_RESERVATION"
`},
	{Block: "upgrade_settings.blue_green_settings", API: "upgradeSettings.blueGreenSettings", With: `/upgrade_settings.strategy="BLUE_GREEN"`, Rows: `
attribute                                         | filled | reads     | write              | drift | zero  | kind   | with
node_pool_soak_duration                           | -      | ""        | "1h" → "3600s"     | "5s"  | ""    | resets |
autoscaled_rollout_policy.wait_for_drain_duration | -      | "259200s" | "168h" → "604800s" | "0s"  | ""    | resets |
standard_rollout_policy.batch_percentage          | -      | 0         | 0.2                | 1     | 0 → 0 | resets | standard_rollout_policy.batch_soak_duration="9s"
standard_rollout_policy.batch_node_count          | -      | 1         | 2                  | 3     | 0 → 0 | resets | standard_rollout_policy.batch_soak_duration="9s"
standard_rollout_policy.batch_soak_duration       | -      | "0s"      | "30m" → "1800s"    | "5s"  | ""    | resets | standard_rollout_policy.batch_node_count=2
`},
	{Block: "network_config", API: "networkConfig", Rows: `
attribute                   | filled             | reads              | write               | drift             | zero          | kind     | with
enable_private_nodes        | -                  | -                  | true                | false             | false → false | keeps    |
create_pod_range            | -                  | false              | true → -            |                   | false         | once     |
pod_range                   | *                  | *                  | "pods"              | "other"           | ""            | replaces |
pod_ipv4_cidr_block         | *                  | *                  | "10.4.0.0/20"       | "10.8.0.0/20"     | ""            | replaces | create_pod_range=true
network                     | -                  | ""                 | "vpc"               | "other"           | ""            | replaces |
subnetwork                  | "$subnets/default" | "$subnets/default" | "s" → "$subnets/s"  | "$subnets/t"      | ""            | replaces |
datapath_provider           | -                  | ""                 | "ADVANCED_DATAPATH" | "LEGACY_DATAPATH" | ""            | replaces |
accelerator_network_profile | -                  | ""                 | "auto"              | -                 | ""            | needed   |
`},
	{Block: "network_config", API: "networkConfig", Rows: `
attribute                       | filled | reads | write                                | drift | zero                    | kind
pod_cidr_overprovision_config   | -      | []    | {"disabled":true} → {"disable":true} | {}    | {"disabled":false} → {} | replaces
additional_node_network_configs | -      | []    | [{"network":"n","subnetwork":"s"}]   | -     |                         | needed
additional_pod_network_configs  | -      | []    | [$podNetwork]                        | -     |                         | needed
`},
	{Block: "network_config", API: "networkConfig", Rows: `
attribute                  | filled | reads | write | drift | zero | kind        | with
network_performance_config | -      | []    | $tier | -     |      | resets → {} | /node_config.machine_type="n2-standard-32"
`},
	{Block: "network_config.additional_pod_network_configs", API: "networkConfig.additionalPodNetworkConfigs.0", Rows: `
attribute          | API                           | filled | reads | write   | drift | zero | kind     | with
max_pods_per_node  | maxPodsPerNode.maxPodsPerNode | -      | 0     | 8 → "8" | "16"  | 0    | replaces | subnetwork="s"
network_attachment |                               | -      | ""    | "a"     | "b"   | ""   | replaces | max_pods_per_node=8
`},
	{Block: "node_config", API: "config", Rows: `
attribute             | API                      | filled    | reads     | write                         | drift             | zero | kind
resource_manager_tags | resourceManagerTags.tags | -         | {}        | {"o/k":"v"}                   | {"o/k":"w"}       | {}   | resets
resource_labels       |                          | {$model}  | {$model}  | {"a":"1"} → {"a":"1",$model}  | {"a":"2",$model}  | {}   | resets
metadata              |                          | {$legacy} | {$legacy} | {"a":"1"} → {"a":"1",$legacy} | {"a":"2",$legacy} | {}   | replaces
`},
	{Block: "node_config", API: "config", Rows: `
attribute                                                | filled        | reads         | write       | drift         | zero  | kind
disk_size_gb                                             | 100           | 100           | 50          | 200           | 0     | keeps
disk_type                                                | "pd-balanced" | "pd-balanced" | "pd-ssd"    | "pd-standard" | ""    | keeps
boot_disk.size_gb                                        | "100"         | 100           | 50 → "50"   | "200"         | 0     | keeps
boot_disk.disk_type                                      | "pd-balanced" | "pd-balanced" | "pd-ssd"    | "pd-standard" | ""    | keeps
boot_disk_kms_key                                        | -             | ""            | "one"       | "two"         | ""    | needed
enable_confidential_storage                              | -             | false         | true        | -             | false | needed
local_ssd_count                                          | -             | 0             | 1           | 2             | 0     | replaces
ephemeral_storage_local_ssd_config.local_ssd_count       | -             | 0             | 1           | 2             | 0     | needed
ephemeral_storage_local_ssd_config.data_cache_count      | -             | 0             | 1           | 2             | 0     | needed
ephemeral_storage_local_ssd_config.ephemeral_capacity_gb | -             | 0             | 375 → "375" | "750"         | 0     | needed
local_nvme_ssd_block_config.local_ssd_count              | -             | 0             | 1           | 2             | 0     | needed
`},
	{Block: "node_config", API: "config", Rows: `
attribute                        | filled | reads | write         | drift  | zero | kind  | with
boot_disk.provisioned_iops       | -      | 0     | 3000 → "3000" | "4000" | 0    | keeps | machine_type="n4-standard-2"
boot_disk.provisioned_throughput | -      | 0     | 140 → "140"   | "200"  | 0    | keeps | machine_type="n4-standard-2"
`},
	{Block: "node_config", API: "config", Rows: `
attribute     | filled | reads | write   | drift   | zero | kind   | with
storage_pools | -      | []    | ["one"] | ["two"] | []   | resets | machine_type="n4-standard-2" boot_disk.size_gb=50
`},
	{Block: "node_config", API: "config", Rows: `
attribute                 | filled | reads                 | write                      | drift | zero | kind
local_ssd_encryption_mode | -      | ""                    | "EPHEMERAL_KEY_ENCRYPTION" | -     | ""   | needed
secondary_boot_disks      | -      | []                    | $disks                     | -     |      | needed
taint_config              | -      | []                    | $noArch                    | -     |      | resets → {}
`},
	{Block: "node_config", API: "config", Rows: `
attribute                                              | filled | reads | write          | drift           | zero          | kind
preemptible                                            | -      | false | true           | -               | false         | needed
flex_start                                             | -      | false | true           | false           | false → false | needed
max_run_duration                                       | -      | ""    | "1h" → "3600s" | "60s"           | ""            | needed
consolidation_delay                                    | -      | ""    | "5m" → "300s"  | "60s"           | ""            | keeps
node_group                                             | -      | ""    | "one"          | "two"           | ""            | needed
min_cpu_platform                                       | -      | ""    | "AMD Milan"    | "AMD Rome"      | ""            | replaces
advanced_machine_features.threads_per_core             | -      | 0     | 1 → "1"        | "2"             | 0             | needed
advanced_machine_features.enable_nested_virtualization | -      | false | true           | false           | false → false | needed
advanced_machine_features.performance_monitoring_unit  | -      | ""    | "ENHANCED"     | "ARCHITECTURAL" | ""            | needed
reservation_affinity.key                               | -      | ""    | "one"          | "two"           | ""            | needed
reservation_affinity.values                            | -      | []    | ["one"]        | ["two"]         | []            | needed
sole_tenant_config.min_node_cpus                       | -      | 0     | 2              | 4               | 0             | needed
gvnic                                                  | -      | []    | $on            | {}              | $off → {}     | resets → {}
gcfs_config                                            | -      | []    | $on            | {}              | $off → {}     | resets → {}
`},
	{Block: "node_config", API: "config", Rows: `
attribute   | filled | reads | write | drift | zero      | kind        | with
fast_socket | -      | []    | $on   | {}    | $off → {} | resets → {} | gvnic.enabled=true
`},
	{Block: "node_config", API: "config", Rows: `
attribute                                     | filled | reads | write            | drift | zero | kind   | with
reservation_affinity.consume_reservation_type | -      | ""    | "NO_RESERVATION" | -     | ""   | needed | reservation_affinity.key="k"
`},
	{Block: "node_config", API: "config", Rows: `
attribute                        | API                                 | filled | reads     | write                 | drift     | kind
sole_tenant_config.node_affinity | soleTenantConfig.nodeAffinities     | -      | []        | [$affinity]           | -         | needed
guest_accelerator                | accelerators                        | -      | []        | [$gpu] → [$heldGPU]   | -         | replaces
gpudirect_strategy               | gpuDirectConfig.gpuDirectStrategy   | -      | ""        | "rdma" → "RDMA"       | -         | replaces
logging_variant                  | loggingConfig.variantConfig.variant | -      | "DEFAULT" | "MAX_THROUGHPUT"      | "DEFAULT" | resets → "DEFAULT"
windows_node_config.osversion    | windowsNodeConfig.osVersion         | -      | ""        | "OS_VERSION_LTSC2022" | -         | resets
`},
	{Block: "node_config.guest_accelerator", API: "config.accelerators.0", With: `type="nvidia-l4" count=1`, Rows: `
attribute                                         | filled    | reads     | write    | drift          | zero | kind
gpu_partition_size                                | -         | ""        | "1g.5gb" | "2g.10gb"      | ""   | needed
gpu_driver_installation_config.gpu_driver_version | "DEFAULT" | "DEFAULT" | "LATEST" | "DEFAULT"      | ""   | keeps
gpu_sharing_config.gpu_sharing_strategy           | -         | ""        | "MPS"    | "TIME_SHARING" | ""   | resets
gpu_sharing_config.max_shared_clients_per_gpu     | -         | 0         | 2 → "2"  | "4"            | 0    | resets
`},
	{Block: "node_config.guest_accelerator", API: "config.accelerators.0", With: `type="nvidia-l4" count=1 gpu_driver_installation_config.gpu_driver_version="SPECIFIC"`, Rows: `
attribute                                       | filled | reads | write | drift | zero | kind
gpu_driver_installation_config.specific_version | -      | ""    | "570" | "580" | ""   | keeps
`},
	{Block: "node_config", API: "config", Rows: `
attribute       | filled           | reads            | write                                         | drift     | zero | kind
image_type      | "COS_CONTAINERD" | "COS_CONTAINERD" | "ubuntu_containerd" → "UBUNTU_CONTAINERD"     | "COS"     | ""   | resets
service_account | "default"        | "default"        | "a@example.com"                               | "default" | ""   | replaces
oauth_scopes    | $scopes          | $scopes          | ["cloud-platform"] → ["$auth/cloud-platform"] | $scopes   | []   | replaces
sandbox_config  | -                | []               | {"type":"GVISOR"}                             | -         |      | needed
`},
	{Block: "node_config", API: "config", Rows: `
attribute      | filled | reads | write                                         | drift | kind
sandbox_config | -      | []    | {"sandbox_type":"gvisor"} → {"type":"GVISOR"} | -     | needed
`},
	{Block: "node_config", API: "config", Rows: `
attribute                                            | filled | reads | write          | drift          | zero      | kind   | with
node_image_config.image                              | *      | *     | "mine"         | "other"        |           | keeps  | image_type="CUSTOM_CONTAINERD"
node_image_config.image_project                      | -      | ""    | "mine"         | "other"        |           | keeps  | node_image_config.image="i"
workload_metadata_config.mode                        | -      | ""    | "GKE_METADATA" | "GCE_METADATA" | ""        | keeps  |
shielded_instance_config.enable_secure_boot          | -      | false | true           | -              | false     | needed |
shielded_instance_config.enable_integrity_monitoring | true   | true  | false → -      | true           | false → - | needed |
confidential_nodes                                   | -      | []    | $on → $sev     | {}             | $off → {} | keeps  | machine_type="n2d-standard-2"
confidential_nodes.confidential_instance_type        | "SEV"  | "SEV" | "TDX"          | "SEV_SNP"      | ""        | needed | confidential_nodes.enabled=true machine_type="n2d-standard-2"
`},
	{Block: "node_config", API: "config", Dialect: "node-metadata-wins", Rows: `
attribute                     | filled | reads | write          | drift          | kind
workload_metadata_config.mode | -      | ""    | "GKE_METADATA" | "GCE_METADATA" | keeps
`},
	{Block: "node_config.linux_node_config", API: "config.linuxNodeConfig", Rows: `
attribute                    | filled | reads | write                 | drift                  | zero | kind   | with
sysctls                      | -      | {}    | {"vm.swappiness":"1"} | {"vm.swappiness":"2"}  | {}   | resets |
cgroup_mode                  | -      | ""    | "CGROUP_MODE_V1"      | "CGROUP_MODE_V2"       | ""   | resets | /version="1.34"
transparent_hugepage_enabled | -      | ""    | "$huge_ENABLED_NEVER" | "$huge_ENABLED_ALWAYS" | ""   | resets |
transparent_hugepage_defrag  | -      | ""    | "$huge_DEFRAG_NEVER"  | "$huge_DEFRAG_DEFER"   | ""   | resets |
time_zone                    | -      | ""    | "Europe/Paris"        | "UTC"                  | ""   | resets |
`},
	{Block: "node_config.linux_node_config.hugepages_config", API: "config.linuxNodeConfig.hugepages", Rows: `
attribute        | filled | reads | write | drift | zero  | kind
hugepage_size_2m | -      | 0     | 512   | 0     | 0 → 0 | resets
hugepage_size_1g | -      | 0     | 2     | 0     | 0 → 0 | resets
`},
	{Block: "node_config.linux_node_config", API: "config.linuxNodeConfig", Rows: `
attribute                                                          | filled | reads | write                           | drift  | zero          | kind
node_kernel_module_loading.policy                                  | -      | ""    | "ENFORCE_SIGNED_MODULES"        | -      | ""            | resets
kernel_overrides.kernel_commandline_overrides.init_on_alloc        | -      | ""    | "INIT_ON_ALLOC_OFF"             | -      | ""            | resets
kernel_overrides.kernel_commandline_overrides.spec_rstack_overflow | -      | ""    | "SPEC_RSTACK_OVERFLOW_OFF"      | -      | ""            | resets
kernel_overrides.lru_gen.enabled                                   | -      | false | true                            | -      | false         | resets
kernel_overrides.lru_gen.min_ttl_ms                                | -      | 0     | 1000                            | 5      | 0             | resets
disk_io_scheduler.node_system_io_scheduler                         | -      | ""    | "bfq"                           | "none" | ""            | resets
disk_io_scheduler.node_attached_disk_io_scheduler                  | -      | ""    | "kyber"                         | "none" | ""            | resets
node_vfio_config.dma_entry_limit                                   | -      | 65535 | 70000                           | 80000  | 0             | resets
accurate_time_config.enable_ptp_kvm_time_sync                      | -      | false | true                            | false  | false → false | resets
swap_config.enabled                                                | -      | false | true                            | false  | false → false | resets
additional_etc_hosts                                               | -      | []    | [{"ip":"10.0.0.1","host":"a"}]  | -      |               | resets
additional_etc_resolv_conf                                         | -      | []    | [{"key":"k","value":["b","a"]}] | -      |               | resets
additional_etc_systemd_resolved_conf                               | -      | []    | [{"key":"k","value":["b","a"]}] | -      |               | resets
`},
	{Block: "node_config.linux_node_config.swap_config", API: "config.linuxNodeConfig.swapConfig", With: `enabled=true`, Rows: `
attribute                                     | filled | reads | write   | drift | zero          | kind
encryption_config.disabled                    | -      | false | true    | false | false → false | resets
boot_disk_profile.swap_size_gib               | -      | 0     | 8 → "8" | "4"   | 0             | resets
boot_disk_profile.swap_size_percent           | -      | 0     | 10      | 20    | 0             | resets
ephemeral_local_ssd_profile.swap_size_gib     | -      | 0     | 8 → "8" | "4"   | 0             | resets
ephemeral_local_ssd_profile.swap_size_percent | -      | 0     | 10      | 20    | 0             | resets
dedicated_local_ssd_profile.disk_count        | -      | 0     | 1 → "1" | "2"   | 0             | resets
`},
	{Block: "node_config.linux_node_config.custom_node_init.init_script", API: "config.linuxNodeConfig.customNodeInit.initScript", Rows: `
attribute                     | filled | reads | write        | drift        | zero | kind   | with
gcs_uri                       | -      | ""    | "gs://b/one" | "gs://b/two" | ""   | resets |
gcs_generation                | *      | *     | 7 → "7"      | "8"          | 0    | resets | gcs_uri="gs://b/one"
gcp_secret_manager_secret_uri | -      | ""    | "one"        | "two"        | ""   | resets |
args                          | -      | []    | ["b","a"]    | ["a","b"]    | []   | resets | gcs_uri="gs://b/one"
`},
	{Block: "node_config.containerd_config", API: "config.containerdConfig", Rows: `
attribute                      | filled | reads | write        | drift | zero      | kind
writable_cgroups               | -      | []    | $on          | {}    | $off → {} | resets → {}
private_registry_access_config | -      | []    | $authorities | {}    | $off → {} | resets → {}
registry_hosts                 | -      | []    | [$registry]  | -     |           | resets
`},
	{Block: "node_config.containerd_config.registry_hosts.hosts", API: "config.containerdConfig.registryHosts.0.hosts.0", With: `host="h" /node_config.containerd_config.registry_hosts.server="s"`, Rows: `
attribute     | filled | reads | write                            | drift | zero  | kind
capabilities  | -      | []    | ["HOST_CAPABILITY_PULL"]         | -     | []    | resets
override_path | -      | false | true                             | -     | false | resets
dial_timeout  | -      | "30s" | "1m" → "60s"                     | "5s"  | ""    | resets
header        | -      | []    | [{"key":"k","value":["b","a"]}]  | -     |       | resets
ca            | -      | []    | [$secret]                        | -     |       | resets
client        | -      | []    | [{"cert":$secret,"key":$secret}] | -     |       | resets
`},
}

// ofClusters are the attributes of a cluster, without its pools.
var ofClusters = []roundTrips{
	{In: cluster, Block: "cluster_autoscaling", API: "autoscaling", Rows: `
attribute                     | API                                    | filled | reads | write                 | drift             | zero  | kind   | with
enabled                       | enableNodeAutoprovisioning             | -      | false | true                  | false             | false | resets | resource_limits=$limits
resource_limits               |                                        | -      | []    | $limits → $heldLimits | -                 |       | keeps  |
auto_provisioning_locations   | autoprovisioningLocations              | -      | []    | $zones                | ["us-central1-b"] | []    | keeps  |
default_compute_class_enabled | defaultComputeClassConfig.enabled      | -      | false | true                  | false             | false | resets |
compute_class                 | defaultComputeClassConfig.computeClass | -      | ""    | "batch"               | "web"             | ""    | resets |
`},
	{In: cluster, Block: "cluster_autoscaling", API: "autoscaling", Rows: `
attribute                    | filled     | reads      | write                  | drift      | zero  | kind
autoscaling_profile          | "BALANCED" | "BALANCED" | "OPTIMIZE_UTILIZATION" | "BALANCED" | ""    | resets
autopilot_general_profile    | -          | "NONE"     | "NO_PERFORMANCE"       | "NONE"     | ""    | resets
scale_to_zero_config.enabled | -          | false      | true                   | false      | false | resets
scale_to_zero_config.delay   | -          | "10800s"   | "0s"                   | "60s"      | ""    | resets
`},
	{In: cluster, Block: "cluster_autoscaling.autoprovisioning_restriction_config", API: "autoscaling.autoprovisioningRestrictionConfig", Rows: `
attribute                        | filled | reads | write             | drift             | zero | kind
authorized_service_accounts      | -      | []    | ["a@example.com"] | ["b@example.com"] | []   | resets
service_account_permission_check | -      | ""    | "ENABLED"         | "DISABLED"        | ""   | resets
`},
	{In: cluster, Block: provisioning, API: provisioningAPI, Rows: `
attribute         | API        | filled           | reads            | write                    | drift             | zero | kind
service_account   |            | "default"        | "default"        | "a@example.com"          | "b@example.com"   | ""   | resets
oauth_scopes      |            | $scopes          | $scopes          | ["$auth/cloud-platform"] | ["$auth/compute"] | []   | resets → *
disk_size         | diskSizeGb | -                | 100              | 10                       | 200               | 0    | resets → 100
disk_type         |            | -                | "pd-standard"    | "pd-ssd"                 | "pd-balanced"     | ""   | resets
image_type        |            | "COS_CONTAINERD" | "COS_CONTAINERD" | "UBUNTU_CONTAINERD"      | "COS"             | ""   | resets
boot_disk_kms_key |            | -                | ""               | "one"                    | "two"             | ""   | resets
min_cpu_platform  |            | -                | ""               | "AMD Milan"              | "AMD Rome"        | ""   | resets
`},
	{In: cluster, Block: provisioning, API: provisioningAPI, Rows: `
attribute                                            | filled | reads   | write        | drift   | zero      | kind
management.auto_upgrade                              | true   | true    | false → -    | true    | false → - | resets
management.auto_repair                               | true   | true    | false → -    | true    | false → - | resets
shielded_instance_config.enable_secure_boot          | -      | false   | true         | false   | false     | resets
shielded_instance_config.enable_integrity_monitoring | -      | true    | false → -    | true    | false     | resets → true
upgrade_settings.strategy                            | -      | "SURGE" | "BLUE_GREEN" | "SURGE" | ""        | resets → "SURGE"
upgrade_settings.max_surge                           | -      | 0       | 2            | 3       | 0         | resets
upgrade_settings.max_unavailable                     | -      | 0       | 2            | 3       | 0         | resets
`},
	{In: cluster, Block: provisioning + ".upgrade_settings.blue_green_settings", API: provisioningAPI + ".upgradeSettings.blueGreenSettings", Rows: `
attribute                                         | filled | reads     | write              | drift | zero  | kind               | with
node_pool_soak_duration                           | -      | ""        | "1h" → "3600s"     | "5s"  | ""    | resets             |
autoscaled_rollout_policy.wait_for_drain_duration | -      | "259200s" | "168h" → "604800s" | "0s"  | ""    | resets → "259200s" |
standard_rollout_policy.batch_percentage          | -      | 0         | 0.2                | 1     | 0 → 0 | resets             | standard_rollout_policy.batch_soak_duration="9s"
standard_rollout_policy.batch_node_count          | -      | 1         | 2                  | 3     | 0 → 0 | resets             | standard_rollout_policy.batch_soak_duration="9s"
standard_rollout_policy.batch_soak_duration       | -      | "0s"      | "30m" → "1800s"    | "5s"  | ""    | resets → "0s"      | standard_rollout_policy.batch_node_count=2
`},
	{In: cluster, Block: "node_pool_defaults.node_config_defaults", API: "nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig", Rows: `
attribute                              | filled | reads   | write         | drift | zero    | kind
insecure_kubelet_readonly_port_enabled | false  | "FALSE" | "TRUE" → true | false | "FALSE" | keeps
`},
	{In: cluster, Block: "node_pool_auto_config.node_kubelet_config", API: "nodePoolAutoConfig.nodeKubeletConfig", Rows: `
attribute                              | filled | reads   | write         | drift | zero    | kind
insecure_kubelet_readonly_port_enabled | false  | "FALSE" | "TRUE" → true | false | "FALSE" | keeps
`},
}

const (
	provisioning    = "cluster_autoscaling.auto_provisioning_defaults"
	provisioningAPI = "autoscaling.autoprovisioningNodePoolDefaults"
)

// longValues has the text that is too long for a cell.
var longValues = map[string]string{
	"on":  `{"enabled":true}`,
	"off": `{"enabled":false}`,
	"sev": `{"enabled":true,"confidentialInstanceType":"SEV"}`,

	"team":    `{"key":"team","value":"a","effect":"NO_EXECUTE"}`,
	"gvisor":  `{"key":"sandbox.gke.io/runtime","value":"gvisor","effect":"NO_SCHEDULE"}`,
	"runtime": `"sandbox.gke.io/runtime":"gvisor"`,
	"model":   `"goog-gke-node-pool-provisioning-model":"on-demand"`,
	"legacy":  `"disable-legacy-endpoints":"true"`,

	"auth":    `https://www.googleapis.com/auth`,
	"scopes":  `["$auth/devstorage.read_only","$auth/logging.write","$auth/monitoring","$auth/service.management.readonly","$auth/servicecontrol","$auth/trace.append"]`,
	"subnets": `projects/p/regions/us-central1/subnetworks`,
	"zones":   `["us-central1-f","us-central1-a"]`,
	"huge":    `TRANSPARENT_HUGEPAGE`,

	"disks":      `[{"disk_image":"a"},{"disk_image":"b","mode":"CONTAINER_IMAGE_CACHE"}]`,
	"tier":       `{"total_egress_bandwidth_tier":"TIER_1"}`,
	"podNetwork": `{"subnetwork":"s","secondary_pod_range":"r"}`,
	"quiet":      `[{"pubsub":[{"enabled":false,"filter":[],"topic":""}]}]`,
	"noArch":     `{"architecture_taint_behavior":"NONE"}`,
	"affinity":   `{"key":"k","operator":"IN","values":["a"]}`,
	"gpu":        `{"type":"nvidia-l4","count":1}`,
	"heldGPU":    `{"acceleratorType":"nvidia-l4","acceleratorCount":"1","gpuDriverInstallationConfig":{"gpuDriverVersion":"DEFAULT"}}`,
	"limits":     `[{"resource_type":"cpu","minimum":1,"maximum":8},{"resource_type":"memory","maximum":32}]`,
	"heldLimits": `[{"resourceType":"cpu","minimum":"1","maximum":"8"},{"resourceType":"memory","maximum":"32"}]`,

	"secret":      `{"gcp_secret_manager_secret_uri":"s"}`,
	"registry":    `{"server":"s","hosts":[{"host":"b"},{"host":"a"}]}`,
	"authorities": `{"enabled":true,"certificate_authority_domain_config":[{"fqdns":["a.example"],"gcp_secret_manager_certificate_config":{"secret_uri":"s"}}]}`,
}
