package server

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// privateKey is where private state has the record. It is part of the stored format.
const privateKey = "gkeshim_written"

// openRecord returns the record of a prior state. The attribute has it if the provider had no wrapper before.
func (c *call) openRecord(prior cty.Value, private []byte) topology.Record {
	if !sdk.IsObject(prior) {
		// The private state of a replacement is the old resource's.
		return topology.Record{}.Clone()
	}
	m := sdk.ParseMessage(text(prior, topology.RecordAttribute))
	if !m.Current() {
		m = sdk.ParseMessage(string(entry(private, privateKey)))
	}
	return sdk.NewRawReader(cty.NilVal, prior, m).OpenRecord(c.mounts)
}

// withRecord returns private state with the record beside the SDK's entries.
func withRecord(private []byte, record topology.Record) []byte {
	return withEntry(private, privateKey, json.RawMessage(record.String()))
}

func entry(private []byte, key string) json.RawMessage {
	var entries map[string]json.RawMessage
	_ = json.Unmarshal(private, &entries) // private state that cannot be read remembers nothing
	return entries[key]
}

// withEntry returns private state with an entry set or, for nil, deleted.
func withEntry(private []byte, key string, value json.RawMessage) []byte {
	var entries map[string]json.RawMessage
	if json.Unmarshal(private, &entries) != nil || entries == nil {
		entries = map[string]json.RawMessage{}
	}
	if entries[key] = value; value == nil {
		delete(entries, key)
	}
	updated, _ := json.Marshal(entries) // the entries are JSON already
	return updated
}

// withRecord returns a resource with a text in the record's attribute, if it has that.
func (c *call) withRecord(resource cty.Value, text string) cty.Value {
	if c.table() == nil {
		return resource
	}
	return with(resource, topology.RecordAttribute, cty.StringVal(text))
}

// settled returns a state as it is stored. Where the SDK has put false for a flag whose
// absence has no fixed meaning, it has null, unless the plan promised a value.
func (c *call) settled(state cty.Value, record topology.Record, planned cty.Value) cty.Value {
	// Each pool is edited once, since an edit through the list of pools rebuilds that.
	var atTop []string
	inPools := map[string][]string{}
	for id := range record.Absent {
		path := strings.ReplaceAll(id, ".", ".0.")
		if pool, rest, inPool := strings.Cut(path, "].0."); inPool {
			inPools[pool+"]"] = append(inPools[pool+"]"], rest)
		} else {
			atTop = append(atTop, path)
		}
	}
	if len(inPools) > 0 {
		state = editPools(state, func(j int, pool cty.Value) cty.Value {
			return withNullFlags(pool, inPools[topology.PoolID(text(pool, "name"))], sdk.Descend(planned, topology.PoolsAttribute+"."+strconv.Itoa(j)))
		})
	}
	return c.withRecord(withNullFlags(state, atTop, planned), topology.InPrivateState)
}

func withNullFlags(block cty.Value, paths []string, planned cty.Value) cty.Value {
	for _, path := range paths {
		if sdk.Descend(block, path).RawEquals(cty.False) && !sdk.Usable(sdk.Descend(planned, path)) {
			block = with(block, path, cty.NullVal(cty.Bool))
		}
	}
	return block
}
