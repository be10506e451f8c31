package provider

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/expand"
)

// An inline pool's node_count is the provider's own attribute. This file shows
// how such attributes sit beside the library's, and go by name as those do.

// nodeCounts returns the counts in the state and the written ones, by pool.
func nodeCounts(d *schema.ResourceData) (before, written map[string]int) {
	before, written = map[string]int{}, map[string]int{}
	each := func(list any, visit func(i int, pool string, count int)) {
		pools, _ := list.([]any)
		for i, pool := range pools {
			attributes, _ := pool.(map[string]any)
			name, _ := attributes["name"].(string)
			count, _ := attributes["node_count"].(int)
			visit(i, name, count)
		}
	}
	prior, planned := d.GetChange("node_pool")
	each(prior, func(_ int, pool string, count int) { before[pool] = count })
	each(planned, func(i int, pool string, count int) {
		at := fmt.Sprintf("node_pool.%d.", i)
		if configured, ok := expand.Written[int](d, at+"node_count"); ok && d.HasChange(at+"name") {
			// The pool is new or has moved, so the plan here may be its neighbour's.
			written[pool] = configured
		} else if ok {
			written[pool] = count
		}
	})
	return before, written
}

func startAt(pool *gke.NodePool, written map[string]int) {
	if count, ok := written[pool.Name]; ok {
		pool.InitialNodeCount = int64(count)
	}
}

// sizing gives new inline pools their node_count on the way out.
func sizing(written map[string]int, send func(expand.Request) error) func(expand.Request) error {
	return func(r expand.Request) (err error) {
		if r.Call == expand.CreateNodePool {
			if r, err = expand.Amend(r, func(body *gke.CreateNodePoolRequest) { startAt(body.NodePool, written) }); err != nil {
				return err
			}
		}
		return send(r)
	}
}

func (c *client) resizePools(ctx context.Context, n name, before, written map[string]int) error {
	for _, pool := range slices.Sorted(maps.Keys(written)) {
		if count, existed := before[pool]; existed && count != written[pool] {
			if err := c.resize(ctx, name{n.project, n.location, n.cluster, pool}, written[pool]); err != nil {
				return err
			}
		}
	}
	return nil
}

// poolSizes lists every pool. flatten.Resource then keeps those that the state lists.
func poolSizes(d *schema.ResourceData, cluster *gke.Cluster) []any {
	counts, written := nodeCounts(d)
	maps.Copy(counts, written)
	var pools []any
	for _, pool := range cluster.NodePools {
		if pool == nil {
			continue
		}
		count, known := counts[pool.Name]
		if !known {
			count = int(pool.InitialNodeCount)
		}
		pools = append(pools, map[string]any{"name": pool.Name, "node_count": count})
	}
	return pools
}
