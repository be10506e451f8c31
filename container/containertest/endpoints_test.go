package containertest_test

import (
	"strings"
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest"
)

func TestEndpoints(t *testing.T) {
	const (
		ip      = " controlPlaneEndpointsConfig.ipEndpointsConfig"
		nets    = ip + ".authorizedNetworksConfig"
		office  = `"cidrBlocks":[{"cidrBlock":"192.0.2.0/24"}],"enabled":true`
		private = `"privateClusterConfig": {"enablePrivateNodes": true, `
	)
	newer := func(fields string) string {
		return `"controlPlaneEndpointsConfig": {"ipEndpointsConfig": {` + fields + `}}`
	}
	update := func(fields string) string {
		return updateC(strings.Replace(newer(fields), "control", "desiredControl", 1))
	}
	authorize, shut := update(`"authorizedNetworksConfig": {`+office+`}`), update(`"enablePublicEndpoint": false`)
	offAndOn := steps{authorize, shut, update(`"enabled": false`), update(`"enabled": true`)}
	runExchanges(t, []exchange{
		{name: "the older names on create", steps: steps{newCluster(private + `"enablePrivateEndpoint": true}, "masterAuthorizedNetworksConfig": {"enabled": true}`)},
			holds: holds{
				"k/default-pool networkConfig.enablePrivateNodes": "true", "k" + ip + ".enablePublicEndpoint": "false", "k endpoint": `"127.0.0.2"`,
				"k" + nets: `{"enabled":true,"privateEndpointEnforcementEnabled":true}`,
			}},
		{name: "both names on create", steps: steps{newCluster(`"masterAuthorizedNetworksConfig": {}, ` + newer(`"authorizedNetworksConfig": {}`))}, refused: "specify both"},
		{name: "a range that is no /28", steps: steps{newCluster(private + `"masterIpv4CidrBlock": "10.0.0.0/24"}`)}, refused: "/28"},
		{name: "a range and a subnetwork", steps: steps{newCluster(private + `"masterIpv4CidrBlock": "10.0.0.0/28", "privateEndpointSubnetwork": "s"}`)}, refused: "must be unset"},
		{name: "a range without the older flag", refused: "must match",
			steps: steps{newCluster(`"privateClusterConfig": {"masterIpv4CidrBlock": "10.0.0.0/28"}, "networkConfig": {"defaultEnablePrivateNodes": true}`)}},
		{name: "another subnetwork", steps: steps{update(`"privateEndpointSubnetwork": "s"`)}, refused: "cannot be updated"},

		{name: "networks beside another change", steps: steps{authorize, update(`"globalAccess": true`)}, holds: holds{
			"c masterAuthorizedNetworksConfig": `{` + office + `,"gcpPublicCidrsAccessEnabled":true}`, "c privateClusterConfig.masterGlobalAccessConfig.enabled": "true",
		}},
		{name: "a flag alone opens the control plane", steps: steps{authorize, update(`"authorizedNetworksConfig": {"gcpPublicCidrsAccessEnabled": false}`)},
			holds: holds{"c" + nets: `{"gcpPublicCidrsAccessEnabled":false}`}},
		{name: "an address for a block", steps: steps{update(`"authorizedNetworksConfig": {"cidrBlocks": [{"cidrBlock": "192.0.2.1"}]}`)}, refused: "not an address block"},
		{name: "51 networks", refused: "At most 50",
			steps: steps{update(`"authorizedNetworksConfig": {"cidrBlocks": [` + strings.Repeat(`{"cidrBlock": "10.0.0.0/8"},`, 50) + `{"cidrBlock": "10.0.0.0/8"}]}`)}},
		{name: "an old cluster", dialect: containertest.NoGoogleAccess, steps: steps{authorize, update(`"authorizedNetworksConfig": {"gcpPublicCidrsAccessEnabled": false}`)},
			refused: "not supported", holds: holds{"c" + nets: "{" + office + "}"}},

		{name: "closed without networks", steps: steps{shut}, refused: "should be enabled"},
		{name: "closed", steps: steps{authorize, shut}, holds: holds{"c privateClusterConfig.enablePrivateEndpoint": "true", "c" + nets + ".gcpPublicCidrsAccessEnabled": "false"}},
		{name: "closed", dialect: containertest.StrictGoogleAccess, steps: steps{authorize, shut}, refused: "gcp_public_cidrs"},
		{name: "closed, with Google's addresses", refused: "gcp_public_cidrs",
			steps: steps{update(`"enablePublicEndpoint": false, "authorizedNetworksConfig": {"enabled": true, "gcpPublicCidrsAccessEnabled": true}`)}},
		{name: "IP access off", steps: offAndOn[:3], holds: holds{"c" + ip: `{"enabled":false}`, "c masterAuthorizedNetworksConfig": "null"}},
		{name: "IP access off and on", steps: offAndOn, holds: holds{"c" + nets: "null", "c endpoint": `"127.0.0.1"`}},
		{name: "IP access off and on", dialect: containertest.KeptEndpoints, steps: offAndOn, holds: holds{"c" + nets + ".enabled": "true", "c endpoint": `"127.0.0.2"`}},
		{name: "private nodes in company", steps: steps{updateC(`"desiredControlPlaneEndpointsConfig": {}, "desiredDefaultEnablePrivateNodes": true`)}, refused: "Only one field"},

		{name: "a seed with the older names alone", steps: steps{
			`SEED {"name": "k", "masterAuthorizedNetworksConfig": {` + office + `}, ` + private + `"enablePrivateEndpoint": true, "privateEndpoint": "10.0.0.2"}}`,
			updateK(`"desiredControlPlaneEndpointsConfig": {"dnsEndpointConfig": {"allowExternalTraffic": true}}`),
		}, holds: holds{"k" + nets: "{" + office + "}", "k endpoint": `"10.0.0.2"`, "k networkConfig.defaultEnablePrivateNodes": "true"}},
		{name: "set on such a seed", steps: steps{`SEED {"name": "k", "masterAuthorizedNetworksConfig": {` + office + `}}`, "SET k" + ip + ".globalAccess true"},
			holds: holds{"k masterAuthorizedNetworksConfig": "{" + office + "}"}},
		{name: "set under the newer name", steps: steps{"SET c" + ip + ".enablePublicEndpoint false"}, holds: holds{"c privateClusterConfig.enablePrivateEndpoint": "true"}},
		{name: "set under the older name", steps: steps{"SET c masterAuthorizedNetworksConfig {" + office + "}"}, holds: holds{"c" + nets: "{" + office + "}"}},
	})
}
