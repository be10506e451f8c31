package sequences

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// fates has what the configuration asks of each leaf, before an apply changes the history.
func (s *sequence) fates(a *attempt) map[*unit]map[string]fate {
	all := map[*unit]map[string]fate{}
	for _, u := range s.live() {
		all[u] = map[string]fate{}
		for _, l := range u.leaves {
			all[u][l.path] = s.underIgnore(u, l, u.fate(l, s.reset), a)
			// An upgrade must plan nothing, so there a false that GKE lacks may wait, if the plan says so.
			if s.fromUpstream && u.written[l.path] == false && a.warns(s.nameIn(u, l)+" is no change") {
				all[u][l.path] = unforeseen
			}
		}
	}
	return all
}

// checkFields checks rules 1 to 5 for one unit, from the first attempt at a configuration to the last.
func (s *sequence) checkFields(u *unit, fates map[string]fate, raced map[string]bool, first, last *attempt) {
	before, after := u.in(first.before), u.in(last.after)
	if after == nil {
		s.t.Fatalf("rule 2: GKE has no %q", u.name)
	}
	// A plan with nothing to do, or one without a refresh, need not bring the state up to date.
	state, fresh := s.at(u, inspect.Tree(s.State[s.address()].Value)), last.action != driver.NoOp || len(raced) == 0 && first == last
	var changed []leaf
	for _, l := range u.leaves {
		if drifted, ok := raced[u.name+"/"+l.path]; ok && !drifted {
			changed = append(changed, l)
			continue
		}
		was, got, f := l.heldEffect(before), l.heldEffect(after), fates[l.path]
		if raced[u.name+"/"+l.path] || f != held && s.speaks(containertest.MergedDefaults) && strings.Contains(first.notes+last.notes, l.path+" was left to GKE") {
			f = kept
		}
		follows := before != nil && was != got && u.follows(l, fates, before, after)
		switch allowed := u.allowed(l, f, before); {
		case l.isTaint():
			s.checkTaints(u, f, first, before, after)
		case allowed != nil && !slices.Contains(allowed, got) && !follows:
			s.t.Fatalf("rules 2, 3 and 8: GKE holds %s of %q = %q, want %q", l.api, u.name, got, allowed)
		}
		// GKE may choose what it held already.
		if was != got || f != kept && f != held && jsontree.At(s.at(u, first.planned), l.statePath()) == inspect.Unknown {
			changed = append(changed, l)
		}
		if fresh && !l.Request.InputOnly {
			s.checkState(l, state, got)
		}
	}
	if before == nil {
		s.checkCreation(u, first.writes)
	} else if first == last {
		s.checkNeeded(u, first.writes, changed)
	}
}

// checkTaints wants the written taints, and those of other people that the state did not list.
func (s *sequence) checkTaints(u *unit, f fate, a *attempt, before, after jsontree.Node) {
	want, got, own := s.peoplesTaints(before), s.peoplesTaints(after), s.gkeTaints(after)
	prior := jsontree.At(s.at(u, a.prior), "node_config.0")
	maps.DeleteFunc(want, func(id, _ string) bool { return own[id] != "" })
	if f != kept && (f != either || !maps.Equal(want, got)) {
		// State from before upstream 5.0 declares nothing.
		if listed := setOf(jsontree.At(prior, "taint")); jsontree.At(prior, "effective_taints.0") != nil {
			maps.DeleteFunc(want, func(id, _ string) bool { return listed[id] != "" })
		}
		maps.Copy(want, setOf(u.written[taintPath]))
	}
	maps.DeleteFunc(want, func(id, _ string) bool { return own[id] != "" })
	if !maps.Equal(want, got) {
		s.t.Fatalf("rules 2 and 3: people's taints on %q are %q, want %q", u.name, got, want)
	}
}

