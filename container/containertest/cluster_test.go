package containertest_test

import (
	"fmt"
	"net/http"
	"path"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

func updateC(fields string) string { return `PUT clusters/c {"update": {` + fields + `}}` }

func set(verb, fields string) string { return "POST clusters/c:" + verb + " {" + fields + "}" }

func TestNewClusters(t *testing.T) {
	runExchanges(t, []exchange{
		{name: "what GKE fills in", holds: holds{
			"c releaseChannel.channel": `"REGULAR"`, "c clusterIpv4Cidr": `"10.112.0.0/14"`, "c enterpriseConfig": `{"clusterTier":"STANDARD"}`,
			"c addonsConfig.networkPolicyConfig": `{"disabled":true}`, "c controlPlaneEndpointsConfig.ipEndpointsConfig.enablePublicEndpoint": "true",
		}},
		{name: "what was sent stays", steps: steps{newCluster(`"initialClusterVersion": "1.34", "initialNodeCount": 2, "locations": ["us-central1-a", "b"], "releaseChannel": {},
			"addonsConfig": {"networkPolicyConfig": {}}, "ipAllocationPolicy": {"useIpAliases": true, "clusterIpv4CidrBlock": "10.1.0.0/16"}`)}, holds: holds{
			"k currentMasterVersion": `"1.34.5-gke.100"`, "k/default-pool version": `"1.34.5-gke.100"`, "k currentNodeCount": "4", "k releaseChannel": "{}",
			"k addonsConfig.networkPolicyConfig": "{}", "k/default-pool networkConfig.podIpv4CidrBlock": `"10.1.0.0/16"`,
		}},
		{name: "a network of another project", steps: steps{newCluster(`"network": "projects/host/global/networks/n"`)}, holds: holds{
			"k network": `"n"`, "k networkConfig.network": `"projects/host/global/networks/n"`,
		}},
		{name: "Autopilot's add-ons", steps: steps{newCluster(`"autopilot": {"enabled": true}, "addonsConfig": {"statefulHaConfig": {}}`)},
			holds: holds{"k addonsConfig.gcpFilestoreCsiDriverConfig": `{"enabled":true}`, "k addonsConfig.statefulHaConfig": "{}"}},
		{name: "the defaults of 1.35", holds: holds{
			"c addonsConfig.dnsCacheConfig.enabled": "true", "c anonymousAuthenticationConfig.mode": `"LIMITED"`, "c podAutoscaling.hpaProfile": `"PERFORMANCE"`,
		}},
		{name: "the defaults of 1.33", steps: steps{newCluster(`"initialClusterVersion": "1.33"`)}, holds: holds{
			"k addonsConfig.dnsCacheConfig": "null", "k anonymousAuthenticationConfig.mode": `"ENABLED"`, "k podAutoscaling.hpaProfile": `"HPA_PROFILE_UNSPECIFIED"`,
			"k releaseChannel.channel": `"STABLE"`,
		}},
		{name: "a version that only one channel has", steps: steps{newCluster(`"initialClusterVersion": "latest"`)}, holds: holds{"k releaseChannel.channel": `"RAPID"`}},
		{name: "a channel's version", steps: steps{newCluster(`"releaseChannel": {"channel": "STABLE"}`)}, holds: holds{"k currentMasterVersion": `"1.34.5-gke.100"`}},
		{name: "an empty message turns a default off", steps: steps{newCluster(`"shieldedNodes": {"enabled": false}, "monitoringConfig": {"managedPrometheusConfig": {}}`)},
			holds: holds{"k shieldedNodes": "{}", "k monitoringConfig.managedPrometheusConfig": "{}", "k monitoringConfig.componentConfig.enableComponents.10": `"DCGM"`}},
		{name: "what a create ignores", steps: steps{newCluster(`"addonsConfig": {"gcePersistentDiskCsiDriverConfig": {}}, "nodePoolAutoConfig": {"linuxNodeConfig": {}},
			"ipAllocationPolicy": {"additionalPodRangesConfig": {"podRangeNames": ["a"]}, "additionalIpRangesConfigs": [{}], "clusterIpv4CidrBlock": "/20"}`)}, holds: holds{
			"k addonsConfig.gcePersistentDiskCsiDriverConfig.enabled": "true", "k nodePoolAutoConfig.linuxNodeConfig": "null", "k clusterIpv4Cidr": `"10.112.0.0/14"`,
			"k ipAllocationPolicy.additionalPodRangesConfig": "null", "k ipAllocationPolicy.additionalIpRangesConfigs": "null",
		}},
		{name: "routes", steps: steps{newCluster(`"ipAllocationPolicy": {"useRoutes": true}, "clusterIpv4Cidr": "10.4.0.0/16"`)},
			holds: holds{"k ipAllocationPolicy.useIpAliases": "null", "k clusterIpv4Cidr": `"10.4.0.0/16"`, "k nodeIpv4CidrSize": "24"}},
		{name: "routes and aliases", steps: steps{newCluster(`"ipAllocationPolicy": {"useRoutes": true, "useIpAliases": true}`)}, refused: "cannot both"},
		{name: "both names of the pod block", steps: steps{newCluster(`"clusterIpv4Cidr": "/16", "ipAllocationPolicy": {"clusterIpv4CidrBlock": "/16"}`)}, refused: "must be blank"},
		{name: "subsetting", dialect: containertest.SubsettingOn, holds: holds{"c networkConfig.enableL4ilbSubsetting": "true"}},
		{name: "no node count", dialect: containertest.PoollessClusters, steps: steps{newCluster(`"nodeConfig": {"spot": true}`)},
			holds: holds{"k nodePools": "null", "k nodeConfig": "null"}},
		{name: "101 zones", steps: steps{newCluster(`"locations": [` + strings.Repeat(`"z",`, 100) + `"us-central1-a"]`)}, refused: "at most 100 zones"},
		{name: "other zones alone", steps: steps{newCluster(`"locations": ["us-central1-b"]`)}, refused: "primary zone"},
		{name: "a pool above its control plane", steps: steps{newPool(`"version": "1.36"`)}, refused: "greater version than master"},
	})
}

func TestClusterUpdates(t *testing.T) {
	const ranges = `PodRangesConfig": {"podRangeNames": `
	export := updateC(`"desiredResourceUsageExportConfig": {"bigqueryDestination": {"datasetId": "d"}}`)
	fleet := func(project string) string { return updateC(`"desiredFleet": {"project": "` + project + `"}`) }
	soak := updateC(`"desiredMasterVersion": "1.36", "desiredRollbackSafeUpgrade": {"controlPlaneSoakDuration": "86400s"}`)
	rotation := steps{
		updateC(`"desiredSecretManagerConfig": {"enabled": true, "rotationConfig": {"enabled": true}}`), updateC(`"desiredSecretManagerConfig": {"enabled": true}`),
	}
	dns := func(scope string) string {
		return updateC(`"desiredDnsConfig": {"clusterDns": "CLOUD_DNS", "clusterDnsScope": "` + scope + `"}`)
	}
	swap := steps{updateC(`"desiredLocations": ["us-central1-a", "us-central1-b"]`), updateC(`"desiredLocations": ["us-central1-a", "us-central1-c"]`)}
	runExchanges(t, []exchange{
		{name: "a field of the cluster", steps: steps{updateC(`"desiredShieldedNodes": {}`)}, holds: holds{"c shieldedNodes": "{}"}},
		{name: "only a false", steps: steps{updateC(`"desiredEnableFqdnNetworkPolicy": false`)}, holds: holds{"c networkConfig.enableFqdnNetworkPolicy": "false"}},
		{name: "a field with its group's name", steps: steps{updateC(`"desiredNodePoolAutoConfigNetworkTags": {"tags": ["a"]}`)},
			holds: holds{"c nodePoolAutoConfig.networkTags.tags": `["a"]`}},
		{name: "a field that only its type finds", steps: steps{updateC(`"desiredNodePoolLoggingConfig": {}`)},
			holds: holds{"c nodePoolDefaults.nodeConfigDefaults.loggingConfig": "{}", "c loggingConfig.componentConfig.enableComponents.0": `"SYSTEM_COMPONENTS"`}},
		{name: "add-ons are merged", steps: steps{updateC(`"desiredAddonsConfig": {"networkPolicyConfig": {}}`)},
			holds: holds{"c addonsConfig.networkPolicyConfig": "{}", "c addonsConfig.kubernetesDashboard.disabled": "true"}},
		{name: "Autopilot's policies are replaced", steps: steps{
			updateC(`"desiredAutopilotWorkloadPolicyConfig": {"allowNetAdmin": true}`), updateC(`"desiredAutopilotWorkloadPolicyConfig": {}`),
			updateC(`"desiredAutopilotClusterPolicyConfig": {"noSystemMutation": true}`), updateC(`"desiredAutopilotClusterPolicyConfig": {"noUnsafeWebhooks": true}`),
		}, holds: holds{"c autopilot": `{"clusterPolicyConfig":{"noUnsafeWebhooks":true},"workloadPolicyConfig":{}}`}},
		{name: "straight to another fleet", steps: steps{fleet("a"), fleet("a"), fleet("b")}, refused: "fleet host project", holds: holds{"c fleet.project": `"a"`}},
		{name: "a usage export", steps: steps{export}, holds: holds{"c resourceUsageExportConfig.bigqueryDestination.datasetId": `"d"`}},
		{name: "no usage export", steps: steps{export, updateC(`"desiredResourceUsageExportConfig": {}`)}, holds: holds{"c resourceUsageExportConfig": "null"}},
		{name: "out of a fleet", steps: steps{fleet("a"), fleet("")}, holds: holds{"c fleet": "null"}},
		{name: "a message that becomes a flag", steps: steps{updateC(`"desiredIntraNodeVisibilityConfig": {"enabled": true}`)},
			holds: holds{"c networkConfig.enableIntraNodeVisibility": "true"}},
		{name: "pod ranges", steps: steps{updateC(`"additional` + ranges + `["a", "b"]}`), updateC(`"additional` + ranges + `["c"]}, "removedAdditional` + ranges + `["a"]}`)},
			holds: holds{"c ipAllocationPolicy.additionalPodRangesConfig.podRangeNames": `["b","c"]`}},
		{name: "the control plane goes first", steps: steps{updateC(`"desiredMasterVersion": "latest"`)},
			holds: holds{"c currentMasterVersion": `"1.36.3-gke.100"`, "c currentNodeVersion": `"1.35.5-gke.100"`}},
		{name: "a pool's version and image", steps: steps{updateC(`"desiredNodePoolId": "p", "desiredNodeVersion": "1.34", "desiredImageType": "ubuntu_containerd"`)},
			holds: holds{"c currentNodeVersion": `"1.34.5-gke.100"`, "c/p config.imageType": `"UBUNTU_CONTAINERD"`}},
		{name: "two minor versions at once", steps: steps{newCluster(`"initialClusterVersion": "1.33"`), updateK(`"desiredMasterVersion": "1.35"`)}, refused: "at a time"},
		{name: "a minor version back", steps: steps{updateC(`"desiredMasterVersion": "1.34"`)}, refused: "below"},
		{name: "a soak", steps: steps{soak}, holds: holds{"c currentEmulatedVersion": `"1.35"`}},
		{name: "the end of a soak", steps: steps{soak, updateC(`"desiredEmulatedVersion": "1.36"`)}, holds: holds{"c currentEmulatedVersion": "null"}},
		{name: "back from a soak", steps: steps{soak, updateC(`"desiredMasterVersion": "1.35"`)}, holds: holds{"c currentEmulatedVersion": "null"}},
		{name: "a fleet's membership", steps: steps{fleet("a")},
			holds: holds{"c fleet.membership": `"//gkehub.googleapis.com/projects/123456789012/locations/us-central1/memberships/c"`}},
		{name: "a false without presence", steps: steps{updateC(`"desiredEnableMultiNetworking": true`), updateC(`"desiredEnableMultiNetworking": false`)},
			holds: holds{"c networkConfig.enableMultiNetworking": "null"}},
		{name: "the stack type", steps: steps{updateC(`"desiredStackType": "IPV4_IPV6"`)}, holds: holds{"c ipAllocationPolicy.stackType": `"IPV4_IPV6"`}},
		{name: "one flag of two", steps: steps{updateC(`"desiredRbacBindingConfig": {"enableInsecureBindingSystemAuthenticated": false}`)},
			holds: holds{"c rbacBindingConfig": `{"enableInsecureBindingSystemAuthenticated":false,"enableInsecureBindingSystemUnauthenticated":true}`}},
		{name: "a secret's rotation", steps: rotation, holds: holds{"c secretManagerConfig.rotationConfig": "null"}},
		{name: "a secret's rotation", dialect: containertest.MergedSettings, steps: rotation, holds: holds{"c secretManagerConfig.rotationConfig.enabled": "true"}},
		{name: "a pod range twice", steps: steps{updateC(`"additional` + ranges + `["a"]}`), updateC(`"additional` + ranges + `["a", "b"]}`)}, refused: "already in use"},
		{name: "no such pod range", steps: steps{updateC(`"removedAdditional` + ranges + `["a"]}`)}, refused: "no additional pod range"},
		{name: "subsetting off", dialect: containertest.SubsettingOn, steps: steps{updateC(`"desiredL4ilbSubsettingConfig": {}`)}, refused: "cannot be disabled"},
		{name: "the default DNS scope spelt out", steps: steps{dns(""), dns("CLUSTER_SCOPE")}, holds: holds{"c networkConfig.dnsConfig.clusterDnsScope": `"CLUSTER_SCOPE"`}},
		{name: "another DNS scope", steps: steps{dns(""), dns("VPC_SCOPE")}, refused: "scope of Cloud DNS"},
		{name: "FQDN policy off", dialect: containertest.FixedDataplane,
			steps: steps{updateC(`"desiredEnableFqdnNetworkPolicy": true`), updateC(`"desiredEnableFqdnNetworkPolicy": false`)},
			holds: holds{"c networkConfig.enableFqdnNetworkPolicy": "true"}},
		{name: "zones swapped", steps: swap, holds: holds{"c locations.1": `"us-central1-c"`}},
		{name: "zones swapped", dialect: containertest.OneWayZones, steps: swap, refused: "added and removed"},
		{name: "locations move the pools", steps: steps{updateC(`"desiredLocations": ["us-central1-a", "us-central1-b"]`)}, holds: holds{"c/p locations.1": `"us-central1-b"`}},
	})
}

func TestEveryUpdateFieldIsTaken(t *testing.T) {
	const root = "/v1beta1/projects/p/locations/us-central1-a/"
	e := started()
	check := func(request reflect.Type, resource, format string) {
		for f := range request.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			value := map[reflect.Kind]string{reflect.Pointer: "{}", reflect.Bool: "true", reflect.Int64: "20", reflect.String: `"1.35"`, reflect.Slice: `["us-central1-a"]`}[f.Type.Kind()]
			switch name {
			case "-", "etag", "name", "projectId", "zone", "clusterId", "nodePoolId", "desiredNodePoolId", "nodes", "nodeConfigUpdateMode":
				continue
			case "image", "imageProject":
				value += `, "imageType": "CUSTOM_CONTAINERD"`
			case "desiredImage", "desiredImageProject":
				value += `, "desiredImageType": "CUSTOM_CONTAINERD"`
			case "accelerators":
				value = `[{"acceleratorType": "a", "acceleratorCount": 1}]`
			case "maxRunDuration", "consolidationDelay":
				value = `"1s"`
			case "desiredEnablePrivateEndpoint":
				value = "false"
			case "desiredLoggingService", "desiredMonitoringService":
				value = `"none"`
			}
			if values := containertest.EnumValues(request.Name() + "." + name); values != nil {
				value = `"` + values[1] + `"`
			}
			if status, reply := call(e, "PUT", root+resource, fmt.Sprintf(format, name, value)); status != http.StatusOK {
				t.Errorf("%s: %v", name, jsontree.At(reply, "error.message"))
			}
		}
	}
	check(reflect.TypeFor[beta.ClusterUpdate](), "clusters/c", `{"update": {%q: %s}}`)
	check(reflect.TypeFor[beta.UpdateNodePoolRequest](), pool, `{%q: %s}`)
}

