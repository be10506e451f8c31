package adopted

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
)

// This file has the provider's own attributes of a pool. They serve the pool
// resource with an empty prefix, and an inline pool with one such as "node_pool.2.".

// Both resources share these schemas, and Install leaves them as they are.
var (
	nodeConfigSchema = &schema.Schema{
		Type: schema.TypeList, Optional: true, Computed: true, ForceNew: true, MaxItems: 1,
		Elem: &schema.Resource{Schema: map[string]*schema.Schema{
			"machine_type": {Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true},
			"tags":         {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
		}},
	}
	poolSchema = map[string]*schema.Schema{
		"name":        identifier,
		"node_config": nodeConfigSchema,
	}
	identifier = &schema.Schema{Type: schema.TypeString, Required: true, ForceNew: true}
)

func merged(base, more map[string]*schema.Schema) map[string]*schema.Schema {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

func expandPool(d *schema.ResourceData, prefix string) *gke.NodePool {
	return &gke.NodePool{Name: get[string](d, prefix+"name"), Config: expandNodeConfig(d, prefix)}
}

func expandNodeConfig(d *schema.ResourceData, prefix string) *gke.NodeConfig {
	return &gke.NodeConfig{
		MachineType: get[string](d, prefix+"node_config.0.machine_type"),
		Tags:        texts(get[[]any](d, prefix+"node_config.0.tags")),
	}
}

func texts(list []any) []string {
	values := make([]string, len(list))
	for i, value := range list {
		values[i], _ = value.(string)
	}
	return values
}

func flattenPool(pool *gke.NodePool) map[string]any {
	return map[string]any{"name": pool.Name, "node_config": flattenNodeConfig(pool.Config)}
}

func flattenNodeConfig(nodes *gke.NodeConfig) []map[string]any {
	if nodes == nil {
		return nil
	}
	return []map[string]any{{"machine_type": nodes.MachineType, "tags": nodes.Tags}}
}

func updatePool(d *schema.ResourceData, c *config, id, prefix string) error {
	if path := prefix + "node_config.0.tags"; d.HasChange(path) {
		return setTags(d, c, id, get[[]any](d, path))
	}
	return nil
}

func setTags(d *schema.ResourceData, c *config, id string, tags []any) error {
	body := &gke.UpdateNodePoolRequest{Tags: &gke.NetworkTags{Tags: texts(tags)}}
	return c.write(d, billed(c, c.api.Projects.Locations.Clusters.NodePools.Update(id, body)).Do)
}
