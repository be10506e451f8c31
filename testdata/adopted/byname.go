package adopted

import (
	"reflect"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
)

// This file is the cluster once the library manages its inline pools. A real
// provider would change its one cluster resource, and not add a second.

// machine_type has become a row, and KeepPools is gone.
var byNameTable = container.Must(container.Cluster().Patch(container.AddPoolRows("machine_type")))

// tagsPath is the one attribute of a pool that is still the provider's own.
const tagsPath = "node_config.0.tags"

func byNameResource() *schema.Resource {
	k := clusters{byNameTable}
	nodes := *nodeConfigSchema
	nodes.ForceNew = false
	pool := map[string]*schema.Schema{"name": {Type: schema.TypeString, Required: true}, "node_config": &nodes}
	return byNameTable.MustInstall(&schema.Resource{
		Schema: merged(clusterSchema, map[string]*schema.Schema{
			"node_pool": {Type: schema.TypeList, Optional: true, Computed: true, Elem: &schema.Resource{Schema: pool}},
		}),
		Create:               callback(k.create),
		Read:                 callback(k.read),
		UpdateWithoutTimeout: expand.WithWarnings(callback(k.updateByName)),
		Delete:               callback(deleteCluster),
	})
}

func (k clusters) updateByName(d *schema.ResourceData, c *config) error {
	defer lock(d.Id())()
	d.Partial(true)
	if err := updateMasterAndDefaultPool(d, c); err != nil {
		return err
	}
	newTags := map[string][]any{}
	for _, tags := range expand.ByName[[]any](d, tagsPath) {
		if !tags.Existed {
			newTags[tags.Pool] = tags.New
		} else if !reflect.DeepEqual(tags.Old, tags.New) {
			if err := setTags(d, c, d.Id()+"/nodePools/"+tags.Pool, tags.New); err != nil {
				return err
			}
		}
	}
	// From here the library decides what the state keeps after a failure: a pool that it created must be in it.
	d.Partial(false)
	rows := caller[gke.Cluster](d, c)
	rows.Edit = func(r expand.Request) (expand.Request, error) {
		if r.Call != expand.CreateNodePool || len(newTags[r.Pool]) == 0 {
			return r, nil
		}
		return expand.Amend(r, func(body *gke.CreateNodePoolRequest) {
			if body.NodePool.Config == nil {
				body.NodePool.Config = new(gke.NodeConfig)
			}
			body.NodePool.Config.Tags = texts(newTags[r.Pool])
		})
	}
	if err := expand.AsError(d, rows.Update(c.ctx, k.table, d)); err != nil {
		return err
	}
	return k.read(d, c)
}
