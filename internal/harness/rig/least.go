package rig

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// Version is a version of the GKE API, with its own client and structs.
type Version string

// The versions.
const (
	V1      Version = "v1"
	V1Beta1 Version = "v1beta1"
)

const (
	zone          = "projects/p/locations/us-central1-a"
	seededCluster = zone + "/clusters/c"
	ownCluster    = zone + "/clusters/k"
	ownPool       = seededCluster + "/nodePools/p"
)

var (
	client            = &http.Client{Transport: container.Transport(nil)}
	providerArguments = sync.OnceValue(func() map[string]*schema.Schema { return Provider().Schema })
)

// Least returns the least provider that serves one resource type from a table.
// It manages what Pool or Cluster declares, and counts on instant operations.
func Least(version Version, resourceType string, table container.Table) tfprotov5.ProviderServer {
	isPool, path := resourceType == provider.NodePoolType, ownCluster
	if isPool {
		path = ownPool
	}
	var base string
	var own resource
	text := &schema.Schema{Type: schema.TypeString, Optional: true}
	r := &schema.Resource{
		Schema: map[string]*schema.Schema{"name": text, "cluster": text, "location": text},
		CreateContext: func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return own.create(ctx, table, d)
		},
		ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics { return own.read(table, d) },
		UpdateContext: func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return own.update(ctx, table, d, base+path)
		},
		DeleteContext: func(ctx context.Context, _ *schema.ResourceData, _ any) diag.Diagnostics {
			resp, err := client.Do(Must(http.NewRequestWithContext(ctx, http.MethodDelete, base+path, nil)))
			if err == nil {
				err = errors.Join(googleapi.CheckResponse(resp), resp.Body.Close())
			}
			return diag.FromErr(err)
		},
	}
	return schema.NewGRPCProviderServer(&schema.Provider{
		Schema:       providerArguments(),
		ResourcesMap: map[string]*schema.Resource{resourceType: Must(r, table.Install(r))},
		ConfigureContextFunc: func(ctx context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			endpoint, _ := d.Get("container_custom_endpoint").(string)
			root := strings.TrimSuffix(endpoint, "v1/")
			base, own = root+string(version)+"/", connect(ctx, version, isPool, option.WithEndpoint(root), option.WithHTTPClient(client))
			return nil, nil
		},
	})
}

func connect(ctx context.Context, version Version, isPool bool, options ...option.ClientOption) resource {
	stable := Must(gke.NewService(ctx, options...)).Projects.Locations.Clusters
	next := Must(beta.NewService(ctx, options...)).Projects.Locations.Clusters
	switch {
	case version == V1 && isPool:
		return calls[gke.NodePool, gke.Operation]{gke.NodePool{Name: "p"}, stable.NodePools.Get(ownPool).Do, func(p *gke.NodePool) error {
			return errorOf(stable.NodePools.Create(seededCluster, &gke.CreateNodePoolRequest{NodePool: p}).Do())
		}}
	case version == V1:
		return calls[gke.Cluster, gke.Operation]{gke.Cluster{Name: "k"}, stable.Get(ownCluster).Do, func(k *gke.Cluster) error {
			return errorOf(stable.Create(zone, &gke.CreateClusterRequest{Cluster: k}).Do())
		}}
	case isPool:
		return calls[beta.NodePool, beta.Operation]{beta.NodePool{Name: "p"}, next.NodePools.Get(ownPool).Do, func(p *beta.NodePool) error {
			return errorOf(next.NodePools.Create(seededCluster, &beta.CreateNodePoolRequest{NodePool: p}).Do())
		}}
	default:
		return calls[beta.Cluster, beta.Operation]{beta.Cluster{Name: "k"}, next.Get(ownCluster).Do, func(k *beta.Cluster) error {
			return errorOf(next.Create(zone, &beta.CreateClusterRequest{Cluster: k}).Do())
		}}
	}
}

func errorOf[T any](_ T, err error) error { return err }

// resource hides which struct of which client a resource is.
type resource interface {
	create(context.Context, container.Table, *schema.ResourceData) diag.Diagnostics
	read(container.Table, *schema.ResourceData) diag.Diagnostics
	update(ctx context.Context, table container.Table, d *schema.ResourceData, url string) diag.Diagnostics
}

type calls[T, Op any] struct {
	named T
	get   func(...googleapi.CallOption) (*T, error)
	post  func(*T) error
}

func (c calls[T, Op]) fetch() (*T, error) { return c.get() }

func (c calls[T, Op]) create(ctx context.Context, table container.Table, d *schema.ResourceData) diag.Diagnostics {
	held, err := expand.New(ctx, table, d, "id", &c.named, c.fetch, c.post)
	if err == nil {
		err = flatten.Resource(table, d, held)
	}
	return diag.FromErr(err)
}

func (c calls[T, Op]) read(table container.Table, d *schema.ResourceData) diag.Diagnostics {
	return diag.FromErr(flatten.Resource(table, d, Must(c.fetch())))
}

func (c calls[T, Op]) update(ctx context.Context, table container.Table, d *schema.ResourceData, url string) diag.Diagnostics {
	caller := expand.Caller[T, Op]{Client: client, URL: url, Wait: func(*Op) error { return nil }}
	return append(caller.Update(ctx, table, d), c.read(table, d)...)
}
