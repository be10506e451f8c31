package adopted

import (
	"net/http"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
)

// Step 1.
var (
	poolTable    = container.NodePool()
	clusterTable = container.Must(container.Cluster().Patch(container.KeepPools()))
)

// caller is step 6: it lends the library the provider's client, header and waiter.
func caller[T any](d *schema.ResourceData, c *config) expand.Caller[T, gke.Operation] {
	return expand.Caller[T, gke.Operation]{
		Client: c.client,
		URL:    c.api.BasePath + "v1/" + d.Id(),
		Header: http.Header{"X-Goog-User-Project": {c.project}},
		Wait:   func(op *gke.Operation) error { return c.wait(d, op) },
	}
}

// Server is step 7: it returns the server that main would serve.
func Server(p *schema.Provider) tfprotov5.ProviderServer {
	tables := map[string]container.Table{poolType: poolTable, clusterType: clusterTable, byNameType: byNameTable}
	return container.Must(container.Wrap(p.GRPCProvider(), tables, container.ServerOptions{
		SkipUnchangedPools: true,
		ResetOnRemoval: func() bool {
			c, configured := p.Meta().(*config)
			return configured && c.resetOnRemoval
		},
	}))
}
