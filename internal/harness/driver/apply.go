package driver

import (
	"context"
	"errors"

	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

// Apply carries out a plan. It stops at the first error, with the state saved.
func (w *Workspace) Apply(ctx context.Context, p *Plan) error {
	w.State = p.state
	for _, change := range p.Changes {
		if change.Action == Delete {
			if err := w.destroy(ctx, w.calls(p, change.Address, change.Instance), change); err != nil {
				return err
			}
		}
	}
	changes := p.byAddress()
	return w.walk(p, func(instance tfconfig.Instance) (cty.Value, error) {
		change, ok := changes[instance.Address()]
		if !ok {
			return cty.NilVal, errors.New(instance.Address() + " was not in the plan")
		}
		err := w.apply(ctx, w.calls(p, change.Address, instance), change, instance)
		return w.State[change.Address].Value, err
	})
}

func (w *Workspace) destroy(ctx context.Context, c *calls, change Change) error {
	after, err := c.apply(ctx, w.State[change.Address], c.none().Value, c.none().Value, change.Private)
	record(w.State, change.Address, after)
	return err
}

func (w *Workspace) apply(ctx context.Context, c *calls, change Change, instance tfconfig.Instance) error {
	if change.Action == Replace {
		if err := w.destroy(ctx, c, change); err != nil {
			return err
		}
	}
	prior, exists := w.State[change.Address]
	if !exists {
		prior = c.none()
	}
	var err error
	// Terraform plans everything again at apply. Only here can the answer differ.
	if change.Action == Replace || !change.Instance.Config.IsWhollyKnown() {
		if err = c.muted().validate(ctx, instance.Config); err == nil {
			change, err = c.muted().plan(ctx, prior, instance)
		}
	}
	if err == nil && !exists && w.BeforeCreate != nil {
		err = w.BeforeCreate(instance)
	}
	if err != nil || change.Action == NoOp {
		return err
	}
	after, err := c.apply(ctx, prior, change.Planned, instance.Config, change.Private)
	record(w.State, change.Address, after)
	return err
}
