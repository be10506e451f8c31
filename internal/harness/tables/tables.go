// Package tables is the commands' one way into the reference provider's rows.
package tables

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/harness/effect"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// Of returns the compiled table of a resource type.
func Of(resourceType string) (*topology.Resource, error) {
	all, err := provider.Tables()
	if err != nil {
		return nil, err
	}
	return topology.Of(all[resourceType])
}

// Child returns a row's child of that name, or nil. The row may be nil.
func Child(row *meaning.Row, name string) *meaning.Row {
	if row == nil || row.Index(name) < 0 {
		return nil
	}
	return row.Fields[row.Index(name)]
}

// Effect says what an update of a row does. Where the tables have no update for
// the row, another provider's is unknown.
func Effect(row *meaning.Row) effect.Kind {
	switch {
	case row.ForceNew, row.Request.InputOnly:
		return effect.Unknown
	case row.Recreates:
		return effect.Recreates
	case row.API == "locations":
		return effect.Resizes
	default:
		return effect.InPlace
	}
}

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
