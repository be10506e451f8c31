package meaning

import (
	"reflect"
	"slices"
	"strings"
)

// Surroundings is a block with its change, inside those that enclose it.
type Surroundings struct {
	Row    *Row
	Change Change
	Outer  *Surroundings
}

// changes reports whether the row at a path changes, in the nearest block that has it.
func (s *Surroundings) changes(path string) bool {
	path, fromTop := strings.CutPrefix(path, "/")
	for ; s != nil; s = s.Outer {
		if fromTop && s.Outer != nil {
			continue
		}
		if row, steps := s.Row.Find(path); row != nil {
			return row.Changed(s.Change.Descend(steps))
		}
		name, child, _ := strings.Cut(path, ".")
		if i := s.Row.Index(name); i >= 0 && s.Row.Fields[i].Type == Blocks {
			return s.Row.Fields[i].changesInEntries(child, s.Change.At(i))
		}
	}
	return false
}

// changesInEntries reports whether an entry comes or goes, or changes one of its children.
func (r *Row) changesInEntries(child string, c Change) bool {
	i, priors := r.Index(child), r.ByIdentity(c.Prior)
	return len(priors) != len(c.Planned.Items) || slices.ContainsFunc(c.Planned.Items, func(entry Value) bool {
		prior, existed := priors[r.Identity(entry)]
		return !existed || i >= 0 && r.Fields[i].Changed(Change{Prior: prior, Planned: entry}.At(i))
	})
}

// pending reports whether a value in one of the blocks is not known yet.
func (s *Surroundings) pending() bool {
	return s != nil && (s.Change.Config.State == Known && !s.Change.Config.WhollyKnown() || s.Outer.pending())
}

// Forecast returns what the state will hold once a change has been applied, and
// is unknown where only GKE can tell. A row that stays as it is keeps its prior
// value, spelling and all. Fresh means that the enclosing block has no prior state.
func (r *Row) Forecast(c Change, fresh bool, around *Surroundings) Value {
	return r.forecast(c, fresh, r.Changed(c), around)
}

// forecast is told whether the row's request is sent. If it is, the written
// defaults in it show too, though they alone would be no change.
func (r *Row) forecast(c Change, fresh, sent bool, around *Surroundings) Value {
	unknown, unwritten, overridden := Value{State: Unknown}, r.Mode == Output || r.Blank(c.Config), r.Variant.Settable == Overridden
	switch {
	case r.spellsUnset(c.Config) && c.Config.Str != c.Prior.Str && (fresh || sent) && r.Follows == nil && (r.Changed(c) || r.IsDefault(c.Prior)):
		if !fresh && !r.Changed(c) && around.pending() {
			return unknown
		}
		return c.Config
	case (unwritten || overridden) && r.follows(c, fresh, sent, around), fresh && overridden:
		return unknown
	case fresh && r.Blank(c.Planned) && (r.filledIn() || r.Removal.To.State == Unknown || r.HasOwned() && r.Entries.AllIn == ""):
		return unknown
	case r.Type == Block && c.Planned.State == Known:
		return r.forecastBlock(c, fresh, sent, around)
	case !fresh && !r.Changed(c):
		return c.Prior
	case c.Planned.State == Unknown, r.Type == Block:
		return c.Planned
	case r.Type.Scalar():
		return r.forecastScalar(c.Planned)
	case !fresh && r.Type != Map && !c.Config.WhollyKnown() && c.Config.State == Known:
		// It may turn out to be the prior list in another order.
		return unknown
	default:
		return r.forecastEntries(c)
	}
}

// OwnRequest in Follows stands for the row's own request, in which GKE fills it in if it has no value.
const OwnRequest = "."

// follows reports whether GKE may give an unwritten row another value than the change asks for.
func (r *Row) follows(c Change, fresh, sent bool, around *Surroundings) bool {
	// A value that is ignored where any can be set is one that GKE fills in.
	if filled := r.Variant.Ignored != nil && r.Variant.Settable == Always; fresh || filled && sent && r.IsUnset(c.Prior) {
		return filled || r.Follows != nil
	}
	leads := func(path string) bool {
		return around.changes(path) || path == OwnRequest && sent && r.IsUnset(c.Prior)
	}
	// A held value is dropped when its condition no longer holds.
	ruledOut := r.Request.OnlyWith.Row != "" && r.IsSet(c.Prior) && around.changes(r.Request.OnlyWith.Row)
	return ruledOut || (!r.ForceNew || r.Mode == Output) && slices.ContainsFunc(r.Follows, leads)
}

func (r *Row) forecastBlock(c Change, fresh, sent bool, around *Surroundings) Value {
	added := !fresh && c.Prior.State != Known
	switch {
	case added && !sent:
		return c.Prior
	case added && c.Config.State == Known && (!c.Config.WhollyKnown() || !r.Changed(c) && around.pending()):
		// It may turn out to hold defaults alone, in a request that is not sent.
		return Value{State: Unknown}
	default:
		return r.forecastFields(c, fresh || added, sent, around)
	}
}

