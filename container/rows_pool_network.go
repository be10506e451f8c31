package container

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/hashicorp/go-cty/cty"
)

func networkConfig() Field {
	const clustersDefault = "private_cluster_config.enable_private_nodes"
	tier1 := []cty.Value{cty.StringVal("TIER_1")}
	tierNeeds := []Need{{Row: needsMachine.Row, For: tier1}, {Row: "node_config.gvnic", For: tier1}}
	// GKE may refuse an update that repeats a field which cannot change.
	unrepeated := func(row Field) Field {
		row.Request.Omitted = Unrepeated()
		return fixed(row)
	}
	return Field{
		Name: "network_config", API: "networkConfig", Type: Block, Mode: Computed, Update: "nodeNetworkConfig",
		Description: "The networks and addresses of the nodes and their pods.",
		Quirks:      []Quirk{OnUpdate(dropNetworkOutputs)},
		Rules:       []Rule{podBlockRule()},
		Docs: Docs{Excused: map[string]string{
			"networkTierConfig":       "It is read-only, and is the cluster's.",
			"podIpv4RangeUtilization": "It is read-only, and changes with the number of nodes.",
		}},
		Fields: []Field{
			{
				Name: "enable_private_nodes", API: "enablePrivateNodes", Type: Bool, Mode: Computed, Send: SendAlways, Effect: MayRecreateNodes,
				Removal: Guards("enable_private_nodes = false"), Follows: []string{clustersDefault},
				Variants: []Variant{{Default: cty.True, Place: Place{
					Name: "a private cluster's inline pools", Flags: map[string]string{clustersDefault: "networkConfig.defaultEnablePrivateNodes"},
				}}},
				Description: "Whether the nodes have internal addresses only.",
				Docs:        Docs{Absent: "the cluster's default; null in the state"},
			},
			{
				Name: "network_performance_config", API: "networkPerformanceConfig", Type: Block, Request: Request{Omitted: ClearedBy("{}")},
				Effect:      RecreatesNodes,
				Description: "The nodes' network bandwidth.",
				Docs:        Docs{Excused: map[string]string{"externalIpEgressBandwidthTier": betaOnly}},
				Fields: []Field{{
					Name: "total_egress_bandwidth_tier", API: "totalEgressBandwidthTier", Type: String, Mode: Required,
					Check: Enum("TIER_1", "TIER_UNSPECIFIED"), Request: Request{Needs: tierNeeds},
					Description: `"TIER_1" raises the limit on outgoing traffic, and "TIER_UNSPECIFIED" opts out of the cluster's tier.`,
				}},
			},
			{
				Name: "create_pod_range", API: "createPodRange", Type: Bool, Mode: Computed, Request: Request{InputOnly: true, Omitted: Unrepeated()},
				Description: "Whether GKE makes a new secondary range for the pods.",
			},
			unrepeated(Field{
				Name: "pod_range", API: "podRange", Type: String,
				Description: "The name of the pods' secondary range.",
				Docs:        Docs{Absent: "the cluster's"},
			}),
			unrepeated(addressBlock("pod_ipv4_cidr_block", "podIpv4CidrBlock", "The addresses of a new range.", "those of the range")),
			unrepeated(Field{
				Name: "pod_cidr_overprovision_config", API: "podCidrOverprovisionConfig", Type: Block,
				Description: "GKE gives a node twice as many addresses as it has room for pods.",
				Fields:      []Field{{Name: "disabled", API: "disable", Type: Bool, Mode: Required, Description: "Whether that doubling is off."}},
			}),
			unrepeated(link("network", "network", "The nodes' VPC network.")),
			unrepeated(link("subnetwork", "subnetwork", "The nodes' subnetwork.")),
			unrepeated(Field{
				Name: "datapath_provider", API: "datapathProvider", Type: String,
				Check:       Enum("LEGACY_DATAPATH", "ADVANCED_DATAPATH", "MIGRATE_TO_ADVANCED_DATAPATH", "MIGRATE_TO_LEGACY_DATAPATH"),
				Spelling:    Spelling{Unset: "DATAPATH_PROVIDER_UNSPECIFIED"},
				Description: "Whether the nodes route traffic with kube-proxy or with Dataplane V2.",
			}),
			unrepeated(Field{
				Name: "accelerator_network_profile", API: "acceleratorNetworkProfile", Type: String, Mode: Resettable,
				Description: `"auto" has GKE set up the additional networks that the machine type needs.`,
			}),
			unrepeated(Field{
				Name: "additional_node_network_configs", API: "additionalNodeNetworkConfigs", Type: Blocks, Mode: Resettable, Entries: Entries{Order: InOrder},
				Follows:     []string{"accelerator_network_profile"},
				Quirks:      []Quirk{RemovedWithBlock().Noted("Removing the block removes a written `additional_node_network_configs` too, as with terraform-provider-google.")},
				Description: "One more network interface on each node.",
				Docs:        Docs{Excused: map[string]string{"stackType": betaOnly}},
				Fields:      []Field{link("network", "network", "Its VPC network."), link("subnetwork", "subnetwork", "Its subnetwork.")},
			}),
			unrepeated(podNetworks()),
		},
	}
}

