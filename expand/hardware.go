package expand

import (
	"reflect"
	"regexp"
	"strings"

	"github.com/gkeshim/gkeshim/internal/bind"
)

var armMachine = regexp.MustCompile(`^(t2a|c4a|n4a|a4x)-`)

// addedBy returns a test for whether GKE itself puts an entry on this pool. It
// matters only for entries that the user declares under one of GKE's own keys:
// sending one would collide on such a pool, and omitting it would delete it on
// any other.
func addedBy(pool reflect.Value) func(identity string) bool {
	return func(identity string) bool {
		machine := bind.Text(pool, "config.machineType")
		switch key, _, _ := strings.Cut(identity, ":"); key {
		case "nvidia.com/gpu":
			return bind.Has(pool, "config.accelerators")
		case "google.com/tpu":
			return strings.HasPrefix(machine, "ct") || strings.HasPrefix(machine, "tpu")
		case "kubernetes.io/arch":
			return armMachine.MatchString(machine) && bind.Text(pool, "config.taintConfig.architectureTaintBehavior") != "NONE"
		case "sandbox.gke.io/runtime":
			return bind.Has(pool, "config.sandboxConfig")
		case "node.kubernetes.io/os":
			return strings.HasPrefix(strings.ToUpper(bind.Text(pool, "config.imageType")), "WINDOWS")
		case "cloud.google.com/gke-queued":
			return bind.Has(pool, "queuedProvisioning.enabled")
		default:
			return false
		}
	}
}
