package topology

import (
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// PlannedPools returns a site for each inline pool that the cluster is to have.
func (in *Intent) PlannedPools() []Site {
	if i := in.child(Pools, ProviderPools); i >= 0 {
		return in.Root().Pools(i)
	}
	return nil
}

// leaving returns the prior state of the pools that the plan no longer lists.
func (in *Intent) leaving() []meaning.Value {
	list := in.At(in.child(Pools))
	if list.Planned.State != meaning.Known {
		return nil
	}
	return list.Prior.Items[min(len(list.Planned.Items), len(list.Prior.Items)):]
}

// Departures sorts the pools that the plan no longer lists. Only one that a
// node_pool block of this resource declared is deleted. Any other is released:
// it leaves the state and stays at GKE.
func (in *Intent) Departures() (deleted, released []string) {
	// Format 2 kept pools declared after all their blocks had gone. A block that is still there rules that out.
	sure := in.Record.Began != Upgraded || slices.ContainsFunc(in.PlannedPools(), func(pool Site) bool { return in.Record.Written[pool.ID] })
	for _, pool := range in.leaving() {
		name := in.PoolsSection().Row.Identity(pool)
		stillWritten := name == DefaultPoolName && in.hasNodeConfig()
		if sure && in.Record.Written[PoolID(name)] && !stillWritten {
			deleted = append(deleted, name)
		} else if name != DefaultPoolName || !in.DeletesDefaultPool {
			released = append(released, name)
		}
	}
	return deleted, released
}

// Undeclaring lists the declared pools whose declaration ends because the configuration has no blocks.
func (in *Intent) Undeclaring() (names []string) {
	for _, pool := range in.PlannedPools() {
		if pool.Config.State == meaning.Null && in.Record.Written[pool.ID] && in.Record.Began == "" && !in.Copied {
			names = append(names, pool.Pool)
		}
	}
	return names
}

// Remakes reports whether a planned pool takes the place of one of its name that has never worked.
func (in *Intent) Remakes(pool Site) bool {
	return pool.Prior.State == meaning.Null && in.Record.Broken[pool.Pool]
}

// awaitsName reports whether some block has a name that is not known yet.
func (in *Intent) awaitsName() bool {
	return slices.ContainsFunc(in.PlannedPools(), func(pool Site) bool { return pool.Config.At(pool.Row.Key[0]).State == meaning.Unknown })
}

// SurelyDeleted is the first list of [Intent.Departures], unless a block may yet turn out to name one of them.
func (in *Intent) SurelyDeleted() []string {
	if deleted, _ := in.Departures(); !in.awaitsName() {
		return deleted
	}
	return nil
}
