package containertest

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const (
	sandboxKey = "sandbox.gke.io/runtime"
	gpuKey     = "nvidia.com/gpu"
)

var (
	armMachine      = regexp.MustCompile(`^(t2a|c4a|n4a|a4x)-`)
	kubernetesLabel = regexp.MustCompile(`^([^/]*\.)?(kubernetes|k8s)\.io/`)
)

// ownTaints returns the taints that GKE puts on a pool by itself.
func ownTaints(c *cluster, pool object, gpuTaint bool) list {
	text := func(path string) string { return jsontree.Get[string](pool, "config."+path) }
	var taints list
	for _, t := range []struct {
		applies    bool
		key, value string
	}{
		{gpuTaint && jsontree.At(pool, "config.accelerators") != nil, gpuKey, "present"},
		{jsontree.At(pool, "config.sandboxConfig") != nil, sandboxKey, "gvisor"},
		{strings.HasPrefix(strings.ToUpper(text("imageType")), "WINDOWS"), "node.kubernetes.io/os", "windows"},
		{jsontree.Get[bool](pool, "queuedProvisioning.enabled"), "cloud.google.com/gke-queued", "true"},
		{c.autopilot() && pool["name"] == "default-pool", "cloud.google.com/gke-quick-remove", "true"},
		{armMachine.MatchString(text("machineType")) && text("taintConfig.architectureTaintBehavior") != "NONE", "kubernetes.io/arch", "arm64"},
	} {
		if t.applies {
			taints = append(taints, object{"key": t.key, "value": t.value, "effect": "NO_SCHEDULE"})
		}
	}
	return taints
}

// usersTaints returns a pool's taints without GKE's own, and whether the GPU
// taint is among those.
func usersTaints(c *cluster, pool object) (taints list, gpuTaint bool) {
	own := ownTaints(c, pool, true)
	for _, taint := range jsontree.Get[list](pool, "config.taints") {
		if !slices.ContainsFunc(own, func(o node) bool { return jsontree.Format(o) == jsontree.Format(taint) }) {
			taints = append(taints, taint)
		} else if jsontree.At(taint, "key") == gpuKey {
			gpuTaint = true
		}
	}
	return taints, gpuTaint
}

// setTaints replaces the user's taints. GKE's own follow them.
func (e *Emulator) setTaints(pool object, sent, own list) error {
	taints, seen := slices.Concat(sent, own), map[[2]string]bool{}
	for i, taint := range taints {
		key, effect := jsontree.Get[string](taint, "key"), jsontree.Get[string](taint, "effect")
		switch {
		case key == "" || effect == "":
			return invalid("A node taint needs a key and an effect.")
		case key == sandboxKey && i < len(sent):
			return invalid("Node taints with key %q are managed by GKE and must not be manually specified.", key)
		case seen[[2]string{key, effect}]:
			return invalid("Found more than one taint with key %s and effect %s.", key, effect)
		}
		seen[[2]string{key, effect}] = true
	}
	put(jsontree.Ensure(pool, "config"), "taints", e.ordered(taints, "key"))
	return nil
}

// ordered sorts a list by a field of its elements, if the dialect does.
func (e *Emulator) ordered(items list, field string) list {
	if e.speaks(SortedLists) {
		slices.SortStableFunc(items, func(a, b node) int {
			return strings.Compare(jsontree.Get[string](a, field), jsontree.Get[string](b, field))
		})
	}
	return items
}

// setLabels replaces the user's labels.
func setLabels(config, sent object) error {
	labels := object{}
	for _, key := range slices.Sorted(maps.Keys(sent)) {
		switch {
		case key == sandboxKey:
			return invalid("Node labels with key %q are managed by GKE or Kubernetes and must not be manually specified.", key)
		case kubernetesLabel.MatchString(key):
			return invalid("Applying kubernetes label is not allowed: %s.", key)
		}
		labels[key] = sent[key]
	}
	if config["sandboxConfig"] != nil {
		labels[sandboxKey] = "gvisor"
	}
	if config["labels"] = labels; len(labels) == 0 {
		delete(config, "labels")
	}
	return nil
}
