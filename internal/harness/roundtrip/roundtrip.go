// Package roundtrip runs versions of a configuration through the reference
// provider and the emulator, and reports what happened.
package roundtrip

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// File is one version of the configuration. Err is set if it is not text.
type File struct {
	Name string
	Text []byte
	Err  error
}

// Run applies the files in turn, to one state and one emulator.
func Run(ctx context.Context, gke *containertest.Server, files []File) (Report, error) {
	p, err := provider.New()
	if err != nil {
		return Report{}, err
	}
	server, err := provider.Serve(p)
	if err != nil {
		return Report{}, err
	}
	opened, err := driver.Open(ctx, server)
	if err != nil {
		return Report{}, err
	}
	r := newRun(gke, driver.NewWorkspace(opened))
	var report Report
	for _, file := range files {
		step := Step{
			File: file.Name, Errors: []string{}, Warnings: []string{}, Notes: []string{}, Skipped: []string{},
			Plan: []Change{}, Requests: []Request{}, NextPlan: []Change{},
			Held: map[string]jsontree.Object{}, Defaults: map[string]Values{}, Kept: map[string]Values{},
		}
		if err := r.step(ctx, file, &step); err != nil {
			step.Errors = strings.Split(err.Error(), "\n")
		}
		step.Notes = append(step.Notes, lines(r.notes)...)
		report.Steps = append(report.Steps, step)
	}
	return report, ctx.Err()
}

func (r *run) step(ctx context.Context, file File, step *Step) error {
	r.notes = nil
	if file.Err != nil {
		return file.Err
	}
	module, err := tfconfig.Parse(file.Name, file.Text)
	if err != nil {
		return err
	}
	if err := r.configure(ctx, module); err != nil {
		return err
	}
	plan, err := r.workspace.Plan(ctx, module)
	step.Skipped = lines(append(plan.Skipped, r.skipped...))
	for _, note := range plan.Notes {
		r.note(note.Where, note.Text)
	}
	if err == nil && len(plan.Changes) == 0 {
		err = errors.New(file.Name + ": has no " + provider.ClusterType + " or " + provider.NodePoolType + " resource to run")
	}
	if err != nil {
		return err
	}
	step.Plan = changes(plan)
	err = r.workspace.Apply(ctx, plan)
	step.Warnings = append(step.Warnings, plan.Warnings...)
	r.observe(step, plan)
	if err != nil {
		return err
	}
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
		list = append(list, Change{c.Address, c.Action, inspect.Differences(before, after)})
	}
	return list
}

func (r *run) observe(step *Step, plan *driver.Plan) {
	for _, w := range inspect.Writes(r.gke.Emulator) {
		body, _ := jsontree.Parse(w.Body) // a DELETE has none
		step.Requests = append(step.Requests, Request{w.Method, w.Path, body})
	}
	for resource, held := range inspect.Held(r.gke.Emulator) {
		if covered := inspect.Covered(resource, held); len(covered) > 0 || strings.Contains(resource, "/") {
			step.Held[resource] = covered
		}
	}
	for _, c := range plan.Changes {
		if o, ok := r.workspace.State[c.Address]; ok && !o.Tainted {
			step.Defaults[c.Address], step.Kept[c.Address] = r.unwritten(c, inspect.Tree(o.Value))
		}
	}
}

func lines(messages []tfconfig.Message) []string {
	slices.SortStableFunc(messages, func(a, b tfconfig.Message) int { return cmp.Compare(a.Where.Start.Line, b.Where.Start.Line) })
	texts := make([]string, len(messages))
	for i, m := range messages {
		texts[i] = m.Error()
	}
	return texts
}
