package containertest

import (
	"maps"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const policyAddon = "addonsConfig.networkPolicyConfig"

func describeAddons(c *cluster) {
	addons := jsontree.Ensure(c.body, "addonsConfig")
	// A create ignores a false here.
	addons["gcePersistentDiskCsiDriverConfig"] = object{"enabled": true}
	if jsontree.Get[bool](c.body, "networkPolicy.enabled") {
		fill(addons, object{"networkPolicyConfig": object{}})
	}
	fill(addons, object{"kubernetesDashboard": object{"disabled": true}, "networkPolicyConfig": object{"disabled": true}})
	if !olderThan(c.version(), "1.34") {
		fill(addons, object{"dnsCacheConfig": object{"enabled": true}})
	}
	if !olderThan(c.version(), "1.35") {
		fill(addons, object{"nodeReadinessConfig": object{}})
	}
	fillCloudRun(addons)
	put(c.body, "networkPolicy", jsontree.Get[object](c.body, "networkPolicy"))
}

// setAddons replaces each add-on that is sent, and keeps the others.
func setAddons(c *cluster, sent object) error {
	for _, pool := range c.pools() {
		if c.facts(pool).enforcesPolicy && jsontree.Get[bool](sent, "networkPolicyConfig.disabled") {
			return invalid("The network policy addon cannot be disabled while the nodes of %q use it.", jsontree.At(pool, "name"))
		}
	}
	fillCloudRun(sent)
	maps.Copy(jsontree.Ensure(c.body, "addonsConfig"), sent)
	return nil
}

func fillCloudRun(addons object) {
	if cloudRun := jsontree.Get[object](addons, "cloudRunConfig"); cloudRun != nil {
		fill(cloudRun, object{"loadBalancerType": "LOAD_BALANCER_TYPE_EXTERNAL"})
	}
}

func (e *Emulator) setNetworkPolicy(at *call, c *cluster) error {
	sent := jsontree.Get[object](at.body, "networkPolicy")
	if sent == nil {
		return invalid("The request must have networkPolicy.")
	}
	if e.speaks(LingeringPolicy) && jsontree.Get[bool](c.body, "networkPolicy.enabled") {
		for _, pool := range c.pools() {
			c.note(pool, func(facts *poolFacts) { facts.enforcesPolicy = true })
		}
	}
	touch(c.body)
	put(c.body, "networkPolicy", sent)
	return nil
}
