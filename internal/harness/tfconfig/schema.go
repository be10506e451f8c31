package tfconfig

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/zclconf/go-cty/cty"
)

// Schema is a provider's schema for one block.
type Schema struct {
	Type       cty.Type
	Attributes []*tfprotov5.SchemaAttribute
	Blocks     []Nested
}

// Nested is a type of block within another.
type Nested struct {
	*Schema
	Name    string
	Nesting tfprotov5.SchemaNestedBlockNestingMode
}

// NewSchema converts a block of the plugin protocol.
func NewSchema(block *tfprotov5.SchemaBlock) (*Schema, error) {
	// The two type systems share their JSON form.
	text, err := json.Marshal(block.ValueType())
	if err != nil {
		return nil, err
	}
	var t cty.Type
	if err := t.UnmarshalJSON(text); err != nil {
		return nil, fmt.Errorf("reading the provider's schema: %w", err)
	}
	return newSchema(block, t), nil
}

func newSchema(block *tfprotov5.SchemaBlock, t cty.Type) *Schema {
	s := &Schema{Type: t}
	if block == nil {
		return s
	}
	s.Attributes = block.Attributes
	for _, nested := range block.BlockTypes {
		element := t.AttributeType(nested.TypeName)
		if element.IsCollectionType() {
			element = element.ElementType()
		}
		s.Blocks = append(s.Blocks, Nested{newSchema(nested.Block, element), nested.TypeName, nested.Nesting})
	}
	return s
}

// Attribute returns the attribute of that name, or nil.
func (s *Schema) Attribute(name string) *tfprotov5.SchemaAttribute {
	if i := slices.IndexFunc(s.Attributes, func(a *tfprotov5.SchemaAttribute) bool { return a.Name == name }); i >= 0 {
		return s.Attributes[i]
	}
	return nil
}

// Block returns the schema of the nested block of that name, or nil.
func (s *Schema) Block(name string) *Schema {
	if i := slices.IndexFunc(s.Blocks, func(n Nested) bool { return n.Name == name }); i >= 0 {
		return s.Blocks[i].Schema
	}
	return nil
}

// Collect makes the value of a nested block type from its blocks.
func (n Nested) Collect(blocks []cty.Value) cty.Value {
	isSet := n.Nesting == tfprotov5.SchemaNestedBlockNestingModeSet
	switch single := n.Nesting == tfprotov5.SchemaNestedBlockNestingModeSingle; {
	case single && len(blocks) == 0:
		return cty.NullVal(n.Type)
	case single:
		return blocks[0]
	case isSet && len(blocks) == 0:
		return cty.SetValEmpty(n.Type)
	case isSet:
		return cty.SetVal(blocks)
	case len(blocks) == 0:
		return cty.ListValEmpty(n.Type)
	default:
		return cty.ListVal(blocks)
	}
}

// Object makes a value of the block from some of its attributes.
func (s *Schema) Object(given map[string]cty.Value) cty.Value {
	values := make(map[string]cty.Value, len(s.Attributes)+len(s.Blocks))
	for _, attribute := range s.Attributes {
		values[attribute.Name] = cty.NullVal(s.Type.AttributeType(attribute.Name))
	}
	for _, nested := range s.Blocks {
		values[nested.Name] = nested.Collect(nil)
	}
	for name, v := range given {
		if _, ok := values[name]; ok {
			values[name] = v
		}
	}
	return cty.ObjectVal(values)
}
