package expand

import (
	"github.com/gkeshim/gkeshim/internal/change"
	"github.com/gkeshim/gkeshim/internal/model"
)

// merger computes an update: what GKE holds, plus the planned changes.
type merger struct {
	autopilot bool
	hardware  hardware
}

// request returns the value to send for a row, and whether to send it at all.
// There is no need to if the plan left the row alone or GKE is already there.
func (m merger) request(n *model.Node, held model.Value, c change.Change) (model.Value, bool) {
	if !changed(n, c) {
		return held, false
	}
	next := m.merge(n, held, c)
	if n.Same(held, next) || n.Owned != nil && n.Same(m.withoutOwn(n, held, held, c), m.withoutOwn(n, held, next, c)) {
		return held, false
	}
	return m.outgoing(n, held, next, c), true
}

// changed reports whether the plan showed a change in meaning.
func changed(n *model.Node, c change.Change) bool {
	switch {
	case n.Mode == model.Computed && n.OneOf == "" && n.Blank(c.Planned):
		return false
	case n.Kind != model.Block || c.Planned.State != model.Known:
		return !n.Same(c.Prior, c.Planned)
	}
	for i, f := range n.Fields {
		if changed(f, c.At(i)) {
			return true
		}
	}
	return n.Presence && c.Prior.State != model.Known
}

// merge returns what GKE should hold afterwards.
func (m merger) merge(n *model.Node, held model.Value, c change.Change) model.Value {
	isChanged := changed(n, c)
	switch {
	case n.Kind == model.Block && c.Planned.State == model.Known:
		return m.mergeBlock(n, held, c, isChanged)
	case !isChanged && n.Kind.Scalar():
		return pin(n, held, c)
	case !isChanged:
		return held
	case n.Kind.Scalar():
		return planned(n, c)
	case n.Kind == model.Block, c.Planned.State == model.Unknown:
		return model.Value{}
	default:
		return mergeEntries(n, held, c)
	}
}

func (m merger) mergeBlock(n *model.Node, held model.Value, c change.Change, isChanged bool) model.Value {
	if held.State == model.Null && !isChanged {
		return held
	}
	// A block that is being switched on has nothing to add its changes to.
	whole := n.Presence && (held.State == model.Null || c.Prior.State == model.Null)
	items := make([]model.Value, len(n.Fields))
	for i, f := range n.Fields {
		child := c.At(i)
		if whole && (f.Mode != model.Computed || f.Says(child.Config)) {
			child.Prior = held.At(i)
		}
		items[i] = m.merge(f, held.At(i), child)
	}
	for i, f := range n.Fields {
		// GKE may have switched to another member since the plan.
		if f.OneOf != "" && !changed(f, c.At(i)) && n.Displaced(i, model.Group(items)) {
			items[i] = model.Value{}
		}
		if f.Needs != "" && items[i].State == model.Known {
			if j := n.Index(f.Needs); j >= 0 && items[j].State == model.Null {
				items[j] = n.Fields[j].Default
			}
		}
	}
	return complete(n, items)
}

// planned returns a changed scalar's new value, or nothing if leaving it out
// has the planned effect and the user did not ask for more.
func planned(n *model.Node, c change.Change) model.Value {
	resetToDefault := n.Blank(c.Config) && n.Same(c.Planned, model.Value{})
	if !n.Says(c.Planned) || resetToDefault && !n.Merged {
		return model.Value{}
	}
	return c.Planned
}

// pin returns an unchanged scalar's value. That is what GKE holds, unless the
// user wrote a value that state cannot tell from absence.
func pin(n *model.Node, held model.Value, c change.Change) model.Value {
	// Under ignore_changes the plan differs from what is written, and wins.
	written := n.Says(c.Config) && n.Same(c.Config, c.Planned)
	absentDefault := held.State == model.Null && n.Same(c.Config, held) && !c.Config.Zero()
	if written && (n.Always || absentDefault) {
		return c.Config
	}
	return held
}

// mergeEntries applies the planned additions, edits and removals to a
// collection. Entries that the plan did not touch stay as GKE has them.
func mergeEntries(n *model.Node, held model.Value, c change.Change) model.Value {
	helds, priors, plans := n.Entries(held), n.Entries(c.Prior), n.Entries(c.Planned)
	items := make([]model.Value, 0, len(c.Planned.Items)+len(held.Items))
	for _, entry := range c.Planned.Items {
		id := n.Identity(entry)
		prior, existed := priors[id]
		if !existed || !n.SameEntry(prior, entry) {
			if n.Kind == model.Blocks {
				entry = withoutZeros(n, entry)
			}
			items = append(items, entry)
		} else if current, ok := helds[id]; ok {
			items = append(items, current)
		}
	}
	for _, entry := range held.Items {
		id := n.Identity(entry)
		_, wasListed := priors[id]
		if _, isListed := plans[id]; !wasListed && !isListed {
			items = append(items, entry)
		}
	}
	return model.Group(items)
}

// withoutZeros drops the zeros that the SDK filled into a planned entry. To
// GKE they are the same as absent, so a written one loses nothing.
func withoutZeros(n *model.Node, entry model.Value) model.Value {
	items := make([]model.Value, len(n.Fields))
	for i, f := range n.Fields {
		if v := entry.At(i); !f.Kind.Scalar() || !v.Zero() || f.Presence {
			items[i] = fresh(f, v)
		}
	}
	return model.Group(items)
}
