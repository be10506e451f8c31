package containertest

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// The client's structs stand in for the proto schema. They cannot say which
// fields have presence, are Durations or are enums, so those are listed here.

// presence lists, by message, the scalars whose zero is told from no value.
var presence = map[string][]string{
	"AccurateTimeConfig":               {"enablePtpKvmTimeSync"},
	"AdvancedMachineFeatures":          {"threadsPerCore", "enableNestedVirtualization", "performanceMonitoringUnit"},
	"AutoprovisioningNodePoolDefaults": {readOnlyPort},
	"BootDiskProfile":                  {"swapSizeGib", "swapSizePercent"},
	"EncryptionConfig":                 {"disabled"},
	"EphemeralLocalSsdProfile":         {"swapSizeGib", "swapSizePercent"},
	"GPUDirectConfig":                  {"gpuDirectStrategy"},
	"GPUDriverInstallationConfig":      {"gpuDriverVersion"},
	"GPUSharingConfig":                 {"gpuSharingStrategy"},
	"HugepagesConfig":                  {"hugepageSize2m", "hugepageSize1g"},
	"NetworkPerformanceConfig":         {"totalEgressBandwidthTier"},
	"NodeConfig":                       {"localSsdEncryptionMode", "flexStart"},
	"NodeDrainConfig":                  {"respectPdbDuringNodePoolDeletion"},
	"NodeKubeletConfig":                {"cpuCfsQuota", readOnlyPort, "singleProcessOomKill", shutdownPeriod, "shutdownGracePeriodCriticalPodsSeconds"},
	"NodeNetworkConfig":                {"enablePrivateNodes"},
	"NodeVfioConfig":                   {"dmaEntryLimit"},
	"ScaleToZeroConfig":                {"enabled"},
	"SoleTenantConfig":                 {"minNodeCpus"},
	"StandardRolloutPolicy":            {"batchNodeCount", "batchPercentage"},
	"SwapConfig":                       {"enabled"},
	"TaintConfig":                      {"architectureTaintBehavior"},
	"UpdateNodePoolRequest":            {"flexStart"},

	"AdvancedDatapathObservabilityConfig": {"enableRelay"},
	"AutoIpamConfig":                      {"enabled"},
	"ClusterNetworkPerformanceConfig":     {"totalEgressBandwidthTier"},
	"ClusterPolicyConfig":                 {"noSystemMutation", "noSystemImpersonation", "noUnsafeWebhooks", "noStandardNodePools"},
	"ClusterUpdate": {
		"desiredEnablePrivateEndpoint", "desiredDefaultEnablePrivateNodes", "desiredEnableFqdnNetworkPolicy", "desiredEnableMultiNetworking",
		"desiredInTransitEncryptionConfig", "desiredEnableCiliumClusterwideNetworkPolicy", "desiredDisableL4LbFirewallReconciliation",
		"desiredEmulatedVersion",
	},
	"CompliancePostureConfig":                 {"mode"},
	"DNSEndpointConfig":                       {"allowExternalTraffic", "enableK8sTokensViaDns", "enableK8sCertsViaDns"},
	"DataplaneV2Config":                       {"scalabilityMode"},
	"IPEndpointsConfig":                       {"enabled", "enablePublicEndpoint", "globalAccess"},
	"ManagedMachineLearningDiagnosticsConfig": {"enabled"},
	"ManagedOpenTelemetryConfig":              {"scope"},
	"MasterAuthorizedNetworksConfig":          {"gcpPublicCidrsAccessEnabled", "privateEndpointEnforcementEnabled"},
	"MeshCertificates":                        {"enableCertificates"},
	"NetworkConfig": {
		"enableFqdnNetworkPolicy", "inTransitEncryptionConfig", "enableCiliumClusterwideNetworkPolicy", "defaultEnablePrivateNodes",
		"disableL4LbFirewallReconciliation",
	},
	"PodAutoscaling":        {"hpaProfile"},
	"RBACBindingConfig":     {"enableInsecureBindingSystemUnauthenticated", "enableInsecureBindingSystemAuthenticated"},
	"RotationConfig":        {"enabled"},
	"SecretManagerConfig":   {"enabled"},
	"SecretSyncConfig":      {"enabled"},
	"SecurityPostureConfig": {"mode", "vulnerabilityMode"},
	"SyncRotationConfig":    {"enabled"},
	"WorkloadPolicyConfig":  {"allowNetAdmin", "autopilotCompatibilityAuditingEnabled"},
}

// durations lists the fields that are protobuf Durations. No other field has one of these names.
var durations = []string{
	"batchSoakDuration", "consolidationDelay", "containerLogMonitorInterval", "controlPlaneSoakDuration", "delay", "dialTimeout",
	"graceTerminationDuration", "maintenanceAvailabilityWindow", "maxRunDuration", "minorVersionDisruptionInterval", "nodeIdleTimeWindow",
	"nodePoolSoakDuration", "patchVersionDisruptionInterval", "pdbTimeoutDuration", "rotationInterval", "waitForDrainDuration", "windowDuration",
}