// race drifts a group that the plan leaves alone, and returns its leaves as true.
// Those that GKE changed along with them are false, and are left to the next apply.
func (s *sequence) race(a *attempt) map[string]bool {
	u, g := s.anyGroup()
	raced := map[string]bool{}
	for _, l := range g {
		// The plan could add or remove the outermost of these blocks whole.
		path := l.statePath()
		for _, block := range slices.Backward(l.blocks) {
			if block.Mode == meaning.Optional || block.Mode == meaning.Resettable || block.OneOf != "" {
				path = block.statePath()
			}
		}
		if s.differs(u, path, a) {
			return nil
		}
		raced[u.name+"/"+l.path] = true
	}
	if s.drift(u, g); len(raced) > 0 {
		after := u.in(s.network.cluster())
		for _, l := range u.leaves {
			if id := u.name + "/" + l.path; !raced[id] && !l.isTaint() && l.heldEffect(u.in(a.before)) != l.heldEffect(after) {
				raced[id] = false
			}
		}
	}
	return raced
}

func (s *sequence) checkState(l leaf, state jsontree.Node, held string) {
	path := l.statePath()
	if l.isTaint() {
		path = strings.TrimSuffix(path, l.Name) + l.Entries.AllIn
	}
	stored := effect(l.Row, toAPI(l.Row, jsontree.At(state, path)))
	if stored != held && (held != "" || stored != "false") {
		s.t.Fatalf("rule 4: the state has %s = %q, but GKE holds %q", path, stored, held)
	}
}

func (s *sequence) checkCreation(u *unit, writes []write) {
	for _, w := range writes {
		sent := u.in(jsontree.At(w.body, "cluster"))
		if config := jsontree.At(w.body, "cluster.nodeConfig"); u == s.nodeConfig && config != nil {
			sent = jsontree.Object{"config": config}
		} else if w.createsPool() && w.pool == u.name {
			sent = jsontree.At(w.body, "nodePool")
		}
		for _, l := range u.leaves {
			v, written := jsontree.At(sent, l.api), u.written[l.path]
			switch {
			case v == "CUSTOM_CONTAINERD" && u.writes("node_config.node_image_config.image"):
			case v != nil && written == nil && !l.parent().Literal:
				s.t.Fatalf("rule 1: %s is sent though not written", l.api)
			case sent != nil && l.Request.InputOnly && effect(l.Row, v) != effect(l.Row, written):
				// GKE does not give these back, so only the request shows them.
				s.t.Fatalf("rule 2: %s is sent as %v, and written as %v", l.api, v, written)
			}
		}
	}
}

// checkNeeded makes sure that the nodes were re-created for a change, and once for the machine and its disk.
func (s *sequence) checkNeeded(u *unit, writes []write, changed []leaf) {
	machineUpdates := 0
	for _, w := range writes {
		if w.pool != u.name || w.method != http.MethodPut || !w.accepted || u.name == "" {
			continue
		}
		carries := func(l leaf) bool {
			return slices.ContainsFunc(l.chain(), func(row leaf) bool {
				key, _, _ := strings.Cut(row.Update, ".")
				return key != "" && jsontree.At(w.body, key) != nil || key == "storagePools" && jsontree.At(w.body, "machineType") != nil
			})
		}
		if slices.ContainsFunc(u.leaves, func(l leaf) bool { return carries(l) && l.Request.Group == "machine" }) {
			machineUpdates++
		}
		// No leaf shows a block that counts though it is empty.
		opens := func(l leaf) bool {
			return carries(l) && slices.ContainsFunc(l.blocks, func(b leaf) bool { return b.HasPresence() })
		}
		recreates := slices.ContainsFunc(u.leaves, func(l leaf) bool { return carries(l) && l.Recreates })
		if recreates && !slices.ContainsFunc(changed, carries) && !slices.ContainsFunc(u.leaves, opens) {
			s.t.Fatalf("rule 5: %s re-creates the nodes of %q and changes nothing", jsontree.Format(w.body), u.name)
		}
	}
	if machineUpdates > 1 {
		s.t.Fatalf("rule 7: the nodes of %q are re-created %d times for one change of machine and disk", u.name, machineUpdates)
	}
}

