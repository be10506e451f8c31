package sequences

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// trouble is what happens between a plan and the end of its apply.
type trouble int

const (
	calm trouble = iota
	// In a race, someone changes a group that the plan leaves alone.
	race
	faults
	// With unknowns, the plan does not know some of the values.
	unknowns
)

func (s *sequence) maybeFaults(oneIn int) trouble {
	if s.chance(oneIn) {
		return faults
	}
	return calm
}

// apply brings GKE to the configuration, with retries if need be, and checks the outcome.
func (s *sequence) apply(trouble trouble) {
	plan, a := s.plan(true, trouble == unknowns)
	var raced map[string]bool
	switch trouble {
	case race:
		raced = s.race(a)
		a.before, a.stale = s.network.cluster(), len(raced) > 0
	case faults:
		s.injectFaults()
	default:
	}
	fates := s.fates(a)
	s.carryOut(plan, a)
	last := a
	switch {
	case len(a.taken) > 0:
		s.giveWay(a.taken)
		s.apply(calm)
		return
	case a.err != nil && trouble != faults:
		s.t.Fatalf("the apply fails: %v", a.err)
	case a.err != nil && a.action == driver.Update && s.chance(2):
		if s.chance(2) {
			s.revert()
		} else {
			s.changeMind()
		}
		s.repairPools()
		s.apply(calm)
		return
	case a.err != nil:
		last = s.retry()
	}
	s.repairPools()
	for _, u := range s.live() {
		s.checkFields(u, fates[u], raced, a, last)
	}
	if len(raced) > 0 {
		s.apply(calm)
	} else if a.action != driver.NoOp {
		if pending := s.Pending(s.config()); pending != nil {
			s.t.Fatalf("the next plan is not empty: %q", pending)
		}
	}
}

// retry applies the same configuration again, at first without a refresh half of the time.
func (s *sequence) retry() *attempt {
	plan, a := s.plan(s.chance(2), false)
	s.carryOut(plan, a)
	// Only a refresh can tell that a pool was not created after all.
	missing := slices.ContainsFunc(s.pools, func(u *unit) bool { return u.in(a.after) == nil })
	if missing || slices.ContainsFunc(s.network.pools(), func(pool jsontree.Node) bool { return jsontree.At(pool, "status") != "RUNNING" }) {
		s.repairPools()
		plan, a = s.plan(true, false)
		s.carryOut(plan, a)
	}
	if a.err != nil {
		s.t.Fatalf("the retry fails: %v", a.err)
	}
	return a
}

// applyInHaste applies without a refresh. That may fail, and must do no harm.
func (s *sequence) applyInHaste() {
	plan, a := s.plan(false, false)
	s.carryOut(plan, a)
}

// giveWay follows one of the remedies for a name that is taken.
func (s *sequence) giveWay(taken []string) {
	s.repairPools()
	if s.cluster == nil || s.chance(3) {
		s.reimport(false)
	} else {
		s.pools = slices.DeleteFunc(s.pools, func(u *unit) bool { return slices.Contains(taken, u.name) })
	}
}

func (s *sequence) plan(refresh, withUnknowns bool) (*driver.Plan, *attempt) {
	a := &attempt{before: s.network.cluster(), stale: !refresh}
	if s.prepare(a.before); withUnknowns {
		a.unknowns = s.drawUnknowns()
	}
	config := s.config()
	s.t.Logf("plan, with refresh %t and unknown %q:\n%s", refresh, a.unknowns, config)
	s.SkipRefresh, s.Prepare = !refresh, s.hiding(a.unknowns)
	plan, err := s.TryPlan(config)
	s.SkipRefresh, s.Prepare = false, nil
	rig.Check(s.t, err)
	change := s.change(plan)
	a.action, a.prior, a.planned = change.Action, inspect.Tree(change.Prior), inspect.Tree(change.Planned)
	a.warnings = strings.Join(plan.Warnings, "\n")
	s.t.Logf("planned: %s %q\n%s", a.action, change.Forced, a.warnings)
	s.checkPlan(a, s.State[s.address()].Tainted)
	return plan, a
}

// carryOut applies a plan, and checks rule 7 whatever comes of it.
func (s *sequence) carryOut(plan *driver.Plan, a *attempt) {
	s.network.writes = nil
	a.err = s.Apply(s.t.Context(), plan)
	if a.notes = strings.Join(plan.Warnings, "\n"); a.err == nil && strings.Contains(a.notes, "apply again") {
		a.err = errors.New(a.notes)
	}
	s.network.settle()
	a.writes, a.after = s.network.writes, s.network.cluster()
	for _, w := range a.writes {
		s.t.Logf("sent, accepted %t: %s %s %s", w.accepted, w.method, strings.TrimPrefix(w.path, "/v1/"+location), jsontree.Format(w.body))
	}
	if a.err != nil {
		s.t.Logf("failed: %v", a.err)
	}
	s.checkHarm(a)
	if s.checkShown(a); a.err == nil && !a.stale {
		s.checkCameTrue(a)
	}
	s.enter(a)
	for _, u := range s.live() {
		u.record(a, s.reset)
	}
	for _, u := range slices.AppendSeq(s.configured(), maps.Values(s.units)) {
		if a.err == nil && a.action != driver.NoOp {
			u.imported = false
		}
		// A pool whose block is gone is no longer declared, nor is anything in it.
		for path := range u.claims {
			if !slices.Contains(s.configured(), u) {
				u.claims[path] = min(u.claims[path], perhaps)
			}
		}
	}
}

// injectFaults spoils one of the next writes at GKE, or one or more calls of any kind on their way.
func (s *sequence) injectFaults() {
	if s.chance(2) {
		s.network.spoils = slices.Concat(slices.Repeat([]spoil{unspoilt}, s.IntN(9)),
			slices.Repeat([]spoil{pick(s.dice, forbidden, unavailable, requestLost, answerLost)}, pick(s.dice, 1, 1, 8)))
		s.t.Logf("calls: %q", s.network.spoils)
		return
	}
	queue := slices.Repeat([]containertest.Fault{containertest.NoFault}, pick(s.dice, 0, 0, 1, 2))
	for range 1 + s.IntN(2) {
		queue = append(queue, pick(s.dice,
			containertest.Busy, containertest.BusyLegacy, containertest.BusyRepairing, containertest.QuotaExceeded, containertest.TooManyOperations,
			containertest.PollOutage, containertest.PollNotFound, containertest.Denied, containertest.OperationFails, containertest.ConnectionCut,
			containertest.PoolInError, containertest.PoolRunningWithError, containertest.ReadFails))
	}
	s.t.Logf("writes: %q", queue)
	rig.Check(s.t, s.GKE.Inject(queue...))
}
