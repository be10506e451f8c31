// Package fork is a provider on container/v1beta1 that patches the library's
// rows. .ci/external builds it as a module of its own.
package fork

import (
	"context"
	"net/http"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/container/managed"
)

// New returns the server of a provider that is just enough for the emulator: it has no credentials.
func New() (tfprotov5.ProviderServer, error) {
	pools, err := poolTable()
	if err != nil {
		return nil, err
	}
	clusters, err := clusterTable()
	if err != nil {
		return nil, err
	}
	endpoint := &schema.Schema{Type: schema.TypeString, Required: true}
	p := &schema.Provider{
		Schema:               map[string]*schema.Schema{"container_custom_endpoint": endpoint, "compute_custom_endpoint": endpoint},
		ConfigureContextFunc: configure,
	}
	return managed.Register(p, managed.Resources{
		"fork_pool":    managed.Resource[beta.NodePool]{Table: pools, Client: client},
		"fork_cluster": managed.Resource[beta.Cluster]{Table: clusters, Client: client},
	})
}

func configure(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
	c := managed.Client{HTTP: http.DefaultClient, Project: "p", Location: "us-central1-a"}
	c.Endpoint, _ = d.Get("container_custom_endpoint").(string)
	c.ComputeEndpoint, _ = d.Get("compute_custom_endpoint").(string)
	return c, nil
}

func client(meta any) managed.Client {
	c, _ := meta.(managed.Client)
	return c
}
