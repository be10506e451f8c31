package topology

import (
	"net/http"
	"regexp"
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Owner says whose an entry of a row is. Create, update, import and state all ask here.
func (l Location) Owner(row *meaning.Row, entry meaning.Value) meaning.Owner {
	listed := row.MayBeOwned(entry)
	switch {
	case row.Hooks.Owner != nil && row.Type == meaning.Blocks:
		return row.Hooks.Owner(entry.At(row.Key[0]).Str, entry.At(row.Index("value")).Str, listed, wire.MessageOf(l.Message, l.Subject))
	case row.Hooks.Owner != nil:
		return row.Hooks.Owner(row.Identity(entry), entry.Str, listed, wire.MessageOf(l.Message, l.Subject))
	case listed:
		return meaning.Unsure
	default:
		return meaning.User
	}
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

var (
	collision    = regexp.MustCompile(`(?i)more than one taint|managed by GKE|goog-gke`)
	collidingKey = regexp.MustCompile(`with key \\?"?([\w./-]*\w)`)
)

// Collides reports whether GKE refused a request for holding one of its own
// entries, and gives that entry's key if GKE did.
func Collides(err error) (key string, collides bool) {
	code, text := calls.Status(err)
	if m := collidingKey.FindStringSubmatch(text); m != nil {
		key = m[1]
	}
	return key, code == http.StatusBadRequest && collision.MatchString(text)
}
