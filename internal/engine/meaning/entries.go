package meaning

import (
	"slices"
	"strings"
)

// Keyed reports whether the entries of a collection are told apart by
// [Row.Identity]. Those of the others have only their content and position.
// Spelling.Same can equate two strings that have different identities.
func (r *Row) Keyed() bool {
	return r.Type == Map || r.Type == Strings && r.Entries.Order != InOrder && r.Spelling.Same == nil || r.Key != nil
}

// Identity returns what tells an entry of a collection from the others.
// A taint's is "key:effect".
func (r *Row) Identity(entry Value) string {
	switch r.Type {
	case Map:
		return entry.Key
	case Strings:
		return r.Canonical(entry.Str)
	default:
		parts := make([]string, len(r.Key))
		for i, k := range r.Key {
			parts[i] = r.Fields[k].Canonical(entry.At(k).Str)
		}
		return strings.Join(parts, ":")
	}
}

// ByIdentity indexes the entries of a collection, without those that stand for none.
func (r *Row) ByIdentity(v Value) map[string]Value {
	entries := make(map[string]Value, len(v.Items))
	for _, entry := range v.Items {
		if !r.Skipped(entry) {
			entries[r.Identity(entry)] = entry
		}
	}
	return entries
}

// HasOwned reports whether the row names any entries that GKE adds.
func (r *Row) HasOwned() bool { return r.Owned != nil || r.Entries.OwnedPrefixes != nil }

// MayBeOwned reports whether the row lists the entry among those that GKE adds.
// People can use the same keys, so this does not say whose the entry is.
func (r *Row) MayBeOwned(entry Value) bool {
	id := r.Identity(entry)
	return slices.Contains(r.Owned, id) || r.Key != nil && slices.Contains(r.Owned, entry.At(r.Key[0]).Str) ||
		slices.ContainsFunc(r.Entries.OwnedPrefixes, func(prefix string) bool { return strings.HasPrefix(id, prefix) })
}

// Without returns a collection less the entries that drop picks.
func (v Value) Without(drop func(entry Value) bool) Value {
	v.Items = slices.DeleteFunc(slices.Clone(v.Items), drop)
	return v
}

// Skipped reports whether an entry of a list of blocks stands for no entry, as
// an accelerator with a count of 0 does.
func (r *Row) Skipped(entry Value) bool {
	if r.Entries.SkipIfZero == "" {
		return false
	}
	child := entry.At(r.Index(r.Entries.SkipIfZero))
	return child.State != Unknown && child.Zero()
}

// SameEntry compares two entries of a collection, as [Row.Same] does two values.
func (r *Row) SameEntry(held, wanted Value) bool {
	switch {
	case r.Type == Blocks:
		return r.sameFields(held, wanted)
	case held.State == Unknown, wanted.State == Unknown:
		return false
	default:
		return r.sameText(held.Str, wanted.Str)
	}
}

func (r *Row) sameEntries(held, wanted Value) bool {
	if r.Entries.SkipIfZero != "" {
		held, wanted = held.Without(r.Skipped), wanted.Without(r.Skipped)
	}
	switch {
	case r.Entries.Order == InOrder:
		return slices.EqualFunc(held.Items, wanted.Items, r.SameEntry)
	case !r.Keyed():
		return len(held.Items) == len(wanted.Items) && !slices.Contains(Match(held.Items, wanted.Items, r.SameEntry), -1)
	}
	helds, wanteds := r.ByIdentity(held), r.ByIdentity(wanted)
	for id, entry := range helds {
		if other, ok := wanteds[id]; !ok || !r.SameEntry(entry, other) {
			return false
		}
	}
	return len(helds) == len(wanteds)
}

// Match pairs up as many entries as it can of two lists that have no key. For
// each wanted entry it returns the position of a held one that fits, or -1. No
// held entry is used twice, and the one at the same position is preferred.
func Match(held, wanted []Value, fits func(held, wanted Value) bool) []int {
	positions, tried := make([]int, len(wanted)), make([]bool, len(held))
	for i := range wanted {
		if positions[i] = -1; i < len(held) && fits(held[i], wanted[i]) {
			positions[i] = i
		}
	}
	// An entry that fits several held ones gives way to an entry that fits only its own.
	var place func(i int) bool
	place = func(i int) bool {
		for _, taken := range []bool{false, true} {
			for j := range held {
				holder := slices.Index(positions, j)
				if tried[j] || taken != (holder >= 0) || !fits(held[j], wanted[i]) {
					continue
				}
				if tried[j] = true; !taken || place(holder) {
					positions[i] = j
					return true
				}
			}
		}
		return false
	}
	for i := range wanted {
		if positions[i] < 0 {
			clear(tried)
			place(i)
		}
	}
	return positions
}
