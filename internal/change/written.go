package change

import "github.com/gkeshim/gkeshim/internal/model"

// Written returns what the user wrote for something that is being created:
// the block at path, or a whole resource. Nothing is ignored or kept on
// create, so the raw configuration holds the values too, and it is far cheaper
// to read than ResourceData.Get.
func Written(n *model.Node, d Data, path string) model.Value {
	return loader{d}.written(n, Raw(n, d.GetRawConfig(), path), path)
}

// written falls back on ResourceData for any part that config cannot vouch for.
func (l loader) written(n *model.Node, config model.Value, path string) model.Value {
	switch {
	case n.Mode == model.Output:
		return model.Value{}
	case n.Resource(), n.Kind == model.Block && config.State == model.Known:
		return l.writtenFields(n, config, Inside(n, path))
	case n.Pools():
		items := make([]model.Value, l.count(path))
		for i := range items {
			items[i] = l.writtenFields(n, config.At(i), Entry(path, i))
		}
		return model.Group(items)
	case !config.WhollyKnown():
		return l.infer(n, get(n, l.d, path), path)
	case n.Fields != nil && n.Blank(config) && l.count(path) > 0:
		// Either the block is a neighbour's, or a bridge left it out of config.
		if c := get(n, l.d, path); c.Prior.State == model.Null || !n.Same(c.Prior, c.Planned) {
			return l.infer(n, c, path)
		}
	}
	return config
}

func (l loader) writtenFields(n *model.Node, config model.Value, path string) model.Value {
	if config.State == model.Null {
		config.State = model.Unknown
	}
	items := make([]model.Value, len(n.Fields))
	for i, f := range n.Fields {
		if items[i] = config.At(i); !f.Kind.Scalar() || items[i].State == model.Unknown {
			items[i] = l.written(f, items[i], model.Join(path, f.Name))
		}
	}
	return model.Group(items)
}

func (l loader) count(path string) int {
	count, _ := l.d.Get(path + ".#").(int)
	return count
}

// infer guesses what was written from the plan alone. A Computed value that
// the state already had at this position counts as unwritten: it may be a
// neighbour's, and if it was written after all, the next plan shows it.
func (l loader) infer(n *model.Node, c Change, path string) model.Value {
	inherited := n.Mode == model.Computed && !n.Shared && c.Prior.State == model.Known && n.Same(c.Prior, c.Planned)
	switch {
	case n.Mode == model.Output, inherited, !l.exists(n, c.Planned, path):
		return model.Value{}
	case n.Kind == model.Map && len(c.Planned.Items) == 0 && len(c.Prior.Items) == 0:
		return model.Value{}
	case n.Kind == model.Block && c.Planned.State == model.Known:
		for i, f := range n.Fields {
			c.Planned.Items[i] = l.infer(f, c.At(i), model.Join(Inside(n, path), f.Name))
		}
	}
	return c.Planned
}
