// Package provider is the reference provider: node pools and clusters on
// container/managed, written to be copied.
package provider

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/managed"
)

// The resource types, under upstream's names.
const (
	NodePoolType = "google_container_node_pool"
	ClusterType  = "google_container_cluster"
)

// New returns the provider's server.
func New() (tfprotov5.ProviderServer, error) { return Serve(Empty()) }

// Empty returns the provider with its arguments and no resources.
func Empty() *schema.Provider {
	return &schema.Provider{Schema: arguments(), ConfigureContextFunc: configure}
}

// Register gives a provider made by [Empty] the resources for any tables, and returns its server.
func Register(p *schema.Provider, tables map[string]container.Table) (tfprotov5.ProviderServer, error) {
	return managed.Register(p, managed.Resources{
		NodePoolType: managed.Resource[gke.NodePool]{Table: tables[NodePoolType], Client: Client},
		ClusterType:  managed.Resource[gke.Cluster]{Table: tables[ClusterType], Client: Client, DataSource: true},
	})
}

// Client returns what the provider was configured with.
func Client(meta any) managed.Client {
	client, _ := meta.(managed.Client)
	return client
}

// Serve is [Register] with [Tables].
func Serve(p *schema.Provider) (tfprotov5.ProviderServer, error) {
	tables, err := Tables()
	if err != nil {
		return nil, err
	}
	return Register(p, tables)
}