func TestSetters(t *testing.T) {
	runExchanges(t, []exchange{
		{name: "add-ons", steps: steps{set("setAddons", `"addonsConfig": {"dnsCacheConfig": {}}`)}, holds: holds{"c addonsConfig.dnsCacheConfig": "{}"}},
		{name: "locations", steps: steps{set("setLocations", `"locations": ["us-central1-a", "b"]`)}, holds: holds{"c locations.1": `"b"`}},
		{name: "no locations", steps: steps{set("setLocations", ``)}, refused: "must have locations"},
		{name: "logging", steps: steps{set("setLogging", `"loggingService": "none"`)}, holds: holds{"c loggingService": `"none"`}},
		{name: "monitoring", steps: steps{set("setMonitoring", `"monitoringService": "none"`)}, holds: holds{"c monitoringService": `"none"`}},
		{name: "version", steps: steps{set("updateMaster", `"masterVersion": "1.36.2"`)}, holds: holds{"c currentMasterVersion": `"1.36.2-gke.100"`}},
		{name: "ABAC on", steps: steps{set("setLegacyAbac", `"enabled": true`)}, holds: holds{"c legacyAbac": `{"enabled":true}`}},
		{name: "ABAC off", steps: steps{set("setLegacyAbac", `"enabled": true`), set("setLegacyAbac", `"enabled": false`)}, holds: holds{"c legacyAbac": `{}`}},
		{name: "a password", steps: steps{set("setMasterAuth", `"action": "GENERATE_PASSWORD"`)}, refused: "Basic authentication"},
		{name: "the versions on offer", steps: steps{"GET serverConfig"},
			holds: holds{"reply defaultClusterVersion": `"1.35.5-gke.100"`, "reply channels.0.validVersions.0": `"1.36.3-gke.100"`}},
	})
}

