// Package flatten turns GKE API objects into Terraform state.
//
// State gets the effective value: where a reply lacks a field, it gets what
// GKE does in that case. The object must have come through container.Transport
// or container.Decode. Otherwise an absent field looks like a false one, and
// flattening it is an error.
package flatten

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/bind"
	"github.com/gkeshim/gkeshim/internal/model"
)

// Block returns the state of one block, for ResourceData.Set or for the map of
// an enclosing block. Held may be nil.
func Block[T any](table container.Table, held *T) ([]any, error) {
	n, err := model.Table[container.Field](table).Root()
	if err != nil {
		return nil, err
	}
	if n.Resource() {
		return nil, errors.New("the table is a whole resource's: use flatten.Resource")
	}
	plan, err := bind.For(n, reflect.TypeFor[*T]())
	if err != nil {
		return nil, err
	}
	v, err := plan.Read(reflect.ValueOf(held))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", n.Name, err)
	}
	return block(n, v, model.Value{}), nil
}

// state returns a row as the SDK takes it. Listed is the row's value in the
// state or plan, which decides the order of lists and nothing else.
func state(n *model.Node, held, listed model.Value) any {
	switch n.Kind {
	case model.Map:
		entries := make(map[string]any, len(held.Items))
		for _, entry := range held.Items {
			entries[entry.Key] = entry.Str
		}
		return entries
	case model.Block:
		return block(n, held, listed)
	case model.Strings, model.Blocks:
		return list(n, held, listed)
	default:
		return n.Kind.ToSDK(n.Effective(held))
	}
}

// block gives an absent Computed block one element of effective values, so
// that a block of written defaults plans nothing and false can be planned.
func block(n *model.Node, held, listed model.Value) []any {
	if held.State == model.Null && (n.Mode != model.Computed || n.OneOf != "" || n.Presence) {
		return []any{}
	}
	return []any{attributes(n, held, listed)}
}

func attributes(n *model.Node, held, listed model.Value) map[string]any {
	out := make(map[string]any, len(n.Fields))
	for i, f := range n.Fields {
		out[f.Name] = state(f, held.At(i), listed.At(i))
	}
	return out
}

func list(n *model.Node, held, listed model.Value) []any {
	entries := held.Items
	if len(listed.Items) > 0 && n.Mode != model.Output {
		entries = arrange(n, held, listed, func(model.Value) bool { return true })
	}
	out := make([]any, len(entries))
	for i, entry := range entries {
		if n.Kind == model.Strings {
			out[i] = entry.Str
		} else {
			out[i] = attributes(n, entry, model.Value{})
		}
	}
	return out
}

// arrange returns the held entries that are listed, in the listed order, and
// then the others that adopt accepts.
func arrange(n *model.Node, held, listed model.Value, adopt func(model.Value) bool) []model.Value {
	pending := n.Entries(held)
	entries := make([]model.Value, 0, len(held.Items))
	take := func(like model.Value) {
		id := n.Identity(like)
		if entry, ok := pending[id]; ok {
			entries = append(entries, entry)
			delete(pending, id)
		}
	}
	for _, entry := range listed.Items {
		take(entry)
	}
	for _, entry := range held.Items {
		if adopt(entry) {
			take(entry)
		}
	}
	return entries
}
