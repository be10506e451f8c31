package acceptance

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	beta "google.golang.org/api/container/v1beta1"
	"google.golang.org/api/option"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

const betaParent = "projects/p/locations/us-central1-a"

// betaProvider is the least provider on container/v1beta1. It serves what
// rig.Pool and rig.Cluster declare, and counts on instant operations.
func betaProvider(patches ...container.Patch) *schema.Provider {
	var clusters *beta.ProjectsLocationsClustersService
	const poolParent, cluster = betaParent + "/clusters/c", betaParent + "/clusters/k"
	send := func(parent string) func(expand.Request) error {
		return func(r expand.Request) (err error) {
			switch pool := parent + "/nodePools/" + r.Pool; r.Call {
			case expand.UpdateCluster:
				_, err = clusters.Update(parent, decoded[beta.UpdateClusterRequest](r.Body)).Do()
			case expand.SetAutoscaling:
				_, err = clusters.NodePools.SetAutoscaling(pool, decoded[beta.SetNodePoolAutoscalingRequest](r.Body)).Do()
			case expand.SetManagement:
				_, err = clusters.NodePools.SetManagement(pool, decoded[beta.SetNodePoolManagementRequest](r.Body)).Do()
			default:
				_, err = clusters.NodePools.Update(pool, decoded[beta.UpdateNodePoolRequest](r.Body)).Do()
			}
			return err
		}
	}
	return &schema.Provider{
		Schema: rig.Provider().Schema,
		ConfigureContextFunc: func(ctx context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			endpoint, _ := d.Get("container_custom_endpoint").(string)
			clusters = rig.Must(beta.NewService(ctx, option.WithEndpoint(strings.TrimSuffix(endpoint, "v1/")),
				option.WithHTTPClient(&http.Client{Transport: container.Transport(nil)}))).Projects.Locations.Clusters
			return nil, nil
		},
		ResourcesMap: map[string]*schema.Resource{
			provider.NodePoolType: betaResource(rig.Must(container.NodePool().Patch(patches...)), send(poolParent),
				func() (*beta.NodePool, error) { return clusters.NodePools.Get(poolParent + "/nodePools/p").Do() },
				func(pool *beta.NodePool) (*beta.Operation, error) {
					pool.Name = "p"
					return clusters.NodePools.Create(poolParent, &beta.CreateNodePoolRequest{NodePool: pool}).Do()
				}),
			provider.ClusterType: betaResource(rig.Must(container.Cluster().Patch(patches...)), send(cluster),
				func() (*beta.Cluster, error) { return clusters.Get(cluster).Do() },
				func(c *beta.Cluster) (*beta.Operation, error) {
					c.Name = "k"
					return clusters.Create(betaParent, &beta.CreateClusterRequest{Cluster: c}).Do()
				}),
		},
	}
}

func decoded[T any](document []byte) *T {
	v := new(T)
	return rig.Must(v, container.Decode(document, v))
}

func betaResource[T any](table container.Table, send func(expand.Request) error, get func() (*T, error), create func(*T) (*beta.Operation, error)) *schema.Resource {
	read := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		return diag.FromErr(flatten.Resource(table, d, rig.Must(get())))
	}
	text := &schema.Schema{Type: schema.TypeString, Optional: true}
	nodeConfig := &schema.Schema{Type: schema.TypeList, Optional: true, Computed: true, MaxItems: 1, Elem: &schema.Resource{
		Schema: map[string]*schema.Schema{"spot": {Type: schema.TypeBool, Optional: true}},
	}}
	r := &schema.Resource{
		Schema:        map[string]*schema.Schema{"name": text, "cluster": text, "location": text, "node_config": nodeConfig},
		ReadContext:   read,
		DeleteContext: schema.NoopContext,
		CreateContext: func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			object := new(T)
			rig.Must(0, expand.Create(table, d, "", object))
			if pool, ok := any(object).(*beta.NodePool); ok && d.Get("node_config.0.spot") == true {
				pool.Config = cmp.Or(pool.Config, &beta.NodeConfig{})
				pool.Config.Spot = true
			}
			d.SetId(rig.Must(create(object)).Name)
			return read(ctx, d, nil)
		},
		UpdateContext: func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return append(expand.Update(ctx, table, d, get, send), read(ctx, d, nil)...)
		},
	}
	return rig.Must(r, table.Install(r))
}
