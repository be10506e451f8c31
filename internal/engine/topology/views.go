package topology

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// A cluster shows one pool twice: in its own node_config, and in node_pool. This file keeps the two views in step.

// otherView returns the other node_config of the default pool, if the site is one of the two.
// It goes by the configuration, since the pools may not be planned yet.
func (in *Intent) otherView(site Site) (other Site, found bool) {
	outer, ok := in.NodeConfig()
	list := in.child(Pools, ProviderPools)
	switch {
	case !ok || list < 0 || site.Pool != DefaultPoolName || site.Row.Name != NodeConfigAttribute:
		return Site{}, false
	case site.Role != DefaultPool:
		return outer, true
	}
	section, blocks := in.Top.Sections[list], in.Config.At(list).Items
	j := slices.IndexFunc(blocks, func(block meaning.Value) bool { return section.Row.Identity(block) == DefaultPoolName })
	k := section.Row.Index(NodeConfigAttribute)
	if j < 0 || k < 0 {
		return Site{}, false
	}
	return section.PoolSite(j, DefaultPoolName, meaning.Change{Config: blocks[j]}).Child(k), true
}

// writes reports whether a person wrote a site's block.
func (in *Intent) writes(site Site) bool {
	return site.Config.State == meaning.Known && !in.HandedBack(site)
}

// withShared returns a site's configuration with the values that only the other view writes.
// Undoing one, or leaving it to a second request, would re-create the nodes twice.
func (in *Intent) withShared(site Site) meaning.Value {
	other, found := in.otherView(site)
	if !found || !in.writes(other) || site.Role == DefaultPool && site.Config.State == meaning.Null {
		return site.Config
	}
	return shared(site.Row, site.Change, other.Row, other.Config)
}

func shared(row *meaning.Row, c meaning.Change, otherRow *meaning.Row, other meaning.Value) meaning.Value {
	switch {
	case otherRow.Blank(other), c.Prior.State != meaning.Known, c.Config.State == meaning.Unknown:
		return c.Config
	case row.Type == meaning.Block && other.State == meaning.Known:
		items := make([]meaning.Value, len(row.Fields))
		for i, f := range row.Fields {
			if items[i] = c.Config.At(i); otherRow.Index(f.Name) >= 0 {
				j := otherRow.Index(f.Name)
				items[i] = shared(f, c.At(i), otherRow.Fields[j], other.At(j))
			}
		}
		return meaning.Group(items)
	case row.Entries.AllIn != "" && other.State == meaning.Known:
		own, others, entries := row.ByIdentity(c.Config), row.ByIdentity(other), slices.Clone(c.Config.Items)
		for _, entry := range c.Prior.Items {
			_, isOwn := own[row.Identity(entry)]
			if written, isOthers := others[row.Identity(entry)]; isOthers && !isOwn {
				entries = append(entries, written)
			}
		}
		return meaning.Group(entries)
	case row.Blank(c.Config) && len(row.Fields) == len(otherRow.Fields):
		return other
	default:
		return c.Config
	}
}

// inheritEntries gives the cluster's node_config the taints that a default-pool block
// declared and that nobody writes now, so that they go when the block does.
func (in *Intent) inheritEntries(outer Site) {
	pools := in.PoolsSection()
	if pools == nil || outer.Prior.State != meaning.Known || !in.Record.Written[PoolID(DefaultPoolName)] || in.Record.Began != "" {
		return
	}
	pool := pools.Row.ByIdentity(in.Prior.At(in.child(Pools, ProviderPools)))[DefaultPoolName]
	for i, row := range outer.Row.Fields {
		inner, steps := pools.Row.Find(meaning.Join(NodeConfigAttribute, row.Name))
		if row.Entries.AllIn == "" || inner == nil || !outer.Config.At(i).WhollyKnown() {
			continue
		}
		listed := row.ByIdentity(meaning.Group(slices.Concat(outer.Prior.At(i).Items, outer.Config.At(i).Items)))
		left := pool.Descend(steps).Without(func(entry meaning.Value) bool { return listed[row.Identity(entry)].State == meaning.Known })
		if len(left.Items) > 0 {
			outer.Prior.Items[i] = meaning.Group(slices.Concat(outer.Prior.At(i).Items, left.Items))
		}
	}
}

