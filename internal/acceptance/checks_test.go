package acceptance

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// apply runs one step and checks rules 1 to 4. In a race, GKE changes between
// the plan and the apply.
func (s *sequence) apply(race bool) {
	config := s.config()
	s.t.Logf("config:\n%s", config)
	plan, err := s.TryPlan(config)
	rig.Check(s.t, err)
	change := plan.Changes[0]
	if change.Action == driver.Replace {
		s.t.Fatalf("the resource is replaced")
	}
	refreshed, raced := inspect.Held(s.GKE.Emulator), map[string]bool{}
	if race {
		raced = s.race(change)
	}
	before := inspect.Held(s.GKE.Emulator)
	rig.Check(s.t, s.Apply(s.t.Context(), plan))
	writes, after := inspect.Writes(s.GKE.Emulator), inspect.Held(s.GKE.Emulator)
	for _, w := range writes {
		s.t.Logf("sent: %s %s %s", w.Method, w.Path, w.Body)
	}

	for _, u := range slices.Compact(s.units()) {
		state := s.at(u, inspect.Tree(s.State[change.Address].Value))
		for _, l := range u.leaves {
			got := l.heldEffect(after[u.resource])
			want, fixed := u.want(l, before[u.resource], s.reset)
			if raced[u.resource+l.path] {
				want = l.heldEffect(before[u.resource])
				fixed = (want != "" || l.Mode != meaning.Computed) && (l.Send != meaning.SendAlways || !l.says(u.written[l.path]))
			}
			if fixed && got != want {
				s.t.Fatalf("rules 2 and 3: GKE holds %s %s = %q, want %q", u.resource, l.api, got, want)
			}
			if change.Action != driver.NoOp || len(raced) == 0 {
				s.checkState(l, state, got)
			}
		}
		if before[u.resource] == nil {
			s.checkCreation(u, writes)
		}
		u.record(refreshed[u.resource], after[u.resource], change.Action, s.reset)
	}
	s.checkNeeded(writes, before, after)
	if len(raced) > 0 {
		s.apply(false)
	} else if pending := s.Pending(config); pending != nil {
		s.t.Fatalf("the next plan is not empty: %q", pending)
	}
}

// race drifts a group that the plan leaves alone, and returns its leaves.
func (s *sequence) race(c driver.Change) map[string]bool {
	u, g := s.anyGroup()
	prior, planned := s.at(u, inspect.Tree(c.Prior)), s.at(u, inspect.Tree(c.Planned))
	raced := map[string]bool{}
	for _, l := range g {
		// The nearest block that the plan could add or remove whole, or else the leaf.
		path := l.statePath()
		for _, block := range slices.Backward(l.blocks) {
			if block.Mode == meaning.Optional || block.OneOf != "" {
				path = block.statePath()
			}
		}
		if jsontree.Format(jsontree.At(prior, path)) != jsontree.Format(jsontree.At(planned, path)) {
			return nil
		}
		raced[u.resource+l.path] = true
	}
	s.drift(u, g)
	return raced
}

func (u *unit) record(refreshed, after jsontree.Node, action driver.Action, resetOnRemoval bool) {
	for _, l := range u.leaves {
		if l.Entries.AllIn == "" {
			continue
		}
		if u.fate(l, resetOnRemoval) != kept {
			u.declared = map[string]bool{}
			for id := range entries(l.Row, toAPI(l.Row, u.written[l.path])) {
				u.declared[id] = true
			}
		} else {
			u.forget(l, refreshed)
		}
		if action != driver.NoOp {
			u.forget(l, after)
		}
	}
	if action != driver.NoOp {
		remembered := map[string]bool{}
		for _, l := range u.leaves {
			remembered[l.path] = l.says(u.written[l.path]) || l.IsSet(meaning.Value{State: meaning.Known}) && l.Type == meaning.Int && u.written[l.path] != nil
			for _, block := range l.blocks {
				remembered[block.path] = u.writes(block.path)
			}
		}
		u.remembered = remembered
	}
}

// forget drops the declared taints that a read no longer finds.
func (u *unit) forget(l leaf, held jsontree.Node) {
	found := entries(l.Row, jsontree.At(held, l.api))
	maps.DeleteFunc(u.declared, func(id string, _ bool) bool { return found[id] == "" })
}

