package server

import (
	"reflect"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// overlay writes a forecast of the rows over raw values, and leaves the provider's own attributes.
type overlay struct {
	// final is set for the plan that Terraform gets. The SDK's own is shown the prior value of
	// what GKE will choose, since it would replace the resource for an unknown ForceNew block.
	final bool
}

// side is the prior state of a row or a section, both as the engine has it and raw.
type side struct {
	value meaning.Value
	raw   cty.Value
}

func (s side) at(i int, row *meaning.Row) side {
	return side{s.value.At(i), sdk.Descend(s.raw, row.Name)}
}

func (s side) element() side { return side{s.value, sdk.Descend(s.raw, "0")} }

// section returns base, an object, with the rows of a section as they are forecast.
func (o overlay) section(s *topology.Section, base cty.Value, forecast meaning.Value, prior side) cty.Value {
	if !sdk.IsObject(base) || forecast.State != meaning.Known {
		return base
	}
	attributes := base.AsValueMap()
	for i, row := range s.Row.Fields {
		current, v, was := attributes[row.Name], forecast.At(i), prior.at(i, row)
		switch {
		case !s.IsSection(i):
			attributes[row.Name] = o.row(row, current, v, was)
		case v.State == meaning.Unknown && o.final:
			attributes[row.Name] = cty.UnknownVal(current.Type())
		case v.State != meaning.Known:
		case s.Sections[i].ListsPools():
			attributes[row.Name] = o.pools(s.Sections[i], current, v, was)
		default:
			attributes[row.Name] = o.nested(s.Sections[i], current, v, was)
		}
	}
	return cty.ObjectVal(attributes)
}

func (o overlay) nested(s *topology.Section, list cty.Value, forecast meaning.Value, prior side) cty.Value {
	block := sdk.Descend(list, "0")
	switch {
	case sdk.IsObject(block):
	case !o.final && reflect.DeepEqual(forecast, prior.value):
		return list // the SDK keeps a block that is left out
	case sdk.IsObject(prior.element().raw):
		block = prior.element().raw
	default:
		block = blank(list.Type().ElementType())
	}
	return cty.ListVal([]cty.Value{o.section(s, block, forecast, prior.element())})
}

func (o overlay) pools(s *topology.Section, list cty.Value, forecast meaning.Value, prior side) cty.Value {
	if !sdk.Usable(list) || list.LengthInt() == 0 {
		return list
	}
	pools, stored := list.AsValueSlice(), poolsByName(cty.ObjectVal(map[string]cty.Value{topology.PoolsAttribute: prior.raw}))
	for j, pool := range pools {
		if was := prior.value.At(j); was.State == meaning.Known {
			pools[j] = o.section(s, pool, forecast.At(j), side{was, stored[s.Row.Identity(was)]})
		} else if o.final {
			pools[j] = o.section(s, pool, forecast.At(j), side{})
		}
	}
	return cty.ListVal(pools)
}

// row returns the raw form of a forecast. Current is what the raw value has there so far.
func (o overlay) row(row *meaning.Row, current cty.Value, v meaning.Value, prior side) cty.Value {
	t := current.Type()
	stored := prior.raw != cty.NilVal && prior.raw.Type().Equals(t)
	switch {
	case stored && reflect.DeepEqual(v, prior.value), stored && v.State == meaning.Unknown && !o.final && current.IsWhollyKnown():
		return prior.raw
	case v.State == meaning.Unknown:
		return cty.UnknownVal(t)
	case row.Type == meaning.Block && v.State == meaning.Known:
		block := sdk.Descend(current, "0")
		if !sdk.IsObject(block) {
			block = blank(t.ElementType())
		}
		return cty.ListVal([]cty.Value{o.fields(row, block, v, prior.element())})
	case !row.Type.Scalar():
		return o.entries(row, t, v)
	}
	raw := scalar(row.Type, v)
	if stored && o.final && v.State == meaning.Known && prior.value.State == meaning.Null && raw.RawEquals(prior.raw) {
		// The state has this zero for a value that GKE lacks, so only an unknown can show the change.
		return cty.UnknownVal(t)
	}
	return raw
}

func (o overlay) fields(block *meaning.Row, current cty.Value, v meaning.Value, prior side) cty.Value {
	attributes := current.AsValueMap()
	for i, row := range block.Fields {
		attributes[row.Name] = o.row(row, attributes[row.Name], v.At(i), prior.at(i, row))
	}
	return cty.ObjectVal(attributes)
}

func (o overlay) entries(row *meaning.Row, t cty.Type, v meaning.Value) cty.Value {
	elements, byKey := make([]cty.Value, len(v.Items)), map[string]cty.Value{}
	for i, entry := range v.Items {
		switch {
		case entry.State == meaning.Unknown:
			elements[i] = cty.UnknownVal(t.ElementType())
		case row.Fields != nil:
			elements[i] = o.fields(row, blank(t.ElementType()), entry, side{})
		default:
			elements[i] = cty.StringVal(entry.Str)
		}
		byKey[entry.Key] = elements[i]
	}
	switch {
	case len(elements) == 0 && row.Fields == nil && v.State == meaning.Null:
		return cty.NullVal(t)
	case t.IsMapType() && len(elements) == 0:
		return cty.MapValEmpty(t.ElementType())
	case t.IsMapType():
		return cty.MapVal(byKey)
	default:
		return sdk.SequenceOf(t, elements)
	}
}

// scalar spells null as zero, as the state will.
func scalar(t meaning.Type, v meaning.Value) cty.Value {
	switch t {
	case meaning.Bool:
		return cty.BoolVal(v.Bool)
	case meaning.Int:
		return cty.NumberIntVal(v.Int)
	case meaning.Float:
		return cty.NumberFloatVal(v.Float)
	default:
		return cty.StringVal(v.Str)
	}
}

// sameOwn reports whether the provider's own attributes in a block of a section stay as they are.
func sameOwn(s *topology.Section, before, after cty.Value) bool {
	if !sdk.IsObject(before) || !sdk.IsObject(after) {
		return equivalent(before, after)
	}
	for name := range before.Type().AttributeTypes() {
		was, is := before.GetAttr(name), after.GetAttr(name)
		switch i := s.Row.Index(name); {
		case i < 0 && !equivalent(was, is):
			return false
		case i >= 0 && s.IsSection(i) && sdk.Usable(was) && sdk.Usable(is):
			if !slices.EqualFunc(was.AsValueSlice(), is.AsValueSlice(), func(a, b cty.Value) bool { return sameOwn(s.Sections[i], a, b) }) {
				return false
			}
		}
	}
	return true
}

// equivalent is equality, but for null, zero and empty, between which the SDK's plans waver.
func equivalent(a, b cty.Value) bool {
	zero := func(v cty.Value) bool {
		return v.IsNull() || v.RawEquals(cty.StringVal("")) || v.RawEquals(cty.False) || v.RawEquals(cty.Zero) ||
			sdk.Usable(v) && v.Type().IsCollectionType() && v.LengthInt() == 0
	}
	switch {
	case zero(a) || zero(b):
		return zero(a) && zero(b)
	case sdk.Usable(a) && sdk.Usable(b) && (a.Type().IsListType() || a.Type().IsObjectType()):
		return slices.EqualFunc(a.AsValueSlice(), b.AsValueSlice(), equivalent)
	default:
		return a.RawEquals(b)
	}
}

// withOwnUnknown makes unknown the provider's Computed attributes that a new block of a section does not write.
func withOwnUnknown(s *topology.Section, schema *tfprotov5.SchemaBlock, block, config cty.Value) cty.Value {
	for _, attribute := range schema.Attributes {
		if attribute.Computed && s.Row.Index(attribute.Name) < 0 && sdk.Descend(config, attribute.Name).IsNull() {
			block = withUnknown(block, attribute.Name)
		}
	}
	for i, row := range s.Row.Fields {
		if path := row.Name + ".0"; s.IsSection(i) && sdk.IsObject(sdk.Descend(block, path)) {
			block = with(block, path, withOwnUnknown(s.Sections[i], nestedBlock(schema, row.Name), sdk.Descend(block, path), sdk.Descend(config, path)))
		}
	}
	return block
}

func nestedBlock(schema *tfprotov5.SchemaBlock, name string) *tfprotov5.SchemaBlock {
	for _, nested := range schema.BlockTypes {
		if nested.TypeName == name {
			return nested.Block
		}
	}
	return new(tfprotov5.SchemaBlock)
}
