package change

import "github.com/gkeshim/gkeshim/internal/model"

// pools matches inline pools by name. Terraform matches them by position, so
// the plan gives a pool that moved the Computed values of its neighbour. Such
// a pool is planned again here, from its configuration and its own state.
func (l loader) pools(n *model.Node, c Change, plan model.Value, path string) Change {
	if len(c.Planned.Items) == 0 {
		// Leaving out every block keeps the pools, as for any Computed block.
		c.Planned = get(n, l.d, path).Prior
	}
	byName := n.Entries(c.Prior)
	var prior, planned, config []model.Value
	for i := range c.Planned.Items {
		pool, at := c.At(i), Entry(path, i)
		name := n.Identity(pool.Planned)
		// A bridge's configuration may be short, and ignore_changes can keep another list in the plan.
		if written := n.Identity(pool.Config); len(c.Config.Items) > 0 && (i >= len(c.Config.Items) || written != "" && written != name) {
			pool.Config = model.Value{State: model.Unknown}
		}
		if pool.Prior.State == model.Known && n.Identity(pool.Prior) == name {
			pool = l.fields(n, pool, plan.At(i), at)
		} else {
			written := l.writtenFields(n, pool.Config, at)
			pool.Prior = settle(n, byName[name])
			pool.Planned = n.ProposeFields(written, pool.Prior)
		}
		delete(byName, name)
		prior, planned, config = append(prior, pool.Prior), append(planned, pool.Planned), append(config, pool.Config)
	}
	for _, pool := range c.Prior.Items {
		if _, removed := byName[n.Identity(pool)]; removed {
			prior = append(prior, pool)
		}
	}
	return Change{model.Group(prior), model.Group(planned), model.Group(config)}
}

// settle applies undeclareLegacy to a prior value on its own.
func settle(n *model.Node, prior model.Value) model.Value {
	if prior.State != model.Known {
		return prior
	}
	for i, f := range n.Fields {
		switch {
		case f.All != "":
			prior.Items[i] = undeclareLegacy(f, Change{Prior: prior.At(i)}, prior.At(n.Index(f.All))).Prior
		case f.Shared && f.Kind == model.Block:
			prior.Items[i] = settle(f, prior.At(i))
		}
	}
	return prior
}
