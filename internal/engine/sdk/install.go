package sdk

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// attributes is the schema of a resource or a block. The provider may share its
// maps and schemas with other resources, so everything here edits copies.
type attributes = map[string]*schema.Schema

// Install is container.Table.Install.
func Install(table *topology.Resource, r *schema.Resource, parents []string) error {
	if r == nil {
		return errors.New("installing a table needs a resource")
	}
	if len(parents) == 0 {
		parents = []string{""}
	}
	merged, validations, checks := r.SchemaMap(), slices.Clip(r.ValidateRawResourceConfigFuncs), []schema.CustomizeDiffFunc{}
	if r.CustomizeDiff != nil {
		checks = append(checks, r.CustomizeDiff)
	}
	for _, parent := range parents {
		m, err := NewMount(table, parent)
		if err == nil {
			merged, err = withTable(merged, m)
		}
		if err != nil {
			return err
		}
		validations, checks = append(validations, validateConfig(m)), append(checks, checkPlan(m, r))
	}
	if r.SchemaFunc != nil {
		r.SchemaFunc = func() attributes { return merged }
	} else {
		r.Schema = merged
	}
	r.ValidateRawResourceConfigFuncs, r.CustomizeDiff = validations, customdiff.All(checks...)
	if table.Kind != topology.SingleBlock {
		guardCallbacks(table, r)
	}
	return nil
}

func withTable(own attributes, m Mount) (attributes, error) {
	merged, err := withParents(own, m, m.parents, "")
	for name, s := range recordSchemas(m.Resource) {
		if err == nil {
			err = takeOver(merged[name], s, name)
			merged[name] = s
		}
	}
	return merged, err
}

func withParents(own attributes, m Mount, parents []string, path string) (attributes, error) {
	if len(parents) == 0 {
		return withSection(own, m.Top, nesting{table: m.Resource, forceNew: true, deepForceNew: m.Kind == topology.SingleBlock}, path)
	}
	name, at := parents[0], meaning.Join(path, parents[0])
	if own[name] == nil {
		return nil, fmt.Errorf("%s: the resource has no such block", at)
	}
	merged := maps.Clone(own)
	var err error
	merged[name], err = editBlock(own[name], at, func(inner attributes) (attributes, error) { return withParents(inner, m, parents[1:], at) })
	return merged, err
}

func withSection(own attributes, s *topology.Section, n nesting, path string) (attributes, error) {
	merged := make(attributes, len(own)+len(s.Row.Fields))
	maps.Copy(merged, own)
	n.parent = s.Row
	for i, row := range s.Row.Fields {
		var err error
		switch theirs, at := own[row.Name], meaning.Join(path, row.Name); {
		case s.IsSection(i):
			merged[row.Name], err = sectionSchema(theirs, s.Sections[i], n, at)
		case theirs == nil || !slices.Contains(s.Row.Key, i):
			merged[row.Name] = rowSchema(row, n)
			err = takeOver(theirs, merged[row.Name], at)
		}
		if err != nil {
			return nil, err
		}
	}
	return merged, nil
}

func sectionSchema(theirs *schema.Schema, s *topology.Section, n nesting, path string) (*schema.Schema, error) {
	if theirs == nil {
		theirs = &schema.Schema{
			Type: schema.TypeList, Optional: true, Computed: true, MaxItems: maxItems(s.Row), Elem: &schema.Resource{}, Description: s.Row.Description,
		}
	}
	n.forceNew = n.forceNew && !s.ListsPools() && s.Role != topology.DefaultPool
	merged, err := editBlock(theirs, path, func(inner attributes) (attributes, error) { return withSection(inner, s, n, path) })
	switch {
	case err != nil:
		return nil, err
	case !theirs.Computed && !theirs.Required:
		return nil, fmt.Errorf("%s: must be Computed as well as Optional, because GKE fills in what it holds", path)
	case theirs.DiffSuppressFunc == nil && (theirs.Optional || theirs.Required):
		merged.DiffSuppressFunc = suppressOmitted(s.Row)
	}
	return merged, nil
}

// editBlock returns a copy of a block's schema with other attributes.
func editBlock(theirs *schema.Schema, path string, edit func(attributes) (attributes, error)) (*schema.Schema, error) {
	block, ok := theirs.Elem.(*schema.Resource)
	if !ok || theirs.Type != schema.TypeList {
		return nil, fmt.Errorf("%s: must be a TypeList whose Elem is a *schema.Resource", path)
	}
	inner, err := edit(block.SchemaMap())
	edited, editedBlock := *theirs, *block
	edited.Elem, editedBlock.Schema, editedBlock.SchemaFunc = &editedBlock, inner, nil
	return &edited, err
}

// PositionalAttributes is container.Table.PositionalAttributes.
func PositionalAttributes(table *topology.Resource, r *schema.Resource) []string {
	if pools := table.PoolsSection(); pools != nil {
		return unmapped(r.SchemaMap()[pools.Row.Name], pools, "")
	}
	return nil
}

func unmapped(theirs *schema.Schema, s *topology.Section, path string) (names []string) {
	if theirs == nil {
		return nil
	}
	block, ok := theirs.Elem.(*schema.Resource)
	if !ok {
		return nil
	}
	children := block.SchemaMap()
	for _, name := range slices.Sorted(maps.Keys(children)) {
		switch child, i := children[name], s.Row.Index(name); {
		case i >= 0 && s.IsSection(i):
			names = append(names, unmapped(child, s.Sections[i], meaning.Join(path, name))...)
		case i < 0 && (child.Optional || child.Required):
			names = append(names, meaning.Join(path, name))
		}
	}
	return names
}
