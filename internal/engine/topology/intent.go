package topology

import (
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Intent is what the user asks of a whole resource.
//
// Inline pools line up by name in its three values, although Terraform lines
// them up by position. Prior's pools go on after Planned's with those that are leaving.
type Intent struct {
	*Resource
	meaning.Change
	Claims
	// DefaultPool is what the state says of the pool that a cluster's node_config stands for.
	DefaultPool DefaultPoolStatus
	// DeletesDefaultPool means that the provider deletes that pool at the end of this update.
	DeletesDefaultPool bool
	// Moved has the planned pools whose position another pool, or none, had before.
	Moved IDs
	// Path is where the table sits, if that is not the top of the resource.
	Path string
	// Where evaluates places for the site at a Terraform path.
	Where func(path string) meaning.Where
	// Undecided reports whether, since it was last called, Where has met a value that is not known yet.
	Undecided func() bool
	// HandedBack reports whether a site's configuration is its prior state, as under ignore_changes.
	HandedBack func(Site) bool

	// Applying is set in a create or an update, and Creating in a create.
	Applying, Creating bool
	// Trusted means that a default in Config was written by a person. A bridge may have copied it from the state.
	Trusted bool
	// Warned means that the plan has shown the notices, so an apply need not.
	Warned bool

	ignoredNodeConfig bool
	// heldBack has the rows for which the plan did not show what the configuration asks.
	// removed has those that it found gone from the configuration.
	heldBack, removed IDs
}

// Root returns the site of the resource itself.
func (in *Intent) Root() Site {
	return Site{Section: in.Top, Change: in.Change, Path: in.Path, ID: MountID(in.Path)}
}

// Mark sets the claims on the prior values outside inline pools. [Intent.AlignPools] does so inside.
func (in *Intent) Mark() { in.mark(in.Root(), in.Claims) }

// Propose sets Planned from Config and Prior, as a plan would. Names has the
// name of the pool that each node_pool block stands for.
func (in *Intent) Propose(names []meaning.Value) {
	in.Mark()
	in.Planned = in.propose(in.Root())
	if i := in.child(Pools, ProviderPools); i >= 0 && in.Planned.State == meaning.Known {
		pools, row := make([]meaning.Value, len(names)), in.Top.Row.Fields[i]
		for j, name := range names {
			pools[j] = row.With(meaning.Value{}, row.Key, name)
		}
		if in.Planned.Items[i] = meaning.Group(pools); names == nil && in.Config.At(i).State == meaning.Unknown {
			in.Planned.Items[i] = in.Config.At(i)
		}
	}
	in.AlignPools(func(pool Site, _ bool) meaning.Value {
		switch name := pool.Planned.At(pool.Row.Key[0]); {
		case pool.Config.State != meaning.Known && pool.Prior.State == meaning.Known:
			return pool.Prior
		case pool.Prior.State != meaning.Known:
			return pool.Row.With(pool.Config, pool.Row.Key, name)
		default:
			return pool.Row.With(in.propose(pool), pool.Row.Key, name)
		}
	})
}

// ProposePool returns what a written pool asks for.
func (in *Intent) ProposePool(pool Site) meaning.Value { return in.propose(pool) }

// propose works site by site, since the same row can mean something else in each.
func (in *Intent) propose(site Site) meaning.Value {
	row := site.Row.In(in.Where(site.Path))
	switch site.Config = in.withShared(site); {
	case site.Config.State == meaning.Unknown, site.Prior.State == meaning.Null && !in.exists():
		// A new object is sent all that is written, even what would be no change to an old one.
		return site.Config.Clone()
	case site.Config.State == meaning.Null && site.Prior.Claim != meaning.Declared:
		return site.Prior
	}
	var planned meaning.Value
	if site.Config.State == meaning.Null {
		planned = row.Undo(site.Prior)
	} else {
		rows := meaning.Group(slices.Clone(site.Config.Items))
		for i := range rows.Items {
			if site.IsSection(i) {
				rows.Items[i] = meaning.Value{State: meaning.Unknown}
			}
		}
		planned = row.ProposeFields(rows, site.Prior)
	}
	for i := range planned.Items {
		if site.IsSection(i) && !site.Sections[i].ListsPools() {
			planned.Items[i] = in.propose(site.Child(i))
		}
	}
	return planned
}

func (in *Intent) exists() bool { return in.Prior.State == meaning.Known }

// AlignPools gives each planned pool its own prior state, found by name, and
// asks replan for its planned value. A plan by position gives a pool that moved
// the Computed values of its neighbour, so replan must not use that one.
func (in *Intent) AlignPools(replan func(pool Site, moved bool) meaning.Value) {
	i := in.child(Pools, ProviderPools)
	if i < 0 || in.Planned.State != meaning.Known || in.Planned.At(i).State == meaning.Unknown {
		return
	}
	section, list := in.Top.Sections[i], in.At(i)
	row := section.Row
	stored := list.Prior.Without(func(pool meaning.Value) bool { return row.Identity(pool) == "" })
	if len(list.Planned.Items) == 0 {
		// Leaving out every block keeps the pools, as for any Computed block.
		list.Planned = stored.Clone()
	}
	leaving := row.ByIdentity(stored)
	var prior, planned, config []meaning.Value
	in.Moved = IDs{}
	for j := range list.Planned.Items {
		c := list.At(j)
		name := row.Identity(c.Planned)
		// A bridge's configuration may be short, and ignore_changes can keep another list in the plan.
		if written := row.Identity(c.Config); len(list.Config.Items) > 0 && (j >= len(list.Config.Items) || written != "" && written != name) {
			c.Config = meaning.Value{State: meaning.Unknown}
		}
		remade := in.Record.Broken[name] && c.Config.State == meaning.Known
		moved := remade || c.Prior.State != meaning.Known || name == "" || row.Identity(c.Prior) != name
		if moved {
			c.Prior, in.Moved[name] = leaving[name], true
		}
		if delete(leaving, name); remade {
			c.Prior = meaning.Value{}
		}
		pool := section.PoolSite(j, name, c)
		in.markPool(pool)
		prior, config, planned = append(prior, c.Prior), append(config, c.Config), append(planned, replan(pool, moved))
	}
	for _, pool := range stored.Items {
		if _, leaves := leaving[row.Identity(pool)]; leaves {
			prior = append(prior, pool)
		}
	}
	in.Planned.Items[i] = meaning.Group(planned)
	if in.exists() {
		in.Prior.Items[i] = meaning.Group(prior)
	}
	if len(list.Config.Items) > 0 {
		in.Config.Items[i] = meaning.Group(config)
	}
}
