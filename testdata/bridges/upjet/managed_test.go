package upjet

import (
	"reflect"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/crossplane/upjet/v2/pkg/resource/fake"
	"github.com/crossplane/upjet/v2/pkg/resource/json"
	"github.com/crossplane/upjet/v2/pkg/types/name"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// managedResource stands for the type that upjet generates. Its spec and status
// pass through structs of the generated shape, because their omitempty tags
// decide what the provider and the late initialiser get to see.
type managedResource struct {
	fake.Terraformed
	spec, status reflect.Type
	// ignored has the form of LateInitializer.IgnoredFields: Terraform names joined by dots.
	ignored []string
}

func newManagedResource(r *schema.Resource) *managedResource {
	return &managedResource{spec: structOf(r, false), status: structOf(r, true)}
}

// structOf returns the type of spec.forProvider or, with outputs, of status.atProvider.
func structOf(r *schema.Resource, outputs bool) reflect.Type {
	var fields []reflect.StructField
	for key, s := range r.SchemaMap() {
		if outputs || s.Optional || s.Required {
			fields = append(fields, reflect.StructField{
				Name: name.NewFromSnake(key).Camel, Type: typeOf(s, outputs),
				Tag: reflect.StructTag(`json:"` + key + `,omitempty" tf:"` + key + `,omitempty"`),
			})
		}
	}
	return reflect.StructOf(fields)
}

func typeOf(s *schema.Schema, outputs bool) reflect.Type {
	element := reflect.TypeFor[*string]()
	switch e := s.Elem.(type) {
	case *schema.Resource:
		element = structOf(e, outputs)
	case *schema.Schema:
		element = typeOf(e, outputs)
	}
	return map[schema.ValueType]reflect.Type{
		schema.TypeBool: reflect.TypeFor[*bool](), schema.TypeString: reflect.TypeFor[*string](),
		schema.TypeInt: reflect.TypeFor[*int64](), schema.TypeFloat: reflect.TypeFor[*float64](),
		schema.TypeList: reflect.SliceOf(element), schema.TypeSet: reflect.SliceOf(element),
		schema.TypeMap: reflect.MapOf(reflect.TypeFor[string](), element),
	}[s.Type]
}

// convert copies one value into another through JSON, as the generated methods do.
func convert(from, into any) {
	if err := json.TFParser.Unmarshal(rig.Must(json.TFParser.Marshal(from)), into); err != nil {
		panic(err)
	}
}

func typed(t reflect.Type, attributes jsontree.Object) any {
	value := reflect.New(t).Interface()
	convert(attributes, value)
	return value
}

func untyped(value any) jsontree.Object {
	attributes := jsontree.Object{}
	convert(value, &attributes)
	return attributes
}

func (m *managedResource) GetParameters() (map[string]any, error) {
	return untyped(typed(m.spec, m.Parameters)), nil
}

func (m *managedResource) GetMergedParameters(bool) (map[string]any, error) { return m.GetParameters() }

func (m *managedResource) GetObservation() (map[string]any, error) {
	return untyped(typed(m.status, m.Observation)), nil
}

func (m *managedResource) LateInitialize(state []byte) (bool, error) {
	spec, observed := typed(m.spec, m.Parameters), reflect.New(m.spec).Interface()
	if err := json.TFParser.Unmarshal(state, observed); err != nil {
		return false, err
	}
	filters := []resource.GenericLateInitializerOption{resource.WithZeroValueJSONOmitEmptyFilter(resource.CNameWildcard)}
	for _, path := range m.ignored {
		var fields []string
		for key := range strings.SplitSeq(path, ".") {
			fields = append(fields, name.NewFromSnake(key).Camel)
		}
		filters = append(filters, resource.WithNameFilter(strings.Join(fields, ".")))
	}
	changed, err := resource.NewGenericLateInitializer(filters...).LateInitialize(spec, observed)
	m.Parameters = untyped(spec)
	return changed, err
}

// edit changes a spec as kubectl apply does, so that what late initialisation
// added stays. A block of at most one element is merged, since upjet's providers
// make it an object. Any other list is replaced.
func edit(r *schema.Resource, spec, before, after jsontree.Object) {
	for key, s := range r.SchemaMap() {
		block, isBlock := s.Elem.(*schema.Resource)
		first := func(parent jsontree.Object) jsontree.Object { return jsontree.Get[jsontree.Object](parent, key+".0") }
		switch {
		case isBlock && s.MaxItems == 1 && first(spec) != nil && first(after) != nil:
			edit(block, first(spec), first(before), first(after))
		case after[key] != nil:
			spec[key] = jsontree.Copy(after[key])
		case before[key] != nil:
			delete(spec, key)
		}
	}
}
