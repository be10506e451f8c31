package sdk

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// SchemaChange is container.SchemaChange.
type SchemaChange struct {
	Path, Change string
	Major        bool
}

// SchemaChanges is container.Table.SchemaChanges, for the attributes of the block in which the table sits.
func SchemaChanges(table *topology.Resource, theirs attributes) []SchemaChange {
	ours, _ := withTable(nil, Mount{Resource: table}) // nothing can clash with an empty schema
	var c comparison
	c.block(table.Top.Row, table.Top, theirs, ours, "")
	return c
}

type comparison []SchemaChange

func (c *comparison) note(path string, major bool, format string, args ...any) {
	*c = append(*c, SchemaChange{path, fmt.Sprintf(format, args...), major})
}

// block compares the children of a row. If it is a section, the provider's other attributes stay.
func (c *comparison) block(row *meaning.Row, s *topology.Section, theirs, ours attributes, path string) {
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		was, is, i, at := theirs[name], ours[name], row.Index(name), meaning.Join(path, name)
		switch {
		case was == nil && is.Required:
			c.note(at, true, "is new and Required")
		case was == nil:
			c.note(at, false, "is new")
		case describe(was) != describe(is):
			c.note(at, true, "turns from a %s into a %s", describe(was), describe(is))
		case i < 0, s != nil && slices.Contains(row.Key, i):
		case s != nil && s.IsSection(i):
			c.block(row.Fields[i], s.Sections[i], children(was), children(is), at)
		default:
			c.attribute(row.Fields[i], was, is, at)
			c.block(row.Fields[i], nil, children(was), children(is), at)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(theirs)) {
		if s == nil && ours[name] == nil {
			c.note(meaning.Join(path, name), true, "is removed")
		}
	}
}

// attribute counts as major what can fail a configuration that worked, or change what it does.
func (c *comparison) attribute(row *meaning.Row, was, is *schema.Schema, path string) {
	if before, after := behaviour(was), behaviour(is); before != after {
		loosens := was.Required && is.Optional || was.Optional && is.Optional && is.Computed || !was.Optional && !was.Required && is.Optional && is.Computed
		c.note(path, !loosens, "turns from %s into %s", before, after)
	}
	if was.Default != is.Default {
		c.note(path, true, "has the Default %v in place of %v", is.Default, was.Default)
	}
	if was.MaxItems != is.MaxItems {
		c.note(path, is.MaxItems != 0 && (was.MaxItems == 0 || is.MaxItems < was.MaxItems), "has MaxItems %d in place of %d", is.MaxItems, was.MaxItems)
	}
	if was.MinItems != is.MinItems {
		c.note(path, is.MinItems > was.MinItems, "has MinItems %d in place of %d", is.MinItems, was.MinItems)
	}
	if was.ConfigMode == schema.SchemaConfigModeAttr && row.Fields != nil {
		c.note(path, true, "can no longer be written as an attribute")
	}
	switch {
	case row.Fields != nil, row.Mode == meaning.Output:
	case row.ForceNew && !was.ForceNew:
		c.note(path, true, "replaces the resource when it changes")
	case was.ForceNew && !row.ForceNew:
		c.note(path, false, "no longer replaces the resource when it changes")
	}
	if is.Sensitive && !was.Sensitive {
		c.note(path, true, "becomes Sensitive, which an output that shows it must be too")
	}
	if allowed := row.Allowed(); allowed != "" && row.Mode != meaning.Output && row.Fields == nil {
		c.note(path, false, "is checked at plan: %s", allowed)
	} else if was.ValidateFunc != nil || was.ValidateDiagFunc != nil {
		c.note(path, false, "loses the provider's validation")
	}
	if len(slices.Concat(was.ConflictsWith, was.ExactlyOneOf, was.AtLeastOneOf, was.RequiredWith)) > 0 {
		c.note(path, false, "has the table's rules in place of the provider's on other attributes")
	}
	if was.DiffSuppressFunc != nil || was.StateFunc != nil {
		c.note(path, false, "is compared by meaning, in place of the provider's DiffSuppressFunc or StateFunc")
	}
}

func behaviour(s *schema.Schema) string {
	switch {
	case s.Required:
		return "Required"
	case s.Optional && s.Computed:
		return "Optional and Computed"
	case s.Optional:
		return "Optional"
	default:
		return "read-only"
	}
}
