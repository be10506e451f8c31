package container

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/hashicorp/go-cty/cty"
)

func clusterNetworkRows() []Field {
	return slices.Concat(
		[]Field{vpcLink("network", "The VPC network."), vpcLink("subnetwork", "The nodes' subnetwork.")},
		rangeRows(), dataplaneRows(), trafficRows(), []Field{dnsConfig()})
}

func clusterNetworkRules() []Rule {
	return []Rule{podBlocksAgree(), subsettingStaysOn(), policyNeedsAddon()}
}

// vpcLink reads the path in networkConfig, since the cluster's own field has only the name.
func vpcLink(name, description string) Field {
	row := link(name, name, description)
	row.Docs.Absent = "the one named default"
	row.Quirks = []Quirk{OnRead(func(cluster Message) (string, bool) {
		short, full := cluster.Text(name), cluster.Text("networkConfig."+name)
		if short != "" && path.Base(full) != path.Base(short) {
			full = ""
		}
		return cmp.Or(full, short), full+short != ""
	})}
	return fixed(row)
}

// trafficRows has how traffic enters and leaves the cluster.
func trafficRows() []Field {
	return []Field{
		{
			Name: "enable_l4_ilb_subsetting", API: "networkConfig.enableL4ilbSubsetting", Type: Bool, Mode: Computed, Default: cty.False,
			Update: "desiredL4ilbSubsettingConfig.enabled", Removal: Stays(),
			Description: "Whether an internal load balancer has only some of the nodes as backends. GKE may turn it on by itself.",
		},
		{
			Name: "disable_l4_lb_firewall_reconciliation", API: "networkConfig.disableL4LbFirewallReconciliation", Type: Bool, Send: SendZero, Default: cty.False,
			Update:      "desiredDisableL4LbFirewallReconciliation",
			Description: "Whether GKE leaves the firewall rules of LoadBalancer services to you.",
		},
		{
			Name: "private_ipv6_google_access", API: "networkConfig.privateIpv6GoogleAccess", Type: String, Mode: Computed,
			Default: cty.StringVal("PRIVATE_IPV6_GOOGLE_ACCESS_DISABLED"), Spelling: Spelling{Unset: "PRIVATE_IPV6_GOOGLE_ACCESS_UNSPECIFIED"},
			Check:  Enum("PRIVATE_IPV6_GOOGLE_ACCESS_DISABLED", "PRIVATE_IPV6_GOOGLE_ACCESS_TO_GOOGLE", "PRIVATE_IPV6_GOOGLE_ACCESS_BIDIRECTIONAL"),
			Update: "desiredPrivateIpv6GoogleAccess", Effect: MayRecreateNodes,
			Description: "Which way IPv6 traffic may go between the nodes and Google's services.",
		},
		{
			Name: "gateway_api_config", API: "networkConfig.gatewayApiConfig", Type: Block, Mode: Computed, Update: "desiredGatewayApiConfig",
			Description: "The Gateway API and its controller.",
			Fields: []Field{{
				Name: "channel", API: "channel", Type: String, Mode: Required, Default: cty.StringVal("CHANNEL_DISABLED"),
				Check: Enum("CHANNEL_DISABLED", "CHANNEL_EXPERIMENTAL", "CHANNEL_STANDARD"), Spelling: Spelling{Unset: "CHANNEL_UNSPECIFIED"},
				Request: Request{Omitted: Kept()}, Variants: []Variant{{Place: Autopilot(), Default: cty.StringVal("CHANNEL_STANDARD")}},
				Description: "Which of the API's releases is installed, if any.",
			}},
		},
		{
			Name: "network_performance_config", API: "networkConfig.networkPerformanceConfig", Type: Block, Mode: Resettable,
			Update: "desiredNetworkPerformanceConfig", Request: Request{Omitted: ClearedBy("{}")}, Effect: MayRecreateNodes,
			Description: "The bandwidth of the pools that have no setting of their own.",
			Fields: []Field{{
				Name: "total_egress_bandwidth_tier", API: "totalEgressBandwidthTier", Type: String, Mode: Required, Default: cty.StringVal("TIER_UNSPECIFIED"),
				Check: Enum("TIER_1", "TIER_UNSPECIFIED"), Request: Request{Omitted: ClearedBy("TIER_UNSPECIFIED")},
				Description: `"TIER_1" raises the limit on outgoing traffic.`,
			}},
		},
		{
			Name: "default_snat_status", API: "networkConfig.defaultSnatStatus", Type: Block, Mode: Computed, Update: "desiredDefaultSnatStatus",
			Description: "The translation of pods' addresses to their node's, for traffic that leaves the cluster.",
			Fields:      []Field{{Name: "disabled", API: "disabled", Type: Bool, Mode: Required, Default: cty.False, Description: "Whether it is off."}},
		},
		{
			// Old clusters lack the message and allow such services, so its absence is not its false.
			Name: "service_external_ips_config", API: "networkConfig.serviceExternalIpsConfig", Type: Block, Mode: Computed, Send: SendZero,
			Update:      "desiredServiceExternalIpsConfig",
			Description: "Services that have externalIPs.",
			Fields:      []Field{{Name: "enabled", API: "enabled", Type: Bool, Mode: Required, Default: cty.False, Description: "Whether they are allowed."}},
		},
	}
}

func subsettingStaysOn() Rule {
	const name = "enable_l4_ilb_subsetting"
	return Rule{
		Description: "`" + name + "` cannot be turned off.",
		Reads:       []string{name},
		AtPlan:      true,
		Check: func(v Values) error {
			if v.Written(name) && !v.Bool(name) && v.Prior().Bool(name) {
				return errors.New(name + " is on at GKE, and only a new cluster can be without it: write true, or leave it out")
			}
			return nil
		},
	}
}
