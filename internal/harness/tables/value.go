package tables

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// Value converts what a plan or a configuration has for a row. A value that the
// row cannot hold, as from a release with another schema, is unknown.
func Value(row *meaning.Row, n jsontree.Node) meaning.Value {
	unknown := meaning.Value{State: meaning.Unknown}
	list, isList := n.(jsontree.List)
	object, isObject := n.(jsontree.Object)
	var items []meaning.Value
	switch {
	case n == nil, isList && len(list) == 0:
		return meaning.Value{}
	case n == inspect.Unknown:
		return unknown
	case row.Type.Scalar():
		return scalar(row.Type, n)
	case row.Type == meaning.Block && isList:
		return Block(row, list[0])
	case row.Type == meaning.Blocks && isList:
		for _, block := range list {
			items = append(items, Block(row, block))
		}
	case row.Type == meaning.Strings && isList:
		for _, text := range list {
			items = append(items, scalar(meaning.String, text))
		}
	case row.Type == meaning.Map && isObject:
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if object[key] != nil {
				entry := scalar(meaning.String, object[key])
				entry.Key = key
				items = append(items, entry)
			}
		}
	default:
		return unknown
	}
	return meaning.Group(items)
}

// Block converts one block of a row, or a whole resource.
func Block(row *meaning.Row, block jsontree.Node) meaning.Value {
	if block == inspect.Unknown {
		return meaning.Value{State: meaning.Unknown}
	}
	items := make([]meaning.Value, len(row.Fields))
	for i, child := range row.Fields {
		items[i] = Value(child, jsontree.At(block, child.Name))
	}
	return meaning.Group(items)
}

func scalar(t meaning.Type, n jsontree.Node) meaning.Value {
	v, fits := meaning.Value{State: meaning.Known}, false
	switch n := n.(type) {
	case bool:
		v.Bool, fits = n, t == meaning.Bool
	case string:
		v.Str, fits = n, t.Text() && n != inspect.Unknown
	case json.Number:
		var err error
		if t == meaning.Int {
			v.Int, err = n.Int64()
		} else {
			v.Float, err = n.Float64()
		}
		fits = err == nil && (t == meaning.Int || t == meaning.Float)
	}
	if !fits {
		return meaning.Value{State: meaning.Unknown}
	}
	return v
}

// Tree is Value turned round. It leaves out what is null, and gives a single block without its list.
func Tree(row *meaning.Row, v meaning.Value) jsontree.Node {
	switch {
	case v.State == meaning.Null:
		return nil
	case v.State == meaning.Unknown:
		return inspect.Unknown
	case row.Type.Text():
		return v.Str
	case row.Type == meaning.Bool:
		return v.Bool
	case row.Type.Scalar():
		return json.Number(row.Format(v))
	case row.Type == meaning.Block:
		return Entry(row, v)
	}
	list, object := jsontree.List{}, jsontree.Object{}
	for _, entry := range v.Items {
		list, object[entry.Key] = append(list, Entry(row, entry)), Entry(row, entry)
	}
	if row.Type == meaning.Map {
		return object
	}
	return list
}

// Entry is Tree for one entry of a collection.
func Entry(row *meaning.Row, entry meaning.Value) jsontree.Node {
	if row.Fields == nil || entry.State != meaning.Known {
		return Tree(&meaning.Row{Type: meaning.String}, entry)
	}
	object := jsontree.Object{}
	for i, child := range row.Fields {
		if n := Tree(child, entry.At(i)); n != nil {
			object[child.Name] = n
		}
	}
	return object
}
