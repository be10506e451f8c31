package container

import (
	"errors"
	"net/netip"

	"github.com/hashicorp/go-cty/cty"
)

// Several blocks share one message, and one request that merges field by field.
const (
	ipEndpoints        = "controlPlaneEndpointsConfig.ipEndpointsConfig"
	desiredIPEndpoints = "desiredControlPlaneEndpointsConfig.ipEndpointsConfig"
)

// accessRows has what decides who reaches the control plane.
func accessRows() []Field { return []Field{privateCluster(), authorizedNetworks()} }

func privateCluster() Field {
	const public = ipEndpoints + ".enablePublicEndpoint"
	return Field{
		Name: "private_cluster_config", API: ".", Type: Block, Mode: Computed,
		Description: "Which addresses of the control plane and the nodes are public.",
		Fields: []Field{
			{
				Name: "enable_private_endpoint", API: public, Type: Bool, Mode: Computed, Send: SendZero, Default: cty.False,
				Update: desiredIPEndpoints + ".enablePublicEndpoint", Removal: Removal{Guard: "enable_private_endpoint = false"},
				Quirks: []Quirk{
					OnRead(func(cluster Message) (bool, bool) {
						if cluster.Has(public) {
							return !cluster.Bool(public), true
						}
						return true, cluster.Bool("privateClusterConfig.enablePrivateEndpoint")
					}).Noted("`enable_private_endpoint` is the opposite of the API's field."),
					OnWrite(func(cluster Message, private bool) { cluster.Set(public, !private) }),
				},
				Description: "Whether the control plane has no public address.",
			},
			{
				Name: "enable_private_nodes", API: "networkConfig.defaultEnablePrivateNodes", Type: Bool, Mode: Computed, Send: SendZero, Default: cty.False,
				Update: "desiredDefaultEnablePrivateNodes", Removal: Removal{Guard: "enable_private_nodes = false"},
				Quirks: []Quirk{OnRead(func(cluster Message) (bool, bool) {
					if cluster.Has("networkConfig.defaultEnablePrivateNodes") {
						return cluster.Bool("networkConfig.defaultEnablePrivateNodes"), true
					}
					return true, cluster.Bool("privateClusterConfig.enablePrivateNodes")
				})},
				Description: "Whether the nodes of new pools have internal addresses only.",
			},
		},
	}
}

func authorizedNetworks() Field {
	flag := func(name, api, description string) Field {
		return Field{
			Name: name, API: api, Type: Bool, Mode: Computed, Send: SendZero, Removal: Removal{Stays: true},
			Description: description, Docs: Docs{Absent: "depends on the cluster's age, and on whether its nodes are private"},
		}
	}
	return Field{
		// The request takes this message literally, so it is always sent whole: {} would open the control plane.
		Name: "master_authorized_networks_config", API: ipEndpoints + ".authorizedNetworksConfig", Type: Block, Mode: Computed, Send: SendZero,
		Update: desiredIPEndpoints + ".authorizedNetworksConfig", Quirks: []Quirk{Switch("enabled")},
		Removal:     Removal{Guard: `a cidr_blocks block with cidr_block = "0.0.0.0/0"`},
		Description: "Limits the addresses that reach the control plane, even with nothing in it.",
		Docs:        Docs{Absent: "any address"},
		Fields: []Field{
			{
				Name: "cidr_blocks", API: "cidrBlocks", Type: Blocks, Key: []string{"cidr_block"}, Entries: Entries{Order: AsSet},
				Description: "A network that may connect.",
				Fields: []Field{
					{
						Name: "cidr_block", API: "cidrBlock", Type: String, Mode: Required, Description: "Its addresses.",
						Check: Satisfying(`an address block such as "10.0.0.0/8"`, func(text string) bool {
							_, err := netip.ParsePrefix(text)
							return err == nil
						}),
					},
					{Name: "display_name", API: "displayName", Type: String, Description: "What it is called."},
				},
			},
			flag("gcp_public_cidrs_access_enabled", "gcpPublicCidrsAccessEnabled", "Whether Google Cloud's public addresses may connect too."),
			flag("private_endpoint_enforcement_enabled", "privateEndpointEnforcementEnabled", "Whether the limit covers the private endpoint too."),
		},
	}
}

func accessRules() []Rule {
	const google, private = "master_authorized_networks_config.gcp_public_cidrs_access_enabled", "private_cluster_config.enable_private_endpoint"
	return []Rule{{
		Description: "`gcp_public_cidrs_access_enabled = true` does not go with `enable_private_endpoint = true`.",
		Reads:       []string{google, private},
		AtPlan:      true,
		Check: func(v Values) error {
			if v.Bool(google) && v.Bool(private) && (v.Changed(google) || v.Changed(private)) {
				return errors.New("gcp_public_cidrs_access_enabled = true needs the public endpoint, which enable_private_endpoint = true closes")
			}
			return nil
		},
	}}
}
