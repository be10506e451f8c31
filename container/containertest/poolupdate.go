package containertest

import (
	"cmp"
	"maps"
	"slices"
	"time"

	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

var (
	// addressFields say which pool an update is for and how, not what changes.
	addressFields = []string{"name", "projectId", "zone", "clusterId", "nodePoolId", "etag", "nodeConfigUpdateMode", "nodes"}
	// doubtfulFields are in the update request, though no source shows GKE acting on them.
	doubtfulFields = []string{"flexStart", "maxRunDuration", "queuedProvisioning"}
	// taintFields can change a pool's taints, the user's or GKE's own.
	taintFields = []string{"taints", "machineType", "taintConfig", "imageType", "accelerators", "queuedProvisioning"}
)

func (e *Emulator) updatePool(at *call, c *cluster) error {
	before, _ := c.pool(at.pool)
	pool, err := c.editPool(at)
	if err != nil {
		return err
	}
	sent := at.body
	if sent["nodeConfigUpdateMode"] != nil && e.speaks(NoLiveUpdates) {
		return invalid("These fields cannot be updated without draining the nodes.")
	}
	maps.DeleteFunc(sent, func(name string, _ node) bool { return slices.Contains(addressFields, name) })
	switch {
	case len(sent) == 0:
		return invalid("At least one of ['node_version', 'image_type', 'taints', 'labels', 'kubelet_config', 'machine_type'] must be specified.")
	case len(sent) > 1 && sent["locations"] != nil:
		// GKE takes such a request, and the other changes then miss the existing nodes. No reply could show that.
		return invalid("The emulator takes locations only in a request of its own, since GKE applies the other fields to new nodes alone.")
	}
	if e.speaks(IgnoredUpdates) {
		maps.DeleteFunc(sent, func(name string, _ node) bool { return slices.Contains(doubtfulFields, name) })
	}
	refusesIOPS := hasDiskPerformance(sent) && e.speaks(StrictDisk)
	if e.speaks(MergedBlocks) {
		mergeBlocks(sent, pool)
	}

	if e.replacesStoragePools(sent) {
		delete(jsontree.Get[object](pool, "config"), "storagePools")
	}

	taints := usersTaints(c, pool)
	if sent["taints"] != nil {
		taints = jsontree.Get[list](sent, "taints.taints")
	}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		if err := e.updatePoolField(at, c, pool, name); err != nil {
			return err
		}
	}
	if config := jsontree.Ensure(pool, "config"); !refusesIOPS && !hyperdisk(config) && config["diskType"] != jsontree.At(before, "config.diskType") {
		// They go with the old type of disk. Upstream's tests send them again, and pass.
		assign(config, "bootDisk.provisionedIops", nil)
		assign(config, "bootDisk.provisionedThroughput", nil)
	}
	if err := cmp.Or(refreshPool(c, pool), checkNeeds(poolNeeds, before, pool)); err != nil || countSet(sent, taintFields...) == 0 {
		return err
	}
	return e.setTaints(c, pool, taints, false)
}

// replacesStoragePools reports whether an update drops the storage pools that it
// omits. Upstream's tests clear them by sending machineType and bootDisk
// together. Whether another change of the machine or disk does so is not known.
func (e *Emulator) replacesStoragePools(sent object) bool {
	if e.speaks(MergedBlocks) {
		return sent["machineType"] != nil && sent["bootDisk"] != nil
	}
	return countSet(sent, "machineType", "bootDisk", "diskSizeGb", "diskType") > 0
}

// mergeBlocks adds what the pool holds to those blocks of a request that GKE may merge. An empty block still clears.
func mergeBlocks(sent, pool object) {
	for name, path := range map[string]string{"containerdConfig": "config.containerdConfig", "nodeDrainConfig": "nodeDrainConfig"} {
		if block := jsontree.Get[object](sent, name); len(block) > 0 {
			fill(block, jsontree.Get[object](pool, path))
		}
	}
	if disk := jsontree.Get[object](sent, "bootDisk"); disk != nil {
		// The size and type stay under their other names, which this request may change.
		held := maps.Clone(jsontree.Get[object](pool, "config.bootDisk"))
		delete(held, "sizeGb")
		delete(held, "diskType")
		fill(disk, held)
	}
}

