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

func TestNewClusters(t *testing.T) {
	runExchanges(t, []exchange{
		{name: "what GKE fills in", holds: holds{
			"c releaseChannel.channel": `"REGULAR"`, "c clusterIpv4Cidr": `"10.112.0.0/14"`, "c enterpriseConfig": `{"clusterTier":"STANDARD"}`,
			"c addonsConfig.networkPolicyConfig": `{"disabled":true}`, "c controlPlaneEndpointsConfig.ipEndpointsConfig.enablePublicEndpoint": "true",
		}},
		{name: "what was sent stays", steps: steps{newCluster(`"initialClusterVersion": "1.34", "initialNodeCount": 2, "locations": ["a", "b"], "releaseChannel": {},
			"addonsConfig": {"networkPolicyConfig": {}}, "ipAllocationPolicy": {"clusterIpv4CidrBlock": "10.1.0.0/16"}`)}, holds: holds{
			"k currentMasterVersion": `"1.34.5-gke.100"`, "k/default-pool version": `"1.34.5-gke.100"`, "k currentNodeCount": "4", "k releaseChannel": "{}",
			"k addonsConfig.networkPolicyConfig": "{}", "k/default-pool networkConfig.podIpv4CidrBlock": `"10.1.0.0/16"`,
		}},
		{name: "a network of another project", steps: steps{newCluster(`"network": "projects/host/global/networks/n"`)}, holds: holds{
			"k network": `"n"`, "k networkConfig.network": `"projects/host/global/networks/n"`,
		}},
		{name: "Autopilot's add-ons", steps: steps{newCluster(`"autopilot": {"enabled": true}, "addonsConfig": {"statefulHaConfig": {}}`)},
			holds: holds{"k addonsConfig.gcpFilestoreCsiDriverConfig": `{"enabled":true}`, "k addonsConfig.statefulHaConfig": "{}"}},
		{name: "the older names of private access", steps: steps{newCluster(`"privateClusterConfig": {"enablePrivateNodes": true, "enablePrivateEndpoint": true}`)}, holds: holds{
			"k/default-pool networkConfig.enablePrivateNodes": "true", "k controlPlaneEndpointsConfig.ipEndpointsConfig.enablePublicEndpoint": "false",
		}},
	})
}

func TestClusterUpdates(t *testing.T) {
	const ranges = `PodRangesConfig": {"podRangeNames": `
	export := updateC(`"desiredResourceUsageExportConfig": {"bigqueryDestination": {"datasetId": "d"}}`)
	fleet := func(project string) string { return updateC(`"desiredFleet": {"project": "` + project + `"}`) }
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
		{name: "two services together", steps: steps{updateC(`"desiredLoggingService": "none", "desiredMonitoringService": "none"`)},
			holds: holds{"c loggingService": `"none"`, "c monitoringService": `"none"`}},
		{name: "a message that becomes a flag", steps: steps{updateC(`"desiredIntraNodeVisibilityConfig": {"enabled": true}`)},
			holds: holds{"c networkConfig.enableIntraNodeVisibility": "true"}},
		{name: "pod ranges", steps: steps{updateC(`"additional` + ranges + `["a", "b"]}`), updateC(`"additional` + ranges + `["c"]}, "removedAdditional` + ranges + `["a"]}`)},
			holds: holds{"c ipAllocationPolicy.additionalPodRangesConfig.podRangeNames": `["b","c"]`}},
		{name: "both names of the private endpoint", steps: steps{updateC(`"desiredControlPlaneEndpointsConfig": {"ipEndpointsConfig": {"enablePublicEndpoint": false}}`)},
			holds: holds{"c privateClusterConfig.enablePrivateEndpoint": "true", "c controlPlaneEndpointsConfig.ipEndpointsConfig.enabled": "true"}},
		{name: "the control plane goes first", steps: steps{updateC(`"desiredMasterVersion": "latest"`)},
			holds: holds{"c currentMasterVersion": `"1.36.3-gke.100"`, "c currentNodeVersion": `"1.35.5-gke.100"`}},
		{name: "a pool's version and image", steps: steps{updateC(`"desiredNodePoolId": "p", "desiredNodeVersion": "1.34", "desiredImageType": "ubuntu_containerd"`)},
			holds: holds{"c currentNodeVersion": `"1.34.5-gke.100"`, "c/p config.imageType": `"UBUNTU_CONTAINERD"`}},
		{name: "locations move the pools", steps: steps{updateC(`"desiredLocations": ["us-central1-a", "us-central1-b"]`)}, holds: holds{"c/p locations.1": `"us-central1-b"`}},
	})
}