func TestNetworkPolicyOrder(t *testing.T) {
	addonOn, addonOff := updateC(`"desiredAddonsConfig": {"networkPolicyConfig": {}}`), updateC(`"desiredAddonsConfig": {"networkPolicyConfig": {"disabled": true}}`)
	on, off := set("setNetworkPolicy", `"networkPolicy": {"enabled": true}`), set("setNetworkPolicy", `"networkPolicy": {}`)
	runExchanges(t, []exchange{
		{name: "on", steps: steps{addonOn, on}, holds: holds{"c networkPolicy.enabled": "true"}},
		{name: "on too soon", steps: steps{on}, refused: "addon must be enabled"},
		{name: "off", steps: steps{addonOn, on, off, addonOff}, holds: holds{"c networkPolicy": "null"}},
		{name: "off too soon", steps: steps{addonOn, on, addonOff}, refused: "cannot be disabled"},
		{name: "off before the nodes", dialect: containertest.LingeringPolicy, steps: steps{addonOn, on, off, addonOff}, refused: `nodes of "p"`},
		{name: "off after the nodes", dialect: containertest.LingeringPolicy, steps: steps{addonOn, on, off, "PUT " + pool + ` {"nodeVersion": "-"}`, addonOff}},
		{name: "a need that was unmet already", steps: steps{`SET c networkPolicy.enabled true`, updateC(`"desiredShieldedNodes": {}`)}},
	})
}

