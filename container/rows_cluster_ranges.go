package container

import (
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"
)

const (
	useAliases = "ipAllocationPolicy.useIpAliases"
	useRoutes  = "ipAllocationPolicy.useRoutes"
)

// rangeRows has where pods and services get their addresses.
func rangeRows() []Field {
	pods := addressBlock("cluster_ipv4_cidr", "clusterIpv4Cidr", "The pods' addresses, under the name that a cluster with routes uses.", "GKE chooses")
	pods.Quirks = append(pods.Quirks, OnCreate(func(cluster Message) {
		if cluster.Has("clusterIpv4Cidr") && !cluster.Has("ipAllocationPolicy") && !cluster.Bool("autopilot.enabled") {
			cluster.Set(useRoutes, true)
		}
	}).Noted("Without `networking_mode` and `ip_allocation_policy`, `cluster_ipv4_cidr` asks for routes, as it does with terraform-provider-google."))
	return []Field{
		fixed(Field{
			Name: "networking_mode", API: useAliases, Type: Caseless, Check: Enum("VPC_NATIVE", "ROUTES"),
			Quirks: []Quirk{
				OnRead(func(cluster Message) (string, bool) {
					if cluster.Bool(useAliases) {
						return "VPC_NATIVE", true
					}
					return "ROUTES", true
				}),
				OnWrite(func(cluster Message, mode string) {
					if strings.EqualFold(mode, "ROUTES") {
						cluster.Set(useRoutes, true)
					} else {
						cluster.Set(useAliases, true)
					}
				}),
			},
			Description: "Whether pods have alias addresses in the VPC network, or routes.",
			Docs:        Docs{Absent: "VPC_NATIVE"},
		}),
		fixed(pods),
		ipAllocation(),
		fixed(Field{
			Name: "default_max_pods_per_node", API: "defaultMaxPodsConstraint.maxPodsPerNode", Type: Int, Default: cty.NumberIntVal(110), Check: count(1),
			Description: "The most pods on a node, in the pools that have no limit of their own.",
		}),
		{Name: "services_ipv4_cidr", API: "servicesIpv4Cidr", Type: String, Mode: Output, Description: "The services' addresses."},
		{Name: "tpu_ipv4_cidr_block", API: "tpuIpv4CidrBlock", Type: String, Mode: Output, Description: "The addresses of the Cloud TPUs under `enable_tpu`."},
	}
}

func ipAllocation() Field {
	rangeName := func(name, api, whose string) Field {
		return Field{Name: name, API: api, Type: String, Description: "An existing secondary range for the " + whose + "."}
	}
	return fixed(Field{
		Name: "ip_allocation_policy", API: "ipAllocationPolicy", Type: Block,
		Description: "Where pods and services get their addresses.",
		Quirks:      []Quirk{OnCreate(placeRanges)},
		Fields: []Field{
			addressBlock("cluster_ipv4_cidr_block", "clusterIpv4CidrBlock", "The pods' addresses.", "GKE chooses"),
			addressBlock("services_ipv4_cidr_block", "servicesIpv4CidrBlock", "The services' addresses.", "GKE chooses"),
			rangeName("cluster_secondary_range_name", "clusterSecondaryRangeName", "pods"),
			rangeName("services_secondary_range_name", "servicesSecondaryRangeName", "services"),
			{
				Name: "pod_cidr_overprovision_config", API: "podCidrOverprovisionConfig", Type: Block,
				Description: "Giving each node twice as many addresses as it can have pods.",
				Fields:      []Field{{Name: "disabled", API: "disable", Type: Bool, Mode: Required, Default: cty.False, Description: "Whether that is off."}},
			},
			{
				Name: "stack_type", API: "stackType", Type: String, Mode: Computed, Default: cty.StringVal("IPV4"),
				Check: Enum("IPV4", "IPV4_IPV6"), Spelling: Spelling{Unset: "STACK_TYPE_UNSPECIFIED"},
				Update: "desiredStackType", Effect: MayRecreateNodes,
				Description: "Whether they get IPv6 addresses too.",
			},
			{
				Name: "additional_pod_ranges_config", API: "additionalPodRangesConfig", Type: Block, Mode: Resettable,
				Update:      "additionalPodRangesConfig",
				Quirks:      []Quirk{OnUpdate(podRangeDifferences).Noted("A new cluster gets `additional_pod_ranges_config` by an update.")},
				Description: "More secondary ranges for pods.",
				Fields: []Field{{
					Name: "pod_range_names", API: "podRangeNames", Type: Strings, Mode: Required, Entries: Entries{Order: AsSet},
					Description: "Their names.",
				}},
			},
			additionalSubnetworks(),
			{
				Name: "auto_ipam_config", API: "autoIpamConfig", Type: Block, Mode: Computed, Update: "desiredAutoIpamConfig",
				Description: "Ranges that GKE adds as the cluster grows.",
				Fields: []Field{{
					Name: "enabled", API: "enabled", Type: Bool, Mode: Required, Send: SendZero, Default: cty.False, Request: Request{Omitted: Kept()},
					Description: "Whether it does.",
				}},
			},
			{
				Name: "network_tier_config", API: "networkTierConfig", Type: Block, Mode: Computed, Update: "desiredNetworkTierConfig",
				Description: "The network tier of the external addresses of new pools and services.",
				Fields: []Field{{
					Name: "network_tier", API: "networkTier", Type: String, Mode: Required, Default: cty.StringVal("NETWORK_TIER_DEFAULT"),
					Check: Enum("NETWORK_TIER_DEFAULT", "NETWORK_TIER_PREMIUM", "NETWORK_TIER_STANDARD"), Spelling: Spelling{Unset: "NETWORK_TIER_UNSPECIFIED"},
					Request:     Request{Omitted: Kept()},
					Description: `The tier. "NETWORK_TIER_DEFAULT" is the project's.`,
				}},
			},
		},
	})
}

