package expand

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/bind"
	"github.com/gkeshim/gkeshim/internal/model"
)

// A key alone does not say whose an entry is: people put nvidia.com/gpu on
// pools that GKE would not. Sending GKE's own entry collides, and omitting a
// person's deletes it, so the pool's hardware decides where it can.

const gpuKey = "nvidia.com/gpu"

var armMachine = regexp.MustCompile(`^([a-z][0-9]+a|a4x)-`)

// hardware is a pool and its node configuration. Either may be invalid.
type hardware struct{ pool, config reflect.Value }

// adds reports whether GKE itself gives the pool an entry. It cannot judge the
// keys that a fork adds.
func (h hardware) adds(identity string) (adds, judged bool) {
	machine := bind.Text(h.config, "machineType")
	switch key, _, _ := strings.Cut(identity, ":"); key {
	case gpuKey:
		return bind.Has(h.config, "accelerators"), true
	case "google.com/tpu":
		return strings.HasPrefix(machine, "ct") || strings.HasPrefix(machine, "tpu"), true
	case "kubernetes.io/arch":
		return armMachine.MatchString(machine) && bind.Text(h.config, "taintConfig.architectureTaintBehavior") != "NONE", true
	case "node.kubernetes.io/os":
		return strings.HasPrefix(strings.ToUpper(bind.Text(h.config, "imageType")), "WINDOWS"), true
	case "cloud.google.com/gke-queued":
		return bind.Has(h.pool, "queuedProvisioning.enabled"), true
	case "sandbox.gke.io/runtime":
		// GKE refuses it from anyone else.
		return true, bind.Has(h.config, "sandboxConfig")
	default:
		return false, false
	}
}

// withoutAdded drops from a new pool or cluster the written entries that GKE
// is sure to add by itself. It reports whether there were any.
func withoutAdded(n *model.Node, v model.Value, h hardware) (_ model.Value, dropped bool) {
	v.Items = slices.Clone(v.Items)
	for i, child := range v.Items {
		f, within := n.Fields[i], false
		switch {
		case f.Pools():
			child.Items = slices.Clone(child.Items)
			for j, entry := range child.Items {
				pool, _ := bind.Pool(h.pool, f.Identity(entry))
				child.Items[j], within = withoutAdded(f, entry, hardware{pool: pool})
				dropped = dropped || within
			}
		case f.Shared && f.Kind == model.Block:
			child, within = withoutAdded(f, child, hardware{h.pool, bind.Lookup(h.pool, f.API)})
		case f.Owned != nil:
			child.Items = slices.DeleteFunc(slices.Clone(child.Items), func(entry model.Value) bool {
				adds, judged := h.adds(f.Identity(entry))
				// A GPU pool is tainted only if the cluster has another kind too.
				return f.Owns(entry) && adds && judged && !strings.HasPrefix(f.Identity(entry), gpuKey)
			})
			within = len(child.Items) < len(v.Items[i].Items)
		}
		v.Items[i], dropped = child, dropped || within
	}
	return v, dropped
}
