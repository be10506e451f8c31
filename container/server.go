package container

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/engine/server"
)

// ServerOptions adjusts [Wrap]. The zero value does all that safety needs.
type ServerOptions struct {
	// SkipUnchangedPools speeds up the plan of a cluster with many inline pools, whose
	// cost in the SDK grows with the square of their number. Set it only if no
	// CustomizeDiff or DiffSuppressFunc of the provider's reads a row of an inline
	// pool, since those of an unchanged pool then read as unset.
	SkipUnchangedPools bool
	// ResetOnRemoval is asked on every plan and apply, so it can read a provider argument.
	// While it returns false, taking a Computed attribute or block out of the
	// configuration keeps its value, as it does without the wrapper. Nil means true.
	ResetOnRemoval func() bool
}

// Wrap makes a provider's plans true where the SDK cannot. It plans each inline pool by its
// name, shows as unknown what the apply will change, resets a removed Computed attribute,
// and warns of what a diff does not show. Wrap the SDK's server before muxing it with others.
//
// A key of tables is a resource type, followed for a block's table by the
// parents given to [Table.Install]: "google_container_node_pool.node_config".
func Wrap(inner tfprotov5.ProviderServer, tables map[string]Table, options ServerOptions) (tfprotov5.ProviderServer, error) {
	return server.New(inner, tables, server.Options{SkipUnchangedPools: options.SkipUnchangedPools, ResetOnRemoval: options.ResetOnRemoval})
}
