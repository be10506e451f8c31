package provider

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container/managed"
)

// ownOfCluster has the attributes of a cluster that are not rows.
var ownOfCluster = managed.Own[gke.Cluster]{
	Resource: &schema.Resource{Schema: map[string]*schema.Schema{
		"network": {
			Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, DiffSuppressFunc: sameResource,
			Description: "The VPC network.",
		},
		"subnetwork": {
			Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, DiffSuppressFunc: sameResource,
			Description: "The subnetwork of the nodes.",
		},
		"enable_autopilot": {Type: schema.TypeBool, Optional: true, ForceNew: true, Description: "Whether GKE manages the nodes."},
	}},
	IgnoresPoolRows: true,
	Create: func(_ context.Context, d *schema.ResourceData, _ any, create func(*gke.Cluster) error) error {
		cluster := &gke.Cluster{Network: get[string](d, "network"), Subnetwork: get[string](d, "subnetwork")}
		if get[bool](d, "enable_autopilot") {
			cluster.Autopilot = &gke.Autopilot{Enabled: true}
		}
		return create(cluster)
	},
	Read: func(_ context.Context, d *schema.ResourceData, _ any, cluster *gke.Cluster) error {
		network, subnetwork := cluster.Network, cluster.Subnetwork
		if full := cluster.NetworkConfig; full != nil && path.Base(full.Network) == path.Base(network) {
			network, subnetwork = full.Network, full.Subnetwork
		}
		return errors.Join(d.Set("network", network), d.Set("subnetwork", subnetwork),
			d.Set("enable_autopilot", cluster.Autopilot != nil && cluster.Autopilot.Enabled))
	},
}

// sameResource hides the difference between a short name and a path or URL that ends in it.
func sameResource(_, before, after string, _ *schema.ResourceData) bool {
	return before != "" && after != "" && (strings.HasSuffix(before, "/"+after) || strings.HasSuffix(after, "/"+before))
}
