// Package reference gives tests in other modules the reference provider, which
// serves google_container_node_pool and google_container_cluster.
package reference

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/provider"
)

// New returns the provider's server. It suits the ProtoV5ProviderFactories of a
// resource.TestCase, and the New of a scenario.Runner.
func New() (tfprotov5.ProviderServer, error) { return provider.New() }
