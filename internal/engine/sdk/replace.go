package sdk

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// takeOver lets a row's schema take the place of the provider's attribute, which may be nil.
// It keeps what the provider tells its users, and refuses to lose any of their state.
func takeOver(theirs, ours *schema.Schema, path string) error {
	if theirs == nil {
		return nil
	}
	if describe(theirs) != describe(ours) {
		return fmt.Errorf("%s: the resource has it as a %s, and the table as a %s; remove one of the two", path, describe(theirs), describe(ours))
	}
	ours.Description, ours.Deprecated = cmp.Or(theirs.Description, ours.Description), cmp.Or(theirs.Deprecated, ours.Deprecated)
	ours.Sensitive = ours.Sensitive || theirs.Sensitive
	var problems []error
	theirChildren, ourChildren := children(theirs), children(ours)
	for _, name := range slices.Sorted(maps.Keys(theirChildren)) {
		if at := meaning.Join(path, name); ourChildren[name] != nil {
			problems = append(problems, takeOver(theirChildren[name], ourChildren[name], at))
		} else {
			problems = append(problems, fmt.Errorf("%s would be lost, since the table's %s has no such row: "+
				"add one with container.Add, keep your block with container.Remove, or delete the attribute", at, path))
		}
	}
	return errors.Join(problems...)
}

// children returns the attributes of a block, and nil for any other schema.
func children(s *schema.Schema) attributes {
	if block, ok := s.Elem.(*schema.Resource); ok {
		return block.SchemaMap()
	}
	return nil
}

// describe returns the type under which an attribute is stored.
func describe(s *schema.Schema) string {
	switch element, _ := s.Elem.(*schema.Schema); {
	case element != nil:
		return s.Type.String() + " of " + describe(element)
	case s.Type == schema.TypeMap:
		return "TypeMap of TypeString"
	case s.Elem != nil:
		return s.Type.String() + " of blocks"
	default:
		return s.Type.String()
	}
}
