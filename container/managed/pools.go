package managed

import (
	"cmp"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
)

// listedPool is what the state or the plan has for one pool, beside its rows.
type listedPool struct {
	name, prefix string
	// path is what the names of its attributes start with.
	path         string
	count        expand.PoolValue[int]
	ignoresCount bool
}

// listedPools returns a pool resource's one pool, or a cluster's inline pools.
func listedPools(d *schema.ResourceData, id resourceID) []listedPool {
	ignoresCount := get[bool](d, "ignore_node_count_changes")
	if id.pool != "" {
		pool := listedPool{name: id.pool, prefix: get[string](d, "name_prefix"), ignoresCount: ignoresCount}
		before, _ := d.GetChange("node_count")
		pool.count.Old, _ = before.(int)
		pool.count.New = get[int](d, "node_count")
		pool.count.Existed = d.Id() != "" && !d.IsNewResource() && !importing(d)
		_, pool.count.Written = expand.Written[int](d, "node_count")
		return []listedPool{pool}
	}
	if d.Get("node_pool.#") == nil {
		return nil
	}
	prefixes, ignores := expand.ByName[string](d, "name_prefix"), expand.ByName[bool](d, "ignore_node_count_changes")
	pools := make([]listedPool, len(prefixes))
	for i, count := range expand.ByName[int](d, "node_count") {
		pools[i] = listedPool{name: count.Pool, prefix: prefixes[i].New, path: poolPath(i), count: count, ignoresCount: ignores[i].New}
		if d.Id() == "" && count.Pool == "" {
			pools[i].name = sdk.NewPoolName(prefixes[i].New) // under a bridge, where the wrapper has not named it
		}
	}
	return pools
}

// importing reports whether the state has nothing but an ID yet.
func importing(d *schema.ResourceData) bool {
	return get[string](d, "name") == "" && !d.IsNewResource()
}

// heldPool is what GKE holds for one pool, beside its rows.
type heldPool struct {
	name         string
	initialCount int64
	// managers has the URLs of its instance group managers.
	managers []string
}

// heldPools returns a pool, or the pools of a cluster.
func heldPools(object any) (pools []heldPool) {
	switch o := object.(type) {
	case *gke.NodePool:
		if o != nil {
			pools = []heldPool{{o.Name, o.InitialNodeCount, o.InstanceGroupUrls}}
		}
	case *beta.NodePool:
		if o != nil {
			pools = []heldPool{{o.Name, o.InitialNodeCount, o.InstanceGroupUrls}}
		}
	case *gke.Cluster:
		for _, pool := range o.NodePools {
			pools = append(pools, heldPools(pool)...)
		}
	case *beta.Cluster:
		for _, pool := range o.NodePools {
			pools = append(pools, heldPools(pool)...)
		}
	}
	return pools
}

// poolState returns a pool's attributes that are not rows. Counts has the sizes that are newer than the listed ones.
func poolState(held heldPool, listed listedPool, counts map[string]int) map[string]any {
	count, known := counts[held.name]
	switch {
	case known:
	case listed.count.Existed || listed.count.Written:
		count = listed.count.New
	default:
		count = int(held.initialCount)
	}
	return map[string]any{
		"name": cmp.Or(listed.name, held.name), "name_prefix": listed.prefix, "node_count": count,
		"ignore_node_count_changes": listed.ignoresCount, "managed_instance_group_urls": instanceGroups(held.managers),
	}
}

func byName(pools []listedPool) map[string]listedPool {
	named := make(map[string]listedPool, len(pools))
	for _, pool := range pools {
		named[pool.name] = pool
	}
	return named
}
