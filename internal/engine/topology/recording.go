package topology

import (
	"maps"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// This file writes the record: after an apply, after a failed one, and as GKE is read.

// Applied returns the record once the configuration has been applied.
func (in *Intent) Applied() Record {
	next := in.Record.Clone()
	next.Written, next.Began, next.Failures = IDs{}, "", 0
	ignored := slices.Collect(maps.Keys(in.heldBack))
	for site := range in.Root().All() {
		if in.addWritten(next.Written, site); in.HandedBack(site) {
			ignored = append(ignored, site.ID)
		}
	}
	// What ignore_changes hid was not applied, so it neither makes a claim nor ends one.
	// Terraform cannot hand a plan a value whose block is gone, so that claim ends, or its reset would be planned for good.
	earlier := maps.Clone(in.Record.Written)
	maps.DeleteFunc(earlier, func(id string, _ bool) bool { return in.removed[id] })
	for _, id := range ignored {
		next.Written.restore(earlier, id)
	}
	return next
}

// Removals returns the rows and blocks that were written, and that a plan finds gone.
func (in *Intent) Removals() IDs {
	written, removed := in.Applied().Written, maps.Clone(in.Record.Written)
	maps.DeleteFunc(removed, func(id string, _ bool) bool { return written[id] || strings.Contains(id, "=") })
	return removed
}

func (in *Intent) addWritten(ids IDs, site Site) {
	written := site.Config.State == meaning.Known
	if site.Config.State == meaning.Unknown {
		// Without a raw configuration, only a change to the list shows that it is written.
		written = in.Record.Written[site.ID] || site.Role == Pools && (len(in.Moved) > 0 || len(in.leaving()) > 0)
	}
	if written && site.Role != Top && site.Role != ProviderPools {
		ids[site.ID] = true
	}
	for i, row := range site.Row.Fields {
		if !site.IsSection(i) && !slices.Contains(site.Row.Key, i) {
			c := site.At(i)
			if !in.Resets {
				c.Config = withGaps(row, c)
			}
			ids.addWritten(row, c, meaning.Join(site.ID, row.Name))
		}
	}
}

// withGaps returns a configuration that is unknown wherever its silence settles nothing: where
// a value that was written has not been undone, or a bridge has left out one that it plans.
func withGaps(row *meaning.Row, c meaning.Change) meaning.Value {
	switch {
	case c.Config.State == meaning.Known && row.Type == meaning.Block:
		items := make([]meaning.Value, len(row.Fields))
		for i, f := range row.Fields {
			items[i] = withGaps(f, c.At(i))
		}
		return meaning.Group(items)
	case c.Config.State != meaning.Null, !row.IsSet(c.Planned), !row.Undoable():
		return c.Config
	case row.Changed(c) && !row.Same(c.Planned, row.Undo(c.Prior)), !row.Changed(c) && c.Prior.Claim >= meaning.Pinned:
		return unknown
	default:
		return c.Config
	}
}

func (ids IDs) addWritten(row *meaning.Row, c meaning.Change, id string) {
	written := c.Config
	if written.State == meaning.Unknown && c.Prior.Claim < meaning.Pinned && !row.Changed(c) {
		written = meaning.Value{}
	} else if written.State == meaning.Unknown {
		written = c.Planned
	}
	// Removing a block that says nothing must not replace a pool over what GKE has filled in.
	idle := row.ForceNew && row.Type == meaning.Block && !row.HasPresence() &&
		!slices.ContainsFunc(row.Fields, func(f *meaning.Row) bool { return !f.Blank(written.At(row.Index(f.Name))) })
	if row.Mode != meaning.Output && !row.Blank(written) && !idle {
		ids[id] = true
	}
	if slices.Contains(row.Spelling.Aliases, written.Str) {
		ids[aliasID(id, written.Str)] = true
	}
	for i, f := range row.Fields {
		at := meaning.Join(id, f.Name)
		if row.Type == meaning.Block && c.Config.State != meaning.Null {
			ids.addWritten(f, c.At(i), at)
		}
		for _, entry := range written.Items {
			if row.Type == meaning.Blocks && f.Mode == meaning.Resettable {
				ids.addWritten(f, meaning.Change{Config: entry.At(i)}, at)
			}
		}
	}
	for _, entry := range written.Items {
		if recordsKeys(row) {
			ids[entryID(id, entry.Key)] = true
		}
	}
}

// Interrupted returns the record after an update that failed, and may have made
// some pools first. Nobody knows which of its requests GKE took, so they wait for a read.
func (in *Intent) Interrupted(created []Site) Record {
	next := in.Record.Clone()
	next.Failures++
	for site := range in.Root().All() {
		isNew := slices.ContainsFunc(created, func(pool Site) bool { return site.InPool && site.Role != DefaultPool && pool.Pool == site.Pool })
		if isNew {
			in.addWritten(next.Written, site)
			next.Unproven[site.Pool] = true
			delete(next.Broken, site.Pool)
			continue
		}
		for i, row := range site.Row.Fields {
			if !site.IsSection(i) && site.Prior.State == meaning.Known {
				next.Attempted.addChanged(row, site.At(i), meaning.Join(site.ID, row.Name))
			}
		}
	}
	return next
}

func (ids IDs) addChanged(row *meaning.Row, c meaning.Change, id string) {
	if !row.Changed(c) || row.Blank(c.Config) || row.Blank(c.Planned) {
		return
	}
	ids[id] = true
	for i, f := range row.Fields {
		if row.Type == meaning.Block {
			ids.addChanged(f, c.At(i), meaning.Join(id, f.Name))
		}
	}
	for _, entry := range c.Planned.Items {
		if row.Entries.AllIn != "" {
			ids[entryID(id, row.Identity(entry))] = true
		}
	}
}

// Recorder brings a record up to date with what a read finds.
type Recorder struct {
	Next Record
	// StaleSet says that GKE may not hold a set as it was planned, which is how the SDK stores one.
	StaleSet bool

	in        *Intent
	attempted IDs
	importing bool
}

// NewRecorder starts the record of the state that a read is about to write.
func (in *Intent) NewRecorder(importing bool) *Recorder {
	r := &Recorder{Next: in.Record.Clone(), in: in, attempted: in.Record.Attempted, importing: importing}
	if in.Applying {
		r.Next = in.Applied()
		r.Next.Attempted = IDs{}
		if in.writesDefaultPool() {
			// What that block has sent must not count for the cluster's node_config.
			r.attempted = maps.Clone(r.attempted)
			maps.DeleteFunc(r.attempted, func(id string, _ bool) bool { return strings.HasPrefix(id, NodeConfigAttribute) })
		}
	} else if importing {
		r.Next = Record{Began: Imported}.Clone()
	}
	if in.Copied && r.Next.Began != "" {
		// Upjet does not save the state of a create, and may lose the record with it. Its reads do have the configuration.
		maps.Copy(r.Next.Written, in.Applied().Written)
	}
	return r
}

// Took reports whether a held entry of child i of a site is one that a failed update put there.
func (r *Recorder) Took(site Site, i int, entry meaning.Value) bool {
	row := site.Row.Fields[i]
	if !r.attempted[entryID(meaning.Join(site.ID, row.Name), row.Identity(entry))] {
		return false
	}
	before, had := row.ByIdentity(site.Prior.At(site.Row.Index(row.Entries.AllIn)))[row.Identity(entry)]
	return !had || !row.SameEntry(before, entry)
}

// Observe notes what GKE holds for child i of a site, whose row is as GKE's object places it.
func (r *Recorder) Observe(site Site, i int, row *meaning.Row, held meaning.Value) {
	id := meaning.Join(site.ID, row.Name)
	if r.importing {
		r.Next.Written.claim(row, held, id, func(row *meaning.Row, _ string) bool { return row.Mode == meaning.Optional })
	}
	if r.observe(row, held, site.At(i), id, false) && site.Role != Top && !site.ListsPools() {
		r.Next.Written[site.ID] = true
	}
	if row.Entries.AllIn != "" {
		// The state lists only the declared entries.
		r.Next.Written.set(id, len(held.Items) > 0)
	}
}

// observe reports whether GKE holds a written value that the configuration may not have.
// Carried means that the block around the row was sent.
func (r *Recorder) observe(row *meaning.Row, held meaning.Value, c meaning.Change, id string, carried bool) (took bool) {
	carried = r.in.Applying && isSent(row, c, carried)
	if row.Type == meaning.Block {
		for i, f := range row.Fields {
			at := meaning.Join(id, f.Name)
			if took = r.observe(f, held.At(i), c.At(i), at, carried) || took; f.OneOf != "" && held.State != meaning.Known {
				delete(r.Next.Absent, at) // the block is absent too, and the state shows that
			}
		}
	}
	if r.attempted[id] && (row.Type != meaning.Block || row.HasPresence() && c.Prior.State == meaning.Null) {
		took = took || !row.Same(c.Prior, held)
	}
	// A reset that GKE did not take is planned again.
	if r.in.Applying && row.Type != meaning.Block && c.Prior.Claim == meaning.Declared && c.Planned.State != meaning.Unknown {
		took = took || row.Changed(c) && row.Same(c.Prior, held)
	}
	if r.in.Applying && !r.in.Creating && row.Entries.Order == meaning.AsSet && !row.Changed(c) {
		// Under ignore_changes, Terraform plans a moved pool with its neighbour's set.
		r.StaleSet = r.StaleSet || !row.Same(c.Prior, held) || len(r.in.Moved) > 0
	}
	if hidesAbsence(row) {
		absent, assumed := held.State == meaning.Null, r.assumesZero(row, c, id)
		r.Next.Absent.set(id, absent && !assumed)
		r.Next.Assumed.set(id, absent && assumed && !carried && (r.in.Record.Began == Upgraded || r.in.Record.Assumed[id]))
		r.Next.Written.set(aliasID(id, unechoed), absent && assumed && (r.in.Applying || r.in.Record.Began == ""))
	} else {
		delete(r.Next.Assumed, id) // the place has come to tell
	}
	// A default has nothing to undo, and a value that takes its place later is someone else's.
	if took || r.Next.Written[id] {
		r.Next.Written.set(id, !row.IsDefault(held))
	}
	return took
}

// hidesAbsence reports whether the state shows a row as zero both when GKE holds that and when GKE lacks it.
func hidesAbsence(row *meaning.Row) bool {
	return row.Type.Scalar() && !row.Type.Text() && row.HasPresence() &&
		(row.OneOf != "" || row.Send == meaning.SendAlways && row.Default.State == meaning.Null)
}

// unechoed is the alias under which the record has a written zero that GKE did not echo.
const unechoed = "0"

// assumesZero reports whether to take an absent row for the zero that the state has. GKE does not
// echo every zero that it is sent, and an upgrade must plan nothing for one that it never echoed.
func (r *Recorder) assumesZero(row *meaning.Row, c meaning.Change, id string) bool {
	if r.in.Applying {
		return row.IsSet(c.Config) && c.Planned.Zero()
	}
	before := r.in.Record
	return !r.importing && c.Prior.State == meaning.Known && c.Prior.Zero() && !before.Absent[id] &&
		(before.Began == Upgraded && !before.Written[id] || before.Written[aliasID(id, unechoed)])
}

// ObservePools notes which pools the state is to list, and how those that this resource made are doing.
func (r *Recorder) ObservePools(held *Held, listed []string) {
	r.Next.KeepPools(listed)
	for name := range r.Next.Unproven {
		r.Next.Broken.set(name, held.InError(name))
		r.Next.Unproven.set(name, held.CheckPool(name) != nil)
	}
	r.Next.MadeDefaultPool = (r.Next.MadeDefaultPool || r.in.Creating) && held.HasPool(DefaultPoolName)
	r.Next.Unsure = (r.Next.Unsure || r.importing) && !r.in.Creating && !r.in.NodeConfigIsLive(held)
}

// InError reports whether the named pool is in an error state.
func (h *Held) InError(name string) bool { return checkHealth(h.pools[name]) != nil }