// respell checks rule 5.
func (s *sequence) respell() {
	cluster := s.network.cluster()
	for _, u := range s.live() {
		held, original := u.in(cluster), maps.Clone(u.written)
		defer func() { u.written = original }()
		for _, g := range slices.Concat(u.groups, u.fixed) {
			for _, l := range g {
				parent := l.parent()
				idle := len(g) == 1 && l.Default.State == meaning.Known && l.heldEffect(held) == effect(l.Row, nil) && len(l.blocks) > 0 &&
					(u.writes(parent.path) || parent.Mode == meaning.Optional && len(l.blocks) > 1 && u.writes(l.blocks[len(l.blocks)-2].path))
				if u.written[l.path] != nil {
					u.written[l.path] = s.otherSpelling(l, u.written[l.path])
				} else if idle {
					u.written[l.path], _ = jsontree.Parse([]byte(l.Format(l.Default)))
				}
			}
		}
	}
	if pending := s.Pending(s.config()); pending != nil {
		s.t.Fatalf("rule 5: another spelling plans %q:\n%s", pending, s.config())
	}
}

// mistake checks rule 6, and that a node_config which stands for no pool cannot be edited.
func (s *sequence) mistake() {
	u := pick(s.dice, s.configured()...)
	if len(u.leaves) == 0 {
		return
	}
	l, original := pick(s.dice, u.leaves...), maps.Clone(u.written)
	defer func() { u.written = original }()
	var wrong jsontree.Node = "~1"
	if l.Type == meaning.Int || l.Type == meaning.Float {
		wrong = number(-1)
	}
	want := fmt.Sprintf("%s is %s; it must be %s", l.statePath(), jsontree.Format(wrong), l.Allowed())
	switch {
	case u.idle:
		u.written[taintPath], want = jsontree.List{jsontree.Object{"key": "new", "value": "1", "effect": "NO_SCHEDULE"}}, "node_config"
	case !l.Type.Scalar() || l.Type == meaning.Bool || l.Allowed() == "" || slices.ContainsFunc(l.parent().Fields, isRequired) && !u.writes(l.parent().path):
		return
	default:
		u.written[l.path] = wrong
	}
	plan, err := s.TryPlan(s.config())
	if u.idle && s.fromImport && err == nil && strings.Contains(strings.Join(plan.Warnings, ""), "node_config has no effect") {
		// A state that shows another pool there cannot tell an edit, and says so.
		return
	}
	if err == nil || !strings.Contains(err.Error(), want) {
		s.t.Fatalf("rule 6: got the error %v, want %s", err, strconv.Quote(want))
	}
}

// replace writes another value where no request can change one. The plan must not
// pass over that, nor replace a cluster for the sake of a pool.
func (s *sequence) replace() {
	u := pick(s.dice, s.configured()...)
	if len(u.fixed) == 0 || u.idle {
		return
	}
	g, held, original := pick(s.dice, u.fixed...), u.in(s.network.cluster()), maps.Clone(u.written)
	defer func() { u.written = original }()
	u.set(g, s.drawGroup(g))
	differs := func(l leaf) bool {
		v := u.written[l.path]
		// An entry may leave out what GKE holds, and sparse replies leave out some values.
		return l.ForceNew && l.Type != meaning.Blocks && l.Variants == nil && l.says(v) && effect(l.Row, toAPI(l.Row, v)) != l.heldEffect(held)
	}
	if !slices.ContainsFunc(g, differs) {
		return
	}
	if plan, err := s.TryPlan(s.config()); err == nil && (s.change(plan).Action != driver.Replace || u != s.cluster && s.cluster != nil) {
		s.t.Fatalf("rule 2: a fixed value is changed, and the plan is %s:\n%s", s.change(plan).Action, s.config())
	}
}
