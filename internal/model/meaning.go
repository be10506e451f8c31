package model

import (
	"slices"
	"strings"
)

// Blank reports whether v says nothing: it is absent, or it is one of the
// spellings of "unset" that modules pass, such as "" and []. An empty map is
// not blank, since that is how labels are cleared.
func (n *Node) Blank(v Value) bool {
	switch {
	case v.State != Known:
		return v.State == Null
	case n.Kind == Block, n.Kind == Map:
		return false
	case !n.Kind.Scalar():
		return len(v.Items) == 0
	case v.Zero():
		return n.ZeroUnset
	default:
		return v.Str != "" && (v.Str == n.Clear || v.Str == n.Unspecified)
	}
}

// Says reports whether v is known and not blank.
func (n *Node) Says(v Value) bool { return v.State == Known && !n.Blank(v) }

// Effective returns what a scalar amounts to. It is absent where absence has
// no fixed meaning.
func (n *Node) Effective(v Value) Value {
	if n.Blank(v) {
		return n.Default
	}
	return v
}

// Same reports whether a and b have the same effect, however they are spelt.
// An unknown value is the same as nothing.
func (n *Node) Same(a, b Value) bool {
	switch {
	case n.Mode == Output:
		return true
	case a.State == Unknown, b.State == Unknown:
		return false
	case n.Kind.Scalar():
		return n.sameScalar(n.Effective(a), n.Effective(b))
	case n.Kind == Block:
		return (!n.Presence || a.State == b.State) && n.sameFields(a, b)
	}
	if !a.WhollyKnown() || !b.WhollyKnown() {
		return false
	}
	as, bs := n.Entries(a), n.Entries(b)
	for id, entry := range as {
		if other, ok := bs[id]; !ok || !n.SameEntry(entry, other) {
			return false
		}
	}
	return len(as) == len(bs)
}

// SameEntry compares two entries of a collection.
func (n *Node) SameEntry(a, b Value) bool {
	if n.Kind == Blocks {
		return n.sameFields(a, b)
	}
	return a.Str == b.Str
}

func (n *Node) sameFields(a, b Value) bool {
	for i, f := range n.Fields {
		if !f.Same(a.At(i), b.At(i)) {
			return false
		}
	}
	return true
}

func (n *Node) sameScalar(a, b Value) bool {
	if a.State != b.State {
		return !n.Presence && a.Zero() && b.Zero()
	}
	switch {
	case n.Kind == Float:
		// GKE stores float32, so it echoes fewer digits than were sent.
		return float32(a.Float) == float32(b.Float)
	case !n.Kind.Text():
		return a.Bool == b.Bool && a.Int == b.Int
	case a.Str == b.Str:
		return true
	case n.Kind == Caseless:
		return strings.EqualFold(a.Str, b.Str)
	case n.Kind == CPUSet:
		as, aOK := parseCPUSet(a.Str)
		bs, bOK := parseCPUSet(b.Str)
		return aOK && bOK && slices.Equal(as, bs)
	default:
		x, xOK := n.Kind.Magnitude(a)
		y, yOK := n.Kind.Magnitude(b)
		return xOK && yOK && x == y
	}
}

// Propose returns the value that config asks for, given the prior one: a
// Computed row that is not written keeps its value, and GKE's own entries stay.
func (n *Node) Propose(config, prior Value) Value {
	switch {
	case n.Mode == Output, n.Mode == Computed && n.Blank(config):
		return prior
	case !n.Says(config), n.Kind.Scalar():
		return config
	case n.Kind == Block:
		return n.ProposeFields(config, prior)
	case n.Kind == Blocks:
		priors := n.Entries(prior)
		items := make([]Value, len(config.Items))
		for i, entry := range config.Items {
			items[i] = n.ProposeFields(entry, priors[n.Identity(entry)])
		}
		return Group(items)
	}
	written := n.Entries(config)
	if _, ok := written[n.OwnedUnless]; ok {
		return config
	}
	items := slices.Clip(config.Items)
	for _, entry := range prior.Items {
		if _, ok := written[n.Identity(entry)]; !ok && n.Owns(entry) {
			items = append(items, entry)
		}
	}
	return Group(items)
}

// ProposeFields is Propose for one block, or one entry of a list of blocks.
func (n *Node) ProposeFields(config, prior Value) Value {
	if config.State != Known {
		return config
	}
	items := make([]Value, len(n.Fields))
	for i, f := range n.Fields {
		if f.Blank(config.At(i)) && n.Displaced(i, config) {
			continue
		}
		items[i] = f.Propose(config.At(i), prior.At(i))
	}
	return Group(items)
}

// Displaced reports whether block sets another member of child i's one-of.
func (n *Node) Displaced(i int, block Value) bool {
	group := n.Fields[i].OneOf
	if group == "" {
		return false
	}
	for j, f := range n.Fields {
		if j != i && f.OneOf == group && !f.Blank(block.At(j)) {
			return true
		}
	}
	return false
}
