package containertest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const (
	podRanges  = "ipAllocationPolicy.additionalPodRangesConfig"
	subsetting = "enableL4ilbSubsetting"
)

func (e *Emulator) describeNetwork(at *call, c *cluster) error {
	body := c.body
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
	if e.speaks(SubsettingOn) {
		assign(body, "networkConfig."+subsetting, true)
	}
	return describeRanges(at, c)
}

// describeRanges gives a new cluster its address blocks.
func describeRanges(at *call, c *cluster) error {
	body, policy := c.body, jsontree.Ensure(c.body, "ipAllocationPolicy")
	switch {
	case countSet(policy, "useIpAliases", "useRoutes") > 1:
		return invalid("use_ip_aliases and use_routes cannot both be true.")
	case body["clusterIpv4Cidr"] != nil && policy["clusterIpv4CidrBlock"] != nil:
		return invalid("Cluster.cluster_ipv4_cidr must be blank if ip_allocation_policy.cluster_ipv4_cidr_block is set.")
	case policy["useIpAliases"] == nil:
		// These count only beside the flag, although its absence gives aliases too.
		for _, name := range []string{"clusterIpv4CidrBlock", "servicesIpv4CidrBlock", "clusterSecondaryRangeName", "servicesSecondaryRangeName"} {
			delete(policy, name)
		}
	}
	if policy["useRoutes"] == nil {
		fill(policy, object{"useIpAliases": true, "clusterSecondaryRangeName": podRangeName(at.name)})
	} else {
		body["nodeIpv4CidrSize"] = 24
	}
	usual := map[string]string{"cluster": clusterPodBlock, "services": "34.118.224.0/20"}
	if c.autopilot() {
		usual["cluster"] = "10.112.0.0/17"
	}
	for _, kind := range []string{"cluster", "services"} {
		name := kind + "Ipv4Cidr"
		block, err := pickBlock(cmp.Or(jsontree.Get[string](policy, name+"Block"), jsontree.Get[string](body, name), usual[kind]), kind)
		if err != nil {
			return err
		}
		body[name], policy[name], policy[name+"Block"] = block, block, block
	}
	if body["enableTpu"] == true {
		body["tpuIpv4CidrBlock"] = "10.124.0.0/20"
	}
	return nil
}

// updateNetwork carries out a field of a cluster update that is for the network, and stores any other.
func (e *Emulator) updateNetwork(at *call, body object, name string, value node) error {
	sent := jsontree.Get[object](value, "")
	switch name {
	case "desiredIntraNodeVisibilityConfig":
		setFlag(jsontree.Ensure(body, "networkConfig"), "enableIntraNodeVisibility", sent["enabled"] == true)
		return nil
	case "desiredL4ilbSubsettingConfig":
		if sent["enabled"] != true && jsontree.Get[bool](body, "networkConfig."+subsetting) {
			return invalid("L4 ILB subsetting cannot be disabled once it is enabled.")
		}
		setFlag(jsontree.Ensure(body, "networkConfig"), subsetting, sent["enabled"] == true)
		return nil
	case "desiredAdditionalIpRangesConfig":
		ranges := jsontree.Get[list](sent, "additionalIpRangesConfigs")
		for _, r := range ranges {
			assign(jsontree.Get[object](r, ""), "subnetwork", at.subnetworkPath(jsontree.Get[string](r, "subnetwork")))
		}
		put(jsontree.Ensure(body, "ipAllocationPolicy"), "additionalIpRangesConfigs", ranges)
		return nil
	case "additionalPodRangesConfig", "removedAdditionalPodRangesConfig":
		return e.editPodRanges(body, jsontree.Get[list](sent, "podRangeNames"), name == "additionalPodRangesConfig")
	case "desiredDnsConfig":
		if held, asked := dnsScope(jsontree.At(body, "networkConfig.dnsConfig")), dnsScope(sent); held != "" && asked != "" && held != asked {
			return invalid("The scope of Cloud DNS cannot be changed from %s.", held)
		}
	case "desiredDatapathProvider", "desiredEnableFqdnNetworkPolicy":
		if value != true && e.speaks(FixedDataplane) {
			return nil
		}
	}
	return e.store(body, name, value)
}

// dnsScope returns the scope of Cloud DNS, or nothing under another provider.
func dnsScope(config node) string {
	if jsontree.At(config, "clusterDns") != "CLOUD_DNS" {
		return ""
	}
	return cmp.Or(jsontree.Get[string](config, "clusterDnsScope"), "CLUSTER_SCOPE")
}

// editPodRanges adds or removes pod ranges. A request has the difference, and never the list.
func (e *Emulator) editPodRanges(body object, names list, add bool) error {
	held := jsontree.Get[list](body, podRanges+".podRangeNames")
	for _, name := range names {
		switch i := slices.Index(held, name); {
		case add && i >= 0:
			return invalid("The additional pod range %q is already in use by the cluster.", name)
		case add:
			held = append(held, name)
		case i < 0:
			return invalid("The cluster has no additional pod range %q.", name)
		default:
			held = slices.Delete(held, i, i+1)
		}
	}
	var info list
	for _, name := range e.ordered(held, "") {
		info = append(info, object{"rangeName": name})
	}
	ranges := jsontree.Ensure(body, podRanges)
	put(ranges, "podRangeNames", held)
	put(ranges, "podRangeInfo", info)
	return nil
}
