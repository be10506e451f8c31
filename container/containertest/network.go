package containertest

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const (
	clusterPodBlock = "10.112.0.0/14"
	// bandwidthTier is the same path in a cluster and in a pool.
	bandwidthTier = "networkConfig.networkPerformanceConfig.totalEgressBandwidthTier"
)

// mutableNetworkFields are the fields of a pool's network configuration that an update can change.
var mutableNetworkFields = []string{"enablePrivateNodes", "networkPerformanceConfig"}

// pickBlock returns the address block for a request, which is a block, a size such as "/20", or empty.
func pickBlock(request, rangeName string) (string, error) {
	block := cmp.Or(request, "/14")
	if strings.HasPrefix(block, "/") {
		block = fmt.Sprintf("10.%d.0.0%s", 128+checksum(rangeName)%32*4, block)
	}
	prefix, err := netip.ParsePrefix(block)
	if err != nil {
		return "", invalid("%q is neither an address block nor the size of one.", request)
	}
	return prefix.Masked().String(), nil
}

// subnetworkPath returns the full path of a subnetwork that is given by name, path or URL.
func (c *call) subnetworkPath(subnetwork string) string {
	if i := strings.Index(subnetwork, "projects/"); i >= 0 {
		return subnetwork[i:]
	}
	return "projects/" + c.project + "/regions/" + c.region() + "/subnetworks/" + subnetwork
}

// fillNetwork gives a new pool its pod range, and what else it takes from the cluster's network.
func (e *Emulator) fillNetwork(at *call, c *cluster, pool object) error {
	text := func(path string) string { return jsontree.Get[string](c.body, path) }
	network := jsontree.Ensure(pool, "networkConfig")
	clusterRange := cmp.Or(text("ipAllocationPolicy.clusterSecondaryRangeName"), podRangeName(at.name))
	podRange, block := cmp.Or(jsontree.Get[string](network, "podRange"), clusterRange), jsontree.Get[string](network, "podIpv4CidrBlock")
	switch {
	case network["createPodRange"] == true && network["podRange"] == nil:
		podRange = podRangeName(at.name + "-" + jsontree.Get[string](pool, "name"))
	case podRange == clusterRange:
		block = cmp.Or(text("ipAllocationPolicy.clusterIpv4CidrBlock"), clusterPodBlock)
	case network["createPodRange"] != true:
		// The range exists, and has a block of its own.
		block = ""
	}
	block, err := pickBlock(block, podRange)
	if err != nil {
		return err
	}
	delete(network, "createPodRange")
	network["podRange"], network["podIpv4CidrBlock"] = podRange, block
	network["subnetwork"] = at.subnetworkPath(cmp.Or(jsontree.Get[string](network, "subnetwork"), text("networkConfig.subnetwork"), "default"))
	if network["acceleratorNetworkProfile"] != nil {
		// GKE makes networks for the accelerators. How many, and their names, are not known.
		name := fmt.Sprintf("gke-accelerator-%08x", checksum(at.name, pool["name"]))
		fill(network, object{"additionalNodeNetworkConfigs": list{object{"network": name, "subnetwork": name}}})
	}
	if !e.speaks(BarePools) {
		network["networkTierConfig"] = object{"networkTier": "NETWORK_TIER_DEFAULT"}
		if jsontree.Get[bool](c.body, "networkConfig.defaultEnablePrivateNodes") {
			fill(network, object{"enablePrivateNodes": true})
		}
	}

	limit := cmp.Or(text("defaultMaxPodsConstraint.maxPodsPerNode"), "110")
	if c.autopilot() {
		limit = "32"
	}
	fill(jsontree.Ensure(pool, "maxPodsConstraint"), object{"maxPodsPerNode": limit})
	// A node gets the smallest block that has two addresses for each pod.
	pool["podIpv4CidrSize"] = 32 - bits.Len32(uint32(2*jsontree.Int(pool, "maxPodsConstraint.maxPodsPerNode")-1))
	return nil
}

// inheritTier gives a pool that names no bandwidth tier its cluster's Tier 1, if
// it can have that. GKE turns on gVNIC with the tier.
func inheritTier(c *cluster, pool object) {
	if jsontree.At(c.body, bandwidthTier) == "TIER_1" && jsontree.At(pool, bandwidthTier) == nil && fitsTier1(pool) && !gvnicOff(pool) {
		assign(pool, bandwidthTier, "TIER_1")
	}
	if hasTier1(pool) {
		fill(jsontree.Ensure(pool, "config"), object{"gvnic": object{"enabled": true}})
	}
}

func podRangeName(owner string) string {
	return fmt.Sprintf("gke-%s-pods-%08x", owner, checksum(owner))
}

// setNetwork replaces the fields of a pool's network configuration that can change.
func (e *Emulator) setNetwork(at *call, pool, sent object) error {
	held := jsontree.Ensure(pool, "networkConfig")
	if subnetwork := jsontree.Get[string](sent, "subnetwork"); subnetwork != "" {
		sent["subnetwork"] = at.subnetworkPath(subnetwork)
	}
	// A field that is newer than the client is taken to be one that can change.
	mutable := func(name string) bool {
		return slices.Contains(mutableNetworkFields, name) || !hasField[beta.NodeNetworkConfig](name)
	}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		switch {
		case mutable(name):
		case fieldsOf(reflect.TypeFor[beta.NodeNetworkConfig]())[name].output:
			return invalid("The node network setting %s is output only.", name)
		case e.speaks(StrictNetwork), name != "createPodRange" && !sameValue(sent[name], held[name]):
			return invalid("The node network setting %s cannot be updated.", name)
		}
	}
	if !e.speaks(MergedBlocks) {
		maps.DeleteFunc(held, func(name string, _ node) bool { return mutable(name) })
	}
	for name, value := range sent {
		if mutable(name) {
			held[name] = value
		}
	}
	return nil
}
