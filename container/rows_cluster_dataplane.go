package container

import (
	"cmp"
	"errors"
	"strings"

	"github.com/hashicorp/go-cty/cty"
)

// dataplaneRows has how traffic moves between pods.
func dataplaneRows() []Field {
	flag := func(name, api, description string) Field {
		return Field{
			Name: name, API: "networkConfig.enable" + api, Type: Bool, Send: SendZero, Default: cty.False, Update: "desiredEnable" + api,
			Description: description,
		}
	}
	multi := flag("enable_multi_networking", "MultiNetworking", "Whether pods can be on more than one network.")
	multi.Send, multi.Effect = SendPlain, MayRecreateNodes
	return []Field{
		fixed(Field{
			Name: "datapath_provider", API: "networkConfig.datapathProvider", Type: String, Default: cty.StringVal("LEGACY_DATAPATH"),
			Check: Enum("LEGACY_DATAPATH", "ADVANCED_DATAPATH"),
			// A cluster that is on its way from one to the other must not be replaced for either.
			Spelling:    Spelling{Unset: "DATAPATH_PROVIDER_UNSPECIFIED", Same: func(held, _ string) bool { return strings.HasPrefix(held, "MIGRATE_TO_") }},
			Variants:    []Variant{{Place: Autopilot(), Default: cty.StringVal("ADVANCED_DATAPATH"), Settable: Never}},
			Description: "Whether the nodes route traffic with kube-proxy or with Dataplane V2.",
		}),
		{
			Name: "dataplane_optimization_mode", API: "networkConfig.dataplaneV2Config.scalabilityMode", Type: String, ForceNew: true,
			Default: cty.StringVal("DISABLED"), Check: Enum("DISABLED", "SCALE_OPTIMIZED"), Spelling: Spelling{Unset: "SCALABILITY_MODE_UNSPECIFIED"},
			Description: "Whether Dataplane V2 runs in its mode for very large clusters.",
		},
		networkPolicy(),
		flag("enable_fqdn_network_policy", "FqdnNetworkPolicy", "Whether network policies can name domains."),
		flag("enable_cilium_clusterwide_network_policy", "CiliumClusterwideNetworkPolicy", "Whether Cilium's policies for the whole cluster are enforced."),
		multi,
		{
			Name: "enable_intranode_visibility", API: "networkConfig.enableIntraNodeVisibility", Type: Bool, Mode: Computed, Default: cty.False,
			Update: "desiredIntraNodeVisibilityConfig.enabled", Effect: RestartsControlPlane | RecreatesNodes,
			Variants:    []Variant{{Place: Autopilot(), Default: cty.True, Settable: Never}},
			Description: "Whether traffic between pods on one node goes through the VPC network.",
		},
		{
			Name: "in_transit_encryption_config", API: "networkConfig.inTransitEncryptionConfig", Type: String,
			Default: cty.StringVal("IN_TRANSIT_ENCRYPTION_DISABLED"), Spelling: Spelling{Unset: "IN_TRANSIT_ENCRYPTION_CONFIG_UNSPECIFIED"},
			Check:  Enum("IN_TRANSIT_ENCRYPTION_DISABLED", "IN_TRANSIT_ENCRYPTION_INTER_NODE_TRANSPARENT"),
			Update: "desiredInTransitEncryptionConfig", Effect: MayRecreateNodes,
			Description: "Whether traffic between nodes is encrypted.",
		},
	}
}

func networkPolicy() Field {
	enforced := enabled("Whether the nodes enforce NetworkPolicy objects.")
	enforced.Default = cty.False
	enforced.Request.Needs = []Need{{Row: "addons_config.network_policy_config"}}
	return Field{
		Name: "network_policy", API: "networkPolicy", Type: Block, Mode: Resettable,
		Update: "networkPolicy", Request: Request{Call: "clusters.setNetworkPolicy"}, Effect: RecreatesNodes,
		Quirks:      []Quirk{Shown()},
		Description: "Network policy on a cluster without Dataplane V2. It needs the add-on.",
		Fields: []Field{enforced, {
			Name: "provider", API: "provider", Type: String, Mode: Computed, Check: Enum("CALICO"), Spelling: Spelling{Unset: "PROVIDER_UNSPECIFIED"},
			Quirks: []Quirk{OnlyWith("enabled", cty.True)}, Follows: []string{"enabled"},
			Description: "What enforces them.",
		}},
	}
}

func policyNeedsAddon() Rule {
	const enforced, addonOff = "network_policy.enabled", "addons_config.network_policy_config.disabled"
	return Rule{
		Description: "Turning `network_policy` on without its add-on, or beside Dataplane V2, gives a warning.",
		Reads:       []string{enforced, addonOff, "datapath_provider"},
		AtPlan:      true,
		Warn:        true,
		Check: func(v Values) error {
			addon := v
			if !v.Written(addonOff) {
				addon = v.Prior()
			}
			switch {
			case !v.Bool(enforced) || !v.Changed(enforced):
				return nil
			case cmp.Or(v.Text("datapath_provider"), v.Prior().Text("datapath_provider")) == "ADVANCED_DATAPATH":
				return errors.New("GKE may refuse network_policy.enabled = true, since Dataplane V2 enforces network policy by itself")
			case addon.Bool(addonOff): // a create turns on an add-on that is not written
				return errors.New("GKE may refuse network_policy.enabled = true without " + addonOff + " = false")
			default:
				return nil
			}
		},
	}
}
