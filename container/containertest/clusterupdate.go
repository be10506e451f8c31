package containertest

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

var (
	// poolFields maps the fields of a cluster update that are for a pool to their names in a pool update.
	poolFields = map[string]string{
		"desiredNodeVersion": "nodeVersion", "desiredImageType": "imageType", "desiredImage": "image", "desiredImageProject": "imageProject",
	}
	// companions are the groups of fields that count as one change.
	companions = [][]string{
		slices.Sorted(maps.Keys(poolFields)),
		{"desiredLoggingService", "desiredMonitoringService", "desiredLoggingConfig", "desiredMonitoringConfig"},
		{"additionalPodRangesConfig", "removedAdditionalPodRangesConfig"},
		{"desiredControlPlaneEndpointsConfig", "desiredDefaultEnablePrivateNodes"},
	}
	// mergedFields keep the members that an update omits, since clients send only those that change.
	mergedFields = []string{
		"desiredAddonsConfig", "desiredLoggingConfig", "desiredMonitoringConfig", "desiredSecurityPostureConfig", "desiredRbacBindingConfig",
		"desiredUserManagedKeysConfig",
	}
)

// updateTargets maps each regular field of a cluster update to the path at which
// the cluster holds it. A field is regular if the cluster, or one of its groups
// of settings, has a field of the same type whose name ends the update's, or
// has only one field of that message type.
var updateTargets = sync.OnceValue(func() map[string]string {
	targets := map[string]string{}
	for name, sent := range fieldsOf(reflect.TypeFor[beta.ClusterUpdate]()) {
		var byName, byType []string
		for _, holder := range []string{"", "networkConfig", "ipAllocationPolicy", "autopilot", "nodePoolAutoConfig", newPoolDefaults} {
			message := reflect.TypeFor[beta.Cluster]()
			for step := range strings.FieldsFuncSeq(holder, func(r rune) bool { return r == '.' }) {
				message = fieldsOf(message)[step].Elem()
			}
			for heldName, held := range fieldsOf(message) {
				path := strings.TrimPrefix(holder+"."+heldName, ".")
				switch bare := strings.TrimPrefix(name, "desired"); {
				case held.Type != sent.Type:
				case strings.EqualFold(bare, heldName), strings.EqualFold(bare, holder+heldName):
					byName = append(byName, path)
				case held.Kind() == reflect.Pointer:
					byType = append(byType, path)
				}
			}
		}
		if len(byName) > 0 {
			targets[name] = byName[0]
		} else if len(byType) == 1 {
			targets[name] = byType[0]
		}
	}
	return targets
})

func (e *Emulator) updateCluster(at *call, c *cluster) error {
	update := jsontree.Ensure(at.body, "update")
	if err := checkEtag(update, c.body); err != nil {
		return err
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(update)), func(name string) bool { return name == "etag" || name == "desiredNodePoolId" })
	oneChange := len(names) == 1 || slices.ContainsFunc(companions, func(group []string) bool { return countSet(update, group...) == len(names) })
	switch {
	case len(names) == 0:
		return invalid("Must specify a field to update.")
	case !oneChange:
		return invalid("Only one field can be updated at a time, but the request has %q.", names)
	case names[0] == "desiredNodePoolAutoscaling", poolFields[names[0]] != "":
		return e.updatePoolThroughCluster(at, c, update)
	}
	touch(c.body)
	for _, name := range names {
		if err := e.updateClusterField(at, c, name, update[name]); err != nil {
			return err
		}
	}
	return nil
}

func (e *Emulator) updatePoolThroughCluster(at *call, c *cluster, update object) error {
	at.pool, at.body = jsontree.Get[string](update, "desiredNodePoolId"), object{}
	if at.pool == "" && len(c.pools()) == 1 {
		at.pool = jsontree.Get[string](c.pools(), "0.name")
	}
	if autoscaling := update["desiredNodePoolAutoscaling"]; autoscaling != nil {
		at.body["autoscaling"] = autoscaling
		return e.setAutoscaling(at, c)
	}
	for from, to := range poolFields {
		fill(at.body, object{to: update[from]})
	}
	return e.updatePool(at, c)
}

