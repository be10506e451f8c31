package meaning

import (
	"slices"
	"strings"
)

// IsUnset reports whether v is null, or is one of the spellings of null that
// modules pass, such as "" and []. An unknown value is not unset. Nor is an
// empty map, since that is how labels are cleared, or what SendEmpty gives a meaning.
func (r *Row) IsUnset(v Value) bool {
	switch {
	case v.State != Known:
		return v.State == Null
	case r.Type == Block, r.Type == Map:
		return false
	case !r.Type.Scalar():
		return len(v.Items) == 0 && r.Send != SendEmpty
	case v.Zero():
		return r.zeroIsUnset
	default:
		return v.Str != "" && (v.Str == r.Clear || v.Str == r.Spelling.Unset)
	}
}

// IsSet reports whether v is known and not unset.
func (r *Row) IsSet(v Value) bool { return v.State == Known && !r.IsUnset(v) }

// Effective returns a scalar, or the row's default if the scalar is unset. The
// result is null where absence has no fixed meaning.
func (r *Row) Effective(v Value) Value {
	if r.IsUnset(v) {
		return r.Default
	}
	return v
}

// Canonical returns the spelling of a string that GKE is sent.
func (r *Row) Canonical(text string) string {
	if r.Spelling.Canonical == nil || text == "" {
		return text
	}
	return r.Spelling.Canonical(text)
}

// Same reports whether holding one value has the effect that another asks for,
// however they are spelt. The order matters only to a row with Spelling.Same.
// An unknown value is never the same as any other.
func (r *Row) Same(held, wanted Value) bool {
	switch {
	case r.Mode == Output:
		return true
	case held.State == Unknown, wanted.State == Unknown:
		return false
	case r.Type.Scalar():
		return r.sameScalar(r.Effective(held), r.Effective(wanted))
	case r.Type == Block:
		return held.State == Null && wanted.State == Null ||
			(!r.HasPresence() || held.State == wanted.State) && r.sameFields(held, wanted)
	default:
		return held.WhollyKnown() && wanted.WhollyKnown() && r.sameEntries(held, wanted)
	}
}

// IsDefault reports whether v has the effect that leaving the row out has.
// Entries that GKE may have added do not count.
func (r *Row) IsDefault(v Value) bool {
	if r.HasOwned() {
		v = v.Without(r.MayBeOwned)
	}
	return r.Same(v, Value{}) && !r.turnsOff(v)
}

// turnsOff reports whether v is, or holds, the [] of a list that has entries unless it is written so.
func (r *Row) turnsOff(v Value) bool {
	for i, item := range v.Items {
		if r.Type == Block && r.Fields[i].turnsOff(item) {
			return true
		}
	}
	return r.Send == SendEmpty && v.State == Known && len(v.Items) == 0 && len(r.Removal.To.Items) > 0
}

func (r *Row) sameFields(held, wanted Value) bool {
	for i, f := range r.Fields {
		if !f.Same(held.At(i), wanted.At(i)) {
			return false
		}
	}
	return true
}

func (r *Row) sameScalar(held, wanted Value) bool {
	switch {
	case held.State != wanted.State:
		return !r.HasPresence() && held.Zero() && wanted.Zero()
	case r.Type == Float:
		// GKE stores float32, so it echoes fewer digits than were sent.
		return float32(held.Float) == float32(wanted.Float)
	case r.Type.Text():
		return r.sameText(held.Str, wanted.Str)
	default:
		return held.Bool == wanted.Bool && held.Int == wanted.Int
	}
}

func (r *Row) sameText(held, wanted string) bool {
	held, wanted = r.Canonical(held), r.Canonical(wanted)
	switch {
	case held == wanted, r.Spelling.Same != nil && r.Spelling.Same(held, wanted):
		return true
	case r.Type == Caseless:
		return strings.EqualFold(held, wanted)
	case r.Type == CPUSet:
		a, aOK := parseCPUSet(held)
		b, bOK := parseCPUSet(wanted)
		return aOK && bOK && slices.Equal(a, b)
	default:
		a, aOK := r.Type.Magnitude(Text(held))
		b, bOK := r.Type.Magnitude(Text(wanted))
		return aOK && bOK && a == b
	}
}
