package container

import (
	"errors"
	"net/netip"
	"strings"

	"github.com/hashicorp/go-cty/cty"
)

// Several blocks share one message, and one request that merges field by field.
const (
	ipEndpoints        = "controlPlaneEndpointsConfig.ipEndpointsConfig"
	desiredIPEndpoints = "desiredControlPlaneEndpointsConfig.ipEndpointsConfig"

	ipAccess        = "control_plane_endpoints_config.ip_endpoints_config.enabled"
	privateEndpoint = "private_cluster_config.enable_private_endpoint"
)

// accessRows has what decides who reaches the control plane.
func accessRows() []Field {
	return []Field{controlPlaneEndpoints(), privateCluster(), authorizedNetworks(), {
		Name: "endpoint", API: "endpoint", Type: String, Mode: Output, Follows: []string{ipAccess, privateEndpoint},
		Description: "The control plane's public address, or else its private one, or else its DNS name.",
	}}
}

func accessRules() []Rule {
	return []Rule{googleNeedsPublicEndpoint(), privateEndpointNeedsNetworks(), ipAccessOpens()}
}

// withoutIPAccess is the place in which GKE holds none of the settings of the IP endpoints.
func withoutIPAccess() Place {
	return Place{Name: "clusters without IP access", Flags: map[string]string{ipAccess: ipEndpoints + ".enabled"}, Value: "false"}
}

// ofIPEndpoints marks a row as one of those settings.
func ofIPEndpoints(row Field) Field {
	row.Variants, row.Follows = []Variant{{Place: withoutIPAccess(), Settable: Overridden}}, []string{ipAccess}
	return row
}

func controlPlaneEndpoints() Field {
	flag := func(name, api, description string) Field {
		return Field{Name: name, API: api, Type: Bool, Send: SendZero, Default: cty.False, Description: description}
	}
	return Field{
		Name: "control_plane_endpoints_config", API: "controlPlaneEndpointsConfig", Type: Block, Mode: Computed,
		Update: "desiredControlPlaneEndpointsConfig", Request: Request{Omitted: Merged()},
		Description: "The ways to reach the control plane.",
		Fields: []Field{
			{
				Name: "dns_endpoint_config", API: "dnsEndpointConfig", Type: Block, Mode: Computed, Request: Request{Omitted: Merged()},
				Description: "Access by a DNS name, which IAM guards and authorized networks do not.",
				Fields: []Field{
					flag("allow_external_traffic", "allowExternalTraffic", "Whether users may connect that way."),
					flag("enable_k8s_tokens_via_dns", "enableK8sTokensViaDns", "Whether it takes the tokens of Kubernetes service accounts."),
					flag("enable_k8s_certs_via_dns", "enableK8sCertsViaDns", "Whether it takes Kubernetes client certificates."),
					{
						// Upstream lets a configuration write this output, and generated ones do.
						Name: "endpoint", API: "endpoint", Type: String, Mode: Computed, Removal: Stays(),
						Spelling:    Spelling{Same: func(string, string) bool { return true }},
						Quirks:      []Quirk{Inexact(func(string) bool { return true }), OnWrite(func(Message, string) {})},
						Description: "The name, which GKE chooses. A written one is ignored.",
					},
				},
			},
			{
				Name: "ip_endpoints_config", API: "ipEndpointsConfig", Type: Block, Mode: Computed, Request: Request{Omitted: Merged()},
				Description: "Access by address.",
				Fields: []Field{{
					Name: "enabled", API: "enabled", Type: Bool, Mode: Computed, Send: SendZero, Default: cty.True,
					Removal: Guards("enabled = true"), Quirks: []Quirk{OnUpdate(keepPublicEndpointClosed)},
					Description: "Whether the control plane has addresses. While it has none, what is written about them is no change.",
				}},
			},
		},
	}
}

// keepPublicEndpointClosed is for IP access that comes back. The public endpoint was
// closed without it, so no plan shows that as a change, and GKE would open it.
func keepPublicEndpointClosed(o Outgoing) {
	if o.Request.Bool(desiredIPEndpoints+".enabled") && o.Config.Bool(privateEndpoint) {
		o.Request.Set(desiredIPEndpoints+".enablePublicEndpoint", false)
	}
}

