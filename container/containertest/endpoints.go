package containertest

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// The settings of who reaches the control plane have a newer name, under
// controlPlaneEndpointsConfig, and an older one. A request may use either, and a
// reply has both.

const (
	dnsEndpoint        = "controlPlaneEndpointsConfig.dnsEndpointConfig"
	ipEndpoints        = "controlPlaneEndpointsConfig.ipEndpointsConfig"
	authorizedNetworks = ipEndpoints + ".authorizedNetworksConfig"
	privateNodes       = "networkConfig.defaultEnablePrivateNodes"
	googleAccess       = "gcpPublicCidrsAccessEnabled"
	endpointSubnetwork = "privateEndpointSubnetwork"

	// The control plane's addresses are loopback, so that no client is sent off the machine.
	publicAddress, privateAddress = "127.0.0.1", "127.0.0.2"

	maxAuthorizedNetworks = 50
)

// olderEndpoints returns what a cluster says under the older names, as an ipEndpointsConfig.
func olderEndpoints(body object) object {
	private, ip := jsontree.Get[object](body, "privateClusterConfig"), object{}
	fill(ip, object{
		"authorizedNetworksConfig": jsontree.Copy(body["masterAuthorizedNetworksConfig"]),
		"globalAccess":             jsontree.At(private, "masterGlobalAccessConfig.enabled"),
		endpointSubnetwork:         private[endpointSubnetwork],
	})
	if private["enablePrivateEndpoint"] == true {
		ip["enablePublicEndpoint"] = false
	}
	return ip
}

// liftEndpoints copies the settings from their older names to the newer ones.
func liftEndpoints(body object) {
	ip := jsontree.Ensure(body, ipEndpoints)
	delete(ip, "globalAccess")
	delete(ip, "authorizedNetworksConfig")
	ip["enablePublicEndpoint"] = true
	maps.Copy(ip, olderEndpoints(body))
	fill(ip, object{"enabled": true})
	if private := jsontree.Get[bool](body, "privateClusterConfig.enablePrivateNodes"); private != jsontree.Get[bool](body, privateNodes) {
		assign(body, privateNodes, private)
	}
}

// mirrorEndpoints works out the addresses, and copies the settings from their newer names to the older ones.
func mirrorEndpoints(body object) {
	ip, private := jsontree.Get[object](body, ipEndpoints), jsontree.Ensure(body, "privateClusterConfig")
	if nodes := jsontree.At(body, privateNodes); nodes != nil || ip != nil {
		setFlag(private, "enablePrivateNodes", nodes == true)
	}
	if ip == nil {
		return
	}
	// The older name of the public address stays filled while the endpoint is off.
	fill(private, object{"publicEndpoint": cmp.Or(ip["publicEndpoint"], node(publicAddress))})
	delete(ip, "publicEndpoint")
	if ip["enabled"] != false {
		fill(ip, object{"privateEndpoint": cmp.Or(private["privateEndpoint"], node(privateAddress))})
		if ip["enablePublicEndpoint"] != false {
			ip["publicEndpoint"] = private["publicEndpoint"]
		}
	}
	assign(body, "endpoint", cmp.Or(ip["publicEndpoint"], ip["privateEndpoint"], jsontree.At(body, dnsEndpoint+".endpoint")))
	assign(body, "masterAuthorizedNetworksConfig", jsontree.Copy(ip["authorizedNetworksConfig"]))
	assign(private, "privateEndpoint", ip["privateEndpoint"])
	setFlag(private, "enablePrivateEndpoint", ip["enablePublicEndpoint"] == false)
	if private["masterGlobalAccessConfig"] = (object{"enabled": true}); ip["globalAccess"] != true {
		delete(private, "masterGlobalAccessConfig")
	}
	if private["masterIpv4CidrBlock"] == nil {
		assign(private, endpointSubnetwork, ip[endpointSubnetwork])
	}
}

func (e *Emulator) describeEndpoints(at *call, c *cluster) error {
	body := c.body
	ip, older := jsontree.Ensure(body, ipEndpoints), olderEndpoints(body)
	for _, name := range []string{"authorizedNetworksConfig", "enablePublicEndpoint", "globalAccess", endpointSubnetwork} {
		if ip[name] != nil && older[name] != nil {
			return invalid("It is invalid to specify both ip_endpoints_config.%s and its deprecated counterpart.", name)
		}
	}
	fill(ip, older)

	block, olderNodes := jsontree.Get[string](body, "privateClusterConfig.masterIpv4CidrBlock"), jsontree.Get[bool](body, "privateClusterConfig.enablePrivateNodes")
	switch nodes := jsontree.At(body, privateNodes); {
	case nodes == false && olderNodes, nodes == true && !olderNodes && block != "":
		return invalid("private_cluster_config.enable_private_nodes must match network_config.default_enable_private_nodes.")
	case olderNodes:
		assign(body, privateNodes, true)
	}
	if block != "" {
		if _, err := netip.ParsePrefix(block); err != nil || !strings.HasSuffix(block, "/28") {
			return invalid("The master_ipv4_cidr_block must be a /28, but is %q.", block)
		} else if ip[endpointSubnetwork] != nil {
			return invalid("When masterIpv4Cidr is set, privateEndpointSubnetwork must be unset.")
		}
		ip[endpointSubnetwork] = fmt.Sprintf("gke-%s-%08x-pe-subnet", at.name, checksum(block))
	}

	held := object{"enabled": true, "enablePublicEndpoint": true}
	if subnetwork := jsontree.Get[string](ip, endpointSubnetwork); subnetwork != "" {
		held[endpointSubnetwork] = at.subnetworkPath(subnetwork)
	}
	if jsontree.Get[bool](body, privateNodes) {
		held["authorizedNetworksConfig"] = object{"privateEndpointEnforcementEnabled": true}
	} else if ip["enablePublicEndpoint"] != false && !e.speaks(NoGoogleAccess) {
		held["authorizedNetworksConfig"] = object{googleAccess: true}
	}
	assign(body, ipEndpoints, held)
	fill(jsontree.Ensure(body, dnsEndpoint), object{
		"allowExternalTraffic": false, "enableK8sCertsViaDns": false, "enableK8sTokensViaDns": false,
		"endpoint": fmt.Sprintf("gke-%08x.localhost", checksum(at.name)),
	})
	return e.updateEndpoints(at, c, object{"ipEndpointsConfig": ip})
}

