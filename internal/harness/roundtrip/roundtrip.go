// Package roundtrip runs versions of a configuration through the reference
// provider and the emulator, and reports what happened.
package roundtrip

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// Version is one version of the configuration. Err is set if it could not be loaded.
type Version struct {
	Name   string
	Module *tfconfig.Module
	Err    error
}

// Run applies the versions in turn, to one state and one emulator, which it gets
// from start and closes. It tells progress what it is about to do.
func Run(ctx context.Context, start func() (*containertest.Server, error), versions []Version, progress func(string)) (Report, error) {
	tables, err := provider.Tables()
	if err != nil {
		return Report{}, err
	}
	report, err := attempt(ctx, start, versions, progress, tables, manyPools)
	if !errors.Is(err, errManyPools) {
		return report, err
	}
	if tables, err = narrowed(tables, versions); err != nil {
		return Report{}, err
	}
	if report, err = attempt(ctx, start, versions, progress, tables, math.MaxInt); err != nil {
		return report, err
	}
	for i := range report.Steps {
		report.Steps[i].Notes = append(report.Steps[i].Notes, narrowedNote)
	}
	return report, nil
}

func open(ctx context.Context, tables map[string]container.Table) (*driver.Provider, error) {
	server, err := provider.Register(provider.Empty(), tables)
	if err != nil {
		return nil, err
	}
	return driver.Open(ctx, server)
}

// attempt gives up with errManyPools at a step that has more than maxPools.
func attempt(ctx context.Context, start func() (*containertest.Server, error), versions []Version, progress func(string), tables map[string]container.Table, maxPools int) (Report, error) {
	opened, err := open(ctx, tables)
	if err != nil {
		return Report{}, err
	}
	gke, err := start()
	if err != nil {
		return Report{}, err
	}
	defer gke.Close()
	r := newRun(gke, driver.NewWorkspace(opened))
	var report Report
	for i, version := range versions {
		step := Step{
			File: version.Name, Errors: []string{}, Warnings: []string{}, Notes: []string{}, Skipped: []string{},
			Plan: []Change{}, Requests: []Request{}, Effects: []Effect{}, NextPlan: []Change{},
			Held: map[string]jsontree.Object{}, Defaults: map[string]Values{}, Kept: map[string]Values{},
			EffectiveTaints: map[string]jsontree.List{},
		}
		phase := func(name string) { progress(fmt.Sprintf("Step %d of %d: %s", i+1, len(versions), name)) }
		r.size = size{limit: maxPools, pools: map[string]int{}}
		if err := r.step(ctx, version, &step, phase); r.size.exceeded() {
			return Report{}, errManyPools
		} else if err != nil {
			step.Errors = strings.Split(err.Error(), "\n")
		}
		step.Notes = append(step.Notes, lines(slices.Collect(maps.Keys(r.notes)))...)
		report.Steps = append(report.Steps, step)
		instances := r.instances
		r.draft.configs = append(r.draft.configs, func() []byte { return asHCL(instances, opened.Resources) })
	}
	// This waits for the end, since a later step may be the first to mark a value.
	for i := 0; i < len(report.Steps) && !r.secrets.Empty(); i++ {
		hider{&r.secrets}.step(&report.Steps[i])
	}
	report.draft = r.draft
	return report, ctx.Err()
}

