package sdk

import (
	"context"
	"strconv"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// rollBackSets gives the state of a failed update its prior sets. The SDK stores
// each set as it was planned at that position, whatever the provider did. A plan
// without a refresh would then miss the change, or take one pool's scopes for
// another's and replace the cluster.
func (s *server) rollBackSets(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest, resp *tfprotov5.ApplyResourceChangeResponse) {
	c := s.codec(ctx, req.TypeName)
	state, prior, planned := c.decode(resp.NewState), c.decode(req.PriorState), c.decode(req.PlannedState)
	if c.err != nil || !isObject(state) || !isObject(prior) {
		return
	}
	for _, m := range s.mounts[req.TypeName] {
		for _, path := range newRawReader(state, state, state).occurrences(m) {
			state = replaceAt(state, path, func(v cty.Value) cty.Value {
				return withSetsOf(m.Top.Row, m.Top, v, descend(prior, path), descend(planned, path))
			})
		}
	}
	if encoded := c.encode(state); c.err == nil {
		resp.NewState = encoded
	}
}

// withSetsOf returns a block with the sets of source. An inline pool gets its
// own, which are the planned ones if the update created it.
func withSetsOf(block *meaning.Row, s *topology.Section, state, source, planned cty.Value) cty.Value {
	if !isObject(state) || !isObject(source) {
		return state
	}
	attributes := state.AsValueMap()
	for i, row := range block.Fields {
		v, own := attributes[row.Name], descend(source, row.Name)
		switch {
		case row.Type.Scalar() || !state.Type().HasAttribute(row.Name):
		case v.Type().IsSetType() && own.IsWhollyKnown():
			attributes[row.Name] = own
		case row.Fields != nil && usable(v) && v.Type().IsListType() && v.LengthInt() > 0:
			entries := v.AsValueSlice()
			for j, entry := range entries {
				from := descend(own, strconv.Itoa(j))
				if s.Inner(i).ListsPools() {
					from = namesake(entry, own, descend(planned, row.Name))
				}
				entries[j] = withSetsOf(row, s.Inner(i), entry, from, cty.DynamicVal)
			}
			attributes[row.Name] = cty.ListVal(entries)
		}
	}
	return cty.ObjectVal(attributes)
}

// namesake returns the first pool in the lists that has the given one's name.
func namesake(pool cty.Value, lists ...cty.Value) cty.Value {
	for _, list := range lists {
		if !usable(list) || !isList(list.Type()) {
			continue
		}
		for _, other := range list.AsValueSlice() {
			if descend(other, "name").RawEquals(descend(pool, "name")) {
				return other
			}
		}
	}
	return cty.DynamicVal
}
