package meaning

import "slices"

// Claim is what the record says of a value in the prior state.
type Claim uint8

// The claims.
const (
	// Presumed is for a value of which no record speaks, so that its row's Mode decides.
	Presumed Claim = iota
	// Undeclared values were written by no configuration, and are never touched.
	Undeclared
	// Pinned values were written, and stay when they are left out.
	Pinned
	// Declared values were written, and leaving them out undoes them.
	Declared
)

// Removal is container.Removal.
type Removal struct {
	Stays      bool
	Guard      string
	To         Value
	By, Unless []string
	WithBlock  bool
}

// Blank reports whether a configuration says nothing of a row. That takes in
// {} and blocks that stand for none, which modules pass for want of null.
func (r *Row) Blank(config Value) bool {
	if config.State == Known && r.Type.Collection() && r.Send != SendEmpty {
		return !slices.ContainsFunc(config.Items, func(entry Value) bool { return !r.Skipped(entry) })
	}
	return r.IsUnset(config)
}

// IsFiller reports whether an entry of a list of strings is the "" that modules pass for
// none. In a list whose order matters, such as a script's arguments, it is an entry.
func (r *Row) IsFiller(entry Value) bool {
	return r.Type == Strings && r.Entries.Order != InOrder && entry.State == Known && entry.Str == ""
}

// Undoable reports whether GKE has a default that the row can go back to, and leaving it out may ask for that.
func (r *Row) Undoable() bool {
	switch {
	case r.Mode == Output, r.Request.InputOnly, r.Removal.Stays, r.Removal.Guard != "":
		return false
	case r.Mode != Computed:
		return true
	case r.ForceNew:
		return false
	case r.Type == Block, r.Default.State == Known, r.Removal.To.State != Null:
		return true
	default:
		return !r.KeptByItself() && (r.Update == "" || r.Type == Map)
	}
}

// removes reports whether a blank configuration undoes the prior value.
func (r *Row) removes(config, prior Value) bool {
	switch prior.Claim {
	case Presumed:
		return r.Mode != Computed && r.Undoable() || r.empties(config) && r.Type == Map
	case Pinned:
		return r.empties(config)
	default:
		return prior.Claim == Declared
	}
}

// empties reports whether a blank value spells out that there is to be none: no
// entries, or a count of 0. That is a change even where leaving the row out is none.
func (r *Row) empties(config Value) bool {
	return config.State == Known && r.Removal.Guard == "" && !r.Request.InputOnly &&
		(r.Type == Map || r.Type == Int && r.ForceNew || r.Type == Blocks && len(config.Items) > 0)
}

// Undo returns what a removed row is to become. That is unknown where GKE chooses.
func (r *Row) Undo(prior Value) Value { return r.undo(prior, true) }

// undo is told whether it may ask for a replacement. Removing a Computed block does so only for Removal.WithBlock.
func (r *Row) undo(prior Value, mayReplace bool) Value {
	switch {
	case r.Type == Block:
		return r.undoBlock(prior, mayReplace && r.Mode != Computed)
	case r.Removal.To.State != Null && !r.IsDefault(prior):
		return r.Removal.To
	case r.Type.Scalar() && r.Default.State == Known && r.OneOf == "" && (r.Mode == Computed || r.Kept):
		return r.Default
	case r.Type == Map && r.Mode == Computed:
		return r.withOthers(Group(nil), prior)
	case r.Mode != Computed:
		return r.withOthers(Value{}, prior)
	case r.IsUnset(prior):
		return prior
	default:
		return Value{State: Unknown}
	}
}

// undoBlock undoes what was written in a block. The rest stays, unless it cannot be had without that.
func (r *Row) undoBlock(prior Value, mayReplace bool) Value {
	needsAll := r.HasPresence() || r.ForceNew || slices.ContainsFunc(r.Fields, func(f *Row) bool { return f.Mode == Required })
	if prior.State != Known || needsAll && r.Mode != Computed && !r.Shown {
		return Value{}
	}
	items := slices.Clone(prior.Items)
	for i, f := range r.Fields {
		// A Computed child that cannot be removed by itself still goes with its block.
		goes := r.Mode != Computed && f.Mode == Computed && !f.ForceNew && items[i].Claim != Undeclared
		if goes || f.removes(Value{}, items[i]) && (mayReplace || !f.ForceNew || f.Removal.WithBlock) {
			items[i] = f.undo(items[i], mayReplace)
		}
	}
	if undone := r.withoutRuledOut(Value{}, prior, Group(items)); r.filledIn() || r.Kept && r.Clear == "" || !r.IsDefault(undone) {
		return undone
	}
	return Value{}
}
