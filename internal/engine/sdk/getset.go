package sdk

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// fromGet reads what ResourceData.Get returned for a row's attribute. The SDK
// fills in zeros, so a zero here may be unwritten.
func fromGet(row *meaning.Row, raw any) meaning.Value {
	switch raw := raw.(type) {
	case bool:
		return meaning.Value{State: meaning.Known, Bool: raw}
	case int:
		return meaning.Value{State: meaning.Known, Int: int64(raw)}
	case float64:
		return meaning.Value{State: meaning.Known, Float: raw}
	case string:
		return meaning.Text(raw)
	case map[string]any:
		items := make([]meaning.Value, 0, len(raw))
		for _, key := range slices.Sorted(maps.Keys(raw)) {
			text, _ := raw[key].(string)
			items = append(items, meaning.Value{State: meaning.Known, Key: key, Str: text})
		}
		return meaning.Group(items)
	case *schema.Set:
		return listFromGet(row, raw.List())
	case []any:
		return listFromGet(row, raw)
	default:
		return meaning.Value{}
	}
}

func listFromGet(row *meaning.Row, list []any) meaning.Value {
	if row.Type == meaning.Block {
		if len(list) == 0 {
			return meaning.Value{}
		}
		return fieldsFromGet(row, list[0])
	}
	items := make([]meaning.Value, 0, len(list))
	for _, element := range list {
		if row.Type == meaning.Blocks {
			items = append(items, fieldsFromGet(row, element))
		} else if text, ok := element.(string); ok && !row.IsFiller(meaning.Text(text)) {
			items = append(items, meaning.Text(text))
		}
	}
	return meaning.Group(items)
}

// fieldsFromGet reads one block's map. The SDK gives nil for an empty block.
func fieldsFromGet(block *meaning.Row, raw any) meaning.Value {
	attributes, _ := raw.(map[string]any)
	out := meaning.Group(make([]meaning.Value, len(block.Fields)))
	for i, f := range block.Fields {
		out.Items[i] = fromGet(f, attributes[f.Name])
	}
	block.DropFillerZeros(out, false)
	return out
}

// ForSet returns a value as ResourceData.Set takes it. Null becomes zero.
func ForSet(row *meaning.Row, v meaning.Value) any {
	switch row.Type {
	case meaning.Bool:
		return v.Bool
	case meaning.Int:
		return int(v.Int)
	case meaning.Float:
		return v.Float
	case meaning.Map:
		entries := make(map[string]any, len(v.Items))
		for _, entry := range v.Items {
			entries[entry.Key] = entry.Str
		}
		return entries
	case meaning.Block:
		if v.State != meaning.Known {
			return []any{}
		}
		return []any{fieldsForSet(row, v)}
	case meaning.Strings, meaning.Blocks:
		list := make([]any, len(v.Items))
		for i, entry := range v.Items {
			if list[i] = entry.Str; row.Type == meaning.Blocks {
				list[i] = fieldsForSet(row, entry)
			}
		}
		return list
	default:
		return v.Str
	}
}

func fieldsForSet(block *meaning.Row, v meaning.Value) map[string]any {
	attributes := make(map[string]any, len(block.Fields))
	for i, f := range block.Fields {
		attributes[f.Name] = ForSet(f, v.At(i))
	}
	return attributes
}