func (r *run) step(ctx context.Context, version Version, step *Step, phase func(string)) error {
	r.notes, r.instances = map[tfconfig.Message]bool{}, map[string]tfconfig.Instance{}
	if version.Err != nil {
		return version.Err
	}
	module := version.Module
	if err := r.configure(ctx, module); err != nil {
		return err
	}
	phase("planning")
	plan, err := r.workspace.Plan(ctx, module)
	step.Skipped = lines(append(plan.Skipped, r.skipped...))
	for _, note := range slices.Concat(module.Notes, plan.Notes) {
		r.notes[note] = true
	}
	if err == nil && len(plan.Changes) == 0 {
		err = errors.New(version.Name + ": has no " + provider.ClusterType + " or " + provider.NodePoolType + " resource to run")
	}
	if err != nil {
		return err
	}
	step.Plan = changes(plan)
	for _, c := range plan.Changes {
		addSensitive(&r.secrets, r.workspace.Provider.Resources[c.Instance.Type], inspect.Tree(c.Prior))
	}
	phase("applying")
	before := inspect.Held(r.gke.Emulator)
	err = r.workspace.Apply(ctx, plan)
	step.Warnings = append(step.Warnings, plan.Warnings...)
	r.observe(step, plan, before)
	step.Effects, step.hadNodes = append(Effects(before, plan.Changes, step.Requests), r.unrunEffects(plan)...), len(before) > 0
	slices.SortFunc(step.Effects, worseFirst)
	if err != nil {
		return err
	}
	phase("planning again")
	next, err := r.workspace.Plan(ctx, module)
	step.NextPlan = changes(next)
	step.Converged = err == nil && len(step.NextPlan) == 0
	return err
}

func changes(plan *driver.Plan) []Change {
	list := []Change{}
	for _, c := range plan.Pending() {
		before, after := inspect.Tree(c.Prior), inspect.Tree(c.Planned)
		if c.Action == driver.Replace || c.Action == driver.Delete {
			before = nil
		}
		list = append(list, Change{c.Address, c.Action, differences(before, after), c.Forced})
	}
	return list
}

// differences shows a list or a map that becomes unknown as one change, since
// leaf by leaf its entries would seem to be removed.
func differences(before, after jsontree.Node) []inspect.Difference {
	list := []inspect.Difference{}
	for _, d := range inspect.Differences(before, after) {
		for at := range d.Path {
			if parent := d.Path[:at]; d.Path[at] == '.' && jsontree.At(after, parent) == inspect.Unknown {
				d = inspect.Difference{Path: parent, Before: []byte(jsontree.Format(jsontree.At(before, parent))), After: []byte(jsontree.Format(inspect.Unknown))}
				break
			}
		}
		list = append(list, d)
	}
	return slices.CompactFunc(list, func(a, b inspect.Difference) bool { return a.Path == b.Path })
}

func (r *run) observe(step *Step, plan *driver.Plan, before map[string]jsontree.Node) {
	step.Requests = TakeRequests(r.gke.Emulator)
	for resource, held := range inspect.Held(r.gke.Emulator) {
		shown := inspect.Covered(resource, held)
		if before[resource] != nil {
			addChanged(shown, before[resource], held)
		}
		if len(shown) > 0 || strings.Contains(resource, "/") {
			step.Held[resource] = shown
		}
	}
	for _, c := range plan.Changes {
		if o, ok := r.workspace.State[c.Address]; ok && !o.Tainted {
			state := inspect.Tree(o.Value)
			addSensitive(&r.secrets, r.workspace.Provider.Resources[o.Type], state)
			step.Defaults[c.Address], step.Kept[c.Address] = r.unwritten(c, state)
			step.addTaints(c.Address, state)
		}
	}
}

// addTaints records the effective taints of a pool, or of a cluster's inline pools.
func (s *Step) addTaints(address string, state jsontree.Node) {
	pools := map[string]jsontree.Node{address: state}
	for _, pool := range jsontree.Get[jsontree.List](state, "node_pool") {
		delete(pools, address) // A cluster's node_config is a second view of one of these.
		pools[address+"/"+jsontree.Get[string](pool, "name")] = pool
	}
	for name, pool := range pools {
		if taints := jsontree.Get[jsontree.List](pool, "node_config.0.effective_taints"); len(taints) > 0 {
			s.EffectiveTaints[name] = taints
		}
	}
}

func lines(messages []tfconfig.Message) []string {
	slices.SortFunc(messages, func(a, b tfconfig.Message) int {
		return cmp.Or(cmp.Compare(a.Where.Filename, b.Where.Filename), cmp.Compare(a.Where.Start.Line, b.Where.Start.Line), cmp.Compare(a.Text, b.Text))
	})
	texts := make([]string, len(messages))
	for i, m := range messages {
		texts[i] = m.Error()
	}
	return texts
}
