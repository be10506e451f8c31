package containertest

import (
	"fmt"
	"maps"
	"slices"

	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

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
	return e.addPool(at, c, jsontree.Ensure(at.body, "nodePool"))
}

func (e *Emulator) addPool(at *call, c *cluster, pool object) error {
	name := jsontree.Get[string](pool, "name")
	if !validName.MatchString(name) {
		return invalid("Node_pool.name %q is not a valid name.", name)
	} else if c.poolIndex(name) >= 0 {
		return alreadyExists("clusters/" + at.name + "/nodePools/" + name)
	}
	config := jsontree.Ensure(pool, "config")
	fill(config, object{
		"machineType": "e2-medium", "diskSizeGb": 100, "diskType": "pd-balanced", "imageType": "COS_CONTAINERD",
		"serviceAccount": "default", "oauthScopes": defaultScopes(), "metadata": object{"disable-legacy-endpoints": "true"},
		"shieldedInstanceConfig": object{"enableIntegrityMonitoring": true},
	})
	fill(pool, object{
		"management": object{"autoRepair": true, "autoUpgrade": true}, "upgradeSettings": object{"maxSurge": 1, "strategy": "SURGE"},
		"locations": c.body["locations"], "version": currentVersion,
	})
	touch(pool)
	if pool["status"] = at.fault.poolStatus(); pool["status"] != "RUNNING" {
		pool["statusMessage"], pool["conditions"] = stockout, list{object{"code": "GCE_STOCKOUT", "canonicalCode": "RESOURCE_EXHAUSTED", "message": stockout}}
	}
	pool["selfLink"] = at.link(at.project, "clusters/"+at.name+"/nodePools/"+name)

	c.hidden[name] = poolFacts{taintsGPUs: c.hasPlainPoolBesides(name)}
	autoscaling := jsontree.Get[object](pool, "autoscaling")
	for _, err := range []error{
		e.setKubelet(c, config, jsontree.Get[object](config, "kubeletConfig"), true),
		e.setTaints(c, pool, jsontree.Get[list](config, "taints"), true),
		setLabels(config, jsontree.Get[object](config, "labels")),
		e.setPoolAutoscaling(pool, autoscaling),
	} {
		if err != nil {
			return err
		}
	}
	c.body["nodePools"] = append(c.pools(), pool)
	return nil
}

func (e *Emulator) updatePool(at *call, c *cluster) error {
	pool, err := c.editPool(at)
	if err != nil {
		return err
	}
	sent, config := at.body, jsontree.Ensure(pool, "config")
	for _, address := range []string{"name", "projectId", "zone", "clusterId", "nodePoolId", "etag"} {
		delete(sent, address)
	}
	if len(sent) == 0 {
		return invalid("At least one of ['node_version', 'image_type', 'taints', 'labels', 'kubelet_config', 'machine_type'] must be specified.")
	}
	taints := usersTaints(c, pool)
	for _, field := range slices.Sorted(maps.Keys(sent)) {
		switch {
		case field == "kubeletConfig":
			err = e.setKubelet(c, config, jsontree.Get[object](sent, field), false)
		case field == "labels":
			err = setLabels(config, jsontree.Get[object](sent, "labels.labels"))
		case field == "taints":
			taints = jsontree.Get[list](sent, "taints.taints")
		case field == "nodeVersion":
			pool["version"] = sent[field]
		case store[beta.UpdateNodePoolRequest, beta.NodeConfig](sent, field, "", config):
		case store[beta.UpdateNodePoolRequest, beta.NodePool](sent, field, "", pool):
		default:
			err = invalid("The emulator does not model updates of %s.", field)
		}
		if err != nil {
			return err
		}
	}
	if sent["taints"] == nil && sent["machineType"] == nil && sent["taintConfig"] == nil {
		return nil
	}
	return e.setTaints(c, pool, taints, false)
}

func (e *Emulator) setAutoscaling(at *call, c *cluster) error {
	pool, err := c.editPool(at)
	if err != nil {
		return err
	}
	return e.setPoolAutoscaling(pool, jsontree.Ensure(at.body, "autoscaling"))
}

// setSize changes nothing in a reply: the size lives in Compute Engine.
func (*Emulator) setSize(at *call, c *cluster) error {
	_, err := c.editPool(at)
	return err
}

func (*Emulator) deletePool(at *call, c *cluster) error {
	_, err := c.pool(at.pool)
	if i := c.poolIndex(at.pool); err == nil {
		put(c.body, "nodePools", slices.Delete(c.pools(), i, i+1))
		delete(c.hidden, at.pool)
	}
	return err
}
