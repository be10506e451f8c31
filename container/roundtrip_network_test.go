package container_test

// ofClusterNetworks are a cluster's basics, versions, maintenance, access and network. The columns are those of roundtrip_test.go.
var ofClusterNetworks = []roundTrips{
	{In: cluster, Rows: `
attribute               | API               | filled | reads | write     | drift | zero  | kind     | effect
description             |                   | -      | ""    | "Billing" | "a"   | ""    | replaces |
enable_autopilot        | autopilot.enabled | -      | false | true      |       | false | replaces |
enable_kubernetes_alpha |                   | -      | false | true      |       | false | replaces |
enable_tpu              |                   | -      | false | true      |       | false | replaces |
initial_node_count      |                   | -      | 0     | 2         |       | 0     | once     |
`},
	{In: cluster, Rows: `
attribute                | API                    | filled            | reads | write                                                 | drift                             | zero | kind   | effect
node_locations           | locations              | ["us-central1-a"] | []    | ["us-central1-f"] → ["us-central1-a","us-central1-f"] | ["us-central1-a","us-central1-b"] | []   | keeps  | resizes
resource_labels          |                        | -                 | {}    | {"team":"a"}                                          | {"team":"b"}                      | {}   | resets | -
min_master_version       | currentMasterVersion   | *                 | ""    | "1.36" → "1.36.3-gke.100"                             |                                   | ""   | keeps  | restarts
node_version             | currentNodeVersion     | *                 | *     | "1.35.3" → "1.35.3-gke.100"                           |                                   | ""   | keeps  | rolls
desired_emulated_version | currentEmulatedVersion | -                 | ""    | "1.34"                                                |                                   | ""   | keeps  | restarts
`},
	{In: cluster, Rows: `
attribute                                         | API | filled                | reads                   | write                          | drift               | kind        | effect
release_channel                                   |     | {"channel":"REGULAR"} | [{"channel":"REGULAR"}] | {"channel":"UNSPECIFIED"} → {} | {"channel":"RAPID"} | keeps       | -
gke_auto_upgrade_config                           |     | -                     | []                      | {"patch_mode":"ACCELERATED"}   | {}                  | resets → {} | -
rollback_safe_upgrade.control_plane_soak_duration |     | -                     | ""                      | "6h" → -                       |                     | keeps       | -
fleet.project                                     |     | -                     | ""                      | "hub"                          | -                   | resets      | -
enterprise_config.desired_tier                    |     | -                     | ""                      | "ENTERPRISE"                   | "STANDARD"          | keeps       | -
`},
	{In: cluster, Block: "fleet", API: "fleet", With: `project="hub"`, Rows: `
attribute       | filled | reads | write         | drift | zero | kind   | effect
membership_type | -      | ""    | "LIGHTWEIGHT" | -     | ""   | resets | -
`},
	{In: cluster, Block: "maintenance_policy", API: "maintenancePolicy", Rows: `
attribute                                           | API                               | filled | reads | write                              | drift | kind   | effect
daily_maintenance_window                            | window.dailyMaintenanceWindow     | -      | []    | {"start_time":"3:00"} → $heldDaily | -     | resets | -
recurring_window                                    | window.recurringWindow            | -      | []    | $weekly → $heldWeekly              | -     | resets | -
recurring_maintenance_window                        | window.recurringMaintenanceWindow | -      | []    | $midnight → $heldMidnight          | -     | resets | -
maintenance_exclusion                               | window.maintenanceExclusions      | -      | []    | [$freeze] → $heldFreeze            | -     | resets | -
disruption_budget.minor_version_disruption_interval |                                   | -      | ""    | "720h" → "2592000s"                | "60s" | resets | -
disruption_budget.patch_version_disruption_interval |                                   | -      | ""    | "24h" → "86400s"                   | "60s" | resets | -
`},
	{In: cluster, Block: "control_plane_endpoints_config", API: "controlPlaneEndpointsConfig", Rows: `
attribute                                     | filled | reads | write   | drift | zero          | kind   | effect
dns_endpoint_config.allow_external_traffic    | false  | false | true    | false | false         | resets | -
dns_endpoint_config.enable_k8s_tokens_via_dns | false  | false | true    | false | false         | resets | -
dns_endpoint_config.enable_k8s_certs_via_dns  | false  | false | true    | false | false         | resets | -
dns_endpoint_config.endpoint                  | *      | *     | "a" → * |       | ""            | keeps  | -
ip_endpoints_config.enabled                   | true   | true  | false   | true  | false → false | keeps  | -
`},
	{In: cluster, Block: "private_cluster_config", Rows: `
attribute                   | API                                      | filled | reads  | write                    | drift | zero          | kind     | effect | with
enable_private_endpoint     | $ip.enablePublicEndpoint                 | true   | false  | true → false             | true  | false         | keeps    | -      | /master_authorized_networks_config={}
enable_private_nodes        | networkConfig.defaultEnablePrivateNodes  | -      | false  | true                     | false | false → false | keeps    | -      |
master_global_access_config | $ip.globalAccess                         | -      | [$off] | $on → true               | -     | $off          | resets   | -      |
master_ipv4_cidr_block      | privateClusterConfig.masterIpv4CidrBlock | -      | ""     | "172.16.0.0/28"          |       | ""            | replaces |        | enable_private_nodes=true
private_endpoint_subnetwork | $ip.privateEndpointSubnetwork            | -      | ""     | "ends" → "$subnets/ends" |       | ""            | replaces |        |
`},
	{In: cluster, Block: "master_authorized_networks_config", API: "controlPlaneEndpointsConfig.ipEndpointsConfig.authorizedNetworksConfig", Rows: `
attribute                            | filled | reads | write     | drift | zero          | kind   | effect
cidr_blocks                          | -      | []    | [$office] | -     | []            | resets | -
gcp_public_cidrs_access_enabled      | true   | true  | false     | true  | false → false | keeps  | -
private_endpoint_enforcement_enabled | -      | false | true      | false | false → false | keeps  | -
`},
	{In: cluster, Rows: `
attribute                   | API                                             | filled | reads              | write                      | zero | kind
network                     | networkConfig.network                           | *      | *                  | "vpc" → "$networks/vpc"    | ""   | replaces
subnetwork                  | networkConfig.subnetwork                        | *      | "$subnets/default" | "nodes" → "$subnets/nodes" | ""   | replaces
networking_mode             | ipAllocationPolicy.useRoutes                    | -      | "VPC_NATIVE"       | "ROUTES" → true            | ""   | replaces
cluster_ipv4_cidr           |                                                 | *      | *                  | "10.8.0.0/16"              | ""   | replaces
default_max_pods_per_node   | defaultMaxPodsConstraint.maxPodsPerNode         | "110"  | 110                | 64 → "64"                  | 0    | replaces
datapath_provider           | networkConfig.datapathProvider                  | -      | "LEGACY_DATAPATH"  | "ADVANCED_DATAPATH"        | ""   | replaces
dataplane_optimization_mode | networkConfig.dataplaneV2Config.scalabilityMode | -      | ""                 | "SCALE_OPTIMIZED"          | ""   | replaces
`},
	{In: cluster, Block: "ip_allocation_policy", API: "ipAllocationPolicy", Rows: `
attribute                     | API                                | filled | reads | write           | zero     | kind
cluster_ipv4_cidr_block       |                                    | *      | *     | "10.8.0.0/16"   | ""       | replaces
services_ipv4_cidr_block      |                                    | *      | *     | "10.9.0.0/22"   | ""       | replaces
cluster_secondary_range_name  |                                    | *      | *     | "pods"          | ""       | replaces
services_secondary_range_name |                                    | -      | ""    | "services"      | ""       | replaces
pod_cidr_overprovision_config | podCidrOverprovisionConfig.disable | -      | *     | $stopped → true | $running | replaces
`},
	{In: cluster, Block: "ip_allocation_policy", API: "ipAllocationPolicy", Rows: `
attribute                    | API                                     | filled                 | reads  | write                                                              | drift                  | kind          | effect
stack_type                   |                                         | "IPV4"                 | "IPV4" | "IPV4_IPV6"                                                        | "IPV4"                 | resets        | may-roll
additional_pod_ranges_config | additionalPodRangesConfig.podRangeNames | -                      | []     | {"pod_range_names":["a"]} → ["a"]                                  | ["b"]                  | resets        | -
additional_ip_ranges_config  | additionalIpRangesConfigs               | -                      | []     | [$extra] → [$heldExtra]                                            | -                      | resets        | -
auto_ipam_config             |                                         | -                      | *      | $on                                                                | $off                   | resets → $off | -
network_tier_config          | networkTierConfig.networkTier           | "NETWORK_TIER_DEFAULT" | *      | {"network_tier":"NETWORK_TIER_STANDARD"} → "NETWORK_TIER_STANDARD" | "NETWORK_TIER_PREMIUM" | resets        | -
`},
	{In: cluster, API: "networkConfig", Rows: `
attribute                                | API                       | filled | reads | write | drift | zero          | kind           | effect
enable_fqdn_network_policy               |                           | -      | false | true  | false | false → false | resets → false | -
enable_cilium_clusterwide_network_policy |                           | -      | false | true  | false | false → false | resets → false | -
disable_l4_lb_firewall_reconciliation    |                           | -      | false | true  | false | false → false | resets → false | -
enable_multi_networking                  |                           | -      | false | true  | -     | false         | resets         | may-roll
enable_intranode_visibility              | enableIntraNodeVisibility | -      | false | true  | -     | false         | resets         | restarts rolls
enable_l4_ilb_subsetting                 | enableL4ilbSubsetting     | -      | false | true  | -     | false         | keeps          | -
`},
	{In: cluster, API: "networkConfig", Rows: `
attribute                    | filled | reads               | write                             | drift                | kind                                    | effect
in_transit_encryption_config | -      | "$transit_DISABLED" | "$transit_INTER_NODE_TRANSPARENT" | "$transit_DISABLED"  | resets → "$transit_DISABLED"            | may-roll
private_ipv6_google_access   | -      | "$ipv_DISABLED"     | "$ipv_TO_GOOGLE"                  | "$ipv_BIDIRECTIONAL" | resets → "$ipv_DISABLED"                | may-roll
gateway_api_config           | -      | *                   | {"channel":"CHANNEL_STANDARD"}    | {}                   | resets → {"channel":"CHANNEL_DISABLED"} | -
network_performance_config   | -      | []                  | $tier                             | {}                   | resets → $noTier                        | may-roll
default_snat_status          | {}     | *                   | $stopped                          | {}                   | resets                                  | -
service_external_ips_config  | {}     | [$off]              | $on                               | {}                   | resets                                  | -
`},
	{In: cluster, Block: "dns_config", API: "networkConfig.dnsConfig", Rows: `
attribute                     | filled | reads              | write       | drift      | zero | kind   | effect | with
cluster_dns                   | -      | "PLATFORM_DEFAULT" | "CLOUD_DNS" | "KUBE_DNS" | ""   | resets | -      |
cluster_dns_scope             | -      | "CLUSTER_SCOPE"    | "VPC_SCOPE" | -          | ""   | keeps  | -      |
cluster_dns_domain            | -      | "cluster.local"    | "a.example" | "b"        | ""   | resets | -      | cluster_dns="CLOUD_DNS"
additive_vpc_scope_dns_domain | -      | ""                 | "a.example" | "b"        | ""   | resets | -      | cluster_dns="CLOUD_DNS"
`},
	{In: cluster, With: `/addons_config.network_policy_config.disabled=false`, Rows: `
attribute      | filled | reads                             | write                                | drift | kind   | effect
network_policy | -      | [{"enabled":false,"provider":""}] | {"enabled":true,"provider":"CALICO"} | -     | resets | rolls
`},
}

