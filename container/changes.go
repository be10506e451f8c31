package container

import (
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// SchemaChange is one difference that installing a table would make to a schema.
type SchemaChange struct {
	// Path has dotted names, without indexes.
	Path string
	// Change completes a sentence that starts with the path, such as "is removed".
	Change string
	// Major is set if the change can fail a configuration that worked, or alter
	// what it does, so that it needs a major release.
	Major bool
}

func (c SchemaChange) String() string {
	if c.Major {
		return c.Path + " " + c.Change + " (major)"
	}
	return c.Path + " " + c.Change
}

// SchemaChanges lists what [Table.Install] would change in a resource, which it
// does not modify. For a block's table, r is the Elem of the parent block.
//
// Functions cannot be compared, so a validation or a diff suppression that is
// replaced is listed, and never as major.
func (t Table) SchemaChanges(r *schema.Resource) ([]SchemaChange, error) {
	resource, err := topology.Of(t)
	if err != nil {
		return nil, err
	}
	if r == nil {
		return nil, errors.New("SchemaChanges needs a resource")
	}
	var changes []SchemaChange
	for _, c := range sdk.SchemaChanges(resource, r.SchemaMap()) {
		changes = append(changes, SchemaChange(c))
	}
	return changes, nil
}
