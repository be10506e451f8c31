// Package provider is the reference provider: node pools and clusters on
// gkeshim's public API alone, written to be copied.
package provider

import (
	"context"
	"errors"
	"net/http"
	"regexp"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
	"golang.org/x/oauth2"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/option"
	googlehttp "google.golang.org/api/transport/http"

	"github.com/gkeshim/gkeshim/container"
)

// The resource types, under upstream's names.
const (
	NodePoolType = "google_container_node_pool"
	ClusterType  = "google_container_cluster"
)

// New returns the provider.
func New() (*schema.Provider, error) {
	tables, err := Tables()
	if err != nil {
		return nil, err
	}
	return ForTables(tables)
}

// ForTables returns the provider with other rows than those of [Tables].
func ForTables(tables map[string]container.Table) (*schema.Provider, error) {
	pool, poolErr := nodePoolResource(tables[NodePoolType])
	cluster, clusterErr := clusterResource(tables[ClusterType])
	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"project": {
				Type: schema.TypeString, Optional: true, DefaultFunc: schema.EnvDefaultFunc("GOOGLE_PROJECT", nil),
				Description: "The project of resources that name none.",
			},
			"access_token": {
				Type: schema.TypeString, Optional: true, Sensitive: true,
				DefaultFunc: schema.EnvDefaultFunc("GOOGLE_OAUTH_ACCESS_TOKEN", nil),
				Description: "An OAuth token. Without one, Application Default Credentials are used.",
			},
			"container_custom_endpoint": {
				Type: schema.TypeString, Optional: true, ValidateFunc: validation.IsURLWithHTTPorHTTPS,
				DefaultFunc: schema.EnvDefaultFunc("GOOGLE_CONTAINER_CUSTOM_ENDPOINT", nil),
				Description: "The base URL of the GKE API, ending in /v1/.",
			},
			"reset_on_removal": {
				Type: schema.TypeBool, Optional: true,
				Description: "Whether removing a Computed attribute from the configuration returns it to GKE's default.",
			},
		},
		ResourcesMap:         map[string]*schema.Resource{NodePoolType: pool, ClusterType: cluster},
		ConfigureContextFunc: configure,
	}, errors.Join(poolErr, clusterErr)
}

// Serve returns the protocol server of a provider made by New.
func Serve(p *schema.Provider) (tfprotov5.ProviderServer, error) {
	tables, err := Tables()
	if err != nil {
		return nil, err
	}
	return ServeTables(p, tables)
}

// ServeTables returns the protocol server of a provider made by ForTables.
func ServeTables(p *schema.Provider, tables map[string]container.Table) (tfprotov5.ProviderServer, error) {
	return container.Wrap(schema.NewGRPCProviderServer(p), tables, container.ServerOptions{
		WarnByPoolName:      true,
		PlanEffectiveTaints: true,
		SkipUnchangedPools:  true,
		ResetOnRemoval: func() bool {
			c, ok := p.Meta().(*client)
			return ok && c.resetOnRemoval
		},
	})
}

var versionSuffix = regexp.MustCompile(`(/v1(beta1)?)?/*$`)

func configure(ctx context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
	// The credentials outlive this call.
	ctx = context.WithoutCancel(ctx)
	var transport http.RoundTripper
	if token := get[string](d, "access_token"); token != "" {
		transport = &oauth2.Transport{Source: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token})}
	} else {
		var err error
		if transport, err = googlehttp.NewTransport(ctx, http.DefaultTransport, option.WithScopes(gke.CloudPlatformScope)); err != nil {
			return nil, diag.Errorf("no access_token, and no Application Default Credentials: %s", err)
		}
	}
	service, err := gke.NewService(ctx, option.WithHTTPClient(&http.Client{Transport: container.Transport(transport)}))
	if err != nil {
		return nil, diag.FromErr(err)
	}
	if endpoint := get[string](d, "container_custom_endpoint"); endpoint != "" {
		service.BasePath = versionSuffix.ReplaceAllString(endpoint, "") + "/"
	}
	return &client{service, get[string](d, "project"), get[bool](d, "reset_on_removal")}, nil
}
