package container

import "strings"

// clusterExcuses says why each other field of a cluster has no row. A "*" stands for the rest of a message.
func clusterExcuses() map[string]string {
	const ip, keys = "ipAllocationPolicy.", "databaseEncryption."
	excused := map[string]string{}
	for reason, paths := range map[string]string{
		"It is the resource's own, and not a row.":                               `name location`,
		"Updates send it, so that GKE refuses one that is based on an old read.": `etag maintenancePolicy.resourceVersion`,
		"It is GKE's report on the cluster, and changes without any edit.": `conditions status statusMessage currentNodeCount instanceGroupUrls ` +
			keys + `currentState ` + keys + `decryptionKeys ` + keys + `lastOperationErrors ` +
			ip + `defaultPodIpv4RangeUtilization ` + ip + `additionalPodRangesConfig.podRangeInfo`,
		"It is read-only, and upstream does not show it.": `id createTime expireTime nodeIpv4CidrSize satisfiesPzi satisfiesPzs ` +
			ip + `servicesIpv6CidrBlock ` + ip + `subnetIpv6CidrBlock`,
		"It is an older name for a field that has a row.": `zone masterAuthorizedNetworksConfig privateClusterConfig.* ` +
			ip + `clusterIpv4Cidr ` + ip + `servicesIpv4Cidr ` + ip + `tpuIpv4CidrBlock ` +
			`monitoringConfig.advancedDatapathObservabilityConfig.relayMode`,
		"A row derives it, or is derived from it.": `authenticatorGroupsConfig.enabled networkConfig.network networkConfig.subnetwork ` + ip + `useRoutes`,
		"It has no meaning for a maintenance window.": `maintenancePolicy.window.recurringWindow.window.maintenanceExclusionOptions
			maintenancePolicy.window.recurringMaintenanceWindow.windowStartTime.nanos`,
		"GKE has retired the feature.": `masterAuth.username masterAuth.password addonsConfig.kubernetesDashboard compliancePostureConfig`,
		"It makes a subnetwork, which is a resource of its own in Terraform.": ip + `createSubnetwork ` + ip + `subnetworkName ` +
			ip + `nodeIpv4CidrBlock ` + ip + `nodeIpv4Cidr`,
		"The message is a pool's, and GKE takes no more of it here.": `nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig.*
			nodePoolAutoConfig.nodeKubeletConfig.* nodePoolAutoConfig.linuxNodeConfig.*`,
		"Upstream has no name for it yet. Updates keep it.": `addonsConfig.wizSensorConfig alphaClusterFeatureGates controlPlaneEgress
			autopilot.workloadPolicyConfig.autopilotCompatibilityAuditingEnabled managedMachineLearningDiagnosticsConfig managedOpentelemetryConfig
			networkConfig.ambientNetworkingConfig networkConfig.granularNatConfig networkConfig.networkSuite
			parentProductConfig scheduleUpgradeConfig ` + ip + `ipv6AccessType`,
		betaOnly: `addonsConfig.istioConfig addonsConfig.kalmConfig autopilot.conversionStatus binaryAuthorization.policyBindings
			clusterTelemetry master masterIpv4CidrBlock nodePoolDefaults.nodeConfigDefaults.hostMaintenancePolicy nodePoolUpgradeConcurrencyConfig
			podSecurityPolicyConfig privateCluster protectConfig targetNodeVersion tpuConfig workloadAltsConfig workloadCertificates
			workloadIdentityConfig.identityNamespace workloadIdentityConfig.identityProvider ` + ip + `allowRouteOverlap`,
	} {
		for path := range strings.FieldsSeq(paths) {
			excused[path] = reason
		}
	}
	return excused
}
