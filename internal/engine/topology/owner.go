package topology

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Owner is who put an entry, such as a taint or a label, on a pool.
type Owner uint8

// The owners.
const (
	// User entries are lost if an update leaves them out.
	User Owner = iota
	// GKE's entries survive an update, and sending one can be refused.
	GKE
	// Unsure means that only GKE's answer to a request can tell.
	Unsure
)

var (
	armMachine = regexp.MustCompile(`^([a-z][0-9]+a|a4x)-`)
	// These machines come with GPUs, which a new pool need not list.
	gpuMachine = regexp.MustCompile(`^[ag][0-9]+x?-`)
)

// Owner says whose an entry of a row is. Create, update, import and state all
// ask here. A key alone does not decide it: people put nvidia.com/gpu on pools
// that GKE did not taint.
func (l Location) Owner(row *meaning.Row, entry meaning.Value) Owner {
	if !row.MayBeOwned(entry) {
		return User
	}
	key, value := entry.Key, entry.Str
	if row.Type == meaning.Blocks {
		key, value = entry.At(row.Key[0]).Str, entry.At(row.Index("value")).Str
	}
	when := func(addedByGKE bool, owner Owner) Owner {
		if addedByGKE {
			return owner
		}
		return User
	}
	config := l.Message
	switch machine := config.Text("machineType"); key {
	case "nvidia.com/gpu":
		// GKE taints a GPU pool only if the cluster had another kind when the pool was made.
		return when(value == "present" && (config.Has("accelerators") || gpuMachine.MatchString(machine)), Unsure)
	case "google.com/tpu":
		return when(value == "present" && (strings.HasPrefix(machine, "ct") || strings.HasPrefix(machine, "tpu")), GKE)
	case "kubernetes.io/arch":
		return when(value == "arm64" && armMachine.MatchString(machine) && config.Text("taintConfig.architectureTaintBehavior") != "NONE", GKE)
	case "node.kubernetes.io/os":
		return when(value == "windows" && strings.HasPrefix(strings.ToUpper(config.Text("imageType")), "WINDOWS"), GKE)
	case "cloud.google.com/gke-queued":
		return when(value == "true" && l.Subject.Has("queuedProvisioning.enabled"), GKE)
	case "sandbox.gke.io/runtime":
		if config.Has("sandboxConfig") {
			return GKE
		}
	}
	return Unsure
}

// StaleOutputs lists the paths of the rows, such as effective_taints, that show
// all the entries of a collection which the plan changes. It also has the sets that
// a moved pool would take over from its neighbour, since the SDK stores a set as planned.
func (in *Intent) StaleOutputs() []string {
	var paths []string
	for _, pool := range in.PlannedPools() {
		paths = append(paths, neighboursSets(pool.Row, pool.Change, in.neighbours[pool.Pool], pool.Path)...)
	}
	for site := range in.Root().All() {
		// GKE adds and removes its own taints as the hardware changes.
		stale := site.InPool && site.Role != DefaultPool && in.Moved[site.Pool]
		for i, row := range site.Row.Fields {
			stale = stale || (row.API == "machineType" || row.API == "imageType" || row.API == "taintConfig") && row.Changed(site.At(i))
		}
		for i, row := range site.Row.Fields {
			all := site.Row.Index(row.Entries.AllIn)
			if all >= 0 && (stale || altersEntries(row, site.At(i), site.Prior.At(all))) {
				paths = append(paths, meaning.Join(site.Path, row.Entries.AllIn))
			}
		}
	}
	return paths
}

// neighboursSets lists the unwritten sets of a pool that may differ from those which its position had.
func neighboursSets(block *meaning.Row, c meaning.Change, neighbour meaning.Value, path string) (paths []string) {
	for i, row := range block.Fields {
		own, at := c.At(i), meaning.Join(path, row.Name)
		switch {
		case neighbour.At(i).State != meaning.Known, own.Config.State == meaning.Unknown:
		case row.Type == meaning.Block:
			paths = append(paths, neighboursSets(row, own, neighbour.At(i), at+".0")...)
		case row.Type == meaning.Strings && row.Entries.Order == meaning.AsSet && row.Mode == meaning.Computed &&
			row.IsUnset(own.Config) && !row.Same(own.Prior, neighbour.At(i)):
			paths = append(paths, at)
		}
	}
	return paths
}

// altersEntries is false for a change that only declares entries which are there already.
func altersEntries(row *meaning.Row, c meaning.Change, all meaning.Value) bool {
	held, planned := row.ByIdentity(all), row.ByIdentity(c.Planned)
	added := func(entry meaning.Value) bool { return !row.SameEntry(held[row.Identity(entry)], entry) }
	removed := func(entry meaning.Value) bool { return planned[row.Identity(entry)].State == meaning.Null }
	return row.Changed(c) && (!c.Planned.WhollyKnown() || slices.ContainsFunc(c.Planned.Items, added) || slices.ContainsFunc(c.Prior.Items, removed))
}

var collision = regexp.MustCompile(`(?i)more than one taint|managed by GKE|goog-gke`)

// Collides reports whether GKE refused a request for holding one of its own entries.
func Collides(err error) bool {
	code, text := calls.Status(err)
	return code == http.StatusBadRequest && collision.MatchString(text)
}
