package sdk

import (
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// RollBack keeps the SDK from saving the planned values as if they had been
// applied. Inline pools that were created do go into the state, or the next
// apply would take them for someone else's.
func RollBack(d *schema.ResourceData, created []topology.Site) {
	before, _ := d.GetChange("")
	attributes, ok := before.(map[string]any)
	if len(created) == 0 || !ok {
		d.Partial(true)
		return
	}
	pools, _ := attributes[topology.PoolsAttribute].([]any)
	for _, pool := range created {
		pools = append(slices.Clip(pools), stub(pool.Section, pool.Planned))
	}
	attributes[topology.PoolsAttribute] = pools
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
