package containertest

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const (
	maxPoolName = 40
	// maxPools bounds the work and memory of one request. GKE states no such limit.
	maxPools = 1000
)

// poolFacts is what GKE knows of a pool and its description does not say.
type poolFacts struct {
	// taintsGPUs is whether GKE taints the pool for its GPUs. That is settled when the pool is made.
	taintsGPUs bool
	// customImage is whether the user chose the image, which then no longer follows the version.
	customImage bool
	// enforcesPolicy is whether the nodes still enforce a network policy that was turned off.
	enforcesPolicy bool
	// size is the number of nodes in each zone.
	size int64
}

func (c *cluster) facts(pool node) poolFacts { return c.hidden[jsontree.Get[string](pool, "name")] }

func (c *cluster) note(pool node, change func(*poolFacts)) {
	facts := c.facts(pool)
	change(&facts)
	c.hidden[jsontree.Get[string](pool, "name")] = facts
}

func (c *cluster) allowPoolCalls() error {
	if c.autopilot() {
		return invalid("Autopilot node pools cannot be accessed or modified.")
	}
	return nil
}

func (c *cluster) poolIndex(name string) int {
	return slices.IndexFunc(c.pools(), func(pool node) bool { return jsontree.At(pool, "name") == name })
}

func (c *cluster) pool(name string) (object, error) {
	i := c.poolIndex(name)
	if err := c.allowPoolCalls(); err != nil {
		return nil, err
	} else if i < 0 {
		return nil, notFound(fmt.Sprintf("node pool %q not found", name))
	}
	return jsontree.Get[object](c.pools()[i], ""), nil
}

// editPool returns a pool that is about to change. Its etag changes with it,
// and the cluster's does not.
func (c *cluster) editPool(at *call) (object, error) {
	pool, err := c.pool(at.pool)
	if err != nil {
		return nil, err
	}
	if err := checkEtag(at.body, pool); err != nil {
		return nil, err
	}
	pool = jsontree.Copy(pool)
	c.pools()[c.poolIndex(at.pool)] = pool
	touch(pool)
	return pool, nil
}

func (e *Emulator) createPool(at *call, c *cluster) error {
	if err := c.allowPoolCalls(); err != nil {
		return err
	}
	pool := jsontree.Ensure(at.body, "nodePool")
	dropOutputs(reflect.TypeFor[beta.NodePool](), pool)
	return e.addPool(at, c, pool, slices.ContainsFunc(c.pools(), func(other node) bool { return !hasGPUs(other) }))
}

// addPool adds a pool to a cluster. besidePlain is whether that has a pool without
// GPUs: GKE leaves a GPU pool untainted unless system pods have somewhere else to go.
func (e *Emulator) addPool(at *call, c *cluster, pool object, besidePlain bool) (err error) {
	name := jsontree.Get[string](pool, "name")
	switch _, taken := c.hidden[name]; {
	case !validName.MatchString(name) || len(name) > maxPoolName:
		return invalid("Node_pool.name %q is not a valid name of at most %d characters.", name, maxPoolName)
	case taken:
		return alreadyExists("clusters/" + at.name + "/nodePools/" + name)
	case len(c.pools()) >= maxPools:
		return invalid("The emulator holds at most %d node pools in a cluster.", maxPools)
	}
	if pool["version"], err = c.nodeVersion(jsontree.Get[string](pool, "version")); err != nil {
		return err
	}
	fill(pool, object{
		"management": object{"autoRepair": true, "autoUpgrade": true}, "upgradeSettings": object{"maxSurge": 1},
		"locations": jsontree.Copy(c.body["locations"]),
	})
	fill(pool, object{"locations": at.zones()})
	e.setLocations(at, pool, jsontree.Get[list](pool, "locations"))
	setPoolMaintenance(pool, jsontree.Get[object](pool, "maintenancePolicy"))
	touch(pool)
	pool["selfLink"] = at.link(at.project, "clusters/"+at.name+"/nodePools/"+name)
	if pool["status"] = at.fault.poolStatus(); pool["status"] != "RUNNING" {
		pool["statusMessage"], pool["conditions"] = stockout, list{object{"code": "GCE_STOCKOUT", "canonicalCode": "RESOURCE_EXHAUSTED", "message": stockout}}
	}

	if e.speaks(ReversedBlocks) {
		for _, path := range []string{"config.accelerators", "config.secondaryBootDisks", "networkConfig.additionalPodNetworkConfigs"} {
			slices.Reverse(jsontree.Get[list](pool, path))
		}
	}

	config := jsontree.Ensure(pool, "config")
	c.hidden[name] = poolFacts{taintsGPUs: besidePlain, customImage: len(jsontree.Get[object](config, "nodeImageConfig")) > 0}
	c.body["nodePools"] = append(c.pools(), pool)
	// Each step reads what the earlier ones filled in. The first error is the answer.
	return cmp.Or(
		c.resize(pool, jsontree.Int(pool, "initialNodeCount")),
		e.setUpgradeSettings(pool, jsontree.Ensure(pool, "upgradeSettings")),
		e.fillNetwork(at, c, pool),
		e.fillNodeConfig(c, pool),
		refreshPool(c, pool),
		setLinux(config, jsontree.Get[object](config, "linuxNodeConfig"), nil),
		setAccelerators(pool, jsontree.Get[list](config, "accelerators")),
		e.setKubelet(c, config, jsontree.Get[object](config, "kubeletConfig"), true),
		e.setTaints(c, pool, jsontree.Get[list](config, "taints"), true),
		setLabels(config, jsontree.Get[object](config, "labels"), true),
		e.setPoolAutoscaling(pool, jsontree.Get[object](pool, "autoscaling")),
		checkNeeds(poolNeeds, nil, pool),
	)
}

func (*Emulator) deletePool(at *call, c *cluster) error {
	_, err := c.pool(at.pool)
	if i := c.poolIndex(at.pool); err == nil {
		put(c.body, "nodePools", slices.Delete(c.pools(), i, i+1))
		delete(c.hidden, at.pool)
	}
	return err
}