func TestEveryUpdateFieldIsTaken(t *testing.T) {
	const root = "/v1beta1/projects/p/locations/us-central1-a/"
	e := started()
	check := func(request reflect.Type, resource, format string) {
		for f := range request.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			value := map[reflect.Kind]string{reflect.Pointer: "{}", reflect.Bool: "true", reflect.Int64: "20", reflect.String: `"1.35"`, reflect.Slice: `["a"]`}[f.Type.Kind()]
			switch name {
			case "-", "etag", "name", "projectId", "zone", "clusterId", "nodePoolId", "desiredNodePoolId", "nodes", "nodeConfigUpdateMode":
				continue
			case "accelerators":
				value = `[{"acceleratorType": "a", "acceleratorCount": 1}]`
			case "maxRunDuration", "consolidationDelay":
				value = `"1s"`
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
	set := func(verb, fields string) string { return "POST clusters/c:" + verb + " {" + fields + "}" }
	const daily = `"maintenancePolicy": {"window": {"dailyMaintenanceWindow": {"startTime": "03:00"}}`
	runExchanges(t, []exchange{
		{name: "add-ons", steps: steps{set("setAddons", `"addonsConfig": {"dnsCacheConfig": {}}`)}, holds: holds{"c addonsConfig.dnsCacheConfig": "{}"}},
		{name: "locations", steps: steps{set("setLocations", `"locations": ["a"]`)}, holds: holds{"c locations": `["a"]`}},
		{name: "no locations", steps: steps{set("setLocations", ``)}, refused: "must have locations"},
		{name: "logging", steps: steps{set("setLogging", `"loggingService": "none"`)}, holds: holds{"c loggingService": `"none"`}},
		{name: "monitoring", steps: steps{set("setMonitoring", `"monitoringService": "none"`)}, holds: holds{"c monitoringService": `"none"`}},
		{name: "version", steps: steps{set("updateMaster", `"masterVersion": "1.36.2"`)}, holds: holds{"c currentMasterVersion": `"1.36.2-gke.100"`}},
		{name: "ABAC on", steps: steps{set("setLegacyAbac", `"enabled": true`)}, holds: holds{"c legacyAbac": `{"enabled":true}`}},
		{name: "ABAC off", steps: steps{set("setLegacyAbac", `"enabled": true`), set("setLegacyAbac", `"enabled": false`)}, holds: holds{"c legacyAbac": `{}`}},
		{name: "network policy", steps: steps{set("setNetworkPolicy", `"networkPolicy": {"enabled": true}`)}, holds: holds{"c networkPolicy.enabled": "true"}},
		{name: "labels", steps: steps{set("setResourceLabels", `"resourceLabels": {"a": "1"}`)}, holds: holds{"c resourceLabels": `{"a":"1"}`}},
		{name: "stale labels", steps: steps{set("setResourceLabels", `"labelFingerprint": "old"`)}, refused: "fingerprint"},
		{name: "maintenance", steps: steps{set("setMaintenancePolicy", daily+`}`)},
			holds: holds{"c maintenancePolicy.window.dailyMaintenanceWindow": `{"duration":"PT4H0M0S","startTime":"03:00"}`}},
		{name: "stale maintenance", steps: steps{set("setMaintenancePolicy", daily+`, "resourceVersion": "old"}`)}, refused: "resource version"},
		{name: "a password", steps: steps{set("setMasterAuth", `"action": "GENERATE_PASSWORD"`)}, refused: "Basic authentication"},
		{name: "the versions on offer", steps: steps{"GET serverConfig"},
			holds: holds{"reply defaultClusterVersion": `"1.35.5-gke.100"`, "reply channels.0.validVersions.0": `"1.36.3-gke.100"`}},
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
