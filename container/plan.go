package container

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/change"
	"github.com/gkeshim/gkeshim/internal/model"
)

// checkPlan does the part of validation and planning that needs the state.
func checkPlan(top *model.Node, r *schema.Resource) schema.CustomizeDiffFunc {
	return func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		if d.Id() != "" && replaces(r, d) {
			return nil // it is planned again as a new resource
		}
		problems := []error{plannedRules(top, d)}
		for _, f := range top.Fields {
			if f.Pools() && f.Key != nil && immutable(f) && d.Id() != "" && len(d.GetChangedKeysPrefix(f.Name)) > 0 {
				problems = append(problems, replaceForPools(f, d))
			}
		}
		return errors.Join(problems...)
	}
}

func replaces(r *schema.Resource, d *schema.ResourceDiff) bool {
	for name, s := range r.Schema {
		if s.ForceNew && s.Elem == nil && len(d.GetChangedKeysPrefix(name)) > 0 {
			return true
		}
	}
	return false
}

func plannedRules(top *model.Node, d *schema.ResourceDiff) error {
	if !d.NewValueKnown("enable_autopilot") {
		return nil
	}
	s := model.Scope{Node: top, Config: change.Raw(top, d.GetRawConfig(), ""), Autopilot: change.Autopilot(d)}
	if s.Config.State != model.Known {
		return nil // no rule can run, so spare reading the state
	}
	if d.Id() != "" {
		if s.Prior = change.Raw(top, d.GetRawState(), ""); s.Prior.State != model.Known {
			s.Prior = change.Load(top, d, "").Prior
		}
	}
	j := judge{planned: true}
	j.block(s, "")
	problems := make([]error, len(j.findings))
	for i, f := range j.findings {
		problems[i] = f.err
	}
	return errors.Join(problems...)
}

func immutable(n *model.Node) bool { return n.ForceNew || slices.ContainsFunc(n.Fields, immutable) }

// replaceForPools replaces the cluster if an inline pool, found by its name,
// changes in a way that no request can.
func replaceForPools(n *model.Node, d *schema.ResourceDiff) error {
	pools := change.Load(n, d, n.Name)
	for i := range pools.Planned.Items {
		pool, at := pools.At(i), change.Entry(n.Name, i)
		if pool.Prior.State != model.Known {
			continue
		}
		for _, key := range pool.Immutable(n, at) {
			// A moved pool's value that this position had before may be a neighbour's,
			// through ignore_changes. If it is the pool's own, the next plan shows it.
			if d.HasChange(key) {
				return d.ForceNew(key)
			}
		}
	}
	return nil
}
