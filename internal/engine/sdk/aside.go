package sdk

import (
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Aside takes the rows of inline pools around the SDK during a refresh. The SDK scans the
// whole state for each list and map that it stores, so it gets the pools without their rows.
type Aside struct {
	// State is the prior state, rows and all.
	State cty.Value

	// pools is nil until a callback has flattened the cluster.
	pools []map[string]any
}

// Nothing but ResourceData reaches flatten, so a Message has the ticket of an Aside that is kept here.
var (
	asides  sync.Map
	tickets atomic.Int64
)

// Lend makes a available to the callbacks that get a message, until end is called.
func (a *Aside) Lend(m Message) (end func()) {
	ticket := tickets.Add(1)
	m.Told.Aside = ticket
	asides.Store(ticket, a)
	return func() { asides.Delete(ticket) }
}

// aside returns nil unless the wrapper has lent one.
func (r *Reader) aside() *Aside {
	if r.host != Wrapped || r.message().Told == nil {
		return nil
	}
	lent, _ := asides.Load(r.message().Told.Aside)
	a, _ := lent.(*Aside)
	return a
}

// SetAside takes the pools' rows out of the attributes that are about to be set, if the wrapper stores those.
func (r *Reader) SetAside(table *topology.Resource, attributes map[string]any) {
	a := r.aside()
	if a == nil {
		return
	}
	a.pools = append([]map[string]any{}, Blocks(attributes[topology.PoolsAttribute])...)
	section, rest := table.PoolsSection().Row, make([]any, len(a.pools))
	for j, pool := range a.pools {
		own := maps.Clone(pool)
		for i, row := range section.Fields {
			if !slices.Contains(section.Key, i) {
				delete(own, row.Name)
			}
		}
		rest[j] = own
	}
	attributes[topology.PoolsAttribute] = rest
}

// Restore puts the pools' rows into the state that the SDK has returned.
func (a *Aside) Restore(table *topology.Resource, state cty.Value) cty.Value {
	return ReplaceAt(state, topology.PoolsAttribute, func(list cty.Value) cty.Value {
		pools := Pools(state)
		if a.pools == nil || len(a.pools) != len(pools) {
			return Descend(a.State, topology.PoolsAttribute) // nothing was read, as when the SDK defers
		} else if pools == nil {
			return list
		}
		for j, pool := range pools {
			attributes := pool.AsValueMap()
			for _, row := range table.PoolsSection().Row.Fields {
				attributes[row.Name] = asStored(attributes[row.Name].Type(), a.pools[j][row.Name])
			}
			pools[j] = cty.ObjectVal(attributes)
		}
		return cty.ListVal(pools)
	})
}

// asStored returns what the SDK stores for a result of [ForSet]. What that lacks is zero.
func asStored(t cty.Type, v any) cty.Value {
	switch {
	case t.IsPrimitiveType():
		return scalarAsStored(t, v)
	case t.IsObjectType():
		given, _ := v.(map[string]any)
		attributes := make(map[string]cty.Value, len(t.AttributeTypes()))
		for name, t := range t.AttributeTypes() {
			attributes[name] = asStored(t, given[name])
		}
		return cty.ObjectVal(attributes)
	case t.IsMapType():
		given, _ := v.(map[string]any)
		entries := make(map[string]cty.Value, len(given))
		for key, entry := range given {
			entries[key] = asStored(t.ElementType(), entry)
		}
		return MapOf(t, entries)
	default:
		given, _ := v.([]any)
		elements := make([]cty.Value, len(given))
		for i, element := range given {
			elements[i] = asStored(t.ElementType(), element)
		}
		return SequenceOf(t, elements)
	}
}

func scalarAsStored(t cty.Type, v any) cty.Value {
	switch v := v.(type) {
	case bool:
		return cty.BoolVal(v)
	case string:
		return cty.StringVal(v)
	case int:
		return cty.NumberIntVal(int64(v))
	case float64:
		// The SDK goes through the shortest decimal form, as a configuration has it.
		if n, err := cty.ParseNumberVal(strconv.FormatFloat(v, 'G', -1, 64)); err == nil {
			return n
		}
	}
	switch t {
	case cty.Bool:
		return cty.False
	case cty.String:
		return cty.StringVal("")
	default:
		return cty.Zero
	}
}

// MapOf returns a map of a type, which may be empty.
func MapOf(t cty.Type, entries map[string]cty.Value) cty.Value {
	if len(entries) == 0 {
		return cty.MapValEmpty(t.ElementType())
	}
	return cty.MapVal(entries)
}

// SequenceOf returns a list or a set of a type, which may be empty.
func SequenceOf(t cty.Type, elements []cty.Value) cty.Value {
	switch {
	case t.IsSetType() && len(elements) == 0:
		return cty.SetValEmpty(t.ElementType())
	case t.IsSetType():
		return cty.SetVal(elements)
	case len(elements) == 0:
		return cty.ListValEmpty(t.ElementType())
	default:
		return cty.ListVal(elements)
	}
}
