// Package fork is a provider on container/v1beta1 that patches the library's
// rows. .ci/external builds it as a module of its own.
package fork

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	beta "google.golang.org/api/container/v1beta1"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
)

const cluster = "projects/p/locations/us-central1-a/clusters/c"

type pools struct {
	table container.Table
	api   *beta.ProjectsLocationsClustersNodePoolsService
}

// Provider returns a provider that is just enough for the emulator: it has no
// credentials, and does not wait for operations.
func Provider() (*schema.Provider, error) {
	table, err := poolTable()
	if err != nil {
		return nil, err
	}
	p := &pools{table: table}
	r := &schema.Resource{
		Schema:        map[string]*schema.Schema{"name": {Type: schema.TypeString, Required: true, ForceNew: true}},
		CreateContext: p.create,
		ReadContext:   p.read,
		UpdateContext: p.update,
		DeleteContext: p.delete,
	}
	return &schema.Provider{
		Schema:               map[string]*schema.Schema{"container_custom_endpoint": {Type: schema.TypeString, Required: true}},
		ResourcesMap:         map[string]*schema.Resource{"fork_pool": r},
		ConfigureContextFunc: p.configure,
	}, table.Install(r)
}

func (p *pools) configure(ctx context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
	endpoint, _ := d.Get("container_custom_endpoint").(string)
	service, err := beta.NewService(ctx, option.WithEndpoint(strings.TrimSuffix(endpoint, "v1/")),
		option.WithHTTPClient(&http.Client{Transport: container.Transport(nil)}))
	if err == nil {
		p.api = service.Projects.Locations.Clusters.NodePools
	}
	return nil, diag.FromErr(err)
}

func (p *pools) create(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	pool := &beta.NodePool{}
	pool.Name, _ = d.Get("name").(string)
	err := expand.Create(p.table, d, "", pool)
	if err == nil {
		_, err = p.api.Create(cluster, &beta.CreateNodePoolRequest{NodePool: pool}).Context(ctx).Do()
	}
	if err != nil {
		return diag.FromErr(err)
	}
	d.SetId(cluster + "/nodePools/" + pool.Name)
	return p.read(ctx, d, nil)
}

func (p *pools) read(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	pool, err := p.api.Get(d.Id()).Context(ctx).Do()
	if gone := new(googleapi.Error); errors.As(err, &gone) && gone.Code == http.StatusNotFound {
		d.SetId("")
		return nil
	} else if err != nil {
		return diag.FromErr(err)
	}
	return diag.FromErr(flatten.Resource(p.table, d, pool))
}

func (p *pools) update(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	get := func() (*beta.NodePool, error) { return p.api.Get(d.Id()).Context(ctx).Do() }
	diags := expand.Update(ctx, p.table, d, get, func(r expand.Request) (err error) {
		// Request.Send is for v1. Any other client decodes the body into its own struct.
		switch r.Call {
		case expand.SetAutoscaling:
			var body beta.SetNodePoolAutoscalingRequest
			if err = container.Decode(r.Body, &body); err == nil {
				_, err = p.api.SetAutoscaling(d.Id(), &body).Context(ctx).Do()
			}
		case expand.SetManagement:
			var body beta.SetNodePoolManagementRequest
			if err = container.Decode(r.Body, &body); err == nil {
				_, err = p.api.SetManagement(d.Id(), &body).Context(ctx).Do()
			}
		default:
			var body beta.UpdateNodePoolRequest
			if err = container.Decode(r.Body, &body); err == nil {
				_, err = p.api.Update(d.Id(), &body).Context(ctx).Do()
			}
		}
		return err
	})
	if diags.HasError() {
		return diags
	}
	return append(diags, p.read(ctx, d, nil)...)
}

func (p *pools) delete(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	_, err := p.api.Delete(d.Id()).Context(ctx).Do()
	return diag.FromErr(err)
}
