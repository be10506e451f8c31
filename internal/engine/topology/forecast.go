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
	return in.mirror(in.followFirstPool(in.forecast(in.Root(), nil)))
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

// Settle narrows Planned to what a plan showed. Moved has the pools
// whose blocks had moved in it, and removed is its [Intent.Removals].
func (in *Intent) Settle(shown meaning.Value, moved, removed IDs) {
	in.Moved, in.removed, in.heldBack = moved, removed, IDs{}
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
		in.heldBack.addHeldBack(row, site.At(i), items[i], meaning.Join(site.ID, row.Name))
		// Only ignore_changes puts a value where the plan had none. It must not follow another then, as if it were written.
		pinned := forecast.At(i).State == meaning.Unknown && row.IsSet(shown.At(i)) && row.Type.Scalar() && row.Mode != meaning.Output
		if pinned && site.Config.State == meaning.Known && row.Blank(site.Config.At(i)) {
			site.Config.Items[i], in.heldBack[meaning.Join(site.ID, row.Name)] = items[i], true
		}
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

// addHeldBack adds the rows that were proposed to change, and stay as they are once that is settled.
func (ids IDs) addHeldBack(row *meaning.Row, proposed meaning.Change, settled meaning.Value, id string) {
	switch {
	case reflect.DeepEqual(proposed.Planned, settled):
	case row.Type == meaning.Block && proposed.Planned.State == meaning.Known && settled.State == meaning.Known:
		for i, f := range row.Fields {
			ids.addHeldBack(f, proposed.At(i), settled.At(i), meaning.Join(id, f.Name))
		}
	case !row.Changed(meaning.Change{Prior: proposed.Prior, Planned: settled}):
		ids[id] = true
	}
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
