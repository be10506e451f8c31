package provider

import (
	"context"
	"math"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
)

// nodeRows adds what nodes need beyond the library's blocks. As rows, they get
// the same rules, in a pool resource and inline alike. A provider that has its
// own code for them can keep it instead, as this one does for node_count.
func nodeRows(pool string) []container.Patch {
	return []container.Patch{
		container.Add(pool, container.Field{
			Name: "initial_node_count", API: "initialNodeCount", Type: container.Int, Mode: container.Computed,
			ForceNew: true, Check: container.Between(0, math.MaxInt32),
			Description: "The nodes in each zone when the pool is created.",
		}),
		container.Add("node_config", container.Field{
			Name: "machine_type", API: "machineType", Type: container.String, Mode: container.Computed, Update: "machineType",
			Description: "The Compute Engine machine type.",
		}),
		container.Add("node_config", container.Field{
			Name: "spot", API: "spot", Type: container.Bool, ForceNew: true,
			Description: "Whether the nodes are Spot VMs.",
		}),
		container.Add("node_config", container.Field{
			Name: "preemptible", API: "preemptible", Type: container.Bool, ForceNew: true,
			Description: "Whether the nodes are preemptible VMs.",
		}),
	}
}

func nodeCountSchema() *schema.Schema {
	return &schema.Schema{
		Type: schema.TypeInt, Optional: true, Computed: true, ValidateFunc: validation.IntAtLeast(0),
		Description: "The nodes in each zone. Changing it resizes the pool. Only Compute Engine knows the actual number, so it is not read back.",
	}
}

func (c *client) resize(ctx context.Context, n name, count int) error {
	body := &gke.SetNodePoolSizeRequest{NodeCount: int64(count), ForceSendFields: []string{"NodeCount"}}
	return c.write(ctx, n, c.Projects.Locations.Clusters.NodePools.SetSize(n.String(), body).Context(ctx).Do)
}