// endpointsOf returns what an update asks for, by any of its four routes, as a controlPlaneEndpointsConfig.
func endpointsOf(update object) object {
	if sent := jsontree.Get[object](update, "desiredControlPlaneEndpointsConfig"); sent != nil {
		return sent
	}
	ip := object{}
	fill(ip, object{"authorizedNetworksConfig": update["desiredMasterAuthorizedNetworksConfig"]})
	if private := update["desiredEnablePrivateEndpoint"]; private != nil {
		ip["enablePublicEndpoint"] = private == false
	}
	if access := jsontree.At(update, "desiredPrivateClusterConfig.masterGlobalAccessConfig"); access != nil {
		ip["globalAccess"] = jsontree.Get[bool](access, "enabled")
	}
	return object{"ipEndpointsConfig": ip}
}

// updateEndpoints merges a controlPlaneEndpointsConfig into the cluster's, field by field.
func (e *Emulator) updateEndpoints(at *call, c *cluster, sent object) error {
	if jsontree.At(c.body, ipEndpoints) == nil {
		liftEndpoints(c.body)
	}
	maps.Copy(jsontree.Ensure(c.body, dnsEndpoint), jsontree.Get[object](sent, "dnsEndpointConfig"))

	ip, asked := jsontree.Ensure(c.body, ipEndpoints), jsontree.Ensure(sent, "ipEndpointsConfig")
	if ip["enabled"] == false && asked["enabled"] == true {
		if e.speaks(KeptEndpoints) {
			fill(ip, jsontree.Copy(c.dormant))
		}
		fill(ip, object{"enablePublicEndpoint": true, endpointSubnetwork: c.dormant[endpointSubnetwork]})
	}
	if subnetwork := jsontree.Get[string](asked, endpointSubnetwork); subnetwork != "" && ip["enabled"] != false && at.subnetworkPath(subnetwork) != ip[endpointSubnetwork] {
		return invalid("The private endpoint subnetwork cannot be updated.")
	}
	if asked["enablePublicEndpoint"] == false && jsontree.Get[bool](ip, "authorizedNetworksConfig."+googleAccess) && !e.speaks(StrictGoogleAccess) {
		assign(ip, "authorizedNetworksConfig."+googleAccess, false)
	}
	if networks := jsontree.Get[object](asked, "authorizedNetworksConfig"); networks != nil {
		if err := e.setAuthorizedNetworks(ip, networks); err != nil {
			return err
		}
	}
	wasOn := ip["enabled"] != false
	for name, value := range asked {
		if name != "authorizedNetworksConfig" && name != endpointSubnetwork {
			ip[name] = value
		}
	}
	setFlag(ip, "globalAccess", ip["globalAccess"] == true)
	if ip["enabled"] == false {
		if assign(c.body, ipEndpoints, object{"enabled": false}); wasOn {
			c.dormant = ip
		}
	}
	mirrorEndpoints(c.body)
	return nil
}

// setAuthorizedNetworks keeps the two flags that a request omits. The switch and
// the list have no presence, so a request without them opens the control plane.
func (e *Emulator) setAuthorizedNetworks(ip, sent object) error {
	blocks := e.ordered(jsontree.Get[list](sent, "cidrBlocks"), "cidrBlock")
	for _, block := range blocks {
		if _, err := netip.ParsePrefix(jsontree.Get[string](block, "cidrBlock")); err != nil {
			return invalid("The authorized network %q is not an address block.", jsontree.Get[string](block, "cidrBlock"))
		}
	}
	switch {
	case len(blocks) > maxAuthorizedNetworks:
		return invalid("At most %d authorized networks can be specified.", maxAuthorizedNetworks)
	case sent[googleAccess] == false && e.speaks(NoGoogleAccess):
		return invalid("Disabling access from Google Cloud public addresses is not supported on this cluster.")
	}
	held := jsontree.Ensure(ip, "authorizedNetworksConfig")
	delete(held, "enabled")
	delete(held, "cidrBlocks")
	maps.Copy(held, sent)
	return nil
}
