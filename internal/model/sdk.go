package model

import (
	"maps"
	"slices"
)

// FromSDK reads what ResourceData.Get returned for the row's attribute.
// The SDK fills in zeros, so a zero here may be unwritten.
func (n *Node) FromSDK(raw any) Value {
	switch raw := raw.(type) {
	case bool:
		return Value{State: Known, Bool: raw}
	case int:
		return Value{State: Known, Int: int64(raw)}
	case float64:
		return Value{State: Known, Float: raw}
	case string:
		return Text(raw)
	case map[string]any:
		items := make([]Value, 0, len(raw))
		for _, key := range slices.Sorted(maps.Keys(raw)) {
			text, _ := raw[key].(string)
			items = append(items, Value{State: Known, Key: key, Str: text})
		}
		return Group(items)
	case []any:
		return n.listFromSDK(raw)
	default:
		return Value{}
	}
}

func (n *Node) listFromSDK(list []any) Value {
	if n.Kind == Block {
		if len(list) == 0 {
			return Value{}
		}
		return n.FieldsFromSDK(list[0])
	}
	items := make([]Value, 0, len(list))
	for _, element := range list {
		if n.Kind == Blocks {
			items = append(items, n.FieldsFromSDK(element))
		} else if text, ok := element.(string); ok {
			items = append(items, Text(text))
		}
	}
	return Group(items)
}

// FieldsFromSDK reads one block's map. The SDK gives nil for an empty block.
func (n *Node) FieldsFromSDK(raw any) Value {
	attributes, _ := raw.(map[string]any)
	items := make([]Value, len(n.Fields))
	for i, f := range n.Fields {
		items[i] = f.FromSDK(attributes[f.Name])
	}
	return Group(items)
}

// ToSDK returns a scalar of this kind as ResourceData.Set takes it.
func (k Kind) ToSDK(v Value) any {
	switch k {
	case Bool:
		return v.Bool
	case Int:
		return int(v.Int)
	case Float:
		return v.Float
	default:
		return v.Str
	}
}
