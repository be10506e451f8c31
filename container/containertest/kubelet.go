package containertest

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const shutdownPeriod = "shutdownGracePeriodSeconds"

// setKubelet replaces a pool's kubelet configuration whole.
func (e *Emulator) setKubelet(c *cluster, config, sent object, creating bool) error {
	if err := checkKubelet(sent); err != nil {
		return err
	}
	if sent[shutdownPeriod] != nil && config["spot"] != true && config["preemptible"] != true {
		return invalid("Kubelet setting %s is supported only on Spot and preemptible node pools.", shutdownPeriod)
	}
	kubelet := object{}
	maps.Copy(kubelet, sent)
	if e.speaks(KeptSettings) && !creating {
		fill(kubelet, object{readOnlyPort: jsontree.At(config, "kubeletConfig."+readOnlyPort)})
	}
	if reserved := jsontree.Get[object](kubelet, "reservedResourcesConfig"); reserved != nil {
		reserved["effectiveCpuReservedMillicore"] = cmp.Or(jsontree.Get[string](reserved, "cpuReservedMillicore"), "1060")
		reserved["effectiveMemoryReservedMib"] = cmp.Or(jsontree.Get[string](reserved, "memoryReservedMib"), "1019")
	}
	if !e.speaks(BareKubelet) {
		fill(kubelet, object{readOnlyPort: jsontree.At(c.body, newPoolKubelet+"."+readOnlyPort)})
		fill(kubelet, object{readOnlyPort: e.speaks(OpenReadOnlyPort)})
		// As recorded: an update that omitted it moved a pd-balanced pool from 2 to 3.
		if pulls := map[bool]int{true: 2, false: 3}[creating]; !e.speaks(NoImagePulls) {
			fill(kubelet, object{"maxParallelImagePulls": pulls})
		}
	}
	put(config, "kubeletConfig", kubelet)
	return nil
}

func checkKubelet(k object) error {
	for _, r := range []struct {
		field     string
		low, high int64
	}{
		{"podPidsLimit", 1024, 4194303}, {"containerLogMaxFiles", 2, 10}, {"containerLogMaxWorkers", 1, 10},
		{"imageGcLowThresholdPercent", 10, 85}, {"imageGcHighThresholdPercent", 10, 85}, {"maxParallelImagePulls", 2, 5},
		{"evictionMaxPodGracePeriodSeconds", 0, 300}, {shutdownPeriod, 0, 120},
	} {
		if n := jsontree.Int(k, r.field); k[r.field] != nil && (n < r.low || n > r.high) {
			return invalid("Kubelet setting %s must be between %d and %d, but is %d.", r.field, r.low, r.high, n)
		}
	}
	for _, field := range []string{"cpuCfsQuotaPeriod", "imageMinimumGcAge", "imageMaximumGcAge", "crashLoopBackOff.maxContainerRestartPeriod"} {
		if _, err := time.ParseDuration(cmp.Or(jsontree.Get[string](k, field), "0")); err != nil {
			return invalid("Kubelet setting %s is not a duration.", field)
		}
	}
	for _, signal := range slices.Sorted(maps.Keys(jsontree.Get[object](k, "evictionSoft"))) {
		if jsontree.At(k, "evictionSoftGracePeriod."+signal) == nil {
			return invalid("The soft eviction threshold %s needs a grace period.", signal)
		}
	}
	low, high := jsontree.Int(k, "imageGcLowThresholdPercent"), jsontree.Int(k, "imageGcHighThresholdPercent")
	const total, critical = shutdownPeriod, "shutdownGracePeriodCriticalPodsSeconds"
	switch {
	case !slices.Contains([]node{nil, "none", "static"}, k["cpuManagerPolicy"]):
		return invalid(`Kubelet setting cpuManagerPolicy must be "none" or "static".`)
	case high != 0 && low >= high:
		return invalid("The low image GC threshold must be below the high one.")
	case k[critical] != nil && (k[total] == nil || jsontree.Int(k, critical) > jsontree.Int(k, total)):
		return invalid("Kubelet setting %s needs %s, and must not exceed it.", critical, total)
	default:
		return nil
	}
}