func TestAutopilotKeepsItsSettings(t *testing.T) {
	const region = "/v1/projects/p/locations/us-central1/clusters"
	create := newCluster(`"autopilot": {"enabled": true}, "initialNodeCount": 1`)
	resend := steps{create, updateK(`"desiredAddonsConfig": {"dnsCacheConfig": {"enabled": true}, "gcpFilestoreCsiDriverConfig": {}}`)}
	runExchanges(t, []exchange{
		{name: "defaults", steps: steps{strings.Replace(create, "clusters", region, 1)}, holds: holds{
			"k initialNodeCount": "1", "k locations.3": `"us-central1-f"`, "k clusterIpv4Cidr": `"10.112.0.0/17"`,
			"k monitoringConfig.advancedDatapathObservabilityConfig": `{"enableMetrics":true}`, "k rbacBindingConfig.enableInsecureBindingSystemAuthenticated": "false",
		}},
		{name: "in a zone", dialect: containertest.RegionalAutopilot, steps: steps{create}, refused: "must be regional"},
		{name: "the account of nodeConfig", steps: steps{newCluster(`"autopilot": {"enabled": true}, "nodeConfig": {"serviceAccount": "a@p"}`)},
			holds: holds{"k/default-pool config.serviceAccount": `"default"`}},
		{name: "the account of auto-provisioning", holds: holds{"k/default-pool config.serviceAccount": `"a@p"`},
			steps: steps{newCluster(`"autopilot": {"enabled": true}, "autoscaling": {"autoprovisioningNodePoolDefaults": {"serviceAccount": "a@p"}}`)}},
		{name: "on create", steps: steps{newCluster(`"autopilot": {"enabled": true}, "shieldedNodes": {}`)}, refused: "shieldedNodes"},
		{name: "an add-on", steps: steps{create, updateK(`"desiredAddonsConfig": {"dnsCacheConfig": {}}`)}, refused: "dnsCacheConfig"},
		{name: "the channel", steps: steps{create, updateK(`"desiredReleaseChannel": {}`)}, refused: "release channel"},
		{name: "a value sent again", steps: resend, holds: holds{"k addonsConfig.gcpFilestoreCsiDriverConfig": "{}"}},
		{name: "a value sent again", dialect: containertest.StrictAutopilot, steps: resend, refused: "dnsCacheConfig"},
	})
}

