package meaning

import (
	"slices"
	"strconv"
)

// State tells an absent value from a present one, and from one not yet known.
type State uint8

// The states.
const (
	Null State = iota
	Known
	Unknown
)

// Value is a row's value in a configuration, a state or an API object.
// The row's Type says which fields apply. The zero Value is null.
type Value struct {
	State State
	// Claim and Alias are set in a prior state, from the record. Alias is the
	// one of Spelling.Aliases that was written for the value.
	Claim Claim
	Alias string

	Bool  bool
	Int   int64
	Float float64
	Str   string
	// Key is set on the entries of a map.
	Key string
	// Items holds a block's children in row order, or a collection's entries.
	Items []Value
}

// AnyAlias is the Alias of a value from before the record began.
const AnyAlias = "*"

// Text returns a known string.
func Text(s string) Value { return Value{State: Known, Str: s} }

// Group returns a known block or collection.
func Group(items []Value) Value { return Value{State: Known, Items: items} }

// At returns child i. It is null in a null block, and unknown in an unknown one.
func (v Value) At(i int) Value {
	if v.State == Known && i >= 0 && i < len(v.Items) {
		return v.Items[i]
	}
	if v.State == Unknown {
		return Value{State: Unknown}
	}
	return Value{}
}

// Descend returns a nested value, by the positions that [Row.Find] gave for its path.
func (v Value) Descend(steps []int) Value {
	for _, i := range steps {
		v = v.At(i)
	}
	return v
}

// With returns a copy of a block in which the row at steps has a new value.
func (r *Row) With(block Value, steps []int, v Value) Value {
	if len(steps) == 0 {
		return v
	}
	items := make([]Value, len(r.Fields))
	copy(items, block.Items)
	items[steps[0]] = r.Fields[steps[0]].With(items[steps[0]], steps[1:], v)
	return Group(items)
}

// Clone returns a deep copy.
func (v Value) Clone() Value {
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = item.Clone()
	}
	return v
}

// Zero reports whether a scalar is false, 0 or "". Null and unknown ones are.
func (v Value) Zero() bool {
	return !v.Bool && v.Int == 0 && v.Float == 0 && v.Str == ""
}

// WhollyKnown reports whether nothing in v is unknown.
func (v Value) WhollyKnown() bool {
	return v.State != Unknown && !slices.ContainsFunc(v.Items, func(item Value) bool { return !item.WhollyKnown() })
}

// Format spells a known scalar as HCL would.
func (r *Row) Format(v Value) string {
	if r.Sensitive {
		return "(sensitive value)"
	}
	switch r.Type {
	case Bool:
		return strconv.FormatBool(v.Bool)
	case Int:
		return strconv.FormatInt(v.Int, 10)
	case Float:
		return strconv.FormatFloat(v.Float, 'g', -1, 64)
	default:
		return strconv.Quote(v.Str)
	}
}
