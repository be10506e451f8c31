package model

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
)

// Raw values come from bridges too, which build them by hand. So nothing here
// trusts their shape: what cannot be read is unknown.

// Descend follows an attribute path such as "node_config.0.kubelet_config".
// The result is null below a null or an empty list, and unknown where the
// value does not have the path's shape.
func Descend(v cty.Value, path string) cty.Value {
	for path != "" && usable(v) {
		var step string
		step, path, _ = strings.Cut(path, ".")
		v = child(v, step)
	}
	return v
}

func usable(v cty.Value) bool { return !v.IsMarked() && v.IsKnown() && !v.IsNull() }

func sequence(t cty.Type) bool { return t.IsListType() || t.IsTupleType() }

func child(v cty.Value, step string) cty.Value {
	t := v.Type()
	if t.IsObjectType() && t.HasAttribute(step) {
		return v.GetAttr(step)
	}
	if !sequence(t) {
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

// IsObject reports whether v can be the raw value of a resource.
func IsObject(v cty.Value) bool { return usable(v) && v.Type().IsObjectType() }

// FromCty reads the row's attribute from a raw value.
func (n *Node) FromCty(v cty.Value) Value {
	switch {
	case !usable(v):
		return unusable(v)
	case n.Kind.Scalar():
		return n.Kind.FromCty(v)
	case n.Kind == Map:
		return mapFromCty(v)
	case !sequence(v.Type()):
		return Value{State: Unknown}
	case n.Kind == Block:
		return n.FieldsFromCty(child(v, "0"))
	}
	items := make([]Value, 0, v.LengthInt())
	for _, element := range v.AsValueSlice() {
		if n.Kind == Blocks {
			items = append(items, n.FieldsFromCty(element))
		} else if item := String.FromCty(element); item.State != Null {
			items = append(items, item)
		}
	}
	return Group(items)
}

// FieldsFromCty reads one block's object.
func (n *Node) FieldsFromCty(v cty.Value) Value {
	if !IsObject(v) {
		return unusable(v)
	}
	items := make([]Value, len(n.Fields))
	for i, f := range n.Fields {
		if f.Mode != Output {
			items[i] = f.FromCty(child(v, f.Name))
		}
	}
	return Group(items)
}

// FromCty reads a scalar of this kind.
func (k Kind) FromCty(v cty.Value) Value {
	if !usable(v) {
		return unusable(v)
	}
	switch t := v.Type(); {
	case k == Bool && t.Equals(cty.Bool):
		return Value{State: Known, Bool: v.True()}
	case k == Int && t.Equals(cty.Number):
		i, _ := v.AsBigFloat().Int64()
		return Value{State: Known, Int: i}
	case k == Float && t.Equals(cty.Number):
		f, _ := v.AsBigFloat().Float64()
		return Value{State: Known, Float: f}
	case k.Text() && t.Equals(cty.String):
		return Text(v.AsString())
	default:
		return Value{State: Unknown}
	}
}

func mapFromCty(v cty.Value) Value {
	if t := v.Type(); !t.IsMapType() && !t.IsObjectType() {
		return Value{State: Unknown}
	}
	entries := v.AsValueMap()
	items := make([]Value, 0, len(entries))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if item := String.FromCty(entries[key]); item.State != Null {
			item.Key = key
			items = append(items, item)
		}
	}
	return Group(items)
}

func unusable(v cty.Value) Value {
	if !v.IsMarked() && v.IsNull() {
		return Value{}
	}
	return Value{State: Unknown}
}

// ToCty returns a known scalar of this kind as a raw value.
func (k Kind) ToCty(v Value) cty.Value {
	switch k {
	case Bool:
		return cty.BoolVal(v.Bool)
	case Int:
		return cty.NumberIntVal(v.Int)
	case Float:
		return cty.NumberFloatVal(v.Float)
	default:
		return cty.StringVal(v.Str)
	}
}
