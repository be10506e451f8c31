package containertest

import "github.com/gkeshim/gkeshim/internal/harness/jsontree"

// describeAutopilot adds what descriptions of Autopilot clusters have, and those of Standard ones do not.
func describeAutopilot(at *call, body object) {
	if !zone.MatchString(at.location) {
		fill(body, object{"locations": append(at.zones(), at.location+"-f")})
	}
	fill(body, object{"verticalPodAutoscaling": object{"enabled": true}})
	fillDeep(body, object{
		"workloadIdentityConfig": object{"workloadPool": at.project + ".svc.id.goog"},
		"podAutoscaling":         object{"hpaProfile": "PERFORMANCE"},
		"rbacBindingConfig":      object{"enableInsecureBindingSystemAuthenticated": false, "enableInsecureBindingSystemUnauthenticated": false},
		"networkConfig": object{
			"datapathProvider": "ADVANCED_DATAPATH", "enableIntraNodeVisibility": true, "gatewayApiConfig": object{"channel": "CHANNEL_STANDARD"},
			"dnsConfig": object{"clusterDns": "CLOUD_DNS", "clusterDnsDomain": "cluster.local", "clusterDnsScope": "CLUSTER_SCOPE"},
		},
	})
	for _, addon := range []string{"dnsCache", "gcpFilestoreCsiDriver", "gcsFuseCsiDriver", "parallelstoreCsiDriver", "statefulHa"} {
		fill(jsontree.Ensure(body, "addonsConfig"), object{addon + "Config": object{"enabled": true}})
	}
	fill(jsontree.Ensure(body, newPoolDefaults), object{"gcfsConfig": object{"enabled": true}})
}

// autopilotSettings are what an Autopilot cluster cannot change: where the cluster
// holds each, the one value that it may have, and where an update names it.
var autopilotSettings = []struct {
	path   string
	value  node
	update string
}{
	{"addonsConfig.dnsCacheConfig.enabled", true, "desiredAddonsConfig.dnsCacheConfig"},
	{"addonsConfig.gcePersistentDiskCsiDriverConfig.enabled", true, "desiredAddonsConfig.gcePersistentDiskCsiDriverConfig"},
	{"addonsConfig.horizontalPodAutoscaling.disabled", nil, "desiredAddonsConfig.horizontalPodAutoscaling"},
	{"addonsConfig.httpLoadBalancing.disabled", nil, "desiredAddonsConfig.httpLoadBalancing"},
	{"legacyAbac.enabled", nil, ""},
	{"loggingService", logging.name, "desiredLoggingService"},
	{"monitoringService", monitoring.name, "desiredMonitoringService"},
	{"networkConfig.datapathProvider", "ADVANCED_DATAPATH", "desiredDatapathProvider"},
	{"networkConfig.enableIntraNodeVisibility", true, "desiredIntraNodeVisibilityConfig"},
	{"networkPolicy.enabled", nil, "desiredAddonsConfig.networkPolicyConfig"},
	{"shieldedNodes.enabled", true, "desiredShieldedNodes"},
}

func autopilotNeeds() (needs []need) {
	for _, s := range autopilotSettings {
		needs = append(needs, need{
			func(body object) bool {
				return jsontree.Get[bool](body, "autopilot.enabled") && jsontree.At(body, s.path) != s.value
			},
			"Overriding " + s.path + " is not allowed on GKE Autopilot clusters.",
		})
	}
	return append(needs, need{
		func(body object) bool {
			return jsontree.Get[bool](body, "autopilot.enabled") && countSet(body, "workloadIdentityConfig.workloadPool", "releaseChannel.channel") < 2
		},
		"Autopilot clusters must have Workload Identity and a release channel.",
	})
}

// checkUnnamed refuses an update that names a setting of Autopilot's, whatever its value.
func checkUnnamed(update object) error {
	for _, s := range autopilotSettings {
		if s.update != "" && jsontree.At(update, s.update) != nil {
			return invalid("Setting %s is not allowed on GKE Autopilot clusters.", s.update)
		}
	}
	return nil
}
