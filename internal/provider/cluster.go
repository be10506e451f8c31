package provider

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
)

type clusters struct{ table container.Table }

func clusterResource(table container.Table) (*schema.Resource, error) {
	p := clusters{table}
	r := &schema.Resource{
		SchemaVersion:  2,
		StateUpgraders: []schema.StateUpgrader{{Version: 1, Type: cty.EmptyObject, Upgrade: protectOldCluster}},
		Schema:         identity("cluster"),
		CreateContext:  with(p.create),
		ReadContext:    existing(p.read),
		UpdateContext:  existing(p.update),
		DeleteContext:  existing(p.remove),
		CustomizeDiff:  customdiff.All(checkCounts, checkDefaultPool),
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
		"remove_default_node_pool": {
			Type: schema.TypeBool, Optional: true,
			Description: "Whether to delete default-pool: right after the cluster is created, or when this is turned on.",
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
	counts := countsOf(d)
	cluster, err = expand.New(ctx, p.table, d, n.String(), cluster,
		func() (*gke.Cluster, error) { return c.getCluster(ctx, n) },
		func(cluster *gke.Cluster) error {
			for _, pool := range cluster.NodePools {
				counts.start(pool)
			}
			call := c.Projects.Locations.Clusters.Create(n.parent(), &gke.CreateClusterRequest{Cluster: cluster})
			return c.write(ctx, n, call.Context(ctx).Do)
		})
	if err != nil {
		return diag.FromErr(err)
	}
	if !get[bool](d, "remove_default_node_pool") {
		return p.store(d, n, cluster)
	}
	// An error would taint a healthy cluster. With the flag unset in the state, the next apply tries again.
	if err := removeDefaultPool(ctx, c, n); err != nil {
		warning := diag.Diagnostic{Severity: diag.Warning, Summary: "The default pool is not removed yet; apply again", Detail: err.Error()}
		return slices.Concat(p.store(d, n, cluster), diag.FromErr(d.Set("remove_default_node_pool", false)), diag.Diagnostics{warning})
	}
	return p.read(ctx, c, d, n)
}

func (p clusters) read(ctx context.Context, c *client, d *schema.ResourceData, n name) diag.Diagnostics {
	cluster, err := c.getCluster(ctx, n)
	if err != nil {
		return unread(d, err)
	}
	return p.store(d, n, cluster)
}

func (p clusters) store(d *schema.ResourceData, n name, cluster *gke.Cluster) diag.Diagnostics {
	own := map[string]any{
		"project": n.project, "location": n.location, "name": n.cluster,
		"network": cluster.Network, "subnetwork": cluster.Subnetwork,
		"enable_autopilot": cluster.Autopilot != nil && cluster.Autopilot.Enabled,
		"node_pool":        countsOf(d).state(cluster),
	}
	if network := cluster.NetworkConfig; network != nil && path.Base(network.Network) == path.Base(cluster.Network) {
		own["network"], own["subnetwork"] = network.Network, network.Subnetwork
	}
	if get[int](d, "initial_node_count") == 0 {
		own["initial_node_count"] = cluster.InitialNodeCount
	}
	return diag.FromErr(flatten.With(p.table, d, cluster, flatten.Options{Own: own}))
}

func (p clusters) update(ctx context.Context, c *client, d *schema.ResourceData, n name) diag.Diagnostics {
	counts := countsOf(d)
	if err := counts.resize(ctx, c, n); err != nil {
		d.Partial(true)
		return diag.FromErr(err)
	}
	diags := expand.Update(ctx, p.table, d, func() (*gke.Cluster, error) { return c.getCluster(ctx, n) }, counts.sizing(c.sender(ctx, n)))
	if diags.HasError() {
		return diags
	}
	if d.HasChange("remove_default_node_pool") && get[bool](d, "remove_default_node_pool") {
		if err := removeDefaultPool(ctx, c, n); err != nil {
			diags = slices.Concat(diags, diag.FromErr(err), diag.FromErr(d.Set("remove_default_node_pool", false)))
		}
	}
	return append(diags, p.read(ctx, c, d, n)...)
}

const defaultPool = "default-pool"

func removeDefaultPool(ctx context.Context, c *client, n name) error {
	n.pool = defaultPool
	if _, err := c.getPool(ctx, n); status(err) == http.StatusNotFound {
		return nil
	}
	return c.remove(ctx, n, c.Projects.Locations.Clusters.NodePools.Delete(n.String()).Context(ctx).Do)
}

// checkDefaultPool refuses to remove a running pool that a block declares. A new cluster
// may have both, as modules do to configure the first pool, and then ignore node_pool.
func checkDefaultPool(_ context.Context, d *schema.ResourceDiff, _ any) error {
	if d.Id() == "" || d.Get("remove_default_node_pool") != true || !has(d.GetRawConfig(), "node_pool") {
		return nil
	}
	for _, pool := range d.GetRawConfig().GetAttr("node_pool").AsValueSlice() {
		if has(pool, "name") && pool.GetAttr("name").AsString() == defaultPool && d.HasChange("remove_default_node_pool") {
			return fmt.Errorf("remove_default_node_pool = true would delete %q, which a node_pool block declares: remove one of the two. "+
				"If node_pool is under ignore_changes, delete that pool at GKE first", defaultPool)
		}
	}
	return nil
}

func (clusters) remove(ctx context.Context, c *client, d *schema.ResourceData, n name) diag.Diagnostics {
	if get[bool](d, "deletion_protection") {
		return diag.Errorf("cannot destroy %s: set deletion_protection = false and apply that first. "+
			"If a failed create has tainted it, run `terraform untaint` before that, since a tainted resource can only be replaced", n)
	}
	return diag.FromErr(c.remove(ctx, n, c.Projects.Locations.Clusters.Delete(n.String()).Context(ctx).Do))
}
