package scenario

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

func (r Runner) inProcess(ctx context.Context, s *script, gke *containertest.Server) ([]*outcome, error) {
	p, err := r.open(ctx, s)
	if err == nil {
		err = configure(ctx, p, r.providerBlock(p, s, gke))
	}
	if err != nil {
		return nil, fmt.Errorf("configuring the provider: %w", err)
	}
	w := driver.NewWorkspace(p)
	var outcomes []*outcome
	for step := 1; step <= s.steps; step++ {
		section, text := s.config(step)
		module, err := tfconfig.Parse(section, []byte(text))
		if err = errors.Join(err, s.prepare(step, gke)); err != nil {
			return outcomes, err
		}
		w.SkipRefresh = s.skipsRefresh(step)
		o, err := applyStep(ctx, w, module, gke, providerName(p))
		if err != nil {
			return outcomes, err
		}
		outcomes = append(outcomes, o)
	}
	return outcomes, nil
}

func configure(ctx context.Context, p *driver.Provider, block string) error {
	module, err := tfconfig.Parse("provider", []byte(block))
	if err != nil {
		return err
	}
	e := &tfconfig.Evaluator{Module: module}
	config, err := e.Body(module.Providers[0], p.Schema)
	if err = errors.Join(err, unsupported(e.Skipped, "")); err != nil {
		return err
	}
	return p.Configure(ctx, config)
}

// unsupported refuses what the schema lacks, under Terraform's word for that.
// Terraform would refuse it too, unless it is a block that some other provider
// or Terraform itself serves.
func unsupported(skipped []tfconfig.Message, providerName string) error {
	var problems []error
	for _, m := range skipped {
		advice := "check its spelling, or add it to the provider"
		if servedElsewhere(m, providerName) {
			advice = "if Terraform has it, add a needs-terraform section"
		}
		problems = append(problems, fmt.Errorf("%w is not in the provider's schema (Unsupported); %s", m, advice))
	}
	return errors.Join(problems...)
}

func servedElsewhere(skipped tfconfig.Message, providerName string) bool {
	return skipped.TopLevel && !strings.HasPrefix(skipped.Text, providerName+"_")
}

// checkNames refuses what the schema lacks in a scenario that is about to be
// skipped, since needs-terraform would otherwise hide a misspelling.
func (r Runner) checkNames(ctx context.Context, s *script) error {
	p, err := r.open(ctx, s)
	for step := 1; err == nil && step <= s.steps; step++ {
		section, text := s.config(step)
		module, invalid := tfconfig.Parse(section, []byte(text))
		if _, fails := s.section(name(step, "error")); fails || invalid != nil {
			continue
		}
		e := &tfconfig.Evaluator{Module: module, Schemas: p.Resources}
		e.Visit = func(instance tfconfig.Instance) (cty.Value, error) { return instance.Config, nil }
		e.StandIn = func(_ tfconfig.Instance, _ string, v cty.Value, _ tfconfig.Message) (cty.Value, bool) { return v, true }
		_ = e.Walk() // What cannot be evaluated here is left to Terraform.
		err = unsupported(slices.DeleteFunc(e.Skipped, func(m tfconfig.Message) bool { return servedElsewhere(m, providerName(p)) }), providerName(p))
	}
	return err
}

func applyStep(ctx context.Context, w *driver.Workspace, module *tfconfig.Module, gke *containertest.Server, providerName string) (*outcome, error) {
	o := &outcome{state: map[string]jsontree.Node{}}
	plan, err := w.Plan(ctx, module)
	if len(plan.Notes) > 0 {
		return nil, fmt.Errorf("%w; add a needs-terraform section", plan.Notes[0])
	}
	err = errors.Join(unsupported(plan.Skipped, providerName), err)
	o.planWarnings = plan.Warnings
	if o.planned = err == nil; o.planned {
		o.plan = pending(plan)
		err = w.Apply(ctx, plan)
	}
	o.applyWarnings = plan.Warnings[len(o.planWarnings):]
	o.observe(gke)
	for address, object := range w.State {
		o.state[address] = inspect.Tree(object.Value)
	}
	if err == nil {
		plan, err = w.Plan(ctx, module)
		o.next = pending(plan)
	}
	if err != nil {
		o.errors = []string{err.Error()}
	}
	return o, nil
}

func pending(plan *driver.Plan) []change {
	var changes []change
	for _, c := range plan.Pending() {
		changes = append(changes, newChange(string(c.Action), c.Address, inspect.Tree(c.Prior), inspect.Tree(c.Planned)))
	}
	return changes
}
