package sequences

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// This file checks rule 7, from requests, from GKE's JSON and from a ledger of
// its own. It reads neither the library's record in the state nor its tables.

// ledger is what the sequence knows of each pool, by its name.
type ledger struct {
	// listable has the pools that the state may list: those that this resource made, and those that an import found.
	listable map[string]bool
	// declared says whether a block has named the pool while the state could list it.
	declared map[string]claim
	// made has the pools that this resource made, while every configuration since has named them.
	made map[string]bool
	// taints has the taints that a configuration wrote or an import found, as "pool/key:effect".
	taints map[string]bool
	// fromImport says that the state began with an import, and fromUpstream that it then had no record.
	fromImport, fromUpstream bool
	// hadNodeConfig says that what the cluster's node_config wrote may still have to be undone.
	hadNodeConfig bool
}

func newLedger() ledger {
	return ledger{listable: map[string]bool{}, declared: map[string]claim{}, made: map[string]bool{}, taints: map[string]bool{}}
}

func (l ledger) forgetPool(name string) {
	delete(l.listable, name)
	delete(l.declared, name)
	delete(l.made, name)
	maps.DeleteFunc(l.taints, func(id string, _ bool) bool { return strings.HasPrefix(id, name+"/") })
}

// imported starts the ledger anew. State from before upstream 5.0 declares no taint, whatever it lists.
func (s *sequence) imported(asUpstream, legacy bool) {
	s.ledger = newLedger()
	for _, pool := range s.network.pools() {
		name := jsontree.Get[string](pool, "name")
		s.listable[name] = true
		for id := range s.peoplesTaints(pool) {
			s.taints[name+"/"+id] = !legacy
		}
	}
	for _, u := range slices.AppendSeq(s.configured(), maps.Values(s.units)) {
		u.forget(u.in(s.network.cluster()), asUpstream)
		u.imported = true
	}
	s.fromImport, s.fromUpstream = true, asUpstream
}

func taintID(taint jsontree.Node) string {
	return jsontree.Get[string](taint, "key") + ":" + jsontree.Get[string](taint, "effect")
}

// taintSet has "=" and the value of each taint, by key and effect.
type taintSet map[string]string

func setOf(taints jsontree.Node) taintSet {
	set := taintSet{}
	for _, taint := range jsontree.Get[jsontree.List](taints, "") {
		set[taintID(taint)] = "=" + jsontree.Get[string](taint, "value")
	}
	return set
}

func taintsOf(pool jsontree.Node) taintSet { return setOf(jsontree.At(pool, "config.taints")) }

// gkeTaints returns the taints that GKE put on a pool. People use only one of its keys here.
func (s *sequence) gkeTaints(pool jsontree.Node) taintSet {
	taints := taintsOf(pool)
	maps.DeleteFunc(taints, func(id, _ string) bool {
		if id == gpuTaint {
			return !s.network.taintsGPUs[jsontree.Get[string](pool, "name")] || jsontree.At(pool, "config.accelerators") == nil
		}
		return !strings.Contains(id, "kubernetes.io/") && !strings.Contains(id, "gke")
	})
	return taints
}

func (s *sequence) peoplesTaints(pool jsontree.Node) taintSet {
	taints, own := taintsOf(pool), s.gkeTaints(pool)
	maps.DeleteFunc(taints, func(id, _ string) bool { return own[id] != "" })
	return taints
}

// attempt is one plan and its apply.
type attempt struct {
	action         driver.Action
	prior, planned jsontree.Node
	// warnings has those of the plan, and notes those of its apply too.
	warnings, notes string
	// before and after are the cluster at GKE.
	before, after jsontree.Node
	writes        []write
	err           error
	// taken has the pools that the configuration names though they are someone else's.
	taken []string
	// unknowns has the paths of the values that the plan did not know.
	unknowns []string
	// stale means that GKE may have differed from the plan's prior state.
	stale bool
}

func (a *attempt) warns(text string) bool { return strings.Contains(a.warnings, text) }

// remakes reports whether the plan says that it makes a pool again, which is in an error state.
func (a *attempt) remakes(pool string) bool {
	return a.warns(fmt.Sprintf("%q will be deleted and created again", pool))
}

func (s *sequence) names(pool string) bool {
	return slices.ContainsFunc(s.pools, func(u *unit) bool { return u.name == pool })
}

// checkPlan checks what the state lists, and finds the names that are taken.
func (s *sequence) checkPlan(a *attempt, tainted bool) {
	if a.action == driver.Replace && !tainted {
		s.t.Fatalf("rule 7: the resource is replaced, though no fixed value was changed")
	}
	for _, pool := range jsontree.Get[jsontree.List](a.prior, "node_pool") {
		if name := jsontree.Get[string](pool, "name"); !s.listable[name] {
			s.t.Fatalf("rule 7: the state lists %q, which someone else made", name)
		}
	}
	for _, u := range s.pools {
		if u.in(a.before) == nil || s.at(u, a.prior) != nil || a.action == driver.Replace {
			continue
		}
		if s.made[u.name] {
			s.t.Fatalf("rule 7: the state has lost %q, which this resource made", u.name)
		}
		a.taken = append(a.taken, u.name)
	}
}