func (r *Row) forecastFields(c Change, fresh, sent bool, around *Surroundings) Value {
	inner := &Surroundings{r, c, around}
	items := make([]Value, len(r.Fields))
	for i, f := range r.Fields {
		switch child := c.At(i); {
		case !r.Displaced(i, c.Planned) || !r.HasRival(i, c.Config), f.Variant.Settable == Overridden:
			// A member of a one-of has had no value of its own while a rival was set.
			freed := r.rival(i, c.Prior, (*Row).IsSet) && !r.rival(i, c.Planned, (*Row).IsSet)
			if freed && f.Blank(child.Config) {
				child.Planned = Value{}
			}
			items[i] = f.forecast(child, fresh || freed, sent, inner)
		case child.Prior.State == Null || f.Type.Scalar() && child.Prior.Zero():
			items[i] = child.Prior
		}
	}
	if !fresh && reflect.DeepEqual(items, c.Prior.Items) {
		return c.Prior
	}
	return Group(items)
}

func (r *Row) forecastScalar(planned Value) Value {
	switch {
	case r.Unsendable(planned):
		return r.Default
	case r.Ignores(planned), r.IsUnset(planned) && r.Send == SendAlways && r.Default.State == Null:
		return Value{State: Unknown}
	case r.IsUnset(planned) && r.hidesDefault():
		return Text("")
	case r.IsUnset(planned):
		return r.Default
	case r.hidesDefault() && r.IsDefault(planned), r.Spelling.Inexact != nil && r.Spelling.Inexact(planned.Str), slices.Contains(r.Spelling.Aliases, planned.Str):
		return Value{State: Unknown}
	default:
		planned.Str = r.Canonical(planned.Str)
		return planned
	}
}

func (r *Row) forecastEntries(c Change) Value {
	items := make([]Value, 0, len(c.Planned.Items))
	for i, entry := range c.Planned.Items {
		switch {
		case r.Type == Blocks:
			// What the entry keeps of a prior one is in it already.
			entry = r.forecastFields(Change{Planned: entry, Config: c.Config.At(i)}, true, true, nil)
		case entry.State == Known:
			entry.Str = r.Canonical(entry.Str)
		}
		items = append(items, entry)
	}
	return Group(items)
}

// Settle returns what to carry out for a row, given what the plan showed and the
// forecast of what the configuration asks for. They differ under ignore_changes,
// and the plan then wins. But Terraform ignores by position, so in a pool that has
// moved the plan has a neighbour's value, and there the pool keeps its own.
func (r *Row) Settle(c Change, forecast, shown Value, moved bool) Value {
	switch {
	case shown.State == Unknown, r.Mode == Output:
		return c.Planned
	case r.Type == Block && shown.State == Known && c.Planned.State == Known:
		items := make([]Value, len(r.Fields))
		for i, f := range r.Fields {
			items[i] = f.Settle(c.At(i), forecast.At(i), shown.At(i), moved)
		}
		return Group(items)
	case r.shows(forecast, shown):
		return c.Planned
	case !moved && r.Entries.AllIn == "" && !r.shows(c.Prior, shown):
		return shown
	default:
		return c.Prior
	}
}

// shows reports whether a plan has this very value, to the letter. The plan may be unknown in parts.
func (r *Row) shows(v, shown Value) bool {
	fields := func(v, shown Value) bool {
		for i, f := range r.Fields {
			if !f.shows(v.At(i), shown.At(i)) {
				return false
			}
		}
		return true
	}
	scalar := func(v, shown Value) bool {
		return v.Bool == shown.Bool && v.Int == shown.Int && v.Float == shown.Float && v.Str == shown.Str && v.Key == shown.Key
	}
	entry := scalar
	if r.Type == Blocks {
		entry = fields
	}
	switch {
	case shown.State == Unknown, r.Mode == Output:
		return true
	case v.State == Unknown:
		return false
	case r.Type.Scalar():
		return scalar(v, shown)
	case r.Type == Block:
		return v.State == shown.State && fields(v, shown)
	case r.Entries.Order == InOrder:
		return slices.EqualFunc(v.Items, shown.Items, entry)
	default:
		// A set holds a repeated entry once.
		lacks := func(list Value, match func(Value) bool) bool { return !slices.ContainsFunc(list.Items, match) }
		return !slices.ContainsFunc(v.Items, func(a Value) bool { return lacks(shown, func(b Value) bool { return entry(a, b) }) }) &&
			!slices.ContainsFunc(shown.Items, func(b Value) bool { return lacks(v, func(a Value) bool { return entry(a, b) }) })
	}
}