// networkValues has their text that is too long for a cell.
var networkValues = map[string]string{
	"ip":       `controlPlaneEndpointsConfig.ipEndpointsConfig`,
	"noTier":   `{"totalEgressBandwidthTier":"TIER_UNSPECIFIED"}`,
	"networks": `projects/p/global/networks`,
	"transit":  `IN_TRANSIT_ENCRYPTION`,
	"ipv":      `PRIVATE_IPV6_GOOGLE_ACCESS`,
	"office":   `{"cidr_block":"198.51.100.0/24","display_name":"office"}`,

	"extra":     `{"subnetwork":"more","pod_ipv4_range_names":["a"],"status":"DRAINING"}`,
	"heldExtra": `{"subnetwork":"$subnets/more","podIpv4RangeNames":["a"],"status":"DRAINING"}`,

	"heldDaily":    `{"startTime":"03:00","duration":"PT4H0M0S"}`,
	"weekly":       `{"start_time":"2030-01-05T09:00:00+09:00","end_time":"2030-01-05T08:00:00Z","recurrence":"FREQ=WEEKLY"}`,
	"heldWeekly":   `{"window":{"startTime":"2030-01-05T00:00:00Z","endTime":"2030-01-05T08:00:00Z"},"recurrence":"FREQ=WEEKLY"}`,
	"newYear":      `{"year":2030,"month":1,"day":1}`,
	"midnight":     `{"window_start_time":{"hours":0,"minutes":0,"seconds":0},"window_duration":"5h","recurrence":"FREQ=DAILY","delay_until":$newYear}`,
	"heldMidnight": `{"windowStartTime":{},"windowDuration":"18000s","recurrence":"FREQ=DAILY","delayUntil":$newYear}`,
	"freeze": `{"exclusion_name":"freeze","start_time":"2030-01-01T00:00:00Z","end_time":"2030-01-09T00:00:00Z",` +
		`"exclusion_options":{"scope":"NO_MINOR_UPGRADES","end_time_behavior":""}}`,
	"heldFreeze": `{"freeze":{"startTime":"2030-01-01T00:00:00Z","endTime":"2030-01-09T00:00:00Z","maintenanceExclusionOptions":{"scope":"NO_MINOR_UPGRADES"}}}`,
}
