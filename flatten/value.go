package flatten

import (
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// reading is one row on its way from a reply into the state.
type reading struct {
	// row is as GKE's object places it, and planRow as a plan will.
	row, planRow *meaning.Row
	// listed is the row's value in the state or the plan.
	held, listed meaning.Value
	// first is set on create and on import, when there is no state to go by.
	first bool
}

func (r reading) child(i int) reading {
	return reading{r.row.Fields[i], r.planRow.Fields[i], r.held.At(i), r.listed.At(i), r.first}
}

// state returns the value to store.
func (r reading) state() meaning.Value {
	switch {
	case r.row.Type.Scalar():
		return r.scalar()
	case r.row.Type == meaning.Block && r.showsBlock():
		return r.fields()
	case r.row.Type == meaning.Block:
		return meaning.Value{}
	case r.row.Type == meaning.Map:
		return r.held
	default:
		return r.list()
	}
}

func (r reading) scalar() meaning.Value {
	switch {
	case (r.row.Request.InputOnly || r.row.Request.Unread) && r.listed.State == meaning.Known && (!r.first || !r.listed.Zero()):
		return r.listed
	case r.row.Ignores(r.listed) && !r.planRow.Ignores(r.listed) && r.row.IsDefault(r.held):
		// The schema lacks the attribute that would tell a plan that this value is no change.
		return r.listed
	default:
		return r.row.Effective(r.held)
	}
}

// showsBlock reports whether the state gets an element for a block. A Computed block
// that GKE omits gets one of effective values, so that written defaults plan nothing
// and false can be planned. The exception is a block that is ForceNew or has a Required
// child, since a configuration could not repeat that element.
func (r reading) showsBlock() bool {
	row := r.row
	strict := row.ForceNew || slices.ContainsFunc(row.Fields, func(f *meaning.Row) bool { return f.Mode == meaning.Required })
	if r.held.State == meaning.Null {
		// Blocks of Resettable rows are many and mostly unused, and the SDK's cost grows with each one in the state.
		unused := slices.ContainsFunc(row.Fields, func(f *meaning.Row) bool { return f.Mode == meaning.Resettable })
		return row.Mode == meaning.Computed && row.OneOf == "" && !row.HasPresence() && !strict && !unused
	}
	// GKE returns {} for many messages that nobody set.
	empty := !row.HasPresence() && !slices.ContainsFunc(r.held.Items, func(v meaning.Value) bool { return !v.Zero() || len(v.Items) > 0 })
	return !strict || !empty || !row.IsDefault(r.held) || r.listed.State == meaning.Known
}

func (r reading) fields() meaning.Value {
	items := make([]meaning.Value, len(r.row.Fields))
	for i := range items {
		if !r.row.Displaced(i, r.held) {
			items[i] = r.child(i).state()
		}
	}
	return meaning.Group(items)
}

func (r reading) list() meaning.Value {
	row, entries := r.row, slices.Clone(r.held.Items)
	switch {
	case len(entries) == 0 && len(r.listed.Without(row.Skipped).Items) == 0:
		return r.listed // entries that stand for none stay as they were written
	case row.Keyed() && row.Entries.Order != meaning.InOrder && row.Mode != meaning.Output && len(r.listed.Items) > 0:
		entries = arrange(row, r.held, r.listed, func(meaning.Value) bool { return true })
	}
	for i, entry := range entries {
		if row.Type == meaning.Blocks {
			entries[i] = reading{row: row, planRow: r.planRow, held: entry}.fields()
		}
	}
	return meaning.Group(entries)
}

// arrange returns the held entries that are listed, in the listed order, and
// then the others that adopt accepts.
func arrange(row *meaning.Row, held, listed meaning.Value, adopt func(meaning.Value) bool) []meaning.Value {
	pending := row.ByIdentity(held)
	entries := make([]meaning.Value, 0, len(held.Items))
	take := func(like meaning.Value) {
		id := row.Identity(like)
		if entry, ok := pending[id]; ok {
			entries = append(entries, entry)
			delete(pending, id)
		}
	}
	for _, entry := range listed.Items {
		take(entry)
	}
	for _, entry := range held.Items {
		if adopt(entry) {
			take(entry)
		}
	}
	return entries
}
