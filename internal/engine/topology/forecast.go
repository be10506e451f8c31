package topology

import (
	"reflect"
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

var unknown = meaning.Value{State: meaning.Unknown}

// Forecast returns the plan: what the state's rows will hold after the apply,
// with each inline pool's own values wherever its block stands.
func (in *Intent) Forecast() meaning.Value {
	return in.mirror(in.forecast(in.Root(), nil))
}

func (in *Intent) forecast(site Site, outer *meaning.Surroundings) meaning.Value {
	fresh := site.Prior.State != meaning.Known
	if site.Planned.State != meaning.Known {
		if site.Planned.State == meaning.Unknown || outer != nil && outer.Change.Prior.State != meaning.Known {
			return unknown
		}
		return site.Prior
	}
	items := make([]meaning.Value, len(site.Row.Fields))
	where := in.Where(site.Path)
	around := &meaning.Surroundings{Row: site.Row, Change: site.Change, Outer: outer}
	for i, row := range site.Rows(where) {
		items[i] = row.Forecast(site.At(i), fresh, around)
	}
	for i, section := range site.Sections {
		switch {
		case section.ListsPools():
			items[i] = in.forecastPools(site, i, around)
		case section != nil:
			items[i] = in.forecast(site.Child(i), around)
		}
	}
	added := fresh && !site.ListsPools() && outer != nil && outer.Change.Prior.State == meaning.Known
	if reflect.DeepEqual(items, site.Prior.Items) || added && !in.Changes(site) {
		return site.Prior
	}
	return meaning.Group(items)
}

func (in *Intent) forecastPools(cluster Site, i int, around *meaning.Surroundings) meaning.Value {
	if list := cluster.Planned.At(i); list.State == meaning.Unknown || !in.exists() && len(list.Items) == 0 {
		return unknown
	}
	var pools []meaning.Value
	for _, pool := range cluster.Pools(i) {
		if name := pool.Config.At(pool.Row.Key[0]); name.State == meaning.Unknown && in.exists() {
			// The block may turn out to stand for any pool.
			pools = append(pools, meaning.Group(slices.Repeat([]meaning.Value{unknown}, len(pool.Row.Fields))))
		} else {
			pools = append(pools, in.forecast(pool, around))
		}
	}
	return meaning.Group(pools)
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

// Settle narrows Planned to what a plan showed. Moved has the pools whose blocks had moved in it.
func (in *Intent) Settle(shown meaning.Value, moved IDs) {
	in.Moved = moved
	in.Planned = in.settle(in.Root(), in.forecast(in.Root(), nil), shown)
}

func (in *Intent) settle(site Site, forecast, shown meaning.Value) meaning.Value {
	switch {
	case shown.State != meaning.Known, site.Prior.State != meaning.Known && site.Config.State == meaning.Known:
		// Nothing is ignored in what is new.
		return site.Planned
	case site.Planned.State != meaning.Known:
		return shown
	}
	items := make([]meaning.Value, len(site.Row.Fields))
	for i, row := range site.Rows(in.Where(site.Path)) {
		items[i] = row.Settle(site.At(i), forecast.At(i), shown.At(i), site.InPool && site.Role != DefaultPool && in.Moved[site.Pool])
	}
	for i, section := range site.Sections {
		switch {
		case section.ListsPools():
			items[i] = meaning.Group(nil)
			for j, pool := range site.Pools(i) {
				items[i].Items = append(items[i].Items, in.settle(pool, forecast.At(i).At(j), shown.At(i).At(j)))
			}
		case section != nil:
			items[i] = in.settle(site.Child(i), forecast.At(i), shown.At(i))
		}
	}
	return meaning.Group(items)
}

// Changes reports whether any row at or below a site changes.
func (in *Intent) Changes(top Site) bool {
	for site := range top.All() {
		for i, row := range site.Rows(in.Where(site.Path)) {
			if row.Changed(site.At(i)) {
				return true
			}
		}
	}
	return false
}
