package sequences

import (
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// This file is rule 8, on a history of its own. It never reads the library's record.

// claim says whether a value at GKE is one that a configuration wrote.
type claim int

const (
	never claim = iota
	// perhaps is for a value that was there already when it was written, if no apply
	// finished afterwards. Terraform tells a provider nothing of a file that changes nothing.
	perhaps
	surely
)

// claims has a claim for the path of each leaf and block.
type claims map[string]claim

// forget is for a new state. An import claims what upstream would reset.
// Upstream's own state, which here has more than upstream's attributes, may claim all but the Computed ones.
func (u *unit) forget(held jsontree.Node, asUpstream bool) {
	u.claims = claims{}
	for _, l := range u.leaves {
		for _, row := range l.chain() {
			switch {
			case !l.special(held) && !row.present(held):
			case row.Mode == meaning.Optional && !asUpstream && !row.isTaint():
				u.claims[row.path] = surely
			case row.Mode == meaning.Optional, row.isTaint(), asUpstream && row.Mode == meaning.Resettable && !row.ForceNew:
				u.claims[row.path] = perhaps
			}
		}
	}
}

// special reports whether GKE holds something other than the leaf's default.
func (l leaf) special(held jsontree.Node) bool { return l.heldEffect(held) != effect(l.Row, nil) }

// present reports whether GKE has a block that counts even when it is empty.
func (l leaf) present(held jsontree.Node) bool {
	return l.Type == meaning.Block && l.HasPresence() && jsontree.At(held, l.api) != nil
}

// record notes an attempt at a configuration.
func (u *unit) record(a *attempt, resets bool) {
	before, after := u.in(a.before), u.in(a.after)
	type facts struct{ written, special, changed, ignored bool }
	all := map[string]facts{}
	for _, l := range u.leaves {
		for _, row := range l.chain() {
			f := all[row.path]
			f.written = row.path == l.path && l.says(u.written[l.path]) || row.path != l.path && u.writes(row.path)
			f.special = f.special || l.special(after) || row.present(after)
			f.changed = f.changed || l.says(u.written[l.path]) && before != nil && l.heldEffect(before) != l.heldEffect(after)
			f.ignored = f.ignored || u.ignored[l.path]
			all[row.path] = f
		}
	}
	finished := a.err == nil && a.action != driver.NoOp
	for path, f := range all {
		switch was := u.claims[path]; {
		case f.ignored:
			u.claims[path] = perhaps
		case f.written && f.special && (finished || f.changed):
			u.claims[path] = surely
		case !f.written && finished && (resets || !f.special):
			u.claims[path] = never
		case was == surely && f.special && (a.err != nil || f.written):
		case f.written || was == surely:
			u.claims[path] = perhaps
		}
	}
}

// fate is what a configuration asks of a leaf.
type fate int

const (
	held       fate = iota // its written value
	kept                   // whatever GKE had
	defaults               // GKE's default
	either                 // kept or defaults
	unforeseen             // kept or held
)

// fate applies the table of removal to a leaf.
func (u *unit) fate(l leaf, resets bool) fate {
	switch {
	case l.says(u.written[l.path]):
		return held
	case l.atCreation(), u.writesOtherName(l):
		return kept
	case l.isTaint() && u.writesAround(l):
		return defaults // the state lists the declared ones
	}
	result, sure := kept, true
	for _, row := range l.chain() {
		switch claim, isLeaf := u.claims[row.path], row.path == l.path; {
		case row.Type == meaning.Block && u.writes(row.path):
		case u.displaced(row):
			return defaults
		case isLeaf && row.Type == meaning.Map && u.written[row.path] != nil && (claim != never || row.Mode == meaning.Computed && u.imported):
			// {} spells out that there are to be none.
			return map[bool]fate{true: defaults, false: either}[claim == surely]
		case claim == never, !row.Undoable(), row.Mode == meaning.Computed && !resets && u.writesAround(row):
			return result
		case row.Mode == meaning.Computed && !resets:
			result, sure = either, false
		case isLeaf, row.Mode != meaning.Computed && (row.HasPresence() || slices.ContainsFunc(row.Fields, isRequired)):
			// Such a block cannot be had without what was written in it, so all of it goes.
			if sure && claim == surely {
				return defaults
			}
			return either
		case row.Mode != meaning.Computed && u.imported:
			// An import cannot say that a Computed child was not written, and upstream would take it away.
			result, sure = either, sure && claim == surely
		default:
			sure = sure && claim == surely
		}
	}
	return result
}

// writesAround reports whether the block around a row is written.
func (u *unit) writesAround(l leaf) bool { return len(l.blocks) == 0 || u.writes(l.parent().path) }
