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
func checkPlan(top *model.Node) schema.CustomizeDiffFunc {
	return func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		problems := []error{plannedRules(top, d)}
		for _, f := range top.Fields {
			if f.Pools() && f.Key != nil && immutable(f) && d.Id() != "" && len(d.GetChangedKeysPrefix(f.Name)) > 0 {
				problems = append(problems, replaceForPools(f, d))
			}
		}
		return errors.Join(problems...)
	}
}

func plannedRules(top *model.Node, d *schema.ResourceDiff) error {
	// Switching modes replaces the cluster, which is planned again as a new one.
	if !d.NewValueKnown("enable_autopilot") || d.Id() != "" && d.HasChange("enable_autopilot") {
		return nil
	}
	s := model.Scope{Node: top, Config: change.Raw(top, d.GetRawConfig(), ""), Autopilot: change.Autopilot(d)}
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
		key := immutableChange(n, pool, at)
		if key == "" {
			continue
		}
		if !d.HasChange(key) {
			// The SDK needs a key that differs by position. The pool moved, so its name does.
			key = model.Join(at, n.Fields[n.Key[0]].Name)
		}
		return d.ForceNew(key)
	}
	return nil
}

func immutableChange(n *model.Node, c change.Change, path string) string {
	for i, f := range n.Fields {
		child, at := c.At(i), model.Join(path, f.Name)
		switch {
		case f.ForceNew && child.Config.State == model.Unknown && c.Config.State == model.Known:
			return at
		case f.ForceNew && !f.Same(child.Prior, f.Propose(child.Planned, child.Prior)):
			return at
		case f.Shared && f.Kind == model.Block && child.Planned.State == model.Known:
			if key := immutableChange(f, child, at+".0"); key != "" {
				return key
			}
		}
	}
	return ""
}
