package container_test

// ofClusterFeatures are a cluster's add-ons, telemetry, security and defaults for pools. The columns are those of roundtrip_test.go.
var ofClusterFeatures = []roundTrips{
	{In: cluster, Block: "addons_config", API: "addonsConfig", Rows: `
attribute                             | filled   | reads      | write         | drift    | zero          | kind        | effect
http_load_balancing                   | -        | [$running] | $stopped      | {}       | $running → {} | resets → {} | -
horizontal_pod_autoscaling            | -        | [$running] | $stopped      | {}       |               | resets → {} | -
network_policy_config                 | $stopped | [$stopped] | $running → {} | $stopped |               | resets      | -
gce_persistent_disk_csi_driver_config | $on      | [$on]      | $off → {}     | $on      | $off → {}     | resets      | -
dns_cache_config                      | $on      | [$on]      | $off → {}     | $on      | $off → {}     | keeps       | rolls
lustre_csi_driver_config              | -        | []         | $on           | {}       | $off → {}     | resets → {} | may-roll
gcp_filestore_csi_driver_config       | -        | []         | $on           | {}       |               | resets → {} | -
gcs_fuse_csi_driver_config            | -        | []         | $on           | {}       |               | resets → {} | -
parallelstore_csi_driver_config       | -        | []         | $on           | {}       |               | resets → {} | -
gke_backup_agent_config               | -        | []         | $on           | {}       |               | resets → {} | -
stateful_ha_config                    | -        | []         | $on           | {}       |               | resets → {} | -
high_scale_checkpointing_config       | -        | []         | $on           | {}       |               | resets → {} | -
pod_snapshot_config                   | -        | []         | $on           | {}       |               | resets → {} | -
config_connector_config               | -        | []         | $on           | {}       |               | resets → {} | -
ray_operator_config                   | -        | []         | $on           | {}       |               | resets → {} | -
slurm_operator_config                 | -        | []         | $on           | {}       |               | resets → {} | -
slice_controller_config               | -        | []         | $on           | {}       |               | resets → {} | -
node_readiness_config                 | {}       | [$off]     | $on           | {}       |               | resets      | -
agent_sandbox_config                  | -        | []         | $on           | {}       |               | resets → {} | -
`},
	{In: cluster, Block: "addons_config", API: "addonsConfig", Rows: `
attribute       | API            | filled | reads                                                                  | write                  | drift    | kind                                 | effect
cloudrun_config | cloudRunConfig | -      | [{"disabled":true,"load_balancer_type":"LOAD_BALANCER_TYPE_EXTERNAL"}] | $running → {$external} | $stopped | resets → {"disabled":true,$external} | -
`},
	{In: cluster, Block: "addons_config", API: "addonsConfig", Rows: `
attribute                                          | API                             | filled         | reads          | write          | drift          | zero      | kind        | effect   | with
cloudrun_config.load_balancer_type                 | cloudRunConfig.loadBalancerType | "$lb_EXTERNAL" | "$lb_EXTERNAL" | "$lb_INTERNAL" | "$lb_EXTERNAL" | ""        | resets      | -        | cloudrun_config.disabled=false
lustre_csi_driver_config.enable_legacy_lustre_port |                                 | -              | false          | true           | -              | false     | resets      | may-roll | lustre_csi_driver_config.enabled=true
lustre_csi_driver_config.disable_multi_nic         |                                 | -              | false          | true           | -              | false     | resets      | may-roll | lustre_csi_driver_config.enabled=true
ray_operator_config.ray_cluster_logging_config     |                                 | -              | []             | $on            | {}             | $off → {} | resets → {} | -        | ray_operator_config.enabled=true
ray_operator_config.ray_cluster_monitoring_config  |                                 | -              | []             | $on            | {}             | $off → {} | resets → {} | -        | ray_operator_config.enabled=true
`},
	{In: cluster, Rows: `
attribute          | filled            | reads             | write                 | drift             | zero                                              | kind   | effect
logging_config     | $heldLogs         | [$logs]           | $system → $heldSystem | $heldLogs         | {"enable_components":[]} → {"componentConfig":{}} | resets | restarts
logging_service    | "logging.$gke"    | "logging.$gke"    | "none"                | "logging.$gke"    | ""                                                | resets | -
monitoring_service | "monitoring.$gke" | "monitoring.$gke" | "none"                | "monitoring.$gke" | ""                                                | resets | -
`},
	{In: cluster, Block: "monitoring_config", API: "monitoringConfig", Rows: `
attribute                                 | API                                          | filled   | reads              | write                       | drift                 | zero      | kind        | effect   | with
enable_components                         | componentConfig.enableComponents             | $metrics | $metrics           | ["SYSTEM_COMPONENTS","POD"] | ["SYSTEM_COMPONENTS"] | [] → -    | resets → *  | restarts |
managed_prometheus                        | managedPrometheusConfig                      | $on      | *                  | $off → {}                   | $on                   | $off → {} | resets      | -        |
managed_prometheus.auto_monitoring_config | managedPrometheusConfig.autoMonitoringConfig | -        | [{"scope":"NONE"}] | {"scope":"ALL"}             | {}                    |           | resets → {} | -        | managed_prometheus.enabled=true
`},
	{In: cluster, Block: "monitoring_config", API: "monitoringConfig", Rows: `
attribute                              | filled | reads | write                                       | drift | kind   | effect
advanced_datapath_observability_config | {}     | *     | {"enable_metrics":true,"enable_relay":true} | {}    | resets | -
`},
	{In: cluster, Rows: `
attribute                | filled                       | reads                           | write                  | drift | zero      | kind        | effect
cost_management_config   | -                            | []                              | $on                    | {}    | $off → {} | resets → {} | -
vertical_pod_autoscaling | -                            | []                              | $on                    | {}    | $off → {} | resets → {} | -
identity_service_config  | -                            | []                              | $on                    | {}    | $off → {} | resets → {} | -
pod_autoscaling          | {"hpaProfile":"PERFORMANCE"} | [{"hpa_profile":"PERFORMANCE"}] | {"hpa_profile":"NONE"} | {}    |           | keeps       | -
`},
	{In: cluster, Rows: `
attribute                    | filled        | reads  | write                                   | drift         | zero            | kind   | effect
notification_config          | {"pubsub":{}} | $quiet | {"pubsub":{"enabled":true,"topic":"t"}} | {"pubsub":{}} | {"pubsub":$off} | resets | -
resource_usage_export_config | -             | []     | {$dataset} → $heldExport                | -             |                 | resets | -
`},
	{In: cluster, Block: "notification_config.pubsub", API: "notificationConfig.pubsub", With: `enabled=true topic="t"`, Rows: `
attribute | filled | reads | write                            | drift | kind   | effect
filter    | -      | []    | {"event_type":["UPGRADE_EVENT"]} | {}    | resets | -
`},
	{In: cluster, Block: "resource_usage_export_config", API: "resourceUsageExportConfig", With: `bigquery_destination.dataset_id="d"`, Rows: `
attribute                      | filled | reads | write | drift | zero  | kind   | effect
enable_network_egress_metering | -      | false | true  | -     | false | resets | -
`},
	{In: cluster, Rows: `
attribute             | API                                          | filled | reads | write     | drift | zero          | kind           | effect
enable_legacy_abac    | legacyAbac.enabled                           | -      | false | true      | -     | false         | resets         | -
enable_shielded_nodes | shieldedNodes.enabled                        | true   | true  | false → - | true  | false → -     | resets         | restarts rolls
allow_net_admin       | autopilot.workloadPolicyConfig.allowNetAdmin | -      | false | true      | false | false → false | resets → false | -
`},
	{In: cluster, Rows: `
attribute                      | API                                                | filled | reads       | write | drift        | zero | kind                 | effect
autopilot_privileged_admission | autopilot.privilegedAdmissionConfig.allowlistPaths | -      | ["gke://*"] | [""]  | ["gs://b/*"] | []   | resets → ["gke://*"] | -
`},
	{In: cluster, Rows: `
attribute                   | filled | reads | write                                                         | drift                 | zero                       | kind        | effect
workload_identity_config    | -      | []    | {"workload_pool":"p.svc.id.goog"}                             | {}                    | {"workload_pool":""} → {}  | keeps       | -
authenticator_groups_config | -      | []    | {"security_group":"g"} → {"enabled":true,"securityGroup":"g"} | {"securityGroup":"g"} | {"security_group":""} → {} | resets → {} | -
`},
	{In: cluster, Rows: `
attribute                       | filled                             | reads                | write                                      | drift              | kind   | effect
anonymous_authentication_config | {"mode":"LIMITED"}                 | [{"mode":"LIMITED"}] | {"mode":"ENABLED"}                         | {"mode":"LIMITED"} | keeps  | -
node_creation_config            | {"nodeCreationMode":"VIA_KUBELET"} | *                    | {"node_creation_mode":"VIA_CONTROL_PLANE"} | {}                 | resets | may-roll
`},
	{In: cluster, With: `/workload_identity_config.workload_pool="p.svc.id.goog"`, Rows: `
attribute             | filled | reads | write                        | drift | zero        | kind                                  | effect
mesh_certificates     | -      | *     | {"enable_certificates":true} | {}    |             | resets → {"enableCertificates":false} | -
secret_manager_config | -      | []    | $on                          | $off  | $off → $off | resets → $off                         | -
secret_sync_config    | -      | []    | $on                          | $off  | $off → $off | resets → $off                         | -
`},
	{In: cluster, Rows: `
attribute                             | filled | reads | write     | drift | kind                 | effect | with
secret_manager_config.rotation_config | -      | *     | $rotation | $off  | resets → $noRotation | -      | secret_manager_config.enabled=true
secret_sync_config.rotation_config    | -      | *     | $rotation | $off  | resets → $noRotation | -      | secret_sync_config.enabled=true
`},
	{In: cluster, Rows: `
attribute                             | API                          | filled | reads                                | write                                 | kind
master_auth.client_certificate_config | masterAuth.clientCertificate | -      | [{"issue_client_certificate":false}] | {"issue_client_certificate":true} → * | replaces
confidential_nodes                    |                              | -      | []                                   | $on → $sev                            | replaces
`},
	{In: cluster, Block: "confidential_nodes", API: "confidentialNodes", With: `enabled=true /node_config.machine_type="c3-standard-4"`, Rows: `
attribute                  | filled | reads | write | zero | kind
confidential_instance_type | "SEV"  | "SEV" | "TDX" | ""   | replaces
`},
	{In: cluster, Rows: `
attribute            | filled     | reads | write                                             | drift      | kind  | effect
database_encryption  | $decrypted | *     | {"state":"ENCRYPTED","key_name":"k"} → $encrypted | $decrypted | keeps | restarts
enable_k8s_beta_apis | -          | []    | {"enabled_apis":["a/v1beta1/b"]}                  | -          | keeps | -
`},
	{In: cluster, Block: "binary_authorization", API: "binaryAuthorization", Rows: `
attribute       | filled | reads      | write                              | drift      | zero  | kind                | effect
enabled         | -      | false      | true                               | -          | false | resets              | -
evaluation_mode | -      | "DISABLED" | "PROJECT_SINGLETON_POLICY_ENFORCE" | "DISABLED" | ""    | resets → "DISABLED" | -
`},
	{In: cluster, Block: "rbac_binding_config", API: "rbacBindingConfig", Rows: `
attribute                                      | filled | reads | write | drift | zero          | kind   | effect
enable_insecure_binding_system_authenticated   | true   | true  | false | true  | false → false | resets | -
enable_insecure_binding_system_unauthenticated | true   | true  | false | true  | false → false | resets | -
`},
	{In: cluster, Block: "security_posture_config", API: "securityPostureConfig", Rows: `
attribute          | filled                   | reads                    | write         | drift            | zero | kind                      | effect
mode               | "BASIC"                  | "BASIC"                  | "DISABLED"    | "ENTERPRISE"     | ""   | resets                    | -
vulnerability_mode | "$scan_MODE_UNSPECIFIED" | "$scan_MODE_UNSPECIFIED" | "$scan_BASIC" | "$scan_DISABLED" | ""   | resets → "$scan_DISABLED" | -
`},
	{In: cluster, Block: "user_managed_keys_config", API: "userManagedKeysConfig", Rows: `
attribute                         | filled | reads | write | drift | zero | kind     | effect
cluster_ca                        | -      | ""    | "a"   | "b"   | ""   | replaces |
etcd_api_ca                       | -      | ""    | "a"   | "b"   | ""   | replaces |
etcd_peer_ca                      | -      | ""    | "a"   | "b"   | ""   | replaces |
aggregation_ca                    | -      | ""    | "a"   | "b"   | ""   | replaces |
service_account_signing_keys      | -      | []    | ["a"] | ["b"] | []   | keeps    | restarts
service_account_verification_keys | -      | []    | ["a"] | ["b"] | []   | keeps    | restarts
gkeops_etcd_backup_encryption_key | -      | ""    | "a"   | "b"   | ""   | keeps    | restarts
control_plane_disk_encryption_key | -      | ""    | "a"   | "b"   | ""   | keeps    | restarts
`},
	{In: cluster, Block: "autopilot_cluster_policy_config", API: "autopilot.clusterPolicyConfig", Rows: `
attribute               | filled | reads | write | drift | zero          | kind           | effect
no_standard_node_pools  | -      | false | true  | false | false → false | resets → false | -
no_system_impersonation | -      | false | true  | false | false → false | resets → false | -
no_system_mutation      | -      | false | true  | false | false → false | resets → false | -
no_unsafe_webhooks      | -      | false | true  | false | false → false | resets → false | -
`},
	{In: cluster, Block: "node_pool_defaults.node_config_defaults", API: "nodePoolDefaults.nodeConfigDefaults", Rows: `
attribute       | API                                 | filled    | reads     | write            | drift     | zero      | kind        | effect
gcfs_config     |                                     | -         | []        | $on              | {}        | $off → {} | resets → {} | rolls
logging_variant | loggingConfig.variantConfig.variant | "DEFAULT" | "DEFAULT" | "MAX_THROUGHPUT" | "DEFAULT" | ""        | resets      | may-roll
`},
	{In: cluster, Block: "node_pool_defaults.node_config_defaults.containerd_config", API: "nodePoolDefaults.nodeConfigDefaults.containerdConfig", Rows: `
attribute                      | filled | reads | write        | drift | zero      | kind        | effect
writable_cgroups               | -      | []    | $on          | {}    | $off → {} | resets → {} | rolls
private_registry_access_config | -      | []    | $authorities | {}    | $off → {} | resets → {} | rolls
registry_hosts                 | -      | []    | [$mirror]    | -     |           | resets      | rolls
`},
	{In: cluster, Block: "node_pool_auto_config", API: "nodePoolAutoConfig", With: `/cluster_autoscaling.enabled=true /cluster_autoscaling.resource_limits=` + longValues["limits"], Rows: `
attribute                                           | API                      | filled | reads | write                       | drift                       | zero | kind   | effect
network_tags.tags                                   |                          | -      | []    | ["a","b"]                   | ["c"]                       | []   | resets | -
resource_manager_tags                               | resourceManagerTags.tags | -      | {}    | {"tagKeys/1":"tagValues/2"} | {"tagKeys/1":"tagValues/3"} | {}   | resets | -
linux_node_config.cgroup_mode                       |                          | -      | ""    | "CGROUP_MODE_V2"            | "CGROUP_MODE_V1"            | ""   | keeps  | rolls
linux_node_config.node_kernel_module_loading.policy |                          | -      | ""    | "ENFORCE_SIGNED_MODULES"    | -                           | ""   | resets | rolls
`},
}

