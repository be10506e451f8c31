// Package sdk adapts the engine to Terraform's SDKv2: schemas, diff suppression,
// validation, state, and reading what the user asked for.
// It knows nothing of GKE.
package sdk

import (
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
	host Host
	// d is nil during validation and in the server wrapper, which have raw values alone.
	d                   Data
	config, plan, state func() cty.Value
	message             func() Message

	metUnknown bool
}

// NewReader returns a Reader for one callback.
func NewReader(d Data) *Reader {
	// The SDK builds the whole resource's type each time that it has no raw value to give.
	r := &Reader{d: d, config: sync.OnceValue(d.GetRawConfig), plan: sync.OnceValue(d.GetRawPlan), state: sync.OnceValue(d.GetRawState)}
	if isRefresh(recordText(r.state())) {
		none := func() cty.Value { return cty.NullVal(r.state().Type()) }
		r.config, r.plan = none, none
	}
	r.host = hostOf(r.config(), r.plan(), r.state())
	r.message = sync.OnceValue(func() Message {
		text, _ := r.storedText(topology.RecordAttribute)
		if text == "" && r.host == Wrapped {
			text = recordText(r.plan()) // a create
		}
		return ParseMessage(text)
	})
	return r
}

// NewRawReader returns a Reader for the wrapper, whose state has its inline pools lined up by name.
func NewRawReader(config, state cty.Value, m Message) *Reader {
	given := func(v cty.Value) func() cty.Value { return func() cty.Value { return v } }
	return &Reader{host: Wrapped, config: given(config), plan: given(cty.NilVal), state: given(state), message: func() Message { return m }}
}

// configured reads a row from the raw configuration. The result is unknown if there is none.
func (r *Reader) configured(row *meaning.Row, path string) meaning.Value {
	if !IsObject(r.config()) {
		return unknown
	}
	return asConfig.value(row, Descend(r.config(), path))
}

// configuredFields is configured for the attributes of the block or resource at path.
func (r *Reader) configuredFields(block *meaning.Row, path string) meaning.Value {
	if !IsObject(r.config()) {
		return unknown
	}
	return asConfig.fields(block, Descend(r.config(), path))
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
	list := Descend(r.config(), path)
	if !IsObject(r.config()) {
		list = Descend(r.state(), path)
	}
	if Usable(list) && isList(list.Type()) {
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
	return ScalarFromCty(meaning.String, Descend(r.state(), path)).Str, exists
}