func (s *sequence) checkState(l leaf, state jsontree.Node, held string) {
	path := l.statePath()
	if l.Entries.AllIn != "" {
		path = strings.TrimSuffix(path, l.Name) + l.Entries.AllIn
	}
	stored := effect(l.Row, toAPI(l.Row, jsontree.At(state, path)))
	if stored != held && (held != "" || stored != "false") {
		s.t.Fatalf("rule 4: the state has %s = %q, but GKE holds %q", path, stored, held)
	}
}

func (s *sequence) checkCreation(u *unit, writes []containertest.Request) {
	_, pool, _ := strings.Cut(u.resource, "/")
	for _, w := range writes {
		body, _ := jsontree.Parse(w.Body)
		sent := jsontree.At(body, "cluster")
		switch {
		case pool == "default-pool":
			sent = jsontree.Object{"config": jsontree.At(sent, "nodeConfig")}
		case jsontree.At(body, "nodePool.name") == pool:
			sent = jsontree.At(body, "nodePool")
		case pool != "":
			sent = jsontree.At(sent, "nodePools."+pool)
		}
		for _, l := range u.leaves {
			if jsontree.At(sent, l.api) != nil && u.written[l.path] == nil && !l.blocks[len(l.blocks)-1].Literal {
				s.t.Fatalf("rule 1: %s is sent though not written", l.api)
			}
		}
	}
}

// checkNeeded makes sure that no kubelet update, which re-creates nodes, was idle.
func (s *sequence) checkNeeded(writes []containertest.Request, before, after map[string]jsontree.Node) {
	for _, u := range s.pools {
		_, pool, _ := strings.Cut(u.resource, "/")
		updated := slices.ContainsFunc(writes, func(w containertest.Request) bool {
			return strings.HasSuffix(w.Path, "/nodePools/"+pool) && strings.Contains(string(w.Body), `"kubeletConfig"`)
		})
		// Under reset_on_removal, GKE may choose what it held already.
		if updated && !s.reset && !slices.ContainsFunc(u.leaves, func(l leaf) bool {
			return l.Recreates && l.heldEffect(before[u.resource]) != l.heldEffect(after[u.resource])
		}) {
			s.t.Fatalf("rule 5: the kubelet update of %s changed nothing", u.resource)
		}
	}
}

// respell checks rule 5.
func (s *sequence) respell() {
	for _, u := range slices.Compact(s.units()) {
		held, original := inspect.Held(s.GKE.Emulator)[u.resource], maps.Clone(u.written)
		defer func() { u.written = original }()
		for _, g := range u.groups {
			for _, l := range g {
				parent := l.blocks[len(l.blocks)-1]
				idle := len(g) == 1 && l.Default.State == meaning.Known && l.heldEffect(held) == effect(l.Row, nil) &&
					(u.writes(parent.path) || parent.Mode == meaning.Optional && u.writes(l.blocks[len(l.blocks)-2].path))
				if u.written[l.path] != nil {
					u.written[l.path] = respell(s.t, l.Row, u.written[l.path])
				} else if idle {
					u.written[l.path] = rig.Must(jsontree.Parse([]byte(l.Format(l.Default))))
				}
			}
		}
	}
	if pending := s.Pending(s.config()); pending != nil {
		s.t.Fatalf("rule 5: another spelling plans %q:\n%s", pending, s.config())
	}
}

// mistake checks rule 6.
func (s *sequence) mistake() {
	u, g := s.anyGroup()
	l := g[rapid.IntRange(0, len(g)-1).Draw(s.t, "leaf")]
	var wrong jsontree.Node = "~1"
	if l.Type == meaning.Int || l.Type == meaning.Float {
		wrong = number(-1)
	} else if !l.Type.Text() || l.Allowed() == "" {
		return
	}
	original := maps.Clone(u.written)
	defer func() { u.written = original }()
	u.written[l.path] = wrong
	_, err := s.TryPlan(s.config())
	want := fmt.Sprintf("%s is %s; it must be %s", l.statePath(), jsontree.Format(wrong), l.Allowed())
	if err == nil || !strings.Contains(err.Error(), want) {
		s.t.Fatalf("rule 6: got the error %v, want %s", err, strconv.Quote(want))
	}
}
