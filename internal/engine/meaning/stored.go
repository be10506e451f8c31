package meaning

import "slices"

// Reading is one row on its way from a reply into the state.
type Reading struct {
	// Row is as GKE's object places it, and PlanRow as a plan will.
	Row, PlanRow *Row
	// Listed is the row's value in the state or the plan.
	Held, Listed Value
	// First is set on create and on import, when there is no state to go by.
	First bool
}

func (r Reading) child(i int) Reading {
	return Reading{r.Row.Fields[i], r.PlanRow.Fields[i], r.Held.At(i), r.Listed.At(i), r.First}
}

// Stored returns the value for the state.
func (r Reading) Stored() Value {
	switch {
	case r.Row.Type.Scalar():
		return r.scalar()
	case r.Row.Type == Block && r.showsBlock():
		return r.fields()
	case r.Row.Type == Block:
		return Value{}
	case r.Row.Type == Map:
		return r.Held
	default:
		return r.list()
	}
}

func (r Reading) scalar() Value {
	row := r.Row
	switch {
	case row.hidesDefault() && r.Held.State == Null && !row.spellsUnset(r.Listed):
		return Text("")
	case r.Listed.State != Known, row.Mode == Output:
	case (row.Request.InputOnly || row.Request.Unread) && (!r.First || !r.Listed.Zero()):
		return r.Listed
	case row.Ignores(r.Listed) && !r.PlanRow.Ignores(r.Listed) && row.IsDefault(r.Held):
		// The schema lacks the attribute that would tell a plan that this value is no change.
		return r.Listed
	case !r.Listed.Zero() && row.Spelling.Same == nil && row.Spelling.Canonical == nil && row.Same(r.Held, r.Listed):
		// What was written reads back as written, so that the plan comes true.
		return r.Listed
	case r.Held.Str != "" && row.Canonical(r.Held.Str) == r.Listed.Str, row.spellsUnset(r.Listed) && row.IsDefault(r.Held), r.Held.State == Null && r.Listed.Str != "" && row.IsDefault(r.Listed):
		return r.Listed
	}
	return row.Effective(r.Held)
}

// hidesDefault is for a string whose removal replaces the resource. Its Default stays out of
// the state, where upstream would take it for a value that the configuration has removed.
func (r *Row) hidesDefault() bool { return r.ForceNew && r.Mode != Computed && r.Default.Str != "" }

// spellsUnset reports whether a string is a name for "none", such as an enum's UNSPECIFIED.
func (r *Row) spellsUnset(v Value) bool { return v.Str != "" && r.IsUnset(v) }

// showsBlock reports whether the state gets an element for a block. A Computed block
// that GKE omits gets one of effective values, so that written defaults plan nothing
// and false can be planned. The exception is a block that is ForceNew or has a Required
// child with no Default, since a configuration could not repeat that element.
func (r Reading) showsBlock() bool {
	row := r.Row
	switch {
	case row.HasPresence():
		return r.Held.State == Known
	case r.Listed.State == Known, !row.IsDefault(r.Held), slices.ContainsFunc(r.Held.Items, saysSomething), r.First && row.switchedOff(r.Held):
		return true
	}
	// GKE returns {} for many messages that nobody set. An absent block of options with
	// no default to tell stays out too, since the SDK's cost grows with each one in the state.
	has := func(test func(*Row) bool) bool { return slices.ContainsFunc(row.Fields, test) }
	tells := has(func(f *Row) bool { return !f.Default.Zero() }) || !has(func(f *Row) bool { return f.Mode == Optional || f.Mode == Resettable })
	return row.filledIn() && row.OneOf == "" && !row.ForceNew && !has(func(f *Row) bool { return f.Mode == Required && f.Default.State == Null }) &&
		(tells || row.Shown || r.Held.State == Known)
}

// switchedOff reports whether GKE's {} for a block is what writing its Required child leaves,
// as "enabled = false" does. An import then shows the block, as the create did.
func (r *Row) switchedOff(held Value) bool {
	if held.State != Known || r.ForceNew && r.Mode != Computed {
		return false
	}
	for i, f := range r.Fields {
		flag := f.Type.Scalar() && (f.Type == Bool || f.Default.State == Known || f.Send == SendEmpty)
		if f.Mode == Required && (flag || r.Mode == Computed && f.switchedOff(held.At(i))) {
			return true
		}
	}
	return false
}

// filledIn reports whether the state can show a value that was not written, from the first read on.
func (r *Row) filledIn() bool {
	return r.Mode == Computed || r.Mode == Output || r.Shown || r.Literal && slices.ContainsFunc(r.Fields, func(f *Row) bool { return !f.Default.Zero() })
}

func saysSomething(v Value) bool {
	return v.State == Known && (v.Items == nil || slices.ContainsFunc(v.Items, saysSomething))
}

func (r Reading) fields() Value {
	items := make([]Value, len(r.Row.Fields))
	for i := range items {
		child := r.child(i)
		if !r.Row.Displaced(i, r.Held) && (!child.Row.Shown || r.Row.Admits(i, r.Held) || child.Held.State == Known) {
			items[i] = child.Stored()
		}
	}
	return Group(items)
}

// list returns the entries in the order in which they are listed, unless GKE's order means something.
func (r Reading) list() Value {
	row := r.Row
	if len(r.Held.Items) == 0 && row.Blank(r.Listed) {
		return r.Listed // entries that stand for none stay as they were written
	}
	entries := make([]Value, 0, len(r.Held.Items))
	add := func(held, listed Value) {
		if row.Type == Blocks {
			held = Reading{Row: row, PlanRow: r.PlanRow, Held: held, Listed: listed, First: r.First}.fields()
		}
		entries = append(entries, held)
	}
	positions := row.positions(r.Held, r.Listed)
	for i, j := range positions {
		if listed := r.Listed.Items[i]; j >= 0 {
			add(r.Held.Items[j], listed)
		} else if row.Skipped(listed) && !row.Blank(r.Listed) {
			entries = append(entries, listed)
		}
	}
	for j, held := range r.Held.Items {
		if !slices.Contains(positions, j) {
			add(held, Value{})
		}
	}
	return Group(entries)
}

// positions returns for each listed entry the position of the held one that it is, or -1.
func (r *Row) positions(held, listed Value) []int {
	switch {
	case r.Mode == Output:
		return nil
	case r.Entries.Order == InOrder:
		positions := make([]int, min(len(held.Items), len(listed.Items)))
		for i := range positions {
			positions[i] = i
		}
		return positions
	case r.Keyed():
		return Match(held.Items, listed.Items, func(a, b Value) bool { return r.Identity(a) == r.Identity(b) })
	default:
		return Match(held.Items, listed.Items, func(a, b Value) bool { return r.SameEntry(a, withKnown(a, b)) })
	}
}

// withKnown fills what is unknown in v from held.
func withKnown(held, v Value) Value {
	if v.State == Unknown {
		return held
	}
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = withKnown(held.At(i), item)
	}
	return v
}
