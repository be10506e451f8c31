// Package sdk adapts the engine to Terraform's SDKv2: schemas, diff suppression,
// validation, reading what the user asked for, state, and the server wrapper.
// It knows nothing of GKE.
package sdk

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Data is what schema.ResourceData and schema.ResourceDiff have in common.
type Data interface {
	Id() string
	Get(key string) any
	GetChange(key string) (before, after any)
	GetOkExists(key string) (any, bool)
	GetRawConfig() cty.Value
	GetRawPlan() cty.Value
	GetRawState() cty.Value
}

// Reader is the one place where the library reads what a user asked for. Each
// of the SDK's accessors tells only part of that, and bridges leave some empty.
type Reader struct {
	// d is nil during validation and in the server wrapper, which have raw values alone.
	d                   Data
	config, plan, state func() cty.Value

	metUnknown bool
}

// NewReader returns a Reader for one callback.
func NewReader(d Data) *Reader {
	// The SDK builds the whole resource's type each time that it has no raw value to give.
	return &Reader{d: d, config: sync.OnceValue(d.GetRawConfig), plan: sync.OnceValue(d.GetRawPlan), state: sync.OnceValue(d.GetRawState)}
}

func newRawReader(config, plan, state cty.Value) *Reader {
	given := func(v cty.Value) func() cty.Value { return func() cty.Value { return v } }
	return &Reader{config: given(config), plan: given(plan), state: given(state)}
}

// ViaProtocol reports whether the raw values of an update came through Terraform's
// protocol. A bridge sets no raw state, may pass the old state as the raw plan,
// and may copy the state into the configuration.
func (r *Reader) ViaProtocol() bool { return isObject(r.state()) && isObject(r.plan()) }

// CopiesState reports whether the caller fills its configuration from the state,
// as upjet's late initialisation does. The sign is an id, which Terraform
// refuses in a configuration.
func (r *Reader) CopiesState() bool { return isObject(r.config()) && usable(child(r.config(), "id")) }

// configured reads a row from the raw configuration. The result is unknown if there is none.
func (r *Reader) configured(row *meaning.Row, path string) meaning.Value {
	if !isObject(r.config()) {
		return unknown
	}
	return asConfig.value(row, descend(r.config(), path))
}

// configuredFields is configured for the attributes of the block or resource at path.
func (r *Reader) configuredFields(block *meaning.Row, path string) meaning.Value {
	if !isObject(r.config()) {
		return unknown
	}
	return asConfig.fields(block, descend(r.config(), path))
}

// change reads a row's prior and planned values from ResourceData.
func (r *Reader) change(row *meaning.Row, path string) meaning.Change {
	before, after := r.d.GetChange(path)
	return meaning.Change{Prior: fromGet(row, before), Planned: fromGet(row, after)}
}

// count returns the planned number of blocks in a list.
func (r *Reader) count(path string) int {
	if r.d != nil {
		count, _ := r.d.Get(path + ".#").(int)
		return count
	}
	if list := descend(r.config(), path); usable(list) && isList(list.Type()) {
		return list.LengthInt()
	}
	return 0
}

// storedText returns a string of the prior state, and whether the schema has it.
func (r *Reader) storedText(path string) (string, bool) {
	if r.d != nil {
		before, _ := r.d.GetChange(path)
		text, _ := before.(string)
		return text, r.d.Get(path) != nil
	}
	_, exists := typeAt(r.state().Type(), path)
	return ScalarFromCty(meaning.String, descend(r.state(), path)).Str, exists
}

var undeclaredRow = &meaning.Row{Type: meaning.Strings}

// undeclared returns the IDs that the prior state lists in its "undeclared" attribute.
func (r *Reader) undeclared() []string {
	var list meaning.Value
	if r.d == nil || isObject(r.state()) {
		list = asState.value(undeclaredRow, descend(r.state(), topology.UndeclaredAttribute))
	} else {
		list = r.change(undeclaredRow, topology.UndeclaredAttribute).Prior
	}
	ids := make([]string, len(list.Items))
	for i, id := range list.Items {
		ids[i] = id.Str
	}
	return ids
}

// isUndeclared reports whether the state says that no configuration wrote its value at a path.
func (r *Reader) isUndeclared(path string) bool {
	ids := r.undeclared()
	return len(ids) > 0 && slices.Contains(ids, topology.IDOf(path, r.storedText))
}

// Where evaluates places by the attributes around a path. Each flag is taken
// from the nearest enclosing block whose schema has it.
func (r *Reader) Where(path string) meaning.Where {
	return func(p *meaning.Place) bool {
		return p.Holds(func(attribute, _ string) (set, known bool) {
			attribute = strings.ReplaceAll(attribute, ".", ".0.")
			for block := range enclosing(path) {
				if set, exists := r.flag(block, attribute); exists {
					return set.Bool, set.State == meaning.Known
				}
			}
			return false, false
		})
	}
}

// flag reads whether a bool is true, or a string or a block is written.
func (r *Reader) flag(block, attribute string) (set meaning.Value, exists bool) {
	path := meaning.Join(block, attribute)
	var planned any
	if r.d != nil {
		planned = r.d.Get(path)
		exists = planned != nil
	} else {
		_, exists = typeAt(r.config().Type(), path)
	}
	if !exists {
		return set, false
	}
	set.State = meaning.Known
	// What is written comes first, since the plan of a pool that moved may be its neighbour's.
	raw := descend(r.config(), path)
	if raw.IsNull() && r.d == nil {
		// A block that is left out is kept, though Terraform's proposal lacks it.
		if raw = descend(r.plan(), path); descend(r.plan(), block).IsNull() {
			raw = descend(r.state(), path)
		}
	}
	switch list, _ := planned.([]any); {
	case !raw.IsKnown() && raw.Type() != cty.DynamicPseudoType:
		r.metUnknown = true
		return unknown, true
	case usable(raw) && isList(raw.Type()):
		set.Bool = raw.LengthInt() > 0
	case usable(raw) && raw.Type() == cty.Bool:
		set.Bool = raw.True()
	case usable(raw) && raw.Type() == cty.String:
		set.Bool = raw.AsString() != ""
	default:
		text, _ := planned.(string)
		set.Bool = planned == true || len(list) > 0 || text != ""
	}
	return set, true
}

// takeMetUnknown reports whether Where has read an unknown flag since the last call.
func (r *Reader) takeMetUnknown() (met bool) {
	met, r.metUnknown = r.metUnknown, false
	return met
}
