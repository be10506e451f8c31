package scenario

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// recorder gathers outcomes from Terraform's callbacks.
type recorder struct {
	mu       sync.Mutex
	outcomes []*outcome
}

func (r *recorder) edit(f func(*outcome)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.outcomes) > 0 {
		f(r.outcomes[len(r.outcomes)-1])
	}
}

// next closes the step in progress and opens another.
func (r *recorder) next(gke *containertest.Server) {
	r.edit(func(o *outcome) { o.observe(gke) })
	r.mu.Lock()
	defer r.mu.Unlock()
	r.outcomes = append(r.outcomes, &outcome{state: map[string]jsontree.Node{}})
}

func (r *recorder) CheckPlan(_ context.Context, req plancheck.CheckPlanRequest, _ *plancheck.CheckPlanResponse) {
	r.edit(func(o *outcome) {
		o.planned = true
		for _, rc := range req.Plan.ResourceChanges {
			c := rc.Change
			if c.Actions.NoOp() || c.Actions.Read() {
				continue
			}
			action := string(c.Actions[0])
			if c.Actions.Replace() {
				action = "replace"
			}
			o.plan = append(o.plan, newChange(action, rc.Address, c.Before, inspect.WithUnknowns(c.After, c.AfterUnknown)))
		}
	})
}

func (r *recorder) CheckState(_ context.Context, req statecheck.CheckStateRequest, _ *statecheck.CheckStateResponse) {
	r.edit(func(o *outcome) {
		if req.State.Values != nil && req.State.Values.RootModule != nil {
			for _, held := range req.State.Values.RootModule.Resources {
				o.state[held.Address] = held.AttributeValues
			}
		}
	})
}

// fail leaves a step's error for judge. The CLI wraps its text and quotes the
// configuration, so it is used only where the provider said nothing.
func (r *recorder) fail(err error) error {
	r.edit(func(o *outcome) {
		if o.errors == nil {
			o.errors = []string{err.Error()}
		}
	})
	return nil
}

// hear keeps errors, and the warnings of the step's plan and of its apply. Later
// plans, of which Terraform makes several, only repeat or add to those.
func (r *recorder) hear(diags []*tfprotov5.Diagnostic, applying bool) {
	r.edit(func(o *outcome) {
		for _, d := range diags {
			switch text := d.Summary + ": " + d.Detail; {
			case d.Severity == tfprotov5.DiagnosticSeverityError:
				o.errors = append(o.errors, text)
			case applying:
				o.applyWarnings = append(o.applyWarnings, text)
			case !o.planned:
				o.planWarnings = append(o.planWarnings, text)
			}
		}
	})
}

// listener overhears diagnostics, since terraform-plugin-testing hides warnings.
type listener struct {
	tfprotov5.ProviderServer
	*recorder
}

func (l listener) ValidateResourceTypeConfig(ctx context.Context, req *tfprotov5.ValidateResourceTypeConfigRequest) (*tfprotov5.ValidateResourceTypeConfigResponse, error) {
	resp, err := l.ProviderServer.ValidateResourceTypeConfig(ctx, req)
	if resp != nil {
		l.hear(resp.Diagnostics, false)
	}
	return resp, err
}

func (l listener) ReadResource(ctx context.Context, req *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	resp, err := l.ProviderServer.ReadResource(ctx, req)
	if resp != nil {
		l.hear(resp.Diagnostics, false)
	}
	return resp, err
}

func (l listener) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	resp, err := l.ProviderServer.PlanResourceChange(ctx, req)
	if resp != nil {
		l.hear(resp.Diagnostics, false)
	}
	return resp, err
}

func (l listener) ApplyResourceChange(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	resp, err := l.ProviderServer.ApplyResourceChange(ctx, req)
	if resp != nil {
		l.hear(resp.Diagnostics, true)
	}
	return resp, err
}
