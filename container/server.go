package container

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// ServerOptions turns on the parts of [Wrap].
type ServerOptions struct {
	// WarnByPoolName adds a warning to a plan for each inline pool that will be
	// deleted or let go of, and for each change to a pool whose block has moved.
	// Terraform's diff goes by position and can hide these.
	WarnByPoolName bool
	// PlanEffectiveTaints shows effective_taints as unknown in a plan that will change it.
	// It does the same for a set, such as node_locations, that a moved pool does not write.
	PlanEffectiveTaints bool
	// SkipUnchangedPools speeds up the plan of a cluster with many inline pools, whose
	// cost in the SDK grows with the square of their number. The SDK is not given the
	// rows of a pool that does not change, so there the provider's own CustomizeDiff and
	// DiffSuppressFunc read them as unset. They still see each pool's name and its own
	// attributes. If that plan fails, replaces the cluster or changes such a pool,
	// it is made again with every row.
	SkipUnchangedPools bool
	// ResetOnRemoval is asked on every plan and apply, so it can read a provider
	// argument. While it returns true, taking a Computed attribute or block out of
	// the configuration plans a return to GKE's default. A value that was never
	// written stays. What the last apply wrote is kept in private state.
	ResetOnRemoval func() bool
}

// Wrap gives a provider server what the SDK cannot do in a plan. Wrap the SDK's
// server before muxing it with others. Whatever the options, it also takes out of the
// state of a failed update the planned sets that the SDK leaves there.
//
// A key of tables is a resource type, followed for a block's table by the
// parents given to [Table.Install]: "google_container_node_pool.node_config".
func Wrap(server tfprotov5.ProviderServer, tables map[string]Table, options ServerOptions) (tfprotov5.ProviderServer, error) {
	mounts := map[string][]sdk.Mount{}
	for key, table := range tables {
		resourceType, parents, _ := strings.Cut(key, ".")
		resource, err := topology.Of(table)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		mount, err := sdk.NewMount(resource, parents)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		mounts[resourceType] = append(mounts[resourceType], mount)
	}
	return sdk.NewServer(server, mounts, sdk.ServerOptions(options)), nil
}

// ResetOnRemoval is [Wrap] with that part alone. A nil enabled means always.
func ResetOnRemoval(server tfprotov5.ProviderServer, tables map[string]Table, enabled func() bool) (tfprotov5.ProviderServer, error) {
	if enabled == nil {
		enabled = func() bool { return true }
	}
	return Wrap(server, tables, ServerOptions{ResetOnRemoval: enabled})
}
