package containertest

import (
	"maps"
	"reflect"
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
	tpuMachine      = regexp.MustCompile(`^(ct\d|tpu\d)`)
	kubernetesLabel = regexp.MustCompile(`^([^/]*\.)?(kubernetes|k8s)\.io/`)
	// allowedLabel matches the Kubernetes labels that a kubelet may put on its own node, and those for isolating nodes.
	allowedLabel = regexp.MustCompile(`^(([^/]*\.)?(kubelet|node|node-restriction)\.kubernetes\.io/.*|kubernetes\.io/(hostname|os|arch)|` +
		`beta\.kubernetes\.io/(instance-type|os|arch)|(topology|failure-domain\.beta)\.kubernetes\.io/(zone|region))$`)
)

// ownTaints returns the taints that GKE puts on a pool by itself.
func ownTaints(c *cluster, pool object) list {
	text := func(path string) string { return jsontree.Get[string](pool, "config."+path) }
	var taints list
	for _, t := range []struct {
		applies    bool
		key, value string
	}{
		{c.facts(pool).taintsGPUs && hasGPUs(pool), gpuKey, "present"},
		{tpuMachine.MatchString(text("machineType")), "google.com/tpu", "present"},
		{usesGVisor(jsontree.At(pool, "config")), sandboxKey, "gvisor"},
		{strings.HasPrefix(strings.ToUpper(text("imageType")), "WINDOWS"), "node.kubernetes.io/os", "windows"},
		{jsontree.Get[bool](pool, "queuedProvisioning.enabled"), "cloud.google.com/gke-queued", "true"},
		{c.autopilot() && pool["name"] == "default-pool", "cloud.google.com/gke-quick-remove", "true"},
		{armMachine.MatchString(text("machineType")) && text("taintConfig.architectureTaintBehavior") != "NONE", "kubernetes.io/arch", "arm64"},
	} {
		if t.applies {
			taints = append(taints, gkeTaint(t.key, t.value))
		}
	}
	return taints
}

func hasGPUs(pool node) bool { return len(jsontree.Get[list](pool, "config.accelerators")) > 0 }

func usesGVisor(config node) bool {
	return jsontree.At(config, "sandboxConfig.type") == "GVISOR" || jsontree.At(config, "sandboxConfig.sandboxType") == "gvisor"
}

func gkeTaint(key, value string) object {
	return object{"key": key, "value": value, "effect": "NO_SCHEDULE"}
}

func containsTaint(taints list, taint node) bool {
	return slices.ContainsFunc(taints, func(other node) bool { return reflect.DeepEqual(other, taint) })
}

// noteGPUTaint records that GKE does not taint a GPU pool which lacks the taint.
// It is for pools whose taints were seeded or set rather than requested.
func (c *cluster) noteGPUTaint(pool node) {
	if hasGPUs(pool) && !containsTaint(jsontree.Get[list](pool, "config.taints"), gkeTaint(gpuKey, "present")) {
		c.note(pool, func(facts *poolFacts) { facts.taintsGPUs = false })
	}
}

// usersTaints returns a pool's taints without GKE's own.
func usersTaints(c *cluster, pool object) list {
	own := ownTaints(c, pool)
	return slices.DeleteFunc(slices.Clone(jsontree.Get[list](pool, "config.taints")), func(taint node) bool { return containsTaint(own, taint) })
}

// setTaints replaces the user's taints. GKE's own follow them.
func (e *Emulator) setTaints(c *cluster, pool object, sent list, creating bool) error {
	own := ownTaints(c, pool)
	if e.speaks(ResentTaints) {
		// A new pool with the sandbox taint is known to be refused.
		sent = slices.DeleteFunc(sent, func(taint node) bool {
			return containsTaint(own, taint) && (!creating || jsontree.At(taint, "key") != sandboxKey)
		})
	}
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

// setLabels replaces the user's labels. The gVisor label is GKE's own.
func setLabels(config, sent object, withOwn bool) error {
	labels := object{}
	for _, key := range slices.Sorted(maps.Keys(sent)) {
		switch {
		case key == sandboxKey:
			return invalid("Node labels with key %q are managed by GKE or Kubernetes and must not be manually specified.", key)
		case kubernetesLabel.MatchString(key) && !allowedLabel.MatchString(key):
			return invalid("Applying kubernetes label is not allowed: %s.", key)
		}
		labels[key] = sent[key]
	}
	if withOwn && usesGVisor(config) {
		labels[sandboxKey] = "gvisor"
	}
	put(config, "labels", labels)
	return nil
}
