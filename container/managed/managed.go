// Package managed builds whole node pool and cluster resources from tables:
// schema, create, read, update, delete, import, timeouts, sizes, protection and
// the server wrapper. Attributes, IDs and schema versions are those of
// terraform-provider-google.
//
// A provider that keeps its own callbacks uses the packages expand and flatten instead.
package managed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/server"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Object is what a resource manages. Its package decides the version of the API.
type Object interface {
	gke.NodePool | gke.Cluster | beta.NodePool | beta.Cluster
}

// Resource describes a node pool or cluster resource.
type Resource[T Object] struct {
	// Table derives from container.NodePool or container.Cluster.
	Table container.Table
	// Client gets what the provider's ConfigureContextFunc returned.
	Client func(meta any) Client
	// DataSource adds a data source of the same name, which shows all that GKE holds.
	DataSource bool
	Own        Own[T]
}

// Own is what a provider adds to a resource beside the table. An attribute that
// is a field at GKE is better made a row, with container.Add, and one inside
// node_pool blocks must be.
type Own[T Object] struct {
	// Resource has the provider's attributes, and any CustomizeDiff, validation,
	// timeouts and state upgraders. It has no callbacks and no importer, and is not
	// modified. An attribute that the library has too is replaced, all but its description.
	Resource *schema.Resource
	// Create builds an object from the provider's attributes and passes it to create,
	// which adds the rows, makes the call and waits. It may then send what a create
	// request cannot take. An error after that taints the resource.
	Create func(ctx context.Context, d *schema.ResourceData, meta any, create func(*T) error) error
	// Update sends the changes to the provider's attributes, before those to the rows.
	Update func(ctx context.Context, d *schema.ResourceData, meta any) error
	// Read sets the provider's attributes from what GKE holds. The data source calls
	// ReadDataSource after it.
	Read, ReadDataSource func(ctx context.Context, d *schema.ResourceData, meta any, held *T) error
	// IgnoresPoolRows vouches that neither Read nor any CustomizeDiff or DiffSuppressFunc
	// of Resource reads a row of an inline pool from the SDK. Those rows then go around
	// the SDK, which makes the refresh and the plan of a large cluster much faster.
	IgnoresPoolRows bool
}

// Installed is the table of a resource that the provider has already, with its
// own callbacks and container.Table.Install. [Register] only wraps the server for it.
type Installed struct{ Table container.Table }

// Resources has a [Resource] or an [Installed] for each resource type.
type Resources map[string]interface{ build() (built, error) }

// built is one entry of Resources, ready to be served.
type built struct {
	table                container.Table
	resource, dataSource *schema.Resource
	client               func(meta any) Client
	// mayReadPools is set if a hook of the provider's could read the rows of inline pools.
	mayReadPools bool
	// rowsAside is set if its Read cannot.
	rowsAside bool
}

func (i Installed) build() (built, error) {
	_, err := topology.Of(i.Table)
	return built{table: i.Table, mayReadPools: true}, err
}

// Register puts the resources into a provider, in place of any with their names,
// and returns the server to give to plugin.Serve or to a mux. After an error the
// provider is as it was.
func Register(p *schema.Provider, resources Resources) (tfprotov5.ProviderServer, error) {
	if p == nil {
		return nil, errors.New("managed.Register needs a provider")
	}
	var (
		tables         = map[string]container.Table{}
		served, shown  = cloneOrMake(p.ResourcesMap), cloneOrMake(p.DataSourcesMap)
		checks         = map[string]func(server.Plan) ([]topology.Notice, error){}
		rowsAside      = map[string]bool{}
		clients        []func(any) Client
		problems       []error
		skipsUnchanged = true
	)
	for _, name := range slices.Sorted(maps.Keys(resources)) {
		if resources[name] == nil {
			return nil, fmt.Errorf("%s: the resource is nil", name)
		}
		b, err := resources[name].build()
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", name, err))
		}
		tables[name], skipsUnchanged = b.table, skipsUnchanged && !b.mayReadPools
		rowsAside[name] = b.rowsAside
		if b.resource != nil {
			served[name], clients = b.resource, append(clients, b.client)
			checks[name] = func(plan server.Plan) ([]topology.Notice, error) {
				return defaultPoolNotices(plan), b.client(p.Meta()).checkProtection(plan)
			}
		}
		if b.dataSource != nil {
			shown[name] = b.dataSource
		}
	}
	if problems != nil {
		return nil, errors.Join(problems...)
	}
	served, shown, p.ResourcesMap, p.DataSourcesMap = p.ResourcesMap, p.DataSourcesMap, served, shown
	wrapped, err := server.New(p.GRPCProvider(), tables, server.Options{
		Managed:            checks,
		RowsAside:          rowsAside,
		SkipUnchangedPools: skipsUnchanged,
		ResetOnRemoval: func() bool {
			return !slices.ContainsFunc(clients, func(client func(any) Client) bool { return client(p.Meta()).KeepOnRemoval })
		},
	})
	if err != nil {
		p.ResourcesMap, p.DataSourcesMap = served, shown
	}
	return wrapped, err
}

func cloneOrMake[V any](m map[string]V) map[string]V {
	clone := make(map[string]V, len(m))
	maps.Copy(clone, m)
	return clone
}
