package containertest

import (
	"maps"
	"slices"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const poolDefaults = "autoprovisioningNodePoolDefaults"

// setPoolAutoscaling replaces a pool's autoscaling whole.
func (e *Emulator) setPoolAutoscaling(pool, sent object) error {
	if sent["enabled"] == nil {
		if sent != nil || e.speaks(EmptyAutoscaling) {
			pool["autoscaling"] = object{}
		}
		return nil
	}
	low, high := jsontree.Int(sent, "minNodeCount"), jsontree.Int(sent, "maxNodeCount")
	totalLow, totalHigh := jsontree.Int(sent, "totalMinNodeCount"), jsontree.Int(sent, "totalMaxNodeCount")
	switch {
	case high == 0 && totalHigh == 0 && len(jsontree.Get[object](pool, "placementPolicy")) == 0:
		return invalid("Node_pool_autoscaling.max_node_count and node_pool_autoscaling.total_max_node_count cannot be both set to zero.")
	case low|high != 0 && totalLow|totalHigh != 0:
		return invalid("Per-zone and total node counts are mutually exclusive.")
	case low < 0 || totalLow < 0 || low > high || totalLow > totalHigh:
		return invalid("The minimum node count must be between zero and the maximum.")
	case jsontree.Get[bool](pool, "config.flexStart") && sent["locationPolicy"] == "BALANCED":
		return invalid("Flex-start node pools do not support the BALANCED location policy.")
	case e.speaks(NoLocationPolicy) && sent["locationPolicy"] != nil:
		return invalid("A location policy needs version 1.24.1-gke.800 or later.")
	}
	if !e.speaks(NoLocationPolicy) {
		if e.speaks(KeptSettings) {
			fill(sent, object{"locationPolicy": jsontree.At(pool, "autoscaling.locationPolicy")})
		}
		for _, opportunistic := range []string{"config.spot", "config.preemptible", "config.flexStart", "queuedProvisioning.enabled"} {
			if jsontree.Get[bool](pool, opportunistic) {
				fill(sent, object{"locationPolicy": "ANY"})
			}
		}
		fill(sent, object{"locationPolicy": "BALANCED"})
	}
	pool["autoscaling"] = sent
	return nil
}

// setClusterAutoscaling merges a request into what the cluster holds, in part.
func (e *Emulator) setClusterAutoscaling(c *cluster, sent object) error {
	held, next := jsontree.Get[object](c.body, "autoscaling"), object{}
	maps.Copy(next, sent)
	if c.autopilot() {
		if overridesAutopilot(held, next) {
			return invalid("Overriding Autopilot autoscaling settings is not allowed.")
		}
		makeAutopilot(next, held == nil)
	}
	if scaleToZero := jsontree.Get[object](next, "scaleToZeroConfig"); scaleToZero["enabled"] == false {
		// Only Autopilot is known to tell a false from no value.
		delete(scaleToZero, "enabled")
	}
	if defaults := jsontree.Get[object](next, poolDefaults); defaults != nil && e.speaks(MergedDefaults) {
		fill(defaults, jsontree.Get[object](held, poolDefaults))
	}
	kept := []string{"autoscalingProfile", "resourceLimits", "autoprovisioningLocations", poolDefaults}
	if e.speaks(KeptSettings) {
		kept = append(kept, "defaultComputeClassConfig")
	}
	for _, field := range kept {
		fill(next, object{field: held[field]})
	}
	fill(next, object{"autoscalingProfile": "BALANCED"})

	provisioning := next["enableNodeAutoprovisioning"] != nil
	limits := e.ordered(jsontree.Get[list](next, "resourceLimits"), "resourceType")
	e.ordered(jsontree.Get[list](next, "autoprovisioningLocations"), "")
	for _, limit := range limits {
		if resource := jsontree.Get[string](limit, "resourceType"); !validName.MatchString(resource) {
			return invalid("The resource type %q is not cpu, memory or the name of an accelerator.", resource)
		}
	}
	for _, resource := range []node{"cpu", "memory"} {
		if provisioning && !slices.ContainsFunc(limits, func(limit node) bool { return jsontree.At(limit, "resourceType") == resource }) {
			return invalid("Resource limits for cpu, memory must be specified when enabling node autoprovisioning.")
		}
	}
	c.body["autoscaling"] = next
	if !provisioning && next[poolDefaults] == nil && e.speaks(NoIdleDefaults) {
		return nil
	}
	return e.fillPoolDefaults(c, jsontree.Ensure(next, poolDefaults))
}

// overridesAutopilot reports whether a request changes what Autopilot manages.
// Nothing is held while the cluster is being created.
func overridesAutopilot(held, sent object) bool {
	limits := func(autoscaling object) (texts []string) {
		for _, limit := range jsontree.Get[list](autoscaling, "resourceLimits") {
			texts = append(texts, jsontree.Format(limit))
		}
		slices.Sort(texts)
		return texts
	}
	return jsontree.At(sent, "scaleToZeroConfig.enabled") == false ||
		sent["resourceLimits"] != nil && !slices.Equal(limits(sent), limits(held)) ||
		held != nil && (sent[poolDefaults] != nil || sent["autoscalingProfile"] == "BALANCED")
}

func makeAutopilot(autoscaling object, creating bool) {
	autoscaling["enableNodeAutoprovisioning"], autoscaling["autoscalingProfile"] = true, "OPTIMIZE_UTILIZATION"
	if !creating {
		return
	}
	var limits list
	for _, resource := range []string{"cpu", "memory", "nvidia-tesla-t4", "nvidia-tesla-a100"} {
		limits = append(limits, object{"resourceType": resource, "maximum": "1000000000"})
	}
	autoscaling["resourceLimits"] = limits
	if upgrade := jsontree.Ensure(autoscaling, poolDefaults+".upgradeSettings"); upgrade["strategy"] != "BLUE_GREEN" {
		fill(upgrade, object{"maxSurge": 1})
	}
}

func (e *Emulator) fillPoolDefaults(c *cluster, defaults object) error {
	if err := checkScopes(defaults); err != nil {
		return err
	}
	granted := jsontree.Get[list](defaults, "oauthScopes")
	switch {
	case granted == nil && defaults["serviceAccount"] != nil:
		granted = scopes("userinfo.email", "cloud-platform")
	case granted == nil:
		granted = defaultScopes()
	}
	// The wider scope was recorded with Cloud Monitoring on. Upstream's tests expect the narrower one with it off.
	if c.body["monitoringService"] == "none" || e.speaks(MonitoringWriteScope) {
		granted = withMonitoringWrite(granted)
	} else {
		granted = withScopes(granted, "monitoring")
	}
	defaults["oauthScopes"] = e.addScopes(granted)
	fill(defaults, object{"imageType": defaultImageType, "serviceAccount": "default", "management": object{"autoRepair": true, "autoUpgrade": true}})
	if defaults["minCpuPlatform"] == "automatic" {
		delete(defaults, "minCpuPlatform")
	}
	if upgrade := jsontree.Get[object](defaults, "upgradeSettings"); upgrade != nil {
		if fillStrategy(upgrade); upgrade["strategy"] == "BLUE_GREEN" && hasSurge(upgrade) {
			return invalid("Surge settings need the SURGE strategy.")
		}
	}
	return nil
}
