package provider

import (
	"reflect"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/mitchellh/copystructure"
)

// The SDK copies a resource's whole schema for each plan, so that a CustomizeDiff can set
// ForceNew in it. By reflection that is a third of a small plan. This is optional, and it
// is here rather than in the library because it holds for every resource in the program.
func init() {
	copystructure.Copiers[reflect.TypeFor[schema.Schema]()] = func(v any) (any, error) {
		s, _ := v.(schema.Schema)
		return *copySchema(&s), nil
	}
}

// copySchema copies an attribute and those inside it. It shares lists such as ConflictsWith, which nothing edits.
func copySchema(original *schema.Schema) *schema.Schema {
	s := *original
	switch elem := s.Elem.(type) {
	case *schema.Schema:
		s.Elem = copySchema(elem)
	case *schema.Resource:
		block := *elem
		if s.Elem = &block; elem.Schema != nil {
			block.Schema = make(map[string]*schema.Schema, len(elem.Schema))
		}
		for name, child := range elem.Schema {
			block.Schema[name] = copySchema(child)
		}
	}
	return &s
}
