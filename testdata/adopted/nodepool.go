package adopted

import (
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
)

func poolResource() *schema.Resource {
	return poolTable.MustInstall(&schema.Resource{ // Step 3.
		Schema:               merged(poolSchema, map[string]*schema.Schema{"cluster": identifier, "location": identifier}),
		Create:               callback(createPoolResource),
		Read:                 callback(readPoolResource),
		UpdateWithoutTimeout: expand.WithWarnings(callback(updatePoolResource)), // Step 6.
		Delete:               callback(deletePoolResource),
	})
}

func createPoolResource(d *schema.ResourceData, c *config) error {
	cluster, pool := c.location(d)+"/clusters/"+get[string](d, "cluster"), expandPool(d, "")
	if err := expand.Create(poolTable, d, "", pool); err != nil { // Step 4.
		return err
	}
	defer lock(cluster)()
	call := c.api.Projects.Locations.Clusters.NodePools.Create(cluster, &gke.CreateNodePoolRequest{NodePool: pool})
	if err := c.write(d, billed(c, call).Do); err != nil {
		return err
	}
	d.SetId(cluster + "/nodePools/" + pool.Name)
	poolCache.Delete(d.Id())
	return readPoolResource(d, c)
}

// poolCache has pools by their ID, so that one List serves all of a cluster's
// pools. Each entry is used once, so that the next refresh sees what has changed.
var poolCache sync.Map

// cachedPool returns nil if there is no such pool.
func cachedPool(c *config, id string) (found *gke.NodePool, err error) {
	if stored, cached := poolCache.LoadAndDelete(id); cached {
		found, _ = stored.(*gke.NodePool)
		return found, nil
	}
	cluster, name, _ := strings.Cut(id, "/nodePools/")
	list, err := container.Fetch(c.ctx, billed(c, c.api.Projects.Locations.Clusters.NodePools.List(cluster)).Do) // Step 5.
	if err != nil {
		return nil, err
	}
	for _, pool := range list.NodePools {
		if pool.Name == name {
			found = pool
		} else {
			poolCache.Store(cluster+"/nodePools/"+pool.Name, pool)
		}
	}
	return found, nil
}

func readPoolResource(d *schema.ResourceData, c *config) error {
	pool, err := cachedPool(c, d.Id())
	if err != nil {
		return dropIfGone(d, err)
	}
	if pool == nil {
		d.SetId("")
		return nil
	}
	if err := setAll(d, flattenPool(pool)); err != nil {
		return err
	}
	return flatten.Resource(poolTable, d, pool) // Step 5.
}

func updatePoolResource(d *schema.ResourceData, c *config) error {
	defer lock(d.Id())()
	d.Partial(true)
	if err := expand.AsError(d, caller[gke.NodePool](d, c).Update(c.ctx, poolTable, d)); err != nil { // Step 6.
		return err
	}
	if err := updatePool(d, c, d.Id(), ""); err != nil {
		return err
	}
	d.Partial(false)
	poolCache.Delete(d.Id())
	return poolResource().Read(d, c) //nolint:staticcheck // Upstream still has these callbacks.
}

func deletePoolResource(d *schema.ResourceData, c *config) error {
	defer lock(d.Id())()
	poolCache.Delete(d.Id())
	return dropIfGone(d, c.write(d, billed(c, c.api.Projects.Locations.Clusters.NodePools.Delete(d.Id())).Do))
}
