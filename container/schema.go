package container

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/model"
)

// Schema returns a block's schema, for a caller who places it by hand. It
// checks each attribute's range but, unlike [Table.Install], cannot run the
// rules that span attributes.
func (t Table) Schema() *schema.Schema {
	root, err := t.root()
	if err != nil {
		// The SDK's InternalValidate reports a schema that has no type.
		return &schema.Schema{Description: err.Error()}
	}
	return rowSchema(root, nil)
}

func rowSchema(n, parent *model.Node) *schema.Schema {
	s := &schema.Schema{
		Type:        sdkType(n.Kind),
		Description: n.Description,
		Required:    n.Mode == model.Required,
		Optional:    n.Mode == model.Optional || n.Mode == model.Computed,
		Computed:    n.Mode == model.Output || n.Mode == model.Computed && !keptBySuppression(n),
		// An inline pool that moves differs by position, so checkPlan compares by name.
		ForceNew: n.ForceNew && !n.Inline,
	}
	if n.Mode != model.Output && n.Mode != model.Required && (parent == nil || parent.Shared || parent.Kind == model.Block) {
		s.DiffSuppressFunc = suppress(n, parent)
	}
	switch {
	case n.Fields != nil:
		block := &schema.Resource{Schema: make(map[string]*schema.Schema, len(n.Fields))}
		for _, f := range n.Fields {
			block.Schema[f.Name] = rowSchema(f, n)
		}
		s.Elem = block
		if n.Kind == model.Block && n.Mode != model.Output {
			s.MaxItems = 1
		}
	case n.Kind == model.Strings:
		s.Elem = &schema.Schema{Type: schema.TypeString, ValidateDiagFunc: validateValue(n)}
	case n.Kind == model.Map:
		s.Elem, s.ValidateDiagFunc = &schema.Schema{Type: schema.TypeString}, validateValue(n)
	default:
		s.ValidateDiagFunc = validateValue(n)
	}
	return s
}

// keptBySuppression picks the Computed rows that the SDK must not know as
// such: it cannot blank a value of a Computed map, or clear the other members
// of a one-of. Suppressing their removal keeps them just as well.
func keptBySuppression(n *model.Node) bool { return n.Kind == model.Map || n.OneOf != "" }

func sdkType(k model.Kind) schema.ValueType {
	switch {
	case k == model.Bool:
		return schema.TypeBool
	case k == model.Int:
		return schema.TypeInt
	case k == model.Float:
		return schema.TypeFloat
	case k == model.Map:
		return schema.TypeMap
	case k.Text():
		return schema.TypeString
	default:
		return schema.TypeList
	}
}
