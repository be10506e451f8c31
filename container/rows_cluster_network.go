package container

import (
	"slices"

	"github.com/hashicorp/go-cty/cty"
)

func clusterNetworkRows() []Field { return []Field{ipAllocation(), networkPolicy()} }

func ipAllocation() Field {
	rangeName := func(name, api, whose string) Field {
		return Field{Name: name, API: api, Type: String, Description: "An existing secondary range for the " + whose + "."}
	}
	return fixed(Field{
		Name: "ip_allocation_policy", API: "ipAllocationPolicy", Type: Block,
		Description: "Where pods and services get their addresses.",
		// GKE ignores the ranges of a cluster that does not ask for aliases.
		Quirks: []Quirk{OnCreate(func(cluster Message) {
			if !cluster.Bool("ipAllocationPolicy.useRoutes") {
				cluster.Set("ipAllocationPolicy.useIpAliases", true)
			}
		})},
		Fields: []Field{
			addressBlock("cluster_ipv4_cidr_block", "clusterIpv4CidrBlock", "The pods' addresses.", "GKE chooses"),
			addressBlock("services_ipv4_cidr_block", "servicesIpv4CidrBlock", "The services' addresses.", "GKE chooses"),
			rangeName("cluster_secondary_range_name", "clusterSecondaryRangeName", "pods"),
			rangeName("services_secondary_range_name", "servicesSecondaryRangeName", "services"),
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
		},
	})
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

func without(list, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(entry string) bool { return slices.Contains(unwanted, entry) })
}

func networkPolicy() Field {
	enforced := enabled("Whether the nodes enforce NetworkPolicy objects.")
	enforced.Request.Needs = []Need{{Row: "addons_config.network_policy_config"}}
	return Field{
		Name: "network_policy", API: "networkPolicy", Type: Block, Mode: Resettable,
		Update: "networkPolicy", Request: Request{Call: "clusters.setNetworkPolicy"}, Effect: RecreatesNodes,
		Description: "Network policy on a cluster without Dataplane V2. It needs the add-on.",
		Fields: []Field{enforced, {
			Name: "provider", API: "provider", Type: String, Mode: Computed, Check: Enum("CALICO"), Spelling: Spelling{Unset: "PROVIDER_UNSPECIFIED"},
			Quirks: []Quirk{OnlyWith("enabled", cty.True)}, Follows: []string{"enabled"},
			Description: "What enforces them.",
		}},
	}
}