// enums has the values of the enums that are checked. The first of each is its zero.
var enums = map[string]string{
	"AdditionalNodeNetworkConfig.stackType":             "STACK_TYPE_UNSPECIFIED IPV4 IPV4_IPV6 IPV6",
	"AdvancedMachineFeatures.performanceMonitoringUnit": "PERFORMANCE_MONITORING_UNIT_UNSPECIFIED ARCHITECTURAL STANDARD ENHANCED",
	"ClusterAutoscaling.autopilotGeneralProfile":        "AUTOPILOT_GENERAL_PROFILE_UNSPECIFIED NO_PERFORMANCE NONE",
	"ClusterAutoscaling.autoscalingProfile":             "PROFILE_UNSPECIFIED OPTIMIZE_UTILIZATION BALANCED",
	"ConfidentialNodes.confidentialInstanceType":        "CONFIDENTIAL_INSTANCE_TYPE_UNSPECIFIED SEV SEV_SNP TDX",
	"GPUDirectConfig.gpuDirectStrategy":                 "GPU_DIRECT_STRATEGY_UNSPECIFIED RDMA",
	"GPUDriverInstallationConfig.gpuDriverVersion":      "GPU_DRIVER_VERSION_UNSPECIFIED INSTALLATION_DISABLED DEFAULT LATEST SPECIFIC",
	"GPUSharingConfig.gpuSharingStrategy":               "GPU_SHARING_STRATEGY_UNSPECIFIED TIME_SHARING MPS",
	"LinuxNodeConfig.cgroupMode":                        "CGROUP_MODE_UNSPECIFIED CGROUP_MODE_V1 CGROUP_MODE_V2",
	"LinuxNodeConfig.transparentHugepageDefrag": "TRANSPARENT_HUGEPAGE_DEFRAG_UNSPECIFIED TRANSPARENT_HUGEPAGE_DEFRAG_ALWAYS " +
		"TRANSPARENT_HUGEPAGE_DEFRAG_DEFER TRANSPARENT_HUGEPAGE_DEFRAG_DEFER_WITH_MADVISE TRANSPARENT_HUGEPAGE_DEFRAG_MADVISE " +
		"TRANSPARENT_HUGEPAGE_DEFRAG_NEVER",
	"LinuxNodeConfig.transparentHugepageEnabled": "TRANSPARENT_HUGEPAGE_ENABLED_UNSPECIFIED TRANSPARENT_HUGEPAGE_ENABLED_ALWAYS " +
		"TRANSPARENT_HUGEPAGE_ENABLED_MADVISE TRANSPARENT_HUGEPAGE_ENABLED_NEVER",
	"LoggingVariantConfig.variant":                      "VARIANT_UNSPECIFIED DEFAULT MAX_THROUGHPUT",
	"MaintenanceExclusionOptions.scope":                 "NO_UPGRADES NO_MINOR_UPGRADES NO_MINOR_OR_NODE_UPGRADES",
	"NetworkPerformanceConfig.totalEgressBandwidthTier": "TIER_UNSPECIFIED TIER_1",
	"NodeAffinity.operator":                             "OPERATOR_UNSPECIFIED IN NOT_IN",
	"NodeConfig.localSsdEncryptionMode":                 "LOCAL_SSD_ENCRYPTION_MODE_UNSPECIFIED STANDARD_ENCRYPTION EPHEMERAL_KEY_ENCRYPTION",
	"NodeKernelModuleLoading.policy":                    "POLICY_UNSPECIFIED ENFORCE_SIGNED_MODULES DO_NOT_ENFORCE_SIGNED_MODULES",
	"NodePoolAutoscaling.locationPolicy":                "LOCATION_POLICY_UNSPECIFIED BALANCED ANY",
	"NodeTaint.effect":                                  "EFFECT_UNSPECIFIED NO_SCHEDULE PREFER_NO_SCHEDULE NO_EXECUTE",
	"PlacementPolicy.type":                              "TYPE_UNSPECIFIED COMPACT",
	"ReservationAffinity.consumeReservationType":        "UNSPECIFIED NO_RESERVATION ANY_RESERVATION SPECIFIC_RESERVATION ANY_RESERVATION_THEN_FAIL",
	"SandboxConfig.type":                                "UNSPECIFIED GVISOR MICROVM",
	"SecondaryBootDisk.mode":                            "MODE_UNSPECIFIED CONTAINER_IMAGE_CACHE",
	"TaintConfig.architectureTaintBehavior":             "ARCHITECTURE_TAINT_BEHAVIOR_UNSPECIFIED NONE ARM",
	"UpdateNodePoolRequest.nodeConfigUpdateMode":        "NODE_CONFIG_UPDATE_MODE_UNSPECIFIED LIVE_UPDATE_WITHOUT_DRAIN",
	"UpgradeSettings.strategy":                          "NODE_POOL_UPDATE_STRATEGY_UNSPECIFIED BLUE_GREEN SURGE SHORT_LIVED",
	"WindowsNodeConfig.osVersion":                       "OS_VERSION_UNSPECIFIED OS_VERSION_LTSC2019 OS_VERSION_LTSC2022 OS_VERSION_LTSC2025",
	"WorkloadMetadataConfig.mode":                       "MODE_UNSPECIFIED GCE_METADATA GKE_METADATA",
}

// field describes one field of a message.
type field struct {
	reflect.Type
	// quoted is set for an int64, which JSON spells as a string.
	quoted, hasPresence, duration bool
	// values is nil unless the field is one of the enums that are checked.
	values []string
}

var messages sync.Map // from reflect.Type to map[string]field

// fieldsOf returns a message's fields by their JSON names.
func fieldsOf(message reflect.Type) map[string]field {
	cached, _ := messages.Load(message)
	if fields, ok := cached.(map[string]field); ok {
		return fields
	}
	fields := map[string]field{}
	for f := range message.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		fields[name] = field{
			Type: f.Type, quoted: strings.HasSuffix(options, "string"),
			hasPresence: slices.Contains(presence[message.Name()], name), duration: slices.Contains(durations, name),
			values: slices.Collect(strings.FieldsSeq(enums[message.Name()+"."+name])),
		}
	}
	messages.Store(message, fields)
	return fields
}

// hasField reports whether the client knows a field of the message T.
func hasField[T any](name string) bool {
	_, ok := fieldsOf(reflect.TypeFor[T]())[name]
	return ok
}
