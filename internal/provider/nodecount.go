package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/expand"
)

// GKE has no field for node_count, so it cannot be a row. This file shows how a
// provider's own attribute sits beside the rows, and goes by pool name as they do.

func nodeCountSchema() *schema.Schema {
	return &schema.Schema{
		Type: schema.TypeInt, Optional: true, Computed: true, ValidateFunc: validation.IntAtLeast(0),
		Description: "The nodes in each zone. Changing it resizes the pool. Only Compute Engine knows the actual number, so it is not read back.",
	}
}

// checkCounts refuses two different sizes for a new pool. GKE would get only one
// of them, and the other would never hold.
func checkCounts(_ context.Context, d *schema.ResourceDiff, _ any) error {
	config := d.GetRawConfig()
	if !has(config, "node_pool") {
		if d.Id() == "" {
			return oneCount(config, "")
		}
		return nil
	}
	before, _ := d.GetChange("node_pool.#")
	existing := map[any]bool{}
	for i := 0; before != i && d.Id() != ""; i++ {
		name, _ := d.GetChange(fmt.Sprintf("node_pool.%d.name", i))
		existing[name] = true
	}
	var problems []error
	for i, pool := range config.GetAttr("node_pool").AsValueSlice() {
		if has(pool, "name") && !existing[pool.GetAttr("name").AsString()] {
			problems = append(problems, oneCount(pool, fmt.Sprintf("node_pool.%d.", i)))
		}
	}
	return errors.Join(problems...)
}

func oneCount(pool cty.Value, prefix string) error {
	if !has(pool, "node_count") || !has(pool, "initial_node_count") {
		return nil
	}
	count, initial := pool.GetAttr("node_count").AsBigFloat(), pool.GetAttr("initial_node_count").AsBigFloat()
	if initial.Sign() == 0 || count.Cmp(initial) == 0 {
		return nil
	}
	return fmt.Errorf("%snode_count (%v) and initial_node_count (%v) differ, and a new pool has one size: write only one", prefix, count, initial)
}

func (c *client) resize(ctx context.Context, n name, count int) error {
	body := &gke.SetNodePoolSizeRequest{NodeCount: int64(count), ForceSendFields: []string{"NodeCount"}}
	return c.write(ctx, n, c.Projects.Locations.Clusters.NodePools.SetSize(n.String(), body).Context(ctx).Do)
}

// poolCounts has the node_count of each planned inline pool.
type poolCounts []expand.PoolValue[int]

func countsOf(d *schema.ResourceData) poolCounts { return expand.ByName[int](d, "node_count") }

// start gives a new pool its size.
func (counts poolCounts) start(pool *gke.NodePool) {
	for _, count := range counts {
		if count.Pool == pool.Name && count.Written {
			pool.InitialNodeCount = int64(count.New)
		}
	}
}

// sizing gives new pools their size on the way out.
func (counts poolCounts) sizing(send func(expand.Request) error) func(expand.Request) error {
	return func(r expand.Request) (err error) {
		if r.Call == expand.CreateNodePool {
			if r, err = expand.Amend(r, func(body *gke.CreateNodePoolRequest) { counts.start(body.NodePool) }); err != nil {
				return err
			}
		}
		return send(r)
	}
}

func (counts poolCounts) resize(ctx context.Context, c *client, n name) error {
	for _, count := range counts {
		if n.pool = count.Pool; count.Existed && count.Written && count.New != count.Old {
			if err := c.resize(ctx, n, count.New); err != nil {
				return err
			}
		}
	}
	return nil
}

// state lists every pool. Flattening then keeps those that the state lists.
func (counts poolCounts) state(cluster *gke.Cluster) []any {
	known := map[string]int{}
	for _, count := range counts {
		if count.Existed || count.Written {
			known[count.Pool] = count.New
		}
	}
	var pools []any
	for _, pool := range cluster.NodePools {
		if pool == nil {
			continue
		}
		count, ok := known[pool.Name]
		if !ok {
			count = int(pool.InitialNodeCount)
		}
		pools = append(pools, map[string]any{"name": pool.Name, "node_count": count})
	}
	return pools
}
