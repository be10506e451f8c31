package managed

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/engine/calls"
)

func (r Resource[T]) read(ctx context.Context, c callback) diag.Diagnostics {
	diags := c.resume(ctx, get[string](c.d, "operation"))
	held, err := r.fetch(ctx, c)
	if calls.NotFound(err) {
		c.d.SetId("")
		return nil
	} else if err != nil {
		return diag.FromErr(err)
	}
	pools := listedPools(c.d, c.id)
	named, all, ignored := byName(pools), importing(c.d), get[bool](c.d, "ignore_node_count_changes") || get[bool](c.d, "skip_node_pool_refresh")
	counts, unread := c.readCounts(ctx, slices.DeleteFunc(heldPools(held), func(held heldPool) bool {
		pool, listed := named[held.name]
		return ignored || pool.ignoresCount || !listed && !all
	}))
	return slices.Concat(diags, unread, diag.FromErr(r.store(ctx, c, reading[T]{held: held, pools: pools, counts: counts})))
}

// resume waits for an operation that the state names, so that a half-made object is not read.
func (c connection) resume(ctx context.Context, operation string) diag.Diagnostics {
	if operation == "" {
		return nil
	}
	op, err := calls.Get[gke.Operation](ctx, c.gke, calls.OperationName(c.id.clusterID(), &gke.Operation{Name: operation}))
	if calls.NotFound(err) {
		return nil // GKE forgets old operations
	} else if err == nil {
		err = c.gke.Wait(ctx, c.id.clusterID(), op)
	}
	if err != nil {
		return warning(fmt.Sprintf("The interrupted creation of %s may have failed", c.id), err.Error())
	}
	return nil
}

// reading is what goes into the state.
type reading[T Object] struct {
	held  *T
	pools []listedPool
	// counts has the sizes that take the place of those in pools.
	counts     map[string]int
	dataSource bool
}

func (r Resource[T]) store(ctx context.Context, c callback, read reading[T]) error {
	own := map[string]any{
		"project": c.id.project, "location": c.id.location, "operation": "",
		"deletion_policy": c.protectionOf(c.d).policy,
	}
	// The SDK stores an unwritten flag as null or as false, depending on the step.
	for _, flag := range []string{"ignore_node_count_changes", "skip_node_pool_refresh", removeDefaultPoolAttribute} {
		if value, exists := c.d.Get(flag).(bool); exists {
			own[flag] = value
		}
	}
	named := byName(read.pools)
	if r.isPool() {
		maps.Copy(own, poolState(heldPools(read.held)[0], named[c.id.pool], read.counts))
		own["cluster"] = cmp.Or(get[string](c.d, "cluster"), c.id.cluster)
	} else {
		own["name"], own["initial_node_count"] = c.id.cluster, cmp.Or(get[int](c.d, "initial_node_count"), initialCount(read.held))
		if c.hasLabels {
			own[managedLabels] = c.storedLabels(*labelsOf(read.held))
		}
		if c.d.Get("node_pool.#") != nil {
			// Flattening keeps those that the state lists.
			pools := []any{}
			for _, held := range heldPools(read.held) {
				pools = append(pools, poolState(held, named[held.name], read.counts))
			}
			own["node_pool"] = pools
		}
	}
	var err error
	if r.Own.Read != nil {
		err = r.Own.Read(ctx, c.d, c.meta, read.held)
	}
	if err == nil && read.dataSource && r.Own.ReadDataSource != nil {
		err = r.Own.ReadDataSource(ctx, c.d, c.meta, read.held)
	}
	if err != nil {
		return err
	}
	return flatten.With(r.Table, c.d, read.held, flatten.Options{Own: own, DataSource: read.dataSource})
}

func initialCount(cluster any) int {
	switch o := cluster.(type) {
	case *gke.Cluster:
		return int(o.InitialNodeCount)
	case *beta.Cluster:
		return int(o.InitialNodeCount)
	default:
		return 0
	}
}