// checkHarm checks an apply, whether or not it failed.
func (s *sequence) checkHarm(a *attempt) {
	if len(a.taken) > 0 && a.err == nil {
		s.t.Fatalf("rule 7: the apply succeeds, though someone else made %q", a.taken)
	}
	for _, w := range a.writes {
		switch {
		case slices.Contains(a.taken, w.pool):
			s.t.Fatalf("rule 7: %s %s goes to a pool that someone else made", w.method, w.path)
		case w.method == http.MethodDelete:
			s.checkDeletion(a, w)
		case w.pool != "" && !s.names(w.pool) && (w.pool != defaultPool || (s.nodeConfig == nil || s.nodeConfig.idle) && !s.hadNodeConfig):
			s.t.Fatalf("rule 7: %s %s goes to a pool that the configuration does not have", w.method, w.path)
		}
	}
	if a.action == driver.Replace {
		return
	}
	for _, pool := range jsontree.Get[jsontree.List](a.before, "nodePools") {
		name := jsontree.Get[string](pool, "name")
		after := jsontree.At(a.after, "nodePools."+name)
		if after == nil || a.remakes(name) {
			continue
		}
		if a.err == nil && s.declared[name] == surely && len(s.pools) > 0 && !s.names(name) {
			s.t.Fatalf("rule 2: %q is still there, though its block was removed", name)
		}
		s.checkNoTaintLost(a, name, pool, after)
	}
}

func (s *sequence) checkDeletion(a *attempt, w write) {
	switch {
	case a.action == driver.Replace, w.pool == defaultPool && s.removeDefaultPool && !s.fromImport:
		return
	case a.remakes(w.pool) && s.made[w.pool] && jsontree.At(w.before, "nodePools."+w.pool+".status") != "RUNNING":
		return
	case s.declared[w.pool] == never || s.names(w.pool) || len(s.pools) == 0:
		s.t.Fatalf("rule 7: %s is deleted, though no block of its own was removed", w.path)
	case !strings.Contains(a.warnings, fmt.Sprintf("%q will be deleted", w.pool)):
		s.t.Fatalf("rule 7: %q is deleted, and the plan did not say so", w.pool)
	}
	for _, u := range s.pools {
		if status := jsontree.At(w.before, "nodePools."+u.name+".status"); status != "RUNNING" {
			s.t.Fatalf("rule 7: %q is deleted while the status of %q is %v", w.pool, u.name, status)
		}
	}
}

// checkNoTaintLost lets a taint go only if it was declared, and the plan showed it going.
func (s *sequence) checkNoTaintLost(a *attempt, name string, before, after jsontree.Node) {
	var listed, written taintSet
	if i := slices.IndexFunc(s.live(), func(u *unit) bool { return u.name == name }); i >= 0 {
		u := s.live()[i]
		listed, written = setOf(jsontree.At(s.at(u, a.prior), "node_config.0.taint")), setOf(u.written[taintPath])
	} else if name == defaultPool && s.hadNodeConfig {
		listed = setOf(jsontree.At(a.prior, "node_config.0.taint"))
	}
	for id := range s.peoplesTaints(before) {
		removed := s.taints[name+"/"+id] && listed[id] != "" && written[id] == ""
		if taintsOf(after)[id] == "" && !removed {
			s.t.Fatalf("rule 7: %q has lost the taint %s", name, id)
		}
	}
}

// enter notes an apply in the ledger.
func (s *sequence) enter(a *attempt) {
	done := a.err == nil && a.action != driver.NoOp
	s.hadNodeConfig = s.nodeConfig != nil && !s.nodeConfig.idle || s.hadNodeConfig && (!done || a.stale || !s.reset)
	if a.before == nil || a.action == driver.Replace {
		s.listable[defaultPool] = true
	}
	maps.DeleteFunc(s.made, func(name string, _ bool) bool { return !s.names(name) })
	if done && len(s.pools) == 0 {
		clear(s.declared)
	} else if done {
		for name := range s.listable {
			if !s.names(name) {
				delete(s.listable, name)
				delete(s.declared, name)
			}
		}
	}
	for name := range s.declared {
		if a.err != nil {
			s.declared[name] = min(s.declared[name], perhaps)
		}
	}
	for _, u := range s.live() {
		if u.name == "" || slices.Contains(a.taken, u.name) {
			continue
		}
		if u != s.nodeConfig {
			s.listable[u.name], s.declared[u.name] = true, max(s.declared[u.name], perhaps)
			if s.made[u.name] = s.made[u.name] || u.in(a.before) == nil; done {
				s.declared[u.name] = surely
			}
		}
		for id := range setOf(u.written[taintPath]) {
			s.taints[u.name+"/"+id] = true
		}
	}
}
