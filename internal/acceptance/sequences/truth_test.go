package sequences

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// This file checks that an apply matched its plan, in both directions.

// checkShown makes sure that the plan showed each change that an attempt made, pool by pool.
func (s *sequence) checkShown(a *attempt) {
	if a.action == driver.Replace {
		return
	}
	for _, u := range s.live() {
		before, after := u.in(a.before), u.in(a.after)
		if before == nil || after == nil || a.remakes(u.name) {
			continue
		}
		for _, l := range u.leaves {
			was, got := l.heldEffect(before), l.heldEffect(after)
			if was == got || l.isTaint() && maps.Equal(s.peoplesTaints(before), s.peoplesTaints(after)) {
				continue
			}
			if was == "" && got == "false" && jsontree.At(s.at(u, a.planned), l.statePath()) == false {
				continue // the plan has this very value
			}
			if l.Follows != nil && (a.stale || u.ignored[l.path]) {
				continue // it follows from something that the plan could not know, or was told to hide
			}
			if !s.shows(u, l, a) {
				s.t.Fatalf("rule 3: %s of %q goes from %q to %q, and the plan does not show it", l.path, u.name, was, got)
			}
			if want := fmt.Sprintf("ool %q will be", u.name); s.moved(u, a) && a.unknowns == nil && !a.warns(want) {
				s.t.Fatalf("rule 7: %s of the moved pool %q changes, and the plan does not say %q", l.path, u.name, want)
			}
		}
	}
}

func (s *sequence) shows(u *unit, l leaf, a *attempt) bool {
	return s.differs(u, l.statePath(), a) || slices.ContainsFunc(l.blocks, func(b leaf) bool { return s.addsOrRemoves(u, b, a) })
}

func (s *sequence) moved(u *unit, a *attempt) bool {
	return s.isBlock(u) && jsontree.At(a.prior, fmt.Sprintf("node_pool.%d.name", slices.Index(s.pools, u))) != u.name
}

func (s *sequence) differs(u *unit, path string, a *attempt) bool {
	return jsontree.Format(jsontree.At(s.at(u, a.prior), path)) != jsontree.Format(jsontree.At(s.at(u, a.planned), path))
}

func (s *sequence) addsOrRemoves(u *unit, block leaf, a *attempt) bool {
	path := block.statePath()
	return jsontree.At(s.at(u, a.planned), path) == inspect.Unknown ||
		(jsontree.At(s.at(u, a.prior), path+".0") == nil) != (jsontree.At(s.at(u, a.planned), path+".0") == nil)
}

// checkCameTrue makes sure that the state has each value that the plan knew.
func (s *sequence) checkCameTrue(a *attempt) {
	planned, state := jsontree.Copy(a.planned), inspect.Tree(s.State[s.address()].Value)
	for _, u := range s.live() {
		for _, l := range u.leaves {
			// Terraform itself writes the old value of the position into the plan, even over an unknown.
			block := jsontree.Get[jsontree.Object](s.at(u, planned), strings.TrimSuffix(strings.TrimSuffix(l.statePath(), l.Name), "."))
			if block != nil && u.ignored[l.path] && (s.moved(u, a) || l.Follows != nil) {
				block[l.Name] = inspect.Unknown
				// The defaults that are spelt out beside it show only if its request is sent.
				for name := range block {
					if s.moved(u, a) && u.spellsDefaults(meaning.Join(l.parent().path, name)) {
						block[name] = inspect.Unknown
					}
				}
			}
		}
	}
	if s.ignoresPools {
		put(jsontree.Get[jsontree.Object](planned, ""), "node_pool", inspect.Unknown) // and so it does with a whole list
	}
	if broken := brokenPromises("", planned, state); broken != nil {
		s.t.Fatalf("rule 3: the plan was not true: %q", broken)
	}
}

// spellsDefaults reports whether something is written at or below a path, and all of it is a default.
func (u *unit) spellsDefaults(path string) bool {
	return u.writes(path) && !slices.ContainsFunc(u.leaves, func(l leaf) bool {
		return within(l.path, path) && effect(l.Row, toAPI(l.Row, u.written[l.path])) != effect(l.Row, nil)
	})
}

// brokenPromises compares a plan with a state. The SDK does not keep null, zero and empty apart.
// A collection may gain or lose entries of GKE's, since no plan can leave only those open.
func brokenPromises(path string, planned, state jsontree.Node) (broken []string) {
	blank := func(n jsontree.Node) bool { return n == nil || inspect.Empty(jsontree.Format(n)) }
	switch planned := planned.(type) {
	case jsontree.Object:
		stored := jsontree.Get[jsontree.Object](state, "")
		names := maps.Clone(planned)
		maps.Copy(names, stored)
		maps.DeleteFunc(names, func(name string, _ jsontree.Node) bool { return isAddedByGKE(name) })
		for _, name := range slices.Sorted(maps.Keys(names)) {
			broken = append(broken, brokenPromises(meaning.Join(path, name), planned[name], stored[name])...)
		}
		return broken
	case jsontree.List:
		stored := slices.DeleteFunc(slices.Clone(jsontree.Get[jsontree.List](state, "")), func(entry jsontree.Node) bool {
			text, isText := entry.(string)
			return isText && isAddedByGKE(text) && !slices.Contains(planned, entry)
		})
		if len(stored) == len(planned) {
			for i := range planned {
				broken = append(broken, brokenPromises(meaning.Join(path, strconv.Itoa(i)), planned[i], stored[i])...)
			}
			// A set's entries have no positions, and a list's order is checked by the next plan.
			if broken == nil || slices.ContainsFunc(planned, func(entry jsontree.Node) bool {
				return !slices.ContainsFunc(stored, func(other jsontree.Node) bool { return brokenPromises("", entry, other) == nil })
			}) {
				return broken
			}
			return nil
		}
	default:
		if planned == inspect.Unknown || planned == state {
			return nil
		}
	}
	if blank(planned) && blank(state) {
		return nil
	}
	return []string{fmt.Sprintf("%s was planned as %s, and is %s", path, jsontree.Format(planned), jsontree.Format(state))}
}
