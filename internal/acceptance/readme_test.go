package acceptance

import (
	"context"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/container/managed"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// The README's snippet starts here.

func serve(p *schema.Provider) (tfprotov5.ProviderServer, error) {
	return managed.Register(p, managed.Resources{
		"google_container_node_pool": managed.Resource[gke.NodePool]{
			Table: container.Must(container.NodePool().Patch(container.AddPoolRows())),
			Client: func(meta any) managed.Client {
				c := meta.(*config) // what your ConfigureContextFunc returned
				return managed.Client{HTTP: c.authenticated, Endpoint: c.endpoint, Project: c.project}
			},
		},
	})
}

// The README's snippet ends here.

func TestReadmeSnippetIsThisFile(t *testing.T) {
	snippet := regexp.MustCompile("(?s)```go\n(.*?)```").FindSubmatch(rig.Must(os.ReadFile("../../README.md")))
	if snippet == nil || !strings.Contains(string(rig.Must(os.ReadFile("readme_test.go"))), "starts here.\n\n"+string(snippet[1])+"\n// The README's") {
		t.Error("the README's Go snippet differs from the one in readme_test.go")
	}
}

type config struct {
	authenticated     *http.Client
	endpoint, project string
}

func readmeProvider() *schema.Provider {
	p := provider.Empty()
	p.ConfigureContextFunc = func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
		c := &config{authenticated: http.DefaultClient, project: "p"}
		c.endpoint, _ = d.Get("container_custom_endpoint").(string)
		return c, nil
	}
	return p
}

func TestReadmeSnippetWorks(t *testing.T) {
	r := rig.For(t, rig.Must(serve(readmeProvider())), containertest.SlowOperations)
	for _, quota := range []string{"null", "false", "true"} {
		rig.Check(t, r.GKE.Inject(containertest.Busy))
		r.Converge(rig.Pool("node_count = 1\n" + rig.Block("node_config.kubelet_config", "cpu_cfs_quota = "+quota)))
		if held := r.Held("c/p", "config.kubeletConfig.cpuCfsQuota"); held != quota {
			t.Errorf("wrote %s, and GKE holds %s", quota, held)
		}
	}
	r.Converge("")
	if left := r.Held("c/p", "name"); left != "null" {
		t.Errorf("GKE still holds %s", left)
	}
}
