package adopted

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
)

var clusterSchema = map[string]*schema.Schema{
	"name":                     identifier,
	"location":                 identifier,
	"min_master_version":       {Type: schema.TypeString, Optional: true},
	"remove_default_node_pool": {Type: schema.TypeBool, Optional: true, ForceNew: true},
	"skip_node_pool_refresh":   {Type: schema.TypeBool, Optional: true},
	"node_config":              nodeConfigSchema,
	"node_pool":                {Type: schema.TypeList, Optional: true, Computed: true, ForceNew: true, Elem: &schema.Resource{Schema: poolSchema}},
}

// clusters has the cluster's callbacks, so that byname.go can use them with its own table.
type clusters struct{ table container.Table }

func clusterResource() *schema.Resource {
	k := clusters{clusterTable}
	return clusterTable.MustInstall(&schema.Resource{ // Step 3.
		Schema:               clusterSchema,
		Create:               callback(k.create),
		Read:                 callback(k.read),
		UpdateWithoutTimeout: expand.WithWarnings(callback(k.update)), // Step 6.
		Delete:               callback(deleteCluster),
	})
}

func clusterID(d *schema.ResourceData, c *config) string {
	return c.location(d) + "/clusters/" + get[string](d, "name")
}

func (k clusters) create(d *schema.ResourceData, c *config) error {
	cluster := &gke.Cluster{Name: get[string](d, "name"), InitialClusterVersion: get[string](d, "min_master_version")}
	for i := range get[int](d, "node_pool.#") {
		cluster.NodePools = append(cluster.NodePools, expandPool(d, fmt.Sprintf("node_pool.%d.", i)))
	}
	if cluster.NodePools == nil {
		cluster.InitialNodeCount, cluster.NodeConfig = 1, expandNodeConfig(d, "")
	}
	if err := expand.Create(k.table, d, "", cluster); err != nil { // Step 4.
		return err
	}
	defer lock(clusterID(d, c))()
	call := c.api.Projects.Locations.Clusters.Create(c.location(d), &gke.CreateClusterRequest{Cluster: cluster})
	if err := c.write(d, billed(c, call).Do); err != nil {
		return err
	}
	d.SetId(clusterID(d, c))
	if get[bool](d, "remove_default_node_pool") {
		if err := c.write(d, billed(c, c.api.Projects.Locations.Clusters.NodePools.Delete(d.Id()+"/nodePools/default-pool")).Do); err != nil {
			return err
		}
	}
	return k.read(d, c)
}

func (k clusters) read(d *schema.ResourceData, c *config) error { return k.readAs(d, c, false) }

func (k clusters) readAs(d *schema.ResourceData, c *config, dataSource bool) error {
	cluster, err := billed(c, c.api.Projects.Locations.Clusters.Get(d.Id())).Do()
	if err != nil {
		return dropIfGone(d, err)
	}
	if err := d.Set("node_config", flattenNodeConfig(cluster.NodeConfig)); err != nil {
		return err
	}
	// The state lists every pool, those that have a resource of their own too.
	var pools []map[string]any
	if !get[bool](d, "skip_node_pool_refresh") {
		for _, pool := range cluster.NodePools {
			pools = append(pools, flattenPool(pool))
		}
	}
	return flatten.With(k.table, d, cluster, flatten.Options{Own: map[string]any{"node_pool": pools}, DataSource: dataSource}) // Step 5.
}

func (k clusters) update(d *schema.ResourceData, c *config) error {
	defer lock(d.Id())()
	d.Partial(true)
	rows := caller[gke.Cluster](d, c)
	if err := expand.AsError(d, rows.Update(c.ctx, k.table, d, "cluster_autoscaling")); err != nil { // Step 6.
		return err
	}
	for i := range get[int](d, "node_pool.#") {
		prefix := fmt.Sprintf("node_pool.%d.", i)
		if err := updatePool(d, c, d.Id()+"/nodePools/"+get[string](d, prefix+"name"), prefix); err != nil {
			return err
		}
	}
	if err := updateMasterAndDefaultPool(d, c); err != nil {
		return err
	}
	if err := expand.AsError(d, rows.Update(c.ctx, k.table, d)); err != nil { // Step 6.
		return err
	}
	d.Partial(false)
	return clusterResource().Read(d, c) //nolint:staticcheck // Upstream still has these callbacks.
}

// updateMasterAndDefaultPool upgrades the master first, since nodes must not be newer.
func updateMasterAndDefaultPool(d *schema.ResourceData, c *config) error {
	if version := get[string](d, "min_master_version"); d.HasChange("min_master_version") && version != "" {
		body := &gke.UpdateClusterRequest{Update: &gke.ClusterUpdate{DesiredMasterVersion: version}}
		if err := c.write(d, billed(c, c.api.Projects.Locations.Clusters.Update(d.Id(), body)).Do); err != nil {
			return err
		}
	}
	return updatePool(d, c, d.Id()+"/nodePools/default-pool", "")
}

func deleteCluster(d *schema.ResourceData, c *config) error {
	defer lock(d.Id())()
	return dropIfGone(d, c.write(d, billed(c, c.api.Projects.Locations.Clusters.Delete(d.Id())).Do))
}