// featureValues are more longValues.
var featureValues = map[string]string{
	"running":  `{"disabled":false}`,
	"stopped":  `{"disabled":true}`,
	"lb":       `LOAD_BALANCER_TYPE`,
	"external": `"loadBalancerType":"$lb_EXTERNAL"`,

	"gke":        `googleapis.com/kubernetes`,
	"logs":       `{"enable_components":["SYSTEM_COMPONENTS","WORKLOADS"]}`,
	"heldLogs":   `{"componentConfig":{"enableComponents":["SYSTEM_COMPONENTS","WORKLOADS"]}}`,
	"system":     `{"enable_components":["SYSTEM_COMPONENTS"]}`,
	"heldSystem": `{"componentConfig":{"enableComponents":["SYSTEM_COMPONENTS"]}}`,
	"metrics":    `["SYSTEM_COMPONENTS","DAEMONSET","DEPLOYMENT","STATEFULSET","JOBSET","STORAGE","HPA","POD","CADVISOR","KUBELET","DCGM"]`,
	"dataset":    `"bigquery_destination":{"dataset_id":"d"}`,
	"heldExport": `{"bigqueryDestination":{"datasetId":"d"},"consumptionMeteringConfig":$on}`,

	"scan":       `VULNERABILITY`,
	"rotation":   `{"enabled":true,"rotation_interval":"300s"}`,
	"noRotation": `{"enabled":false,"rotationInterval":"120s"}`,
	"decrypted":  `{"state":"DECRYPTED","currentState":"CURRENT_STATE_DECRYPTED"}`,
	"encrypted":  `{"state":"$all","currentState":"CURRENT_STATE_$all","keyName":"k"}`,
	"all":        `ALL_OBJECTS_ENCRYPTION_ENABLED`,
	"mirror": `{"server":"s","hosts":[{"host":"h","capabilities":["HOST_CAPABILITY_PULL"],"override_path":true,"dial_timeout":"9s",` +
		`"header":[{"key":"k","value":["v"]}],"ca":[$secret],"client":[{"cert":$secret,"key":$secret}]}]}`,
}