// Followed returns the change that the state is to follow for child i of a site. Where the cluster's
// node_config changes a default pool that has no block, that pool has its taints, and else what GKE holds.
func (in *Intent) Followed(site Site, i int) meaning.Change {
	c, row := site.At(i), site.Row.Fields[i]
	if !in.Applying || site.Role == DefaultPool || in.WritesPools() {
		return c
	}
	outer, found := in.otherView(site)
	if !found {
		return c
	}
	switch j := outer.Row.Index(row.Name); {
	case j < 0 || !outer.Row.Fields[j].Changed(outer.At(j)):
	case row.Entries.AllIn != "":
		c = outer.At(j)
	default:
		c.Planned = view{row, c.Prior, c.Planned}.following(view{outer.Row.Fields[j], outer.Prior.At(j), outer.Planned.At(j)})
	}
	return c
}

// NodeConfigIsCopy reports whether the cluster's node_config follows GKE's copy of its first pool, as it
// does where nobody writes it and node_pool blocks have taken the default pool's place. An update that
// takes a pool away leaves that to the next refresh, or its plan would show the whole block as changing.
func (in *Intent) NodeConfigIsCopy() bool {
	site, ok := in.NodeConfig()
	if !ok || !in.DefaultPoolGone() || in.writes(site) || in.Record.Written[site.ID] || in.Record.Unsure || in.Record.Began != "" {
		return false
	}
	pools := in.PlannedPools()
	return site.Prior.State == meaning.Known && len(in.leaving()) == 0 && !slices.ContainsFunc(pools, in.Remakes) &&
		slices.ContainsFunc(pools, func(pool Site) bool { return pool.Role == Pools && in.Record.Written[pool.ID] })
}

// followFirstPool makes unknown in such a copy what changes in a pool that it may show.
func (in *Intent) followFirstPool(forecast meaning.Value) meaning.Value {
	if !in.NodeConfigIsCopy() {
		return forecast
	}
	own, list := in.child(DefaultPool), in.child(Pools)
	outer := view{in.Top.Row.Fields[own], in.Prior.At(own), forecast.At(own)}
	for j, pool := range in.PlannedPools() {
		if k := pool.Row.Index(NodeConfigAttribute); k >= 0 && pool.Prior.State == meaning.Known {
			inner := view{pool.Row.Fields[k], pool.Prior.At(k), forecast.At(list).At(j).At(k)}
			if !reflect.DeepEqual(inner.prior, inner.forecast) && outer.resembles(inner) {
				outer.forecast = outer.following(inner)
			}
		}
	}
	return in.Top.Row.With(forecast, []int{own}, outer.forecast)
}

// mirror makes unknown in each of the default pool's two views what the other one changes.
func (in *Intent) mirror(forecast meaning.Value) meaning.Value {
	own, list := in.child(DefaultPool), in.child(Pools, ProviderPools)
	j := slices.IndexFunc(in.PlannedPools(), func(pool Site) bool { return pool.Pool == DefaultPoolName })
	if own < 0 || j < 0 || !in.exists() {
		return forecast
	}
	pool := in.PlannedPools()[j]
	k := pool.Row.Index(NodeConfigAttribute)
	if pool.Prior.State != meaning.Known && in.Prior.At(own).State == meaning.Known {
		return in.Top.Row.With(forecast, []int{own}, unknown)
	}
	if k < 0 || forecast.At(list).State != meaning.Known {
		return forecast
	}
	outer := view{in.Top.Row.Fields[own], in.Prior.At(own), forecast.At(own)}
	inner := view{pool.Row.Fields[k], pool.Prior.At(k), forecast.At(list).At(j).At(k)}
	pools := slices.Clone(forecast.At(list).Items)
	if pools[j].State == meaning.Known {
		pools[j] = pool.Row.With(pools[j], []int{k}, inner.following(outer))
	}
	forecast = in.Top.Row.With(forecast, []int{list}, meaning.Group(pools))
	return in.Top.Row.With(forecast, []int{own}, outer.following(inner))
}

