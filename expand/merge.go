package expand

import (
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// merger computes one update: what GKE holds, plus the planned changes.
type merger struct {
	owner  func(row *meaning.Row, entry meaning.Value) meaning.Owner
	unsure unsurePolicy
	// sendsDefaults means that a default in the configuration was written by a
	// person. A bridge may have copied it there from the state.
	sendsDefaults bool
}

// request returns the value to send for a row, and whether to send it at all.
// There is no need to if the plan left the row alone or GKE is already there.
// Held differs from before in having what the same request changes under another name.
func (m *merger) request(row *meaning.Row, before, held meaning.Value, c meaning.Change) (meaning.Value, bool) {
	if !row.Changed(c) {
		return held, false
	}
	next := m.merge(row, held, c)
	if row.Same(held, next) || hasOwners(row) && row.Same(m.withoutGKEs(row, held, held), m.withoutGKEs(row, held, next)) {
		return held, false
	}
	return m.outgoing(row, held, withoutMeaningless(row, before, next, c), c), true
}

// merge returns what GKE should hold afterwards.
func (m *merger) merge(row *meaning.Row, held meaning.Value, c meaning.Change) meaning.Value {
	changed := row.Changed(c)
	switch {
	case row.ForceNew, row.Request.InputOnly, row.Ignores(c.Planned) && (row.Ignores(held) || row.IsDefault(held)):
		return held
	case row.Type == meaning.Block && c.Planned.State == meaning.Known:
		return m.mergeBlock(row, held, c, changed)
	case !changed && row.Type.Scalar():
		return m.unchangedScalar(row, held, c)
	case !changed:
		return held
	case row.Type.Scalar():
		return changedScalar(row, c)
	case row.Type == meaning.Block, c.Planned.State == meaning.Unknown, c.Planned.State == meaning.Null && row.Send == meaning.SendEmpty:
		return meaning.Value{}
	case !row.Keyed(), row.Entries.Order == meaning.InOrder:
		// No entry can be told from another, or placed, so the plan gives the whole list.
		return toSend(row, c.Planned)
	default:
		return mergeEntries(row, held, c)
	}
}

func (m *merger) mergeBlock(block *meaning.Row, held meaning.Value, c meaning.Change, changed bool) meaning.Value {
	unasked := held.State == meaning.Null && !changed
	if unasked && c.Config.State != meaning.Known {
		return held
	}
	// When a block is switched on, the state's values for it mean nothing, so its
	// children are compared with what GKE holds. Entries that GKE has got since the plan stay.
	whole := block.HasPresence() && (held.State == meaning.Null || c.Prior.State == meaning.Null)
	items := make([]meaning.Value, len(block.Fields))
	for i, row := range block.Fields {
		child := c.At(i)
		unseen := c.Prior.State == meaning.Null && row.Type == meaning.Blocks && row.Keyed()
		if whole && !unseen && (row.Mode != meaning.Computed || row.IsSet(child.Config)) {
			child.Prior = held.At(i)
		}
		if items[i] = held.At(i); row.Update == "" {
			items[i] = m.merge(row, held.At(i), child)
		}
	}
	if unasked && (block.HasPresence() || !slices.ContainsFunc(items, func(v meaning.Value) bool { return v.State == meaning.Known })) {
		return held // it has not even a written default to send
	}
	for i, row := range block.Fields {
		// GKE may have switched to another member of a one-of since the plan.
		if !row.Changed(c.At(i)) && block.HasRival(i, meaning.Group(items)) {
			items[i] = meaning.Value{}
		}
	}
	return withLiteralDefaults(block, items)
}

// changedScalar returns the planned value, or null if leaving the row out has
// the planned effect and the user did not ask for more.
func changedScalar(row *meaning.Row, c meaning.Change) meaning.Value {
	resets := row.IsUnset(c.Config) && row.IsDefault(c.Planned)
	if !row.IsSet(c.Planned) || resets && !row.Kept {
		return meaning.Value{}
	}
	return c.Planned
}

// unchangedScalar returns what GKE holds, unless the user wrote a value that
// state cannot tell from absence.
func (m *merger) unchangedScalar(row *meaning.Row, held meaning.Value, c meaning.Change) meaning.Value {
	// Under ignore_changes the plan differs from what is written, and wins.
	written := row.IsSet(c.Config) && row.Same(c.Config, c.Planned)
	if written && held.State == meaning.Null && (row.Send == meaning.SendAlways || row.IsDefault(c.Config) && !c.Config.Zero() && m.sendsDefaults) {
		return c.Config
	}
	return held
}

// mergeEntries applies the planned additions, edits and removals to a
// collection. Entries that the plan did not touch stay as GKE has them.
func mergeEntries(row *meaning.Row, held meaning.Value, c meaning.Change) meaning.Value {
	c.Planned = c.Planned.Without(row.Skipped)
	helds, priors, plans := row.ByIdentity(held), row.ByIdentity(c.Prior), row.ByIdentity(c.Planned)
	items := make([]meaning.Value, 0, len(c.Planned.Items)+len(held.Items))
	for _, entry := range c.Planned.Items {
		id := row.Identity(entry)
		if prior, existed := priors[id]; !existed || !row.SameEntry(prior, entry) {
			items = append(items, withoutZeros(row, entry))
		} else if current, ok := helds[id]; ok {
			items = append(items, current)
		}
	}
	for _, entry := range held.Items {
		id := row.Identity(entry)
		_, wasListed := priors[id]
		if _, isListed := plans[id]; !wasListed && !isListed {
			items = append(items, entry)
		}
	}
	return meaning.Group(items)
}

// withoutZeros drops the zeros that the SDK filled into a planned entry. To
// GKE they are the same as absent, so a written one loses nothing.
func withoutZeros(row *meaning.Row, entry meaning.Value) meaning.Value {
	if row.Type != meaning.Blocks {
		return entry
	}
	items := make([]meaning.Value, len(row.Fields))
	for i, f := range row.Fields {
		if v := entry.At(i); !f.Type.Scalar() || !v.Zero() || f.HasPresence() {
			items[i] = toSend(f, v)
		}
	}
	return meaning.Group(items)
}
