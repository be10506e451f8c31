package explain

import (
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/effect"
)

// This file has what terraform-provider-google does that no row says. It is from
// that provider's source, at 4.42.0, 4.81.0, 7.6.0 and 7.33.0.

const (
	poolsAttribute = "node_pool"
	defaultPool    = "default-pool"
)

// providersOwn has the attributes that stand for no field of a cluster or a pool.
var providersOwn = map[string]effect.Kind{
	"node_count":                effect.Resizes,
	"effective_labels":          effect.InPlace,
	"terraform_labels":          effect.InPlace,
	"deletion_policy":           effect.StateOnly,
	"deletion_protection":       effect.StateOnly,
	"ignore_node_count_changes": effect.StateOnly,
	"remove_default_node_pool":  effect.StateOnly,
	"skip_node_pool_refresh":    effect.StateOnly,
	"timeouts":                  effect.StateOnly,
}

// unsentInline has the attributes of node_config whose change the provider misses in an inline pool.
var unsentInline = []string{"boot_disk", "disk_size_gb", "disk_type", "machine_type", "storage_pools"}

func isUnsentInline(path string) bool {
	rest, inConfig := strings.CutPrefix(path, "node_config.0.")
	name, _, _ := strings.Cut(rest, ".")
	return inConfig && slices.Contains(unsentInline, name)
}

// isFilledIn reports whether an edit only takes out of the state a value that GKE
// puts back. Early releases plan that for ever.
func isFilledIn(e edit) bool {
	return strings.HasSuffix(e.path, "autoscaling.0.location_policy") && isEmpty(e.after.value)
}

const (
	noteSpelling = "A change of spelling alone is still applied. Write the value as the state has it, and the change goes away."
	noteUnsent   = "Up to 7.33.0 at least, the Google provider sends no change of an inline pool's machine or disk, and plans it again. " +
		"A provider that sends it re-creates the nodes."
	noteLimitsUnwritten = "This turns CPU limits off: the provider sends cpuCfsQuota = false when kubelet_config leaves cpu_cfs_quota out. " +
		"Write cpu_cfs_quota = true, or use 7.6.0 or later."
	noteLimitsWritten = "This asks for CPU limits to be off, with cpu_cfs_quota = false."
	noteLimitsUnsure  = "This may turn CPU limits off or on. The state has cpu_cfs_quota = false for healthy pools too; a provider " +
		"before 7.6.0 sends that false, and a later one drops it. gkeshim check shows what GKE holds."
	noteProtected = "The apply will be refused at this step, because of deletion_protection or deletion_policy in the state. " +
		"What depends on it may be destroyed by then."
	noteAbandoned = "It leaves the state, and stays at GKE."
	noteNotRemade = "It goes with its cluster, and this plan does not create it again."
)

// limitsNote says what sending a pool's kubelet_config does to its CPU limits.
// Before is the zero side for a new pool. From 7.6.0 an unwritten quota is unknown, and not null.
func limitsNote(before, after side) string {
	kubelet := after.at("node_config", "0", "kubelet_config", "0")
	was, quota := before.at("node_config", "0", "kubelet_config", "0", "cpu_cfs_quota"), kubelet.at("cpu_cfs_quota")
	_, hasAttribute := kubelet.object()["cpu_cfs_quota"]
	switch {
	case !hasAttribute, quota.sensitive(), quota.unknown(), quota.value == true:
		return ""
	case was.value == false:
		return noteLimitsUnsure
	case quota.value == nil:
		return noteLimitsUnwritten
	default:
		return noteLimitsWritten
	}
}

func isProtected(before side) bool {
	return before.at("deletion_protection").value == true || before.text("deletion_policy") == "PREVENT"
}

func isAbandoned(before side) bool { return before.text("deletion_policy") == "ABANDON" }
