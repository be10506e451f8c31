package sequences

import (
	"slices"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// This file says what widens access, from GKE's JSON and upstream's attribute names. It reads no row.

const (
	heldIP       = "controlPlaneEndpointsConfig.ipEndpointsConfig."
	heldNetworks = heldIP + "authorizedNetworksConfig."
	listed       = "master_authorized_networks_config.0"
)

// openings has each flag that guards something. GKE is closed while it holds that value, and a plan opens it with the other.
var openings = []struct {
	api       string
	closed    []jsontree.Node
	attribute string
	opens     bool
}{
	{heldIP + "enabled", []jsontree.Node{false}, "control_plane_endpoints_config.0.ip_endpoints_config.0.enabled", true},
	{heldIP + "enablePublicEndpoint", []jsontree.Node{false}, "private_cluster_config.0.enable_private_endpoint", false},
	{heldIP + "globalAccess", []jsontree.Node{false, nil}, "private_cluster_config.0.master_global_access_config.0.enabled", true},
	{heldNetworks + "gcpPublicCidrsAccessEnabled", []jsontree.Node{false}, listed + ".gcp_public_cidrs_access_enabled", true},
	{heldNetworks + "privateEndpointEnforcementEnabled", []jsontree.Node{true}, listed + ".private_endpoint_enforcement_enabled", false},
	{"controlPlaneEndpointsConfig.dnsEndpointConfig.allowExternalTraffic", []jsontree.Node{false, nil},
		"control_plane_endpoints_config.0.dns_endpoint_config.0.allow_external_traffic", true},
	{"networkConfig.defaultEnablePrivateNodes", []jsontree.Node{true}, "private_cluster_config.0.enable_private_nodes", false},
}

// unplannedOpenings lists what one request opened, or did to the authorized networks, though the plan showed no such thing.
func unplannedOpenings(before, after, prior, planned jsontree.Node) (unplanned []string) {
	if jsontree.At(after, heldIP+"enabled") == false {
		// Nothing behind a closed endpoint can be reached.
		after = jsontree.Copy(after)
		jsontree.Get[jsontree.Object](after, "controlPlaneEndpointsConfig")["ipEndpointsConfig"] = jsontree.At(before, "controlPlaneEndpointsConfig.ipEndpointsConfig")
	}
	for _, o := range openings {
		opened := slices.Contains(o.closed, jsontree.At(before, o.api)) && !slices.Contains(o.closed, jsontree.At(after, o.api))
		if opened && (jsontree.At(planned, o.attribute) != o.opens || jsontree.At(prior, o.attribute) == o.opens) {
			unplanned = append(unplanned, o.api)
		}
	}
	if jsontree.At(before, heldNetworks+"enabled") != true {
		return unplanned // any list is narrower than none
	} else if jsontree.At(after, heldNetworks+"enabled") != true {
		unplanned = append(unplanned, "any address")
	}
	blocks := func(n jsontree.Node, list, key string) (found []string) {
		for _, entry := range jsontree.Get[jsontree.List](n, list) {
			found = append(found, jsontree.Get[string](entry, key))
		}
		return found
	}
	had, has := blocks(before, heldNetworks+"cidrBlocks", "cidrBlock"), blocks(after, heldNetworks+"cidrBlocks", "cidrBlock")
	was, is := blocks(prior, listed+".cidr_blocks", "cidr_block"), blocks(planned, listed+".cidr_blocks", "cidr_block")
	for _, block := range slices.Concat(had, has) {
		held := slices.Contains(has, block)
		if held != slices.Contains(had, block) && (held != slices.Contains(is, block) || held == slices.Contains(was, block)) {
			unplanned = append(unplanned, block)
		}
	}
	return unplanned
}