// view is one of two blocks that show the same object, or a row in it.
type view struct {
	row             *meaning.Row
	prior, forecast meaning.Value
}

// resembles reports whether two views had the same values. All entries count, whichever view declares them.
func (v view) resembles(other view) bool {
	return !slices.ContainsFunc(v.row.Fields, func(row *meaning.Row) bool {
		name := cmp.Or(row.Entries.AllIn, row.Name)
		j := other.row.Index(name)
		return j >= 0 && row.Changed(meaning.Change{Prior: v.prior.At(v.row.Index(name)), Planned: other.prior.At(j)})
	})
}

// following returns the forecast, unknown wherever the other view changes and this one does not.
func (v view) following(other view) meaning.Value {
	switch {
	case v.forecast.State == meaning.Unknown, v.prior.State == meaning.Null && v.row.Name == NodeConfigAttribute, reflect.DeepEqual(other.prior, other.forecast):
		return v.forecast
	case v.row.Type == meaning.Block && v.forecast.State == meaning.Known && other.forecast.State == meaning.Known:
		items := slices.Clone(v.forecast.Items)
		for i, row := range v.row.Fields {
			if j := other.row.Index(row.Name); j >= 0 {
				items[i] = view{row, v.prior.At(i), items[i]}.following(view{other.row.Fields[j], other.prior.At(j), other.forecast.At(j)})
			}
		}
		return meaning.Group(items)
	case reflect.DeepEqual(v.prior, v.forecast):
		return unknown
	default:
		return v.forecast
	}
}

// CheckDefaultPool refuses a node_config that disagrees with the default pool's
// own block. Each apply would undo the last, and re-create the nodes.
func (in *Intent) CheckDefaultPool() error {
	outer, ok := in.NodeConfig()
	pool, written := in.DefaultPoolBlock()
	if !ok || !written || pool.Row.Index(outer.Row.Name) < 0 {
		return nil
	}
	inner := pool.Child(pool.Row.Index(outer.Row.Name))
	if !in.writes(outer) || !in.writes(inner) {
		return nil
	}
	for i, row := range outer.Rows(in.Where(inner.Path)) {
		j := inner.Row.Index(row.Name)
		if j >= 0 && len(inner.Row.Fields[j].Fields) == len(row.Fields) && disagree(row, outer.At(i), inner.At(j)) {
			return fmt.Errorf("%s.%s and %s.%[2]s both set the pool named %[4]q, and they differ: remove the cluster's node_config, or make them agree",
				outer.Path, row.Name, inner.Path, DefaultPoolName)
		}
	}
	return nil
}

// disagree reports whether applying one change would make the other plan again.
func disagree(row *meaning.Row, a, b meaning.Change) bool {
	if !a.Config.WhollyKnown() || !b.Config.WhollyKnown() {
		return false
	}
	if row.Entries.AllIn != "" {
		// Each block minds only the entries that it lists.
		others := row.ByIdentity(b.Config)
		return slices.ContainsFunc(a.Config.Items, func(entry meaning.Value) bool {
			other, both := others[row.Identity(entry)]
			return both && !row.SameEntry(entry, other)
		})
	}
	undoes := func(first, second meaning.Change) bool {
		after := row.Propose(second.Config, withClaims(row, row.Propose(first.Config, first.Prior), second.Config))
		after = withClaims(row, after, first.Config)
		return row.Changed(meaning.Change{Prior: after, Planned: row.Propose(first.Config, after)})
	}
	return undoes(a, b) && undoes(b, a)
}

// withClaims returns a value as a prior one in which only what config writes is declared.
func withClaims(row *meaning.Row, v, config meaning.Value) meaning.Value {
	written := IDs{}
	written.addWritten(row, meaning.Change{Config: config}, row.Name)
	return Claims{Record: Record{Written: written}}.Mark(row, v.Clone(), config, row.Name)
}