// updatePoolField carries out one field of a nodePools.update request.
func (e *Emulator) updatePoolField(at *call, c *cluster, pool object, name string) (err error) {
	sent, config := at.body, jsontree.Ensure(pool, "config")
	block := jsontree.Get[object](sent, name)
	switch name {
	case "taints":
		// They are set last, since other fields change GKE's own.
	case "kubeletConfig":
		return e.setKubelet(c, config, block, false)
	case "labels":
		return setLabels(config, jsontree.Get[object](block, "labels"), !e.speaks(LostGKELabels))
	case "resourceLabels":
		return e.setPoolResourceLabels(config, jsontree.Get[object](block, "labels"))
	case "resourceManagerTags":
		return e.setManagerTags(config, block)
	case "tags":
		put(config, name, jsontree.Get[list](block, "tags"))
	case "diskSizeGb", "diskType", "bootDisk":
		return setBootDisk(config, sent)
	case "machineType":
		config[name] = sent[name]
		e.fillHardware(pool)
	case "accelerators":
		return e.updateAccelerators(pool, jsontree.Get[list](sent, name))
	case "image", "imageProject":
		if !isCustom(sent) {
			return invalid(notCustom)
		}
		jsontree.Ensure(config, "nodeImageConfig")[name] = sent[name]
		c.note(pool, func(facts *poolFacts) { facts.customImage = true })
	case "imageType":
		config[name] = sent[name]
		if countSet(sent, "image", "imageProject") == 0 && !isCustom(config) {
			c.note(pool, func(facts *poolFacts) { facts.customImage = false })
		}
	case "linuxNodeConfig":
		return setLinux(config, block, jsontree.Get[object](config, name))
	case "confidentialNodes":
		if held, asked := confidentialType(config), confidentialType(sent); held != "" && asked != "" && held != asked {
			return invalid("Confidential nodes must be disabled before their type changes from %s to %s.", held, asked)
		}
		config[name] = block
	case "workloadMetadataConfig":
		e.setWorkloadMetadata(config, block)
	case "nodeVersion":
		pool["version"], err = c.nodeVersion(jsontree.Get[string](sent, name))
		c.note(pool, func(facts *poolFacts) { facts.enforcesPolicy = false })
	case "locations":
		e.setLocations(at, pool, jsontree.Get[list](sent, name))
	case "nodeNetworkConfig":
		err = e.setNetwork(at, pool, block)
		inheritTier(c, pool)
	case "upgradeSettings":
		return e.setUpgradeSettings(pool, block)
	case "maintenancePolicy":
		setPoolMaintenance(pool, block)
	default:
		// The other fields have the same name and type in the request as in the pool.
		switch {
		case hasField[beta.NodeConfig](name):
			config[name] = sent[name]
		case hasField[beta.NodePool](name):
			pool[name] = sent[name]
		default:
			return invalid("The emulator does not model updates of %s.", name)
		}
	}
	return err
}

// setPoolMaintenance replaces a pool's maintenance policy. GKE sets the times of its exclusion.
func setPoolMaintenance(pool, sent object) {
	const name, support = "exclusionUntilEndOfSupport", 365 * 24 * time.Hour
	if exclusion := jsontree.Get[object](sent, name); exclusion != nil {
		delete(exclusion, "startTime")
		delete(exclusion, "endTime")
		if exclusion["enabled"] == true {
			held := jsontree.Get[object](pool, "maintenancePolicy."+name)
			fill(exclusion, object{"startTime": held["startTime"], "endTime": held["endTime"]})
			fill(exclusion, object{"startTime": timestamp(time.Now()), "endTime": timestamp(time.Now().Add(support))})
		}
	}
	if sent != nil {
		pool["maintenancePolicy"] = sent
	}
}

func (e *Emulator) setAutoscaling(at *call, c *cluster) error {
	pool, err := c.editPool(at)
	if err != nil {
		return err
	}
	return e.setPoolAutoscaling(pool, jsontree.Ensure(at.body, "autoscaling"))
}

// setManagement takes its flags literally, so a missing one is turned off.
func (*Emulator) setManagement(at *call, c *cluster) error {
	pool, err := c.editPool(at)
	if err != nil {
		return err
	}
	if at.body["management"] == nil {
		return invalid("The management settings must be specified.")
	}
	pool["management"] = at.body["management"]
	return nil
}

// setSize resizes the pool's instance groups. The pool's own description has no current size.
func (e *Emulator) setSize(at *call, c *cluster) error {
	pool, err := c.editPool(at)
	if err != nil {
		return err
	}
	if e.speaks(RewrittenNodeCount) {
		delete(pool, "initialNodeCount")
		fill(pool, object{"initialNodeCount": at.body["nodeCount"]})
	}
	size := jsontree.Int(at.body, "nodeCount")
	if high := jsontree.Int(pool, "autoscaling.maxNodeCount"); high > 0 && size >= 0 && e.speaks(EagerAutoscaler) {
		size = min(max(size, jsontree.Int(pool, "autoscaling.minNodeCount")), high)
	}
	return c.resize(pool, size)
}
