package acceptance

import (
	"context"
	"errors"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// The README's snippet starts here.

var pools = container.NodePool()

// Once, when the resource has its own attributes and callbacks.
func install(r *schema.Resource) error { return pools.Install(r) }

// The transport lets replies tell an absent field from a false one.
func connect(ctx context.Context, authenticated http.RoundTripper) (*gke.Service, error) {
	return gke.NewService(ctx, option.WithHTTPClient(&http.Client{Transport: container.Transport(authenticated)}))
}

func create(ctx context.Context, d *schema.ResourceData, api *gke.Service, cluster, name string) error {
	calls, id := api.Projects.Locations.Clusters.NodePools, cluster+"/nodePools/"+name
	pool, err := expand.New(ctx, pools, d, id, &gke.NodePool{Name: name}, // and your own fields
		func() (*gke.NodePool, error) { return container.Fetch(ctx, calls.Get(id).Context(ctx).Do) },
		func(pool *gke.NodePool) error {
			op, err := container.Start(ctx, calls.Create(cluster, &gke.CreateNodePoolRequest{NodePool: pool}).Context(ctx).Do)
			if err != nil {
				return err
			}
			return container.Wait(ctx, api, cluster, op)
		})
	if err != nil {
		return err
	}
	return flatten.Resource(pools, d, pool)
}

func read(ctx context.Context, d *schema.ResourceData, api *gke.Service) error {
	pool, err := container.Fetch(ctx, api.Projects.Locations.Clusters.NodePools.Get(d.Id()).Context(ctx).Do)
	if gone := new(googleapi.Error); errors.As(err, &gone) && gone.Code == http.StatusNotFound {
		d.SetId("")
		return nil
	} else if err != nil {
		return err
	}
	return flatten.Resource(pools, d, pool) // after your own d.Set calls
}

func update(ctx context.Context, d *schema.ResourceData, api *gke.Service, cluster string) diag.Diagnostics {
	get := api.Projects.Locations.Clusters.NodePools.Get(d.Id()).Context(ctx)
	return expand.Update(ctx, pools, d,
		func() (*gke.NodePool, error) { return container.Fetch(ctx, get.Do) },
		func(r expand.Request) error { return r.Send(ctx, api, cluster) })
}

// The README's snippet ends here.

func TestReadmeSnippetIsThisFile(t *testing.T) {
	snippet := regexp.MustCompile("(?s)```go\n(.*?)```").FindSubmatch(rig.Must(os.ReadFile("../../README.md")))
	if snippet == nil || !strings.Contains(string(rig.Must(os.ReadFile("readme_test.go"))), "starts here.\n\n"+string(snippet[1])+"\n// The README's") {
		t.Error("the README's Go snippet differs from the one in readme_test.go")
	}
}

func TestReadmeSnippetWorks(t *testing.T) {
	const cluster = "projects/p/locations/us-central1-a/clusters/c"
	api, text := rig.Must(connect(t.Context(), nil)), &schema.Schema{Type: schema.TypeString, Optional: true}
	reread := func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		return diag.FromErr(read(ctx, d, api))
	}
	resource := &schema.Resource{
		Schema: map[string]*schema.Schema{"name": text, "cluster": text, "location": text},
		CreateContext: func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return diag.FromErr(create(ctx, d, api, cluster, "p"))
		},
		UpdateContext: func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return append(update(ctx, d, api, cluster), reread(ctx, d, nil)...)
		},
		ReadContext:   reread,
		DeleteContext: schema.NoopContext,
	}
	rig.Check(t, install(resource))
	r := rig.For(t, schema.NewGRPCProviderServer(&schema.Provider{ResourcesMap: map[string]*schema.Resource{provider.NodePoolType: resource}}),
		containertest.SlowOperations)
	api.BasePath = r.GKE.URL
	for _, quota := range []string{"null", "false", "true"} {
		rig.Check(t, r.GKE.Inject(containertest.Busy))
		r.Converge(rig.Pool(rig.Block("node_config.kubelet_config", "cpu_cfs_quota = "+quota)))
		if held := r.Held("c/p", "config.kubeletConfig.cpuCfsQuota"); held != quota {
			t.Errorf("wrote %s, and GKE holds %s", quota, held)
		}
	}
}
