package sdk

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Raw values come from bridges too, which build them by hand. So nothing here
// trusts their shape: what cannot be read is unknown.

var unknown = meaning.Value{State: meaning.Unknown}

// Descend follows an attribute path such as "node_config.0.kubelet_config".
// The result is null below a null or an empty list, and unknown where the
// value does not have the path's shape.
func Descend(v cty.Value, path string) cty.Value {
	for path != "" && Usable(v) {
		var step string
		step, path, _ = strings.Cut(path, ".")
		v = child(v, step)
	}
	return v
}

// Usable reports whether a value is known and not null.
func Usable(v cty.Value) bool { return !v.IsMarked() && v.IsKnown() && !v.IsNull() }

func isList(t cty.Type) bool { return t.IsListType() || t.IsTupleType() }

// IsObject reports whether a value is an object that is known and not null.
func IsObject(v cty.Value) bool { return Usable(v) && v.Type().IsObjectType() }

func child(v cty.Value, step string) cty.Value {
	t := v.Type()
	if t.IsObjectType() && t.HasAttribute(step) {
		return v.GetAttr(step)
	}
	if !isList(t) {
		return cty.DynamicVal
	}
	i, err := strconv.Atoi(step)
	switch length := v.LengthInt(); {
	case err == nil && length == 0:
		return cty.NullVal(cty.DynamicPseudoType)
	case err == nil && i >= 0 && i < length:
		return v.Index(cty.NumberIntVal(int64(i)))
	default:
		return cty.DynamicVal
	}
}

// typeAt follows an attribute path through a type. It fails if there is no such attribute.
func typeAt(t cty.Type, path string) (cty.Type, bool) {
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		switch {
		case t.IsListType(), t.IsSetType():
			t = t.ElementType()
		case t.IsObjectType() && t.HasAttribute(step):
			t = t.AttributeType(step)
		default:
			return cty.NilType, false
		}
	}
	return t, true
}

// ReplaceAt returns a copy of v with a new value at a path, if v has that path.
func ReplaceAt(v cty.Value, path string, replace func(cty.Value) cty.Value) cty.Value {
	step, rest, _ := strings.Cut(path, ".")
	switch i, err := strconv.Atoi(step); {
	case path == "":
		return replace(v)
	case IsObject(v) && v.Type().HasAttribute(step):
		attributes := v.AsValueMap()
		attributes[step] = ReplaceAt(attributes[step], rest, replace)
		return cty.ObjectVal(attributes)
	case Usable(v) && v.Type().IsListType() && err == nil && i < v.LengthInt():
		elements := v.AsValueSlice()
		elements[i] = ReplaceAt(elements[i], rest, replace)
		return cty.ListVal(elements)
	default:
		return v
	}
}

// source is the kind of raw value that is being read.
type source uint8

const (
	// asConfig keeps nulls, and leaves out Output rows.
	asConfig source = iota
	// asState reads null as zero, as ResourceData does.
	asState
)

// value reads a row's attribute.
func (s source) value(row *meaning.Row, v cty.Value) meaning.Value {
	switch {
	case !Usable(v) && s == asState && row.Type != meaning.Block && (v.IsNull() || row.Mode == meaning.Output):
		return meaning.Value{State: meaning.Known}
	case !Usable(v):
		return unusable(v)
	case row.Type.Scalar():
		return ScalarFromCty(row.Type, v)
	case row.Type == meaning.Map:
		return mapFromCty(v)
	case !isList(v.Type()) && !v.Type().IsSetType():
		return unknown
	case row.Type == meaning.Block:
		return s.fields(row, child(v, "0"))
	}
	items := make([]meaning.Value, 0, v.LengthInt())
	for _, element := range v.AsValueSlice() {
		if row.Type == meaning.Blocks {
			items = append(items, s.fields(row, element))
		} else if item := ScalarFromCty(meaning.String, element); item.State != meaning.Null && !row.IsFiller(item) {
			items = append(items, item)
		}
	}
	return meaning.Group(items)
}

// fields reads one block's object.
func (s source) fields(block *meaning.Row, v cty.Value) meaning.Value {
	if !IsObject(v) {
		return unusable(v)
	}
	out := meaning.Group(make([]meaning.Value, len(block.Fields)))
	for i, f := range block.Fields {
		if f.Mode != meaning.Output || s == asState {
			out.Items[i] = s.value(f, child(v, f.Name))
		}
	}
	block.DropFillerZeros(out, s == asConfig)
	return out
}

// ScalarFromCty reads a scalar. One of another type is unknown.
func ScalarFromCty(t meaning.Type, v cty.Value) meaning.Value {
	if !Usable(v) {
		return unusable(v)
	}
	switch actual := v.Type(); {
	case t == meaning.Bool && actual.Equals(cty.Bool):
		return meaning.Value{State: meaning.Known, Bool: v.True()}
	case t == meaning.Int && actual.Equals(cty.Number):
		i, _ := v.AsBigFloat().Int64()
		return meaning.Value{State: meaning.Known, Int: i}
	case t == meaning.Float && actual.Equals(cty.Number):
		f, _ := v.AsBigFloat().Float64()
		return meaning.Value{State: meaning.Known, Float: f}
	case t.Text() && actual.Equals(cty.String):
		return meaning.Text(v.AsString())
	default:
		return unknown
	}
}

func mapFromCty(v cty.Value) meaning.Value {
	if t := v.Type(); !t.IsMapType() && !t.IsObjectType() {
		return unknown
	}
	entries := v.AsValueMap()
	items := make([]meaning.Value, 0, len(entries))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if item := ScalarFromCty(meaning.String, entries[key]); item.State != meaning.Null {
			item.Key = key
			items = append(items, item)
		}
	}
	return meaning.Group(items)
}

func unusable(v cty.Value) meaning.Value {
	if !v.IsMarked() && v.IsNull() {
		return meaning.Value{}
	}
	return unknown
}
