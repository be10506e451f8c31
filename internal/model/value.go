package model

import (
	"strconv"
	"strings"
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
// Its Node says which fields apply. The zero Value is absent.
type Value struct {
	State State
	Bool  bool
	Int   int64
	Float float64
	Str   string
	// Key is set on the entries of a map.
	Key string
	// Items holds a block's children in row order, or a collection's entries.
	Items []Value
}

// Text returns a known string.
func Text(s string) Value { return Value{State: Known, Str: s} }

// Group returns a known block or collection.
func Group(items []Value) Value { return Value{State: Known, Items: items} }

// At returns child i. The children of an absent or unknown block are likewise.
func (v Value) At(i int) Value {
	if v.State == Known && i >= 0 && i < len(v.Items) {
		return v.Items[i]
	}
	if v.State == Unknown {
		return Value{State: Unknown}
	}
	return Value{}
}

// Zero reports whether a scalar is false, 0 or "".
func (v Value) Zero() bool {
	return !v.Bool && v.Int == 0 && v.Float == 0 && v.Str == ""
}

// WhollyKnown reports whether nothing in v is unknown.
func (v Value) WhollyKnown() bool {
	for _, item := range v.Items {
		if !item.WhollyKnown() {
			return false
		}
	}
	return v.State != Unknown
}

// Format spells a known scalar as HCL would.
func (n *Node) Format(v Value) string {
	switch n.Kind {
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

// Identity returns what tells an entry of a collection from the others.
// A taint's is "key:effect".
func (n *Node) Identity(entry Value) string {
	switch n.Kind {
	case Map:
		return entry.Key
	case Strings:
		return entry.Str
	default:
		parts := make([]string, len(n.Key))
		for i, k := range n.Key {
			parts[i] = entry.At(k).Str
		}
		return strings.Join(parts, ":")
	}
}

// Entries indexes a collection by identity.
func (n *Node) Entries(v Value) map[string]Value {
	entries := make(map[string]Value, len(v.Items))
	for _, entry := range v.Items {
		entries[n.Identity(entry)] = entry
	}
	return entries
}

// Owns reports whether GKE adds the entry by itself.
func (n *Node) Owns(entry Value) bool {
	id := n.Identity(entry)
	for _, own := range n.Owned {
		if id == own || n.Kind == Blocks && entry.At(n.Key[0]).Str == own {
			return true
		}
	}
	return false
}