func dropNetworkOutputs(o Outgoing) {
	o.Request.Delete("nodeNetworkConfig.networkTierConfig")
	o.Request.Delete("nodeNetworkConfig.podIpv4RangeUtilization")
}

// podBlockRule lets a block stand beside an existing range, as it does in a configuration that was made from a state.
func podBlockRule() Rule {
	const block = "pod_ipv4_cidr_block"
	return Rule{
		Description: "`" + block + "` needs `create_pod_range = true`, unless it is the block of the range in `pod_range`.",
		Reads:       []string{block, "create_pod_range", "pod_range"},
		AtPlan:      true,
		Check: func(v Values) error {
			switch {
			case !v.Changed(block), !v.Written(block), v.Bool("create_pod_range"):
				return nil
			case !v.Written("pod_range"):
				return fmt.Errorf("%s (%q) applies only to a new range: write create_pod_range = true, or leave it out", block, v.Text(block))
			case !v.Changed("pod_range"):
				// GKE would ignore it for the next pool too, so that every apply replaced the pool.
				return fmt.Errorf("%s (%q) is not the block of the range %q, which is %q: correct it, or leave it out",
					block, v.Text(block), v.Text("pod_range"), v.Prior().Text(block))
			default:
				return nil
			}
		},
	}
}

func podNetworks() Field {
	return Field{
		Name: "additional_pod_network_configs", API: "additionalPodNetworkConfigs", Type: Blocks, Mode: Resettable,
		Description: "One more network that pods can join.",
		Rules: []Rule{{
			Description: "`network_attachment` goes with neither `subnetwork` nor `secondary_pod_range`.",
			Reads:       []string{"network_attachment", "subnetwork", "secondary_pod_range"},
			Check: func(v Values) error {
				if v.Written("network_attachment") && (v.Written("subnetwork") || v.Written("secondary_pod_range")) {
					return errors.New("network_attachment is set, so subnetwork and secondary_pod_range must be left out")
				}
				return nil
			},
		}},
		Fields: []Field{
			link("subnetwork", "subnetwork", "Its subnetwork."),
			{Name: "secondary_pod_range", API: "secondaryPodRange", Type: String, Description: "The name of the secondary range that the pods get addresses from."},
			link("network_attachment", "networkAttachment", "A network attachment to use in place of a subnetwork."),
			{Name: "max_pods_per_node", API: "maxPodsPerNode.maxPodsPerNode", Type: Int, Check: count(1), Description: "The most pods on one node that use it."},
		},
	}
}

// link is a row that names a Compute Engine resource.
func link(name, api, description string) Field {
	return Field{Name: name, API: api, Type: String, Spelling: Spelling{Same: sameResource}, Quirks: []Quirk{Inexact(isNotPath)}, Description: description}
}

// isNotPath reports whether GKE will give a link back as a longer or a shorter path.
func isNotPath(link string) bool { return !strings.HasPrefix(link, "projects/") }

// sameResource reports whether two names, paths or URLs can be of one resource:
// the shorter must be the end of the longer.
func sameResource(a, b string) bool {
	relative := func(link string) string {
		link = "/" + link
		return link[max(0, strings.Index(link, "/projects/")):]
	}
	a, b = relative(a), relative(b)
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

// addressBlock is a row for a block of addresses, of which the size alone may be written.
func addressBlock(name, api, description, absent string) Field {
	return Field{
		Name: name, API: api, Type: String, Spelling: Spelling{Same: blockSatisfies}, Quirks: []Quirk{Inexact(isSize)},
		Check:       Satisfying(`an address block such as "10.4.0.0/20", or a size such as "/20"`, func(text string) bool { return parseBlock(text).IsValid() }),
		Description: description + " A size is no change while the block that GKE chose has that size.",
		Docs:        Docs{Absent: absent},
	}
}

func isSize(block string) bool { return strings.HasPrefix(block, "/") }

// parseBlock reads an address block, or a size alone as a block without an address. The result is not valid if text is neither.
func parseBlock(text string) netip.Prefix {
	if strings.HasPrefix(text, "/") {
		text = netip.IPv4Unspecified().String() + text
	}
	block, _ := netip.ParsePrefix(text)
	return block.Masked()
}

func blockSatisfies(held, written string) bool {
	has, wants := parseBlock(held), parseBlock(written)
	return wants.IsValid() && (has == wants || wants.Addr().IsUnspecified() && has.Bits() == wants.Bits())
}
