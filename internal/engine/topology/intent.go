package topology

import (
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Intent is what the user asks of a whole resource.
//
// Inline pools line up by name in its three values, although Terraform lines
// them up by position. Prior's pools go on after Planned's with those that are leaving.
type Intent struct {
	*Resource
	meaning.Change
	Record Record
	// Moved has the planned pools whose position another pool, or none, had before.
	Moved map[string]bool
	// Path is where the table sits, if that is not the top of the resource.
	Path string
	// Where evaluates places for the site at a Terraform path.
	Where func(path string) meaning.Where

	// neighbours has, for each moved pool, the prior state of its position.
	neighbours map[string]meaning.Value
}

// Root returns the site of the resource itself.
func (in *Intent) Root() Site { return Site{Section: in.Top, Change: in.Change, Path: in.Path} }

// Propose sets Planned from Config and Prior, as a plan would.
func (in *Intent) Propose() {
	in.Planned = in.Top.Row.In(in.Where(in.Path)).ProposeFields(in.Config, in.Prior)
	if i := in.child(Pools, ProviderPools); i >= 0 && in.Planned.State == meaning.Known {
		in.Planned.Items[i] = in.Config.At(i)
	}
	in.AlignPools(func(pool Site, _ bool) meaning.Value {
		if pool.Config.State == meaning.Null {
			return pool.Prior
		}
		return pool.Row.In(in.Where(pool.Path)).ProposeFields(pool.Config, pool.Prior)
	})
}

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
	if len(list.Planned.Items) == 0 {
		// Leaving out every block keeps the pools, as for any Computed block.
		list.Planned = list.Prior.Clone()
	}
	leaving := row.ByIdentity(list.Prior)
	var prior, planned, config []meaning.Value
	in.Moved, in.neighbours = map[string]bool{}, map[string]meaning.Value{}
	for j := range list.Planned.Items {
		c := list.At(j)
		name := row.Identity(c.Planned)
		if c.Planned.At(row.Key[0]).State == meaning.Null {
			name = row.Identity(c.Prior) // the provider made the name up
		}
		// A bridge's configuration may be short, and ignore_changes can keep another list in the plan.
		if written := row.Identity(c.Config); len(list.Config.Items) > 0 && (j >= len(list.Config.Items) || written != "" && written != name) {
			c.Config = meaning.Value{State: meaning.Unknown}
		}
		moved := c.Prior.State != meaning.Known || row.Identity(c.Prior) != name
		if moved {
			in.neighbours[name] = c.Prior
			c.Prior, in.Moved[name] = leaving[name], true
		}
		delete(leaving, name)
		prior, config = append(prior, c.Prior), append(config, c.Config)
		planned = append(planned, replan(section.PoolSite(j, name, c), moved))
	}
	for _, pool := range list.Prior.Items {
		if _, leaves := leaving[row.Identity(pool)]; leaves {
			prior = append(prior, pool)
		}
	}
	in.Planned.Items[i] = meaning.Group(planned)
	if in.Prior.State == meaning.Known {
		in.Prior.Items[i] = meaning.Group(prior)
	}
	if len(list.Config.Items) > 0 {
		in.Config.Items[i] = meaning.Group(config)
	}
}

// ForgetLegacyEntries handles state from before upstream 5.0, which lists every
// taint as declared and has no effective_taints. Since it cannot say which were
// written, none counts as declared, and so none can be deleted.
func (in *Intent) ForgetLegacyEntries() {
	for site := range in.Root().All() {
		if site.Role == DefaultPool && in.Record.DefaultPoolGone() {
			continue // no pool was read, so an empty effective_taints says nothing of the state's age
		}
		for i, row := range site.Row.Fields {
			c := site.At(i)
			if row.Entries.AllIn == "" || len(c.Prior.Items) == 0 || len(site.Prior.At(site.Row.Index(row.Entries.AllIn)).Items) > 0 {
				continue
			}
			if !row.IsSet(c.Config) && row.Same(c.Prior, c.Planned) {
				site.Planned.Items[i] = meaning.Value{}
			}
			site.Prior.Items[i] = meaning.Value{}
		}
	}
}

// Replacements lists the paths of the ForceNew rows that change in the resource
// or in one inline pool. Those of a cluster leave out its inline pools.
func (in *Intent) Replacements(top Site) []string {
	var paths []string
	for site := range top.All() {
		if site.InPool && site.Role != DefaultPool && !top.InPool {
			continue
		}
		for i, row := range site.Rows(in.Where(site.Path)) {
			c := site.At(i)
			if site.Config.State == meaning.Known && !c.Config.WhollyKnown() {
				c.Planned = c.Config // a plan shows unknown values as zeros
			}
			paths = append(paths, row.Replacements(c, meaning.Join(site.Path, row.Name))...)
		}
	}
	return paths
}
