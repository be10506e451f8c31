package container

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Install adds the table's attributes to a resource, with their validation and
// diff suppression. The resource's own checks stay.
//
// A resource's table goes at the top of r. Blocks that r already has, such as
// node_config, keep their other attributes. A block's table goes into each of
// the parents, which are dotted block names such as "node_pool.node_config",
// or at the top if none is given. A row replaces an attribute of its name, and keeps
// its description, deprecation and sensitivity. If that has another type, or children
// that the row lacks, Install fails and leaves r as it was. See [Table.SchemaChanges].
//
// Call it after setting r.Schema or r.SchemaFunc, and r.CustomizeDiff. It writes
// only to the fields of r itself, so r may share its maps and schemas with
// other resources and goroutines.
func (t Table) Install(r *schema.Resource, parents ...string) error {
	resource, err := topology.Of(t)
	if err != nil {
		return err
	}
	return sdk.Install(resource, r, parents)
}

// MustInstall is [Table.Install] for a constructor that cannot return an error.
// It returns r, and panics if the table does not suit it. That depends on the
// provider's code alone, so any test that builds the resource finds it.
func (t Table) MustInstall(r *schema.Resource, parents ...string) *schema.Resource {
	return Must(r, t.Install(r, parents...))
}

// Must returns v, and panics if there is an error. It is for [Table.Patch], [Narrow]
// and [Wrap] in a package-level variable or in main.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// ComputedPaths lists the attributes and blocks whose state can show values that
// nobody wrote, as dotted names without indexes. It is the list to give upjet's
// LateInitializer.IgnoredFields, so that those values stay out of the spec.
func (t Table) ComputedPaths() []string {
	resource, err := topology.Of(t)
	if err != nil {
		return nil
	}
	return resource.Top.Row.ComputedPaths("")
}

// PositionalAttributes lists what can be written under r's node_pool blocks and
// is not a row, as dotted names. Terraform lines those up by position. The library
// can safely manage the pools by name, without [KeepPools], only if the provider
// reads each of them with expand.ByName and none is ForceNew.
func (t Table) PositionalAttributes(r *schema.Resource) []string {
	resource, err := topology.Of(t)
	if err != nil || r == nil {
		return nil
	}
	return sdk.PositionalAttributes(resource, r)
}
