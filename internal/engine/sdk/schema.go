package sdk

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// nesting is what a row's schema depends on besides the row.
type nesting struct {
	table  *topology.Resource
	parent *meaning.Row
	// inEntries is set inside a repeated block. The SDK lines its entries up by
	// position, so there it must neither keep values nor judge them one by one.
	inEntries bool
	// forceNew lets a scalar at this level have ForceNew in its schema, and deepForceNew
	// does so at every depth. For any other row, checkPlan decides on a replacement,
	// since it compares by meaning and finds a pool by its name.
	forceNew, deepForceNew bool
}

func rowSchema(row *meaning.Row, n nesting) *schema.Schema {
	// The SDK cannot blank a value of a Computed map, or clear the other members of
	// a one-of. Suppressing their removal keeps them just as well.
	keptBySDK := row.Mode == meaning.Computed && row.Type != meaning.Map && row.OneOf == "" && !n.inEntries
	s := &schema.Schema{
		Type:        valueType(row),
		Description: row.Description,
		Sensitive:   row.Sensitive,
		Deprecated:  row.Deprecated,
		Required:    row.Mode == meaning.Required,
		Optional:    row.Mode != meaning.Required && row.Mode != meaning.Output,
		Computed:    row.Mode == meaning.Output || keptBySDK,
		ForceNew:    row.ForceNew && row.Mode != meaning.Output && row.Type.Scalar() && (n.forceNew || n.deepForceNew) && !n.inEntries,
	}
	if row.Mode != meaning.Output && !n.inEntries {
		s.DiffSuppressFunc = suppress(n.table, row, n.parent)
	}
	if hasSchemaDefault(row) && !n.inEntries {
		s.Default = true
	}
	switch {
	case row.Fields != nil:
		inner := nesting{table: n.table, parent: row, inEntries: n.inEntries || row.Type == meaning.Blocks, deepForceNew: n.deepForceNew}
		block := &schema.Resource{Schema: make(map[string]*schema.Schema, len(row.Fields))}
		for _, f := range row.Fields {
			block.Schema[f.Name] = rowSchema(f, inner)
		}
		s.Elem = block
		s.MaxItems = maxItems(row)
	case row.Type == meaning.Strings:
		s.Elem = &schema.Schema{Type: schema.TypeString, ValidateDiagFunc: validateValue(row)}
	case row.Type == meaning.Map:
		s.Elem, s.ValidateDiagFunc = &schema.Schema{Type: schema.TypeString}, validateValue(row)
	default:
		s.ValidateDiagFunc = validateValue(row)
	}
	return s
}

// hasSchemaDefault is for a bool that is true unless written. The SDK takes
// false for null, so it could not plan the removal of a false otherwise.
func hasSchemaDefault(row *meaning.Row) bool {
	return row.Default.Bool && (row.Mode == meaning.Optional || row.Mode == meaning.Resettable)
}

func maxItems(row *meaning.Row) int {
	switch {
	case row.Mode == meaning.Output:
		return 0
	case row.Type == meaning.Block:
		return 1
	default:
		return int(row.Check.Max)
	}
}

func valueType(row *meaning.Row) schema.ValueType {
	switch t := row.Type; {
	case t == meaning.Bool:
		return schema.TypeBool
	case t == meaning.Int:
		return schema.TypeInt
	case t == meaning.Float:
		return schema.TypeFloat
	case t == meaning.Map:
		return schema.TypeMap
	case t.Text():
		return schema.TypeString
	case row.Entries.Order == meaning.AsSet:
		return schema.TypeSet
	default:
		return schema.TypeList
	}
}