// updateClusterField carries out one field of a clusters.update request.
func (e *Emulator) updateClusterField(at *call, c *cluster, name string, value node) (err error) {
	sent := jsontree.Get[object](value, "")
	switch name {
	case "desiredClusterAutoscaling":
		return e.setClusterAutoscaling(c, sent)
	case "desiredNodeKubeletConfig":
		if c.autopilot() {
			return invalid(noPoolDefaults)
		}
		return e.setClusterKubelet(c, newPoolKubelet, sent)
	case "desiredNodePoolAutoConfigKubeletConfig":
		return e.setClusterKubelet(c, autoKubelet, sent)
	case "desiredMasterVersion":
		c.body["currentMasterVersion"], err = resolveVersion(jsontree.Get[string](value, ""), "")
	case "desiredEmulatedVersion":
		c.body["currentEmulatedVersion"] = value
	case "desiredLocations":
		e.moveCluster(at, c, jsontree.Get[list](value, ""))
	case "desiredEnterpriseConfig":
		setTier(c.body, jsontree.Get[string](sent, "desiredTier"))
	case "desiredResourceUsageExportConfig":
		// Upstream's provider crashes on an export without a destination, so GKE cannot be returning one.
		if c.body["resourceUsageExportConfig"] = sent; sent["bigqueryDestination"] == nil {
			delete(c.body, "resourceUsageExportConfig")
		}
	case "desiredFleet":
		return setFleet(c.body, sent)
	case "desiredIntraNodeVisibilityConfig":
		setFlag(jsontree.Ensure(c.body, "networkConfig"), "enableIntraNodeVisibility", sent["enabled"] == true)
	case "desiredL4ilbSubsettingConfig":
		setFlag(jsontree.Ensure(c.body, "networkConfig"), "enableL4ilbSubsetting", sent["enabled"] == true)
	case "desiredAdditionalIpRangesConfig":
		put(jsontree.Ensure(c.body, "ipAllocationPolicy"), "additionalIpRangesConfigs", jsontree.Get[list](sent, "additionalIpRangesConfigs"))
	case "additionalPodRangesConfig", "removedAdditionalPodRangesConfig":
		editPodRanges(c.body, jsontree.Get[list](sent, "podRangeNames"), name == "additionalPodRangesConfig")
	case "desiredControlPlaneEndpointsConfig", "desiredDefaultEnablePrivateNodes", "desiredEnablePrivateEndpoint",
		"desiredMasterAuthorizedNetworksConfig", "desiredPrivateClusterConfig":
		updateEndpoints(c.body, name, value)
	default:
		return store(c.body, name, value)
	}
	return err
}

// store carries out an update whose effect is not modelled.
func store(body object, name string, value node) error {
	path, ok := updateTargets()[name]
	if !ok {
		return invalid("The emulator does not model updates of %s.", name)
	}
	if slices.Contains(mergedFields, name) {
		maps.Copy(jsontree.Ensure(body, path), jsontree.Get[object](value, ""))
		return nil
	}
	holder, key := splitPath(path)
	jsontree.Ensure(body, holder)[key] = value
	return nil
}

// moveCluster changes the zones of a cluster and of all its pools.
func (e *Emulator) moveCluster(at *call, c *cluster, zones list) {
	put(c.body, "locations", zones)
	for i, held := range c.pools() {
		pool := jsontree.Copy(jsontree.Get[object](held, ""))
		e.setLocations(at, pool, slices.Clone(zones))
		touch(pool)
		c.pools()[i] = pool
	}
}

// setFleet registers a cluster with a fleet, or takes it out if the request names no project.
func setFleet(body, sent object) error {
	if held := jsontree.At(body, "fleet.project"); held != nil && sent["project"] != nil && sent["project"] != held {
		return invalid("Leave the fleet first, since changing existing fleet host project is not supported.")
	}
	put(body, "fleet", sent)
	return nil
}

func editPodRanges(body object, names list, add bool) {
	ranges := jsontree.Ensure(body, "ipAllocationPolicy.additionalPodRangesConfig")
	held := slices.DeleteFunc(jsontree.Get[list](ranges, "podRangeNames"), func(name node) bool { return slices.Contains(names, name) })
	if add {
		held = append(held, names...)
	}
	put(ranges, "podRangeNames", held)
	put(jsontree.Ensure(body, "ipAllocationPolicy"), "additionalPodRangesConfig", ranges)
}

// updateEndpoints changes access to the control plane, by either of its names. What an update omits stays.
func updateEndpoints(body object, name string, value node) {
	ip := jsontree.Ensure(body, ipEndpoints)
	switch name {
	case "desiredControlPlaneEndpointsConfig":
		for key, sent := range jsontree.Get[object](value, "") {
			maps.Copy(jsontree.Ensure(body, "controlPlaneEndpointsConfig."+key), jsontree.Get[object](sent, ""))
		}
	case "desiredDefaultEnablePrivateNodes":
		jsontree.Ensure(body, "networkConfig")["defaultEnablePrivateNodes"] = value
	case "desiredEnablePrivateEndpoint":
		ip["enablePublicEndpoint"] = value == false
	case "desiredMasterAuthorizedNetworksConfig":
		ip["authorizedNetworksConfig"] = value
	default:
		access := jsontree.Ensure(jsontree.Get[object](value, ""), "masterGlobalAccessConfig")
		ip["globalAccess"], jsontree.Ensure(body, "privateClusterConfig")["masterGlobalAccessConfig"] = jsontree.Get[bool](access, "enabled"), access
	}
	mirrorEndpoints(body)
}
