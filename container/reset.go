package container

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/model"
	"github.com/gkeshim/gkeshim/internal/reset"
)

// ResetOnRemoval wraps a provider server so that taking a Computed attribute or
// block out of the configuration plans a return to GKE's default. A value that
// was never written stays. The wrapper remembers in each resource's private
// state what the last apply wrote.
//
// A key of tables is a resource type, followed for a block's table by the
// parents given to [Table.Install]: "google_container_node_pool.node_config".
// Enabled is asked on every plan and apply, so it can read a provider argument.
// While it returns false the wrapper does nothing; nil means always.
//
// Wrap the SDK's server before muxing it with others.
func ResetOnRemoval(server tfprotov5.ProviderServer, tables map[string]Table, enabled func() bool) (tfprotov5.ProviderServer, error) {
	resources := map[string][]*model.Node{}
	for key, table := range tables {
		resourceType, parents, _ := strings.Cut(key, ".")
		top, err := table.root()
		if err == nil {
			top, err = mount(top, parents)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		resources[resourceType] = append(resources[resourceType], top)
	}
	if enabled == nil {
		enabled = func() bool { return true }
	}
	return reset.NewServer(server, resources, enabled), nil
}
