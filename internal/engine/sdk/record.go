package sdk

import (
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

var undeclaredRow = &meaning.Row{Type: meaning.Strings}

// stored returns what the prior state has beside its rows.
func (r *Reader) stored() topology.Stored {
	text, _ := r.storedText(topology.RecordAttribute)
	s := topology.Stored{Record: r.message().Record, Text: r.storedText, Recorded: text != ""}
	if s.Record.Current() {
		return s
	}
	var list meaning.Value
	if r.d == nil || IsObject(r.state()) {
		list = asState.value(undeclaredRow, Descend(r.state(), topology.UndeclaredAttribute))
	} else {
		list = r.change(undeclaredRow, topology.UndeclaredAttribute).Prior
	}
	for _, id := range list.Items {
		s.Undeclared = append(s.Undeclared, id.Str)
	}
	return s
}

// OpenRecord returns the record of the prior state, which is worked out from that if it has none.
func (r *Reader) OpenRecord(mounts []Mount) topology.Record {
	stored := r.stored()
	if stored.Record.Current() {
		return stored.Record
	}
	record := topology.Record{Began: topology.Upgraded}.Clone()
	for _, m := range mounts {
		for _, path := range r.Occurrences(m) {
			opened := m.Open(stored, asState.fields(m.Top.Row, Descend(r.state(), path)), path)
			maps.Copy(record.Written, opened.Written)
			record.Unsure = record.Unsure || opened.Unsure
		}
	}
	return record
}

// Record returns the record of the state that a callback was given.
func Record(d *schema.ResourceData) topology.Record { return NewReader(d).message().Record }

// RecordForSet returns the attributes that hold a record and a status, as far as the schema has them.
func (r *Reader) RecordForSet(table *topology.Resource, recorder *topology.Recorder, status topology.DefaultPoolStatus) map[string]any {
	attributes := map[string]any{topology.DefaultPoolAttribute: string(status)}
	record := Message{Record: recorder.Next, Reread: recorder.StaleSet && r.host == Wrapped}
	// A caller that builds a state for each read never keeps a record, so its next plan goes by that state.
	if stateless := record.Began == topology.Upgraded && !IsObject(r.state()) && r.host != Upjet; !stateless {
		attributes[topology.RecordAttribute], attributes[topology.UndeclaredAttribute] = record.String(), []string{}
	}
	ours := recordSchemas(table)
	maps.DeleteFunc(attributes, func(name string, _ any) bool { return ours[name] == nil || r.d.Get(name) == nil })
	return attributes
}

// Finish records an update that has succeeded, in case no read follows it.
func Finish(d *schema.ResourceData, in *topology.Intent) error {
	return d.Set(topology.RecordAttribute, in.Applied().String())
}

// RolledBack reports whether [RollBack] has been called in this callback.
func (r *Reader) RolledBack() bool {
	text, _ := r.d.Get(topology.RecordAttribute).(string)
	before, _ := r.storedText(topology.RecordAttribute)
	return text != before && ParseMessage(text).Failures > ParseMessage(before).Failures
}

// RollBack keeps the SDK from saving the planned values as if they had been applied, and
// saves the record of the failed update. Inline pools that were created do go into the
// state, or the next apply would take them for someone else's.
func RollBack(d *schema.ResourceData, record topology.Record, created []topology.Site) {
	before, _ := d.GetChange("")
	attributes, ok := before.(map[string]any)
	if !ok || !record.Current() {
		d.Partial(true)
		return
	}
	pools, _ := attributes[topology.PoolsAttribute].([]any)
	for _, pool := range created {
		pools = append(slices.DeleteFunc(slices.Clone(pools), func(old any) bool {
			block, _ := old.(map[string]any)
			return block["name"] == pool.Pool
		}), stub(pool.Section, pool.Planned))
		attributes[topology.PoolsAttribute] = pools
	}
	attributes[topology.RecordAttribute] = record.String()
	var err error
	for name, value := range attributes {
		err = errors.Join(err, d.Set(name, value))
	}
	d.Partial(err != nil)
}

// stub returns enough of a new pool's state for the next plan: its name, and
// what would otherwise seem to need a replacement. The next read adds the rest.
func stub(s *topology.Section, written meaning.Value) map[string]any {
	attributes := map[string]any{}
	for i, row := range s.Row.Fields {
		switch v := written.At(i); {
		case v.State != meaning.Known:
		case s.IsSection(i):
			attributes[row.Name] = []any{stub(s.Sections[i], v)}
		case slices.Contains(s.Row.Key, i), row.Any(func(r *meaning.Row) bool { return r.ForceNew || r.Request.InputOnly }):
			attributes[row.Name] = ForSet(row, v)
		}
	}
	return attributes
}

// recordSchemas returns the attributes that a resource's state has beside its rows.
func recordSchemas(table *topology.Resource) map[string]*schema.Schema {
	attributes := map[string]*schema.Schema{}
	if table.Kind != topology.SingleBlock {
		attributes[topology.RecordAttribute] = &schema.Schema{
			Type: schema.TypeString, Computed: true,
			Description: "The provider's record of what configurations have written, or where it keeps that.",
		}
		attributes[topology.UndeclaredAttribute] = &schema.Schema{
			Type: schema.TypeList, Computed: true, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "Empty. An older state has its record here until it is refreshed.",
		}
	}
	if table.Kind == topology.Cluster {
		attributes[topology.DefaultPoolAttribute] = &schema.Schema{
			Type: schema.TypeString, Computed: true,
			Description: "PRESENT or ABSENT: whether the pool that node_config stands for exists.",
		}
	}
	return attributes
}

// isUndeclared reports whether the record says that no configuration wrote the prior value at a path.
func (r *Reader) isUndeclared(path string) bool {
	record := r.message().Record
	return record.Current() && !record.Written[topology.IDOf(path, r.storedText)]
}