func privateCluster() Field {
	const privateNodes = "networkConfig.defaultEnablePrivateNodes"
	return Field{
		Name: "private_cluster_config", API: ".", Type: Block, Mode: Computed,
		Description: "Which addresses of the control plane and the nodes are public.",
		Rules:       []Rule{oneSourceOfThePrivateAddress()},
		Fields: []Field{
			ofIPEndpoints(privateEndpointFlag()),
			{
				Name: "enable_private_nodes", API: privateNodes, Type: Bool, Mode: Computed, Send: SendZero, Default: cty.False,
				Update: "desiredDefaultEnablePrivateNodes", Removal: Guards("enable_private_nodes = false"),
				Quirks: []Quirk{OnRead(func(cluster Message) (bool, bool) {
					if cluster.Has(privateNodes) {
						return cluster.Bool(privateNodes), true
					}
					return true, cluster.Bool("privateClusterConfig.enablePrivateNodes")
				})},
				Description: "Whether the nodes of new pools have internal addresses only.",
			},
			fixed(Field{
				Name: "master_ipv4_cidr_block", API: "privateClusterConfig.masterIpv4CidrBlock", Type: String,
				Check: Satisfying(`a /28 such as "172.16.0.0/28"`, func(text string) bool { return isAddressBlock(text) && strings.HasSuffix(text, "/28") }),
				// The block counts only beside the flag's older name.
				Quirks: []Quirk{OnCreate(func(cluster Message) {
					if cluster.Bool(privateNodes) {
						cluster.Set("privateClusterConfig.enablePrivateNodes", true)
					}
				})},
				Description: "A /28 for a subnetwork that GKE makes for the private endpoint.",
			}),
			ofIPEndpoints(endpointSubnetwork()),
			{
				Name: "master_global_access_config", API: ".", Type: Block, Mode: Computed,
				Description: "Access to the private endpoint from other regions.",
				Fields: []Field{ofIPEndpoints(Field{
					Name: "enabled", API: ipEndpoints + ".globalAccess", Type: Bool, Mode: Required, Default: cty.False,
					Update: desiredIPEndpoints + ".globalAccess", Description: "Whether it is allowed.",
				})},
			},
			{
				Name: "private_endpoint", API: ipEndpoints + ".privateEndpoint", Type: String, Mode: Output, Follows: []string{ipAccess},
				Description: "The control plane's internal address.",
			},
			{
				Name: "public_endpoint", API: ipEndpoints + ".publicEndpoint", Type: String, Mode: Output, Follows: []string{ipAccess, privateEndpoint},
				Description: "Its external address.",
			},
			{Name: "peering_name", API: "privateClusterConfig.peeringName", Type: String, Mode: Output, Description: "The VPC peering of an older private cluster."},
		},
	}
}

func privateEndpointFlag() Field {
	const public = ipEndpoints + ".enablePublicEndpoint"
	return Field{
		Name: "enable_private_endpoint", API: public, Type: Bool, Mode: Computed, Send: SendZero, Default: cty.False,
		Update: desiredIPEndpoints + ".enablePublicEndpoint", Removal: Guards("enable_private_endpoint = false"),
		Quirks: []Quirk{
			OnRead(func(cluster Message) (bool, bool) {
				if cluster.Has(public) {
					return !cluster.Bool(public), true
				}
				noAddress := cluster.Has(ipEndpoints+".enabled") && !cluster.Bool(ipEndpoints+".enabled")
				return true, noAddress || cluster.Bool("privateClusterConfig.enablePrivateEndpoint")
			}).Noted("`enable_private_endpoint` is the opposite of the API's field."),
			OnWrite(func(cluster Message, private bool) { cluster.Set(public, !private) }),
			OnUpdate(endGoogleAccess),
		},
		Description: "Whether the control plane has no public address.",
	}
}

func endpointSubnetwork() Field {
	const name = "private_endpoint_subnetwork"
	row := link(name, ipEndpoints+".privateEndpointSubnetwork", "An existing subnetwork for the private endpoint.")
	row.Mode, row.Update = Computed, desiredIPEndpoints+".privateEndpointSubnetwork"
	// Without IP access GKE reports no subnetwork, so the written one is not known to differ.
	row.Quirks = []Quirk{ReplaceIf(func(v Values) bool {
		return v.Changed(name) && (v.Prior().Written(name) || v.Prior().Written("private_endpoint"))
	}).Noted("Another `" + name + "` replaces a cluster that has IP access.")}
	return row
}

func isAddressBlock(text string) bool {
	_, err := netip.ParsePrefix(text)
	return err == nil
}

func oneSourceOfThePrivateAddress() Rule {
	return onCreate(Rule{
		Description: "A new cluster takes `master_ipv4_cidr_block` or `private_endpoint_subnetwork`, and not both.",
		Reads:       []string{"master_ipv4_cidr_block", "private_endpoint_subnetwork"},
		Check: func(v Values) error {
			if v.Written("master_ipv4_cidr_block") && v.Written("private_endpoint_subnetwork") {
				return errors.New("master_ipv4_cidr_block makes a subnetwork for the private endpoint, so private_endpoint_subnetwork must be left out")
			}
			return nil
		},
	})
}
