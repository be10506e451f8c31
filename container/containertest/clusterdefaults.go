package containertest

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"strings"
	"time"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const (
	ipEndpoints = "controlPlaneEndpointsConfig.ipEndpointsConfig"
	// endpoint is every address of the control plane, so that no client is sent off the machine.
	endpoint = "127.0.0.1"
)

// describe adds to a new cluster what recorded replies have beyond their requests.
func describe(at *call, c *cluster) error {
	body := c.body
	version, err := resolveVersion(jsontree.Get[string](body, "initialClusterVersion"), "")
	if err != nil {
		return err
	}
	maps.Copy(body, object{
		"status": "RUNNING", "location": at.location, "zone": at.location, "selfLink": at.link(at.project, "clusters/"+at.name),
		"endpoint": endpoint, "createTime": timestamp(time.Now()), "initialClusterVersion": version, "currentMasterVersion": version,
	})
	touch(body)
	fill(body, object{"locations": at.zones()})
	if c.autopilot() {
		fill(body, object{"verticalPodAutoscaling": object{"enabled": true}})
		fillDeep(body, object{
			"workloadIdentityConfig": object{"workloadPool": at.project + ".svc.id.goog"},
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
	// A message that was sent is taken literally, since its false fields are absent.
	fill(body, object{
		"autopilot": object{}, "legacyAbac": object{}, "binaryAuthorization": object{}, "userManagedKeysConfig": object{},
		"shieldedNodes": object{"enabled": true}, "releaseChannel": object{"channel": "REGULAR"},
		"loggingService": "logging.googleapis.com/kubernetes", "monitoringService": "monitoring.googleapis.com/kubernetes",
	})
	fill(jsontree.Ensure(body, "addonsConfig"), object{
		"gcePersistentDiskCsiDriverConfig": object{"enabled": true}, "kubernetesDashboard": object{"disabled": true}, "networkPolicyConfig": object{"disabled": true},
	})
	fill(jsontree.Ensure(body, "loggingConfig"), object{"componentConfig": object{"enableComponents": list{"SYSTEM_COMPONENTS", "WORKLOADS"}}})
	fill(jsontree.Ensure(body, "monitoringConfig"), object{
		"componentConfig": object{"enableComponents": list{"SYSTEM_COMPONENTS"}}, "managedPrometheusConfig": object{"enabled": true},
		"advancedDatapathObservabilityConfig": object{},
	})
	fillDeep(body, object{
		"masterAuth":                    object{"clusterCaCertificate": "bm9uZQ==", "clientCertificateConfig": object{}},
		"anonymousAuthenticationConfig": object{"mode": "LIMITED"},
		"databaseEncryption":            object{"state": "DECRYPTED"},
		"defaultMaxPodsConstraint":      object{"maxPodsPerNode": "110"},
		"notificationConfig":            object{"pubsub": object{}},
		"podAutoscaling":                object{"hpaProfile": "PERFORMANCE"},
		"rbacBindingConfig":             object{"enableInsecureBindingSystemAuthenticated": !c.autopilot(), "enableInsecureBindingSystemUnauthenticated": !c.autopilot()},
		"securityPostureConfig":         object{"mode": "BASIC", "vulnerabilityMode": "VULNERABILITY_MODE_UNSPECIFIED"},
		"nodePoolDefaults":              object{"nodeConfigDefaults": object{"loggingConfig": object{"variantConfig": object{"variant": "DEFAULT"}}}},
	})
	if len(jsontree.Get[object](body, "networkPolicy")) == 0 {
		delete(body, "networkPolicy")
	}
	setTier(body, jsontree.Get[string](body, "enterpriseConfig.desiredTier"))
	setClusterLabels(body, jsontree.Get[object](body, "resourceLabels"))
	setClusterMaintenance(body, jsontree.Get[object](body, "maintenancePolicy"))
	describeEndpoints(at, body)
	return describeNetwork(at, body)
}

func describeNetwork(at *call, body object) error {
	network := cmp.Or(jsontree.Get[string](body, "network"), "default")
	// A Shared VPC network belongs to its host project.
	if i := strings.Index(network, "projects/"); i >= 0 {
		network = network[i:]
	} else {
		network = "projects/" + at.project + "/global/networks/" + path.Base(network)
	}
	subnetwork := cmp.Or(jsontree.Get[string](body, "subnetwork"), "default")
	body["network"], body["subnetwork"] = path.Base(network), path.Base(subnetwork)
	fillDeep(body, object{
		"networkConfig": object{
			"network": network, "subnetwork": at.subnetworkPath(subnetwork),
			"defaultSnatStatus": object{}, "serviceExternalIpsConfig": object{},
		},
		"ipAllocationPolicy": object{
			"stackType": "IPV4", "podCidrOverprovisionConfig": object{}, "networkTierConfig": object{"networkTier": "NETWORK_TIER_DEFAULT"},
		},
	})
	policy := jsontree.Ensure(body, "ipAllocationPolicy")
	if policy["useRoutes"] == nil {
		fill(policy, object{"useIpAliases": true, "clusterSecondaryRangeName": podRangeName(at.name)})
	}
	for kind, usual := range map[string]string{"cluster": clusterPodBlock, "services": "34.118.224.0/20"} {
		name := kind + "Ipv4Cidr"
		block, err := pickBlock(cmp.Or(jsontree.Get[string](policy, name+"Block"), jsontree.Get[string](body, name), usual), kind)
		if err != nil {
			return err
		}
		body[name], policy[name], policy[name+"Block"] = block, block, block
	}
	return nil
}

// describeEndpoints fills in the control plane's addresses. Their settings have
// an older and a newer name, and a request may use either.
func describeEndpoints(at *call, body object) {
	private := jsontree.Ensure(body, "privateClusterConfig")
	fill(jsontree.Ensure(body, "networkConfig"), object{"defaultEnablePrivateNodes": private["enablePrivateNodes"]})
	fill(jsontree.Ensure(body, ipEndpoints), object{
		"enabled": true, "enablePublicEndpoint": private["enablePrivateEndpoint"] == nil, "authorizedNetworksConfig": body["masterAuthorizedNetworksConfig"],
		"globalAccess": jsontree.At(private, "masterGlobalAccessConfig.enabled"), "privateEndpoint": endpoint, "publicEndpoint": endpoint,
	})
	fill(jsontree.Ensure(body, "controlPlaneEndpointsConfig.dnsEndpointConfig"), object{
		"allowExternalTraffic": false, "enableK8sCertsViaDns": false, "enableK8sTokensViaDns": false,
		"endpoint": fmt.Sprintf("gke-%08x.localhost", checksum(at.name)),
	})
	mirrorEndpoints(body)
}

// mirrorEndpoints copies the control plane's settings from their newer names to the older ones.
func mirrorEndpoints(body object) {
	ip, private := jsontree.Get[object](body, ipEndpoints), jsontree.Ensure(body, "privateClusterConfig")
	setFlag(private, "enablePrivateNodes", jsontree.Get[bool](body, "networkConfig.defaultEnablePrivateNodes"))
	setFlag(private, "enablePrivateEndpoint", ip["enablePublicEndpoint"] == false)
	fill(private, object{"privateEndpoint": ip["privateEndpoint"], "publicEndpoint": ip["publicEndpoint"]})
	if ip["authorizedNetworksConfig"] != nil {
		body["masterAuthorizedNetworksConfig"] = jsontree.Copy(ip["authorizedNetworksConfig"])
	}
}

func setTier(body object, desired string) {
	tier := object{"clusterTier": cmp.Or(desired, "STANDARD")}
	if desired != "" {
		tier["desiredTier"] = desired
	}
	body["enterpriseConfig"] = tier
}