func TestInstanceGroupsHoldTheSize(t *testing.T) {
	const managers = "/compute/v1/projects/p/zones/us-central1-b/instanceGroupManagers"
	e := started()
	perform(e, newPool(`"initialNodeCount": 2, "locations": ["us-central1-a", "us-central1-b"]`))
	_, held := call(e, "GET", "clusters/c/nodePools/q", "")
	manager := managers + "/" + path.Base(jsontree.Get[string](held, "instanceGroupUrls.1"))
	var got []string
	for _, step := range []string{`GET clusters/c`, `POST clusters/c/nodePools/q:setSize {"nodeCount": 5}`, `DELETE clusters/c/nodePools/q`} {
		perform(e, step)
		status, one := call(e, "GET", manager, "")
		_, all := call(e, "GET", managers, "")
		got = append(got, fmt.Sprintln(status, jsontree.At(one, "targetSize"), len(jsontree.Get[jsontree.List](all, "items"))))
	}
	if diff := cmp.Diff([]string{"200 2 1\n", "200 5 1\n", "404 <nil> 0\n"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	runExchanges(t, []exchange{
		{name: "none", dialect: containertest.NoInstanceGroups, holds: holds{"c/p instanceGroupUrls": "null"}},
		{name: "the rest of Compute Engine", steps: steps{"GET /compute/v1/projects/p/global/networks"}, refused: "no route"},
	})
}

func TestOldOperationsAreForgotten(t *testing.T) {
	e := started()
	for range 1001 {
		call(e, "PUT", pool, `{"tags": {}}`)
	}
	_, reply := call(e, "GET", "operations", "")
	operations := jsontree.Get[jsontree.List](reply, "operations")
	if oldest := jsontree.At(operations, "0.operationType"); len(operations) != 1000 || oldest != "UPGRADE_NODES" {
		t.Errorf("%d operations are kept, and the oldest is %v", len(operations), oldest)
	}
}
