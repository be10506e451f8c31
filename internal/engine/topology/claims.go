package topology

import (
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// This file reads the record: it marks each prior value with what leaving it out will do.

// Claims marks prior values by a record.
type Claims struct {
	Record Record
	// Resets means that a plan can undo a Computed row, which takes the server wrapper.
	Resets bool
	// Copied means that the host fills its configuration from the state, so a zero there proves nothing.
	Copied bool

	// twin maps the start of an ID to that of the other block for the same pool.
	twin *strings.Replacer
	// pinned is set below a row that cannot change here, and pinsFixed where no omission may ask for a replacement.
	pinned, pinsFixed bool
}

func (c Claims) written(id string) bool {
	return c.Record.Written[id] || c.twin != nil && c.Record.Written[c.twin.Replace(id)]
}

func (c Claims) of(row *meaning.Row, id string) meaning.Claim {
	switch {
	case !c.written(id) && c.Record.Began != "" && row.Mode == meaning.Computed && !row.ForceNew && !c.pinned:
		// The state cannot tell, so this goes as it would upstream.
		return meaning.Presumed
	case !c.written(id):
		return meaning.Undeclared
	case c.pinned, !row.Undoable(), row.Mode == meaning.Computed && !c.Resets, row.ForceNew && c.pinsFixed:
		return meaning.Pinned
	default:
		return meaning.Declared
	}
}

// Mark returns the prior value of a row with its claims, at every depth. It writes into the value's children.
func (c Claims) Mark(row *meaning.Row, prior, config meaning.Value, id string) meaning.Value {
	if c.Record.Absent[id] && row.IsSet(config) && !c.Copied {
		return meaning.Value{}
	}
	c.pinned = c.pinned || row.Variant.Settable != meaning.Always
	prior.Claim = c.of(row, id)
	for _, alias := range row.Spelling.Aliases {
		if c.Record.Began != "" {
			prior.Alias = meaning.AnyAlias
		} else if c.written(aliasID(id, alias)) {
			prior.Alias = alias
		}
	}
	for i, item := range prior.Items {
		switch {
		case row.Type == meaning.Block:
			prior.Items[i] = c.Mark(row.Fields[i], item, config.At(i), meaning.Join(id, row.Fields[i].Name))
		case row.Type == meaning.Blocks:
			c.markEntry(row, item, id)
		case recordsKeys(row) && !c.written(entryID(id, item.Key)):
			prior.Items[i].Claim = meaning.Undeclared
		}
	}
	return prior
}

// MarkAt is [Claims.Mark] for the one row at a Terraform path, in a plan that the SDK makes.
func (r *Resource) MarkAt(stored Stored, row *meaning.Row, prior meaning.Value, path string) meaning.Value {
	id, record := IDOf(path, stored.Text), stored.Record
	if !record.Current() {
		record = Record{Began: Upgraded}.Clone()
		record.Written.claim(row, prior, id, stored.wasWritten())
	}
	inPool := strings.HasPrefix(path, PoolsAttribute+".") || strings.HasPrefix(path, NodeConfigAttribute+".")
	return Claims{Record: record, pinsFixed: r.Kind == Cluster && !inPool}.Mark(row, prior, meaning.Value{}, id)
}

// markEntry marks the Resettable children of a repeated block, whose entries share their IDs.
func (c Claims) markEntry(block *meaning.Row, entry meaning.Value, id string) {
	for i, item := range entry.Items {
		if row := block.Fields[i]; row.Mode == meaning.Resettable {
			entry.Items[i] = c.Mark(row, item, meaning.Value{}, meaning.Join(id, row.Name))
		}
	}
}

// recordsKeys reports whether each key of a map has a claim of its own. No request
// can change such a map, so a key that nobody wrote is GKE's, and a new pool would get it too.
func recordsKeys(row *meaning.Row) bool { return row.Type == meaning.Map && row.ForceNew }

// mark marks the prior values of a site and of the sections in it, but for inline pools.
func (in *Intent) mark(site Site, c Claims) {
	if site.Prior.State != meaning.Known || !c.Record.Current() {
		return
	}
	where := in.Where(site.Path)
	c.pinsFixed = in.Kind == Cluster && !site.InPool
	renamed := site.Renamed(site.Config)
	for i, row := range site.Rows(where) {
		site.Prior.Items[i] = c.Mark(row, site.Prior.At(i), site.Config.At(i), meaning.Join(site.ID, row.Name))
	}
	for _, path := range renamed {
		// The value is still written, under its other name.
		if _, steps := site.Row.Find(path); site.Prior.Descend(steps).Claim == meaning.Declared {
			site.Prior.Descend(steps[:len(steps)-1]).Items[steps[len(steps)-1]].Claim = meaning.Pinned
		}
	}
	for i, section := range site.Sections {
		if section == nil || section.ListsPools() {
			continue
		}
		child, inner := site.Child(i), c
		inner.pinned = c.pinned || child.Row.In(where).Variant.Settable != meaning.Always || child.Role == DefaultPool && in.defaultPoolLeaves()
		if child.Role == DefaultPool && child.Config.State == meaning.Known && !in.writesDefaultPool() {
			inner.twin = strings.NewReplacer(child.ID, meaning.Join(PoolID(DefaultPoolName), child.ID))
			in.inheritEntries(child)
		}
		in.mark(child, inner)
		// Removing a cluster's node_config says nothing of a pool that is gone, or has a block of its own.
		inner.pinned = inner.pinned || child.Role == DefaultPool && (in.DefaultPoolGone() || in.writesDefaultPool())
		site.Prior.Items[i].Claim = inner.of(child.Row, child.ID)
	}
}

// markPool marks an inline pool. A default-pool block takes over what the cluster's node_config wrote.
func (in *Intent) markPool(pool Site) {
	c := in.Claims
	if pool.Pool == DefaultPoolName && !in.DefaultPoolGone() && in.Config.At(in.child(DefaultPool)).State == meaning.Null {
		c.twin = strings.NewReplacer(meaning.Join(pool.ID, NodeConfigAttribute), NodeConfigAttribute)
	}
	in.mark(pool, c)
}

func (in *Intent) writesDefaultPool() bool {
	return slices.ContainsFunc(in.Config.At(in.child(Pools, ProviderPools)).Items, func(pool meaning.Value) bool {
		return in.PoolsSection().Row.Identity(pool) == DefaultPoolName
	})
}
