package provider

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
)

type nodePools struct{ table container.Table }

func nodePoolResource(table container.Table) (*schema.Resource, error) {
	p := nodePools{table}
	r := &schema.Resource{
		SchemaVersion: 1,
		Schema:        identity("node pool"),
		CreateContext: with(p.create),
		ReadContext:   existing(p.read),
		UpdateContext: existing(p.update),
		DeleteContext: existing(p.remove),
		CustomizeDiff: customdiff.All(checkCounts, checkClusterID),
		Importer:      importer("project/location/cluster/name"),
		Timeouts:      timeouts(time.Hour),
	}
	r.Schema["node_count"] = nodeCountSchema()
	r.Schema["cluster"] = &schema.Schema{
		Type: schema.TypeString, Required: true, ForceNew: true, DiffSuppressFunc: sameResource,
		Description: "The cluster's name or ID.",
	}
	return r, table.Install(r)
}

func (p nodePools) create(ctx context.Context, c *client, d *schema.ResourceData) diag.Diagnostics {
	n, err := c.newName(d, get[string](d, "cluster"), get[string](d, "name"))
	if err != nil {
		return diag.FromErr(err)
	}
	pool, err := expand.New(ctx, p.table, d, n.String(), &gke.NodePool{Name: n.pool, InitialNodeCount: int64(get[int](d, "node_count"))},
		func() (*gke.NodePool, error) { return c.getPool(ctx, n) },
		func(pool *gke.NodePool) error {
			call := c.Projects.Locations.Clusters.NodePools.Create(n.clusterID(), &gke.CreateNodePoolRequest{NodePool: pool})
			return c.write(ctx, n, call.Context(ctx).Do)
		})
	if err != nil {
		return diag.FromErr(err)
	}
	return p.store(d, n, pool)
}

func (p nodePools) read(ctx context.Context, c *client, d *schema.ResourceData, n name) diag.Diagnostics {
	pool, err := c.getPool(ctx, n)
	if err != nil {
		return unread(d, err)
	}
	return p.store(d, n, pool)
}

func (p nodePools) store(d *schema.ResourceData, n name, pool *gke.NodePool) diag.Diagnostics {
	own := map[string]any{"project": n.project, "location": n.location, "name": n.pool}
	if get[string](d, "cluster") == "" { // an import
		own["cluster"], own["node_count"] = n.cluster, pool.InitialNodeCount
	} else if _, written := expand.Written[int](d, "node_count"); d.IsNewResource() && !written {
		own["node_count"] = pool.InitialNodeCount
	}
	return diag.FromErr(flatten.With(p.table, d, pool, flatten.Options{Own: own}))
}

func (p nodePools) update(ctx context.Context, c *client, d *schema.ResourceData, n name) diag.Diagnostics {
	if d.HasChange("node_count") {
		if err := c.resize(ctx, n, get[int](d, "node_count")); err != nil {
			d.Partial(true)
			return diag.FromErr(err)
		}
	}
	diags := expand.Update(ctx, p.table, d, func() (*gke.NodePool, error) { return c.getPool(ctx, n) }, c.sender(ctx, n))
	if diags.HasError() {
		return diags
	}
	return append(diags, p.read(ctx, c, d, n)...)
}

func (nodePools) remove(ctx context.Context, c *client, _ *schema.ResourceData, n name) diag.Diagnostics {
	return diag.FromErr(c.remove(ctx, n, c.Projects.Locations.Clusters.NodePools.Delete(n.String()).Context(ctx).Do))
}
