package containertest

import (
	"cmp"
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
		{"desiredLoggingService", "desiredMonitoringService"},
		{"desiredLoggingConfig", "desiredMonitoringConfig"},
		{"additionalPodRangesConfig", "removedAdditionalPodRangesConfig"},
		{"desiredMasterVersion", "desiredRollbackSafeUpgrade"},
	}
	// mergedFields keep the members that an update omits, as gcloud relies on.
	mergedFields = []string{"desiredSecurityPostureConfig", "desiredRbacBindingConfig"}
	// perhapsMergedFields may do so too.
	perhapsMergedFields = []string{
		"desiredSecretManagerConfig", "desiredSecretSyncConfig", "desiredAutopilotWorkloadPolicyConfig", "desiredAutopilotClusterPolicyConfig",
		"desiredAutoIpamConfig", "desiredNotificationConfig",
	}
)

// target is where a cluster holds a field of an update.
type target struct {
	path string
	field
}

// updateTargets maps each regular field of a cluster update to the path at which
// the cluster holds it. A field is regular if the cluster, or one of its groups
// of settings, has a field of the same type whose name ends the update's, or
// has only one field of that message type.
var updateTargets = sync.OnceValue(func() map[string]target {
	targets := map[string]target{}
	for name, sent := range fieldsOf(reflect.TypeFor[beta.ClusterUpdate]()) {
		var byName, byType []target
		for _, holder := range []string{"", "networkConfig", "ipAllocationPolicy", "autopilot", "nodePoolAutoConfig", newPoolDefaults} {
			message := reflect.TypeFor[beta.Cluster]()
			for step := range strings.FieldsFuncSeq(holder, func(r rune) bool { return r == '.' }) {
				message = fieldsOf(message)[step].Elem()
			}
			for heldName, held := range fieldsOf(message) {
				found := target{strings.TrimPrefix(holder+"."+heldName, "."), held}
				switch bare := strings.TrimPrefix(name, "desired"); {
				case held.Type != sent.Type:
				case strings.EqualFold(bare, heldName), strings.EqualFold(bare, holder+heldName):
					byName = append(byName, found)
				case held.Kind() == reflect.Pointer:
					byType = append(byType, found)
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
	dropOutputs(reflect.TypeFor[beta.ClusterUpdate](), update)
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
		if err := e.updateClusterField(at, c, update, name); err != nil {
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
func (e *Emulator) updateClusterField(at *call, c *cluster, update object, name string) error {
	if c.autopilot() && e.speaks(StrictAutopilot) {
		if err := checkUnnamed(update); err != nil {
			return err
		}
	}
	sent, text := jsontree.Get[object](update, name), jsontree.Get[string](update, name)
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
		return upgradeControlPlane(c, text, jsontree.At(update, "desiredRollbackSafeUpgrade.controlPlaneSoakDuration") != nil)
	case "desiredEmulatedVersion":
		// Upstream's acceptance tests expect none once the upgrade is complete.
		if c.body["currentEmulatedVersion"] = text; minor(text) == minor(jsontree.Get[string](c.body, "currentMasterVersion")) {
			delete(c.body, "currentEmulatedVersion")
		}
	case "desiredLocations":
		return e.moveCluster(at, c, jsontree.Get[list](update, name))
	case "desiredEnterpriseConfig":
		setTier(c.body, jsontree.Get[string](sent, "desiredTier"))
	case "desiredFleet":
		return setFleet(at, c.body, sent)
	case "desiredResourceUsageExportConfig":
		// Upstream's provider crashes on an export without a destination, so GKE cannot be returning one.
		if c.body["resourceUsageExportConfig"] = sent; sent["bigqueryDestination"] == nil {
			delete(c.body, "resourceUsageExportConfig")
		}
	case "desiredAddonsConfig":
		return setAddons(c, sent)
	case "desiredLoggingService":
		return logging.setService(c.body, text)
	case "desiredMonitoringService":
		return monitoring.setService(c.body, text)
	case "desiredLoggingConfig":
		return e.setTelemetry(c.body, logging, sent)
	case "desiredMonitoringConfig":
		return e.updateMonitoring(c.body, sent, update["desiredLoggingConfig"] != nil)
	case "desiredControlPlaneEndpointsConfig", "desiredEnablePrivateEndpoint", "desiredMasterAuthorizedNetworksConfig", "desiredPrivateClusterConfig":
		return e.updateEndpoints(at, c, endpointsOf(update))
	case "desiredDefaultEnablePrivateNodes":
		assign(c.body, privateNodes, update[name])
		mirrorEndpoints(c.body)
	case "privateClusterConfig":
		// v1beta1 documents this field as having no effect.
	case "desiredDatabaseEncryption":
		return e.setEncryption(c, sent)
	case "desiredWorkloadIdentityConfig":
		setWorkloadIdentity(c.body, sent)
	case "desiredBinaryAuthorization":
		setBinaryAuthorization(c.body, sent)
	case "desiredUserManagedKeysConfig", "userManagedKeysConfig":
		return setManagedKeys(c.body, sent)
	case "desiredK8sBetaApis", "enableK8sBetaApis":
		return enableBetaAPIs(c.body, jsontree.Get[list](sent, "enabledApis"))
	default:
		return e.updateNetwork(at, c.body, name, update[name])
	}
	return nil
}

// store carries out an update that has no effect but on its own field.
func (e *Emulator) store(body object, name string, value node) error {
	held, ok := updateTargets()[name]
	switch {
	case !ok:
		return invalid("The emulator does not model updates of %s.", name)
	case slices.Contains(mergedFields, name), slices.Contains(perhapsMergedFields, name) && e.speaks(MergedSettings):
		mergeDeep(jsontree.Ensure(body, held.path), jsontree.Get[object](value, ""))
	case value == false && !held.hasPresence:
		assign(body, held.path, nil)
	default:
		assign(body, held.path, value)
	}
	return nil
}

// moveCluster changes the zones of a cluster and of all its pools.
func (e *Emulator) moveCluster(at *call, c *cluster, zones list) error {
	lacksSome := func(these, ofThose list) bool {
		return slices.ContainsFunc(ofThose, func(zone node) bool { return !slices.Contains(these, zone) })
	}
	if held := jsontree.Get[list](c.body, "locations"); e.speaks(OneWayZones) && lacksSome(held, zones) && lacksSome(zones, held) {
		return invalid("Locations cannot be added and removed in the same request.")
	}
	if err := e.setZones(at, c.body, zones); err != nil {
		return err
	}
	for i, held := range c.pools() {
		pool := jsontree.Copy(jsontree.Get[object](held, ""))
		e.setLocations(at, pool, slices.Clone(zones))
		touch(pool)
		c.pools()[i] = pool
	}
	return nil
}

func (e *Emulator) setZones(at *call, body object, zones list) error {
	// Every pool gets an instance group in each zone, so this bounds a create's work.
	const maxZones = 100
	if len(zones) > maxZones {
		return invalid("The emulator holds at most %d zones in a cluster.", maxZones)
	}
	if zone.MatchString(at.location) && !slices.Contains(zones, node(at.location)) {
		return invalid("Cluster.locations must contain the cluster's primary zone %q.", at.location)
	}
	put(body, "locations", e.ordered(zones, ""))
	return nil
}

// setFleet registers a cluster with a fleet, or takes it out if the request names no project.
func setFleet(at *call, body, sent object) error {
	held := jsontree.Get[object](body, "fleet")
	switch {
	case sent["project"] == nil:
		delete(body, "fleet")
	case held["project"] != nil && sent["project"] != held["project"]:
		return invalid("Leave the fleet first, since changing existing fleet host project is not supported.")
	default:
		fill(sent, object{"membership": held["membership"], "preRegistered": held["preRegistered"]})
		fill(sent, object{"membership": "//gkehub.googleapis.com/projects/" + projectNumber + "/locations/" + at.region() + "/memberships/" + at.name})
		body["fleet"] = sent
	}
	return nil
}

func setTier(body object, desired string) {
	tier := object{"clusterTier": cmp.Or(desired, "STANDARD")}
	if desired != "" {
		tier["desiredTier"] = desired
	}
	body["enterpriseConfig"] = tier
}
