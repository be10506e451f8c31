package container

import (
	"fmt"

	"github.com/hashicorp/go-cty/cty"
)

func dnsConfig() Field {
	// Modules write these for any cluster, and Autopilot has its own.
	autopilots := []Variant{{Place: Autopilot(), Settable: Overridden}}
	withCloudDNS := []Quirk{OnlyWith("cluster_dns", cty.StringVal("CLOUD_DNS"))}
	return Field{
		Name: "dns_config", API: "networkConfig.dnsConfig", Type: Block, Mode: Resettable, Update: "desiredDnsConfig", Follows: []string{"enable_autopilot"},
		Variants:    []Variant{{Place: Autopilot(), Settable: AtCreation}},
		Description: "What answers the pods' DNS queries. A pool follows a change only once its nodes are re-created, which the change does not do.",
		Rules:       []Rule{scopeCannotChange()},
		Fields: []Field{
			{
				Name: "cluster_dns", API: "clusterDns", Type: String, Mode: Resettable, Default: cty.StringVal("PLATFORM_DEFAULT"),
				Check: Enum("PLATFORM_DEFAULT", "CLOUD_DNS", "KUBE_DNS"), Spelling: Spelling{Unset: "PROVIDER_UNSPECIFIED"}, Variants: autopilots,
				Description: "The DNS provider.",
			},
			{
				Name: "cluster_dns_scope", API: "clusterDnsScope", Type: String, Mode: Computed, Default: cty.StringVal("CLUSTER_SCOPE"),
				Check: Enum("CLUSTER_SCOPE", "VPC_SCOPE"), Spelling: Spelling{Unset: "DNS_SCOPE_UNSPECIFIED"}, Variants: autopilots,
				Removal: Stays(), Quirks: withCloudDNS,
				Description: "Who can look up the cluster's records in Cloud DNS.",
			},
			{
				Name: "cluster_dns_domain", API: "clusterDnsDomain", Type: String, Mode: Resettable, Default: cty.StringVal("cluster.local"), Variants: autopilots,
				Description: "The suffix of those records.",
			},
			{
				Name: "additive_vpc_scope_dns_domain", API: "additiveVpcScopeDnsDomain", Type: String, Mode: Resettable,
				Description: "A second suffix, under which the whole VPC network can look up headless services.",
			},
		},
	}
}

func scopeCannotChange() Rule {
	const provider, scope = "cluster_dns", "cluster_dns_scope"
	return Rule{
		Description: "`" + scope + "` cannot change while Cloud DNS is on.",
		Reads:       []string{scope, provider},
		AtPlan:      true,
		Check: func(v Values) error {
			if v.Text(provider) == "CLOUD_DNS" && v.Prior().Text(provider) == "CLOUD_DNS" && v.Changed(scope) {
				return fmt.Errorf("%s is %q, but the cluster has %q, which cannot change while Cloud DNS is on", scope, v.Text(scope), v.Prior().Text(scope))
			}
			return nil
		},
	}
}
