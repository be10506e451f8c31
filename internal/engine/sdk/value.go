package sdk

import (
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/convert"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// OpenValue returns a Reader that takes a resource's value for its configuration.
// What the value lacks, or does not know yet, is unwritten.
func OpenValue(table *topology.Resource, resource cty.Value) (*Reader, error) {
	if resource != cty.NilVal {
		resource, _ = resource.UnmarkDeep()
	}
	if !IsObject(resource) {
		return nil, fmt.Errorf("the value must be the known object of a resource, and is %#v", resource.Type())
	}
	resource = cty.UnknownAsNull(resource)
	rows, _ := withTable(nil, Mount{Resource: table}) // nothing can clash with an empty schema
	conformed, err := conform(resource, (&schema.Resource{Schema: rows}).CoreConfigSchema().ImpliedType(), "")
	if err != nil {
		return nil, err
	}
	// The provider's attributes, such as enable_autopilot, can decide what a row means.
	all := conformed.AsValueMap()
	for name, v := range resource.AsValueMap() {
		if rows[name] == nil {
			all[name] = v
		}
	}
	return NewRawReader(cty.ObjectVal(all), cty.NilVal, Message{Told: new(Told)}), nil
}

// conform gives a value a schema's type. It may come from JSON, which has tuples for lists and leaves out attributes.
func conform(v cty.Value, t cty.Type, path string) (cty.Value, error) {
	switch from := v.Type(); {
	case v.IsNull():
		return cty.NullVal(t), nil
	case t.IsObjectType() && (from.IsObjectType() || from.IsMapType()):
		given, attributes := v.AsValueMap(), map[string]cty.Value{}
		for name, inner := range t.AttributeTypes() {
			var err error
			if attributes[name], err = conform(given[name], inner, meaning.Join(path, name)); err != nil {
				return cty.NilVal, err
			}
		}
		return cty.ObjectVal(attributes), nil
	case (t.IsListType() || t.IsSetType()) && (isList(from) || from.IsSetType()):
		elements := v.AsValueSlice()
		for i, element := range elements {
			var err error
			if elements[i], err = conform(element, t.ElementType(), entryPath(path, i)); err != nil {
				return cty.NilVal, err
			}
		}
		v = cty.TupleVal(elements)
	}
	converted, err := convert.Convert(v, t)
	if err != nil {
		return cty.NilVal, fmt.Errorf("%s: %w", path, err)
	}
	return converted, nil
}
