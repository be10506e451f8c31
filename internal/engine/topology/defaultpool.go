package topology

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// DefaultPoolName is the pool that a cluster's node_config stands for.
const DefaultPoolName = "default-pool"

// NodeConfigAttribute is the name of that block, and its ID.
const NodeConfigAttribute = "node_config"

// RemoveDefaultPoolAttribute is the provider's flag for deleting the default pool.
const RemoveDefaultPoolAttribute = "remove_default_node_pool"

// DefaultPoolAttribute holds a cluster's DefaultPoolStatus.
const DefaultPoolAttribute = "default_pool_status"

// DefaultPoolStatus says whether a cluster's node_config stands for any pool. It is
// empty until the library has read the cluster. The values are part of the stored format.
type DefaultPoolStatus string

// The statuses.
const (
	DefaultPoolPresent DefaultPoolStatus = "PRESENT"
	DefaultPoolAbsent  DefaultPoolStatus = "ABSENT"
)

// ReadDefaultPoolStatus returns the status in a prior state. One that has none lists
// every pool, if any: a create, an import and skip_node_pool_refresh have an empty list.
func ReadDefaultPoolStatus(stored func(path string) (string, bool)) DefaultPoolStatus {
	status, installed := stored(DefaultPoolAttribute)
	for i := 0; installed && status == ""; i++ {
		if name, _ := stored(PoolsAttribute + "." + strconv.Itoa(i) + ".name"); name == DefaultPoolName || name == "" && i == 0 {
			break
		} else if name == "" {
			return DefaultPoolAbsent
		}
	}
	return DefaultPoolStatus(status)
}

// DefaultPoolGone reports whether a read has found the default pool gone.
func (in *Intent) DefaultPoolGone() bool { return in.DefaultPool == DefaultPoolAbsent }

// ChangesDefaultPool reports whether a node_pool block makes or deletes the default pool, or may.
func (in *Intent) ChangesDefaultPool() bool {
	deleted, _ := in.Departures()
	pool, written := in.DefaultPoolBlock()
	return slices.Contains(deleted, DefaultPoolName) || written && pool.Prior.State != meaning.Known ||
		in.awaitsName() || in.Config.At(in.child(Pools)).State == meaning.Unknown
}

// defaultPoolLeaves reports whether the default pool is to be deleted, so that nothing in it is worth a reset.
func (in *Intent) defaultPoolLeaves() bool {
	blockGoes := in.Record.Written[PoolID(DefaultPoolName)] && in.WritesPools() && !in.writesDefaultPool()
	return in.DeletesDefaultPool || blockGoes && in.Config.At(in.child(DefaultPool)).State == meaning.Null
}

// NextDefaultPool returns the status for the state that a read is about to write.
func (in *Intent) NextDefaultPool(held *Held) DefaultPoolStatus {
	if in.hasDefaultPool(held) {
		return DefaultPoolPresent
	}
	return DefaultPoolAbsent
}

// NodeConfig returns the site of a cluster's node_config, if the table has it.
func (in *Intent) NodeConfig() (Site, bool) {
	if i := in.child(DefaultPool); i >= 0 {
		return in.Root().Child(i), true
	}
	return Site{}, false
}

// hasNodeConfig reports whether the file has a cluster's node_config. Under ignore_changes, only the record can tell.
func (in *Intent) hasNodeConfig() bool {
	site, ok := in.NodeConfig()
	return ok && site.Config.State == meaning.Known && (!in.HandedBack(site) || in.Record.Written[site.ID] || in.Record.Began != "")
}

// WritesPools reports whether the configuration has node_pool blocks.
func (in *Intent) WritesPools() bool {
	return in.Config.At(in.child(Pools, ProviderPools)).At(0).State == meaning.Known
}

// DefaultPoolBlock returns the written node_pool block that is named default-pool.
func (in *Intent) DefaultPoolBlock() (Site, bool) {
	pools := in.PlannedPools()
	i := slices.IndexFunc(pools, func(s Site) bool { return s.Pool == DefaultPoolName && s.Config.State == meaning.Known })
	if i < 0 {
		return Site{}, false
	}
	return pools[i], true
}

// NodeConfigIsLive reports whether the cluster's node_config stands for a pool
// that can be read and updated. Autopilot drops its first pool whenever it likes.
func (in *Intent) NodeConfigIsLive(held *Held) bool {
	return in.hasDefaultPool(held) && !held.IsAutopilot()
}

// hasDefaultPool reports whether GKE holds the cluster's default pool. Once that
// has gone, a new pool of its name is someone else's, unless a block made it.
func (in *Intent) hasDefaultPool(held *Held) bool {
	listed := slices.ContainsFunc(in.PlannedPools(), func(s Site) bool { return s.Pool == DefaultPoolName && s.Role == Pools })
	return held.HasPool(DefaultPoolName) && (listed || !in.DefaultPoolGone())
}

// NodeConfigIsUnsure reports whether the state's node_config may show some other pool,
// because the default pool had gone, or was Autopilot's, at an import or an upgrade.
// Nothing then tells an edit of the block from a file that has not changed.
func (in *Intent) NodeConfigIsUnsure() bool {
	site, ok := in.NodeConfig()
	return ok && in.Record.Unsure && (in.DefaultPoolGone() || site.Row.In(in.Where(in.Path)).Variant.Settable != meaning.Always)
}

// IgnoreUnsureNodeConfig takes such a node_config for unwritten.
func (in *Intent) IgnoreUnsureNodeConfig() {
	site, _ := in.NodeConfig()
	if !in.NodeConfigIsUnsure() {
		return
	}
	i := in.child(DefaultPool)
	in.ignoredNodeConfig = site.Config.State == meaning.Known && in.Changes(site)
	in.Planned = in.Top.Row.With(in.Planned, []int{i}, in.Prior.At(i))
	if in.Config.State == meaning.Known {
		in.Config = in.Top.Row.With(in.Config, []int{i}, meaning.Value{})
	}
}

// EditWithoutDefaultPool is the error for a change to a node_config that stands for no pool.
func EditWithoutDefaultPool(path string) error {
	return fmt.Errorf("%s cannot change: a cluster's node_config is for the pool named %q, which this cluster does not have, or once removed. "+
		"Undo the edit, or remove the block, and configure the pools that do exist", path, DefaultPoolName)
}

// CheckNewCluster refuses node_config beside node_pool blocks, as GKE does.
func (in *Intent) CheckNewCluster() error {
	if site, ok := in.NodeConfig(); ok && site.Config.State == meaning.Known && in.WritesPools() {
		return fmt.Errorf("a new cluster takes either node_config or node_pool blocks: "+
			"move node_config into a node_pool block named %q, or remove it", DefaultPoolName)
	}
	return nil
}
