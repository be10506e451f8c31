package sdk

import (
	"bytes"
	"context"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// planSkipping has the SDK plan without the rows of each inline pool that stays as it is.
// The SDK scans the whole state once for each block in it, so a smaller state
// makes the plan of a large cluster much faster.
//
// It returns nil where the whole resource must be planned: when there is nothing to
// skip, and when the short plan fails, replaces the cluster or changes a skipped pool.
func (p *planCall) planSkipping(ctx context.Context, inner tfprotov5.ProviderServer) *tfprotov5.PlanResourceChangeResponse {
	section, skipped := p.unchangedPools()
	if len(skipped) == 0 {
		return nil
	}
	thin := func(resource *tfprotov5.DynamicValue) *tfprotov5.DynamicValue {
		return p.encode(editPools(p.decode(resource), skipped, func(_ int, pool cty.Value) cty.Value { return withoutRows(section, pool) }))
	}
	req := p.edited
	req.PriorState, req.ProposedNewState, req.Config = thin(req.PriorState), thin(req.ProposedNewState), thin(req.Config)
	resp, err := inner.PlanResourceChange(ctx, &req)
	if err != nil || resp == nil || resp.PlannedState == nil || failed(resp.Diagnostics) || len(resp.RequiresReplace) > 0 {
		return nil
	}
	if bytes.Equal(resp.PlannedState.MsgPack, req.PriorState.MsgPack) {
		resp.PlannedState = p.request.PriorState
		return resp
	}
	prior, planned := p.decode(p.request.PriorState), p.decode(resp.PlannedState)
	if slices.ContainsFunc(skipped, func(i int) bool { return !sameOwn(section, poolAt(prior, i), poolAt(planned, i), blank) }) {
		return nil
	}
	resp.PlannedState = p.encode(editPools(planned, skipped, func(i int, _ cty.Value) cty.Value { return poolAt(prior, i) }))
	return resp
}

// unchangedPools returns the positions of the inline pools in which the proposal shows no change.
func (p *planCall) unchangedPools() (section *topology.Section, positions []int) {
	i := slices.IndexFunc(p.mounts, func(m Mount) bool { return m.PoolsSection() != nil })
	if i < 0 {
		return nil, nil
	}
	// The proposal stands in for the configuration, since it has the resets too.
	r := p.reader(p.edited.ProposedNewState, p.edited.ProposedNewState)
	if r == nil {
		return nil, nil
	}
	in, section := r.Proposed(p.mounts[i].Resource, "", false), p.mounts[i].PoolsSection()
	// Terraform proposes a blank for what is not written, also for a Computed block or a Default.
	mayStay := func(cty.Value) bool { return true }
	for j, pool := range in.PlannedPools() {
		if in.Unchanged(pool) && sameOwn(section, poolAt(r.state(), j), poolAt(r.plan(), j), mayStay) {
			positions = append(positions, j)
		}
	}
	return section, positions
}

// sameOwn reports whether the provider's attributes in a block of a section stay as they are.
// For one that is blank afterwards, survives is asked about its old value.
func sameOwn(s *topology.Section, before, after cty.Value, survives func(cty.Value) bool) bool {
	if !isObject(before) {
		return before.IsNull() && after.IsNull()
	}
	for name := range before.Type().AttributeTypes() {
		was, is := before.GetAttr(name), descend(after, name)
		switch i := s.Row.Index(name); {
		case i < 0 && !stays(was, is, survives):
			return false
		case i >= 0 && s.IsSection(i) && !sameOwn(s.Sections[i], descend(was, "0"), descend(is, "0"), survives):
			return false
		}
	}
	return true
}

func stays(before, after cty.Value, survives func(cty.Value) bool) bool {
	switch {
	case blank(after):
		return survives(before)
	case usable(before) && usable(after) && (before.Type().IsListType() || before.Type().IsObjectType()):
		return slices.EqualFunc(before.AsValueSlice(), after.AsValueSlice(), func(a, b cty.Value) bool { return stays(a, b, survives) })
	default:
		return before.RawEquals(after)
	}
}

// blank covers null, "" and an empty collection, between which the SDK's plans waver.
func blank(v cty.Value) bool {
	return v.IsNull() || v.RawEquals(cty.StringVal("")) || usable(v) && v.Type().IsCollectionType() && v.LengthInt() == 0
}

// withoutRows returns a block of a section with its name and the provider's attributes alone.
func withoutRows(s *topology.Section, block cty.Value) cty.Value {
	if !isObject(block) {
		return block
	}
	attributes := block.AsValueMap()
	for i, row := range s.Row.Fields {
		v, ok := attributes[row.Name]
		switch {
		case !ok, slices.Contains(s.Row.Key, i):
		case s.IsSection(i) && len(v.Type().ElementType().AttributeTypes()) > len(row.Fields):
			attributes[row.Name] = replaceAt(v, "0", func(inner cty.Value) cty.Value { return withoutRows(s.Sections[i], inner) })
		case v.Type().IsListType() && row.Type != meaning.Strings:
			attributes[row.Name] = cty.ListValEmpty(v.Type().ElementType())
		case v.Type().IsSetType() && row.Type != meaning.Strings:
			attributes[row.Name] = cty.SetValEmpty(v.Type().ElementType())
		default:
			attributes[row.Name] = cty.NullVal(v.Type())
		}
	}
	return cty.ObjectVal(attributes)
}

func poolAt(resource cty.Value, position int) cty.Value {
	return descend(resource, entryPath(topology.PoolsAttribute, position))
}

func editPools(resource cty.Value, positions []int, edit func(int, cty.Value) cty.Value) cty.Value {
	return replaceAt(resource, topology.PoolsAttribute, func(list cty.Value) cty.Value {
		if !usable(list) || list.LengthInt() == 0 {
			return list
		}
		pools := list.AsValueSlice()
		for _, i := range positions {
			if i < len(pools) {
				pools[i] = edit(i, pools[i])
			}
		}
		return cty.ListVal(pools)
	})
}
