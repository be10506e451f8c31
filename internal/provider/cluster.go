package provider

import (
	"context"
	"maps"
	"path"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
)

type clusters struct{ table container.Table }

func clusterResource() (*schema.Resource, error) {
	table, err := container.Cluster().Patch(nodeRows("node_pool")...)
	if err != nil {
		return nil, err
	}
	p := clusters{table}
	r := &schema.Resource{
		SchemaVersion:  2,
		StateUpgraders: []schema.StateUpgrader{{Version: 1, Type: cty.EmptyObject, Upgrade: protectOldCluster}},
		Schema:         identity("cluster"),
		CreateContext:  with(p.create),
		ReadContext:    existing(p.read),
		UpdateContext:  existing(p.update),
		DeleteContext:  existing(p.remove),
		Importer:       importer("project/location/name"),
		Timeouts:       timeouts(90 * time.Minute),
	}
	maps.Copy(r.Schema, map[string]*schema.Schema{
		"initial_node_count": {
			Type: schema.TypeInt, Optional: true, Computed: true, ForceNew: true,
			// GKE does not always report it, which is no reason to replace an imported cluster.
			DiffSuppressFunc: func(_, before, _ string, d *schema.ResourceData) bool { return d.Id() != "" && before == "0" },
			Description:      "The nodes in each zone of the default pool.",
		},
		"network": {
			Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, DiffSuppressFunc: sameResource,
			Description: "The VPC network.",
		},
		"subnetwork": {
			Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, DiffSuppressFunc: sameResource,
			Description: "The subnetwork of the nodes.",
		},
		"enable_autopilot": {Type: schema.TypeBool, Optional: true, ForceNew: true, Description: "Whether GKE manages the nodes."},
		"deletion_protection": {
			Type: schema.TypeBool, Optional: true, Default: true,
			Description: "Whether destroying the cluster fails.",
		},
		"node_pool": {
			Type: schema.TypeList, Optional: true, Computed: true,
			Elem:        &schema.Resource{Schema: map[string]*schema.Schema{"node_count": nodeCountSchema()}},
			Description: "Node pools that the cluster manages, matched by name.",
		},
	})
	return r, table.Install(r)
}

// protectOldCluster gives state from before upstream 5.0 the attribute that it lacks.
func protectOldCluster(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
	if state != nil && state["deletion_protection"] == nil {
		state["deletion_protection"] = true
	}
	return state, nil
}

func (p clusters) create(ctx context.Context, c *client, d *schema.ResourceData) diag.Diagnostics {
	n, err := c.newName(d, get[string](d, "name"), "")
	if err != nil {
		return diag.FromErr(err)
	}
	cluster := &gke.Cluster{
		Name: n.cluster, InitialNodeCount: int64(get[int](d, "initial_node_count")),
		Network: get[string](d, "network"), Subnetwork: get[string](d, "subnetwork"),
	}
	if get[bool](d, "enable_autopilot") {
		cluster.Autopilot = &gke.Autopilot{Enabled: true}
	}
	if err := expand.Create(p.table, d, "", cluster); err != nil {
		return diag.FromErr(err)
	}
	_, written := nodeCounts(d)
	for _, pool := range cluster.NodePools {
		startAt(pool, written)
	}
	_, lookup := c.getCluster(ctx, n)
	call := c.Projects.Locations.Clusters.Create(n.parent(), &gke.CreateClusterRequest{Cluster: cluster})
	if err := c.create(ctx, d, n, lookup, call.Context(ctx).Do); err != nil {
		return diag.FromErr(err)
	}
	return p.read(ctx, c, d, n)
}

func (p clusters) read(ctx context.Context, c *client, d *schema.ResourceData, n name) diag.Diagnostics {
	cluster, err := c.getCluster(ctx, n)
	if err != nil {
		return unread(d, err)
	}
	own := map[string]any{
		"project": n.project, "location": n.location, "name": n.cluster,
		"network": cluster.Network, "subnetwork": cluster.Subnetwork,
		"enable_autopilot": cluster.Autopilot != nil && cluster.Autopilot.Enabled,
		"node_pool":        poolSizes(d, cluster),
	}
	if network := cluster.NetworkConfig; network != nil && path.Base(network.Network) == path.Base(cluster.Network) {
		own["network"], own["subnetwork"] = network.Network, network.Subnetwork
	}
	if get[int](d, "initial_node_count") == 0 {
		own["initial_node_count"] = cluster.InitialNodeCount
	}
	if err := set(d, own); err != nil {
		return diag.FromErr(err)
	}
	return diag.FromErr(flatten.Resource(p.table, d, cluster))
}

func (p clusters) update(ctx context.Context, c *client, d *schema.ResourceData, n name) diag.Diagnostics {
	before, written := nodeCounts(d)
	if err := c.resizePools(ctx, n, before, written); err != nil {
		d.Partial(true)
		return diag.FromErr(err)
	}
	diags := expand.Update(ctx, p.table, d, func() (*gke.Cluster, error) { return c.getCluster(ctx, n) }, sizing(written, c.sender(ctx, n)))
	if diags.HasError() {
		return diags
	}
	return append(diags, p.read(ctx, c, d, n)...)
}

func (clusters) remove(ctx context.Context, c *client, d *schema.ResourceData, n name) diag.Diagnostics {
	if get[bool](d, "deletion_protection") {
		return diag.Errorf("cannot destroy %s: set deletion_protection = false and apply that first", n)
	}
	return diag.FromErr(c.remove(ctx, n, c.Projects.Locations.Clusters.Delete(n.String()).Context(ctx).Do))
}