func additionalSubnetworks() Field {
	subnetwork := link("subnetwork", "subnetwork", "The subnetwork.")
	subnetwork.Mode = Required
	return Field{
		Name: "additional_ip_ranges_config", API: "additionalIpRangesConfigs", Type: Blocks, Mode: Resettable,
		Update:      "desiredAdditionalIpRangesConfig.additionalIpRangesConfigs",
		Description: "Another subnetwork for nodes and pods. A new cluster gets it by an update.",
		Fields: []Field{
			subnetwork,
			{Name: "pod_ipv4_range_names", API: "podIpv4RangeNames", Type: Strings, Description: "Its secondary ranges for pods."},
			{
				Name: "status", API: "status", Type: String, Default: cty.StringVal("ACTIVE"),
				Check: Enum("ACTIVE", "DRAINING"), Spelling: Spelling{Unset: "STATUS_UNSPECIFIED"},
				Description: "Whether new pools may use it.",
			},
		},
	}
}

// placeRanges gives the pods' block the one name that GKE reads in the cluster's
// mode. It ignores the policy's ranges unless the request asks for aliases.
func placeRanges(cluster Message) {
	const withRoutes, withAliases = "clusterIpv4Cidr", "ipAllocationPolicy.clusterIpv4CidrBlock"
	name, other := withRoutes, withAliases
	if !cluster.Bool(useRoutes) {
		cluster.Set(useAliases, true)
		name, other = other, name
	}
	if !cluster.Has(name) {
		cluster.Set(name, cluster.JSON(other))
	}
	cluster.Delete(other)
}

func podBlocksAgree() Rule {
	const old, current = "cluster_ipv4_cidr", "ip_allocation_policy.cluster_ipv4_cidr_block"
	return Rule{
		Description: "`" + old + "` is another name for `" + current + "`. If both are written, they must agree.",
		Reads:       []string{old, current},
		Check: func(v Values) error {
			if v.Written(old) && v.Written(current) && parseBlock(v.Text(old)) != parseBlock(v.Text(current)) {
				return fmt.Errorf("%s (%q) and %s (%q) are two names for the pods' addresses: write only one", old, v.Text(old), current, v.Text(current))
			}
			return nil
		},
	}
}

// podRangeDifferences turns the whole list into the ranges to add and those to remove.
func podRangeDifferences(o Outgoing) {
	held := o.Held.Strings("ipAllocationPolicy.additionalPodRangesConfig.podRangeNames")
	wanted := o.Request.Strings("additionalPodRangesConfig.podRangeNames")
	o.Request.Delete("additionalPodRangesConfig")
	if added := without(wanted, held); len(added) > 0 {
		o.Request.Set("additionalPodRangesConfig.podRangeNames", added)
	}
	if removed := without(held, wanted); len(removed) > 0 {
		o.Request.Set("removedAdditionalPodRangesConfig.podRangeNames", removed)
	}
}
