// Package change reads what a user asked for out of the SDK's accessors, each
// of which tells only part of it, and some of which bridges leave empty.
package change

import (
	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/model"
)

// Data is what schema.ResourceData and schema.ResourceDiff have in common.
type Data interface {
	Id() string
	Get(key string) any
	GetChange(key string) (before, after any)
	GetOkExists(key string) (any, bool)
	GetRawConfig() cty.Value
	GetRawPlan() cty.Value
}

// Change is one row's part in an update.
type Change struct {
	Prior model.Value
	// Planned is unknown where the plan leaves the choice to GKE.
	Planned model.Value
	// Config tells what was written, never its value: ignore_changes makes the
	// two differ. It is unknown where there is no raw configuration.
	Config model.Value
}

// At returns the change of a block's child.
func (c Change) At(i int) Change {
	return Change{c.Prior.At(i), c.Planned.At(i), c.Config.At(i)}
}

// Immutable lists the paths of a block's ForceNew rows that the change alters.
func (c Change) Immutable(n *model.Node, path string) []string {
	var paths []string
	for i, f := range n.Fields {
		child, at := c.At(i), model.Join(path, f.Name)
		late := child.Config.State == model.Unknown && c.Config.State == model.Known
		switch {
		case f.ForceNew && (late || !f.Same(child.Prior, f.Propose(child.Planned, child.Prior))):
			paths = append(paths, at)
		case f.Shared && f.Kind == model.Block && child.Planned.State == model.Known:
			paths = append(paths, child.Immutable(f, Inside(f, at))...)
		}
	}
	return paths
}

// Load reads the change of the block at path, or of a whole resource.
//
// The entries of an inline pool list line up in all three values, by name.
// Prior's entries go on after Planned's, with the pools that are being removed.
func Load(n *model.Node, d Data, path string) Change {
	config := Raw(n, d.GetRawConfig(), path)
	plan := model.Value{}
	if config.State != model.Unknown {
		plan = Raw(n, d.GetRawPlan(), path)
	}
	c := get(n, d, path)
	c.Config = config
	return loader{d}.refine(n, c, plan, path)
}

// Raw reads the block at path, or a whole resource, from one of the SDK's raw
// values. The result is unknown if that value is missing.
func Raw(n *model.Node, raw cty.Value, path string) model.Value {
	switch {
	case !model.IsObject(raw):
		return model.Value{State: model.Unknown}
	case n.Resource():
		return n.FieldsFromCty(model.Descend(raw, path))
	default:
		return n.FromCty(model.Descend(raw, path))
	}
}

// Autopilot reports whether d is an Autopilot cluster.
func Autopilot(d Data) bool {
	enabled, _ := d.Get("enable_autopilot").(bool)
	return enabled
}

func get(n *model.Node, d Data, path string) Change {
	if !n.Resource() {
		before, after := d.GetChange(path)
		return Change{Prior: n.FromSDK(before), Planned: n.FromSDK(after)}
	}
	prior, planned := make([]model.Value, len(n.Fields)), make([]model.Value, len(n.Fields))
	for i, f := range n.Fields {
		c := get(f, d, model.Join(path, f.Name))
		prior[i], planned[i] = c.Prior, c.Planned
	}
	return Change{Prior: model.Group(prior), Planned: model.Group(planned)}
}

type loader struct{ d Data }

// refine corrects what ResourceData.GetChange gets wrong or cannot say.
func (l loader) refine(n *model.Node, c Change, plan model.Value, path string) Change {
	switch {
	case n.Pools():
		return l.pools(n, c, plan, path)
	case n.Kind == model.Block:
		return l.fields(n, c, plan, Inside(n, path))
	case n.Mode == model.Computed && plan.State == model.Unknown && n.Blank(c.Config) && n.Says(c.Prior):
		c.Planned = plan
	case !l.exists(n, c.Planned, path):
		c.Planned = model.Value{}
	}
	return c
}

func (l loader) fields(n *model.Node, c Change, plan model.Value, path string) Change {
	if c.Planned.State != model.Known {
		return c
	}
	if plan.State != model.Known {
		plan = model.Value{}
	}
	for i, f := range n.Fields {
		child := l.refine(f, c.At(i), plan.At(i), model.Join(path, f.Name))
		if f.All != "" {
			child = undeclareLegacy(f, child, c.Prior.At(n.Index(f.All)))
		}
		c.Planned.Items[i] = child.Planned
		if c.Prior.State == model.Known {
			c.Prior.Items[i] = child.Prior
		}
		if c.Config.State == model.Known {
			c.Config.Items[i] = child.Config
		}
	}
	return c
}

// exists tells a real zero from one that the SDK filled in.
func (l loader) exists(n *model.Node, v model.Value, path string) bool {
	if !n.Kind.Scalar() || !n.Says(v) || !v.Zero() {
		return true
	}
	_, exists := l.d.GetOkExists(path)
	return exists
}

// undeclareLegacy handles state from before upstream 5.0, which lists every
// taint as declared and has no effective_taints. Since it cannot say which
// were written, none counts as declared, and so none can be deleted.
func undeclareLegacy(n *model.Node, c Change, all model.Value) Change {
	if len(c.Prior.Items) == 0 || len(all.Items) > 0 {
		return c
	}
	if !n.Says(c.Config) && n.Same(c.Prior, c.Planned) {
		c.Planned = model.Value{}
	}
	c.Prior = model.Value{}
	return c
}
