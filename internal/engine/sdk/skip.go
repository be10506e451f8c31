package sdk

import (
	"slices"
	"strconv"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// skipUnchangedPools takes the rows out of each inline pool that stays as it is,
// and returns their positions. The SDK scans the whole state once for each
// block in it, so a smaller state makes the plan of a large cluster much faster.
func (p *planCall) skipUnchangedPools() (skipped []int) {
	i := slices.IndexFunc(p.mounts, func(m Mount) bool { return m.PoolsSection() != nil })
	if i < 0 {
		return nil
	}
	// The proposal stands in for the configuration, since it has the resets too.
	r := p.reader(p.edited.ProposedNewState, p.edited.ProposedNewState)
	if r == nil {
		return nil
	}
	in, section := r.Proposed(p.mounts[i].Resource, "", false), p.mounts[i].PoolsSection()
	for j, pool := range in.PlannedPools() {
		prior, proposed := descend(r.state(), pool.Path), descend(r.plan(), pool.Path)
		if in.Unchanged(pool) && sameOwn(section, prior, proposed) {
			skipped = append(skipped, j)
		}
	}
	if len(skipped) == 0 {
		return nil
	}
	thin := func(resource cty.Value) cty.Value {
		return editPools(resource, skipped, func(_ int, pool cty.Value) cty.Value { return withoutRows(section, pool) })
	}
	p.edited.PriorState, p.edited.ProposedNewState = p.encode(thin(r.state())), p.encode(thin(r.plan()))
	p.edited.Config = p.encode(thin(p.decode(p.request.Config)))
	return skipped
}

// sameOwn reports whether a proposal leaves alone the provider's attributes in a section.
func sameOwn(s *topology.Section, prior, proposed cty.Value) bool {
	if !isObject(prior) || !isObject(proposed) {
		return false
	}
	for name := range prior.Type().AttributeTypes() {
		before, after := prior.GetAttr(name), proposed.GetAttr(name)
		switch i := s.Row.Index(name); {
		case i < 0 && !before.RawEquals(after):
			return false
		case i >= 0 && s.IsSection(i) && !descend(after, "0").IsNull() && !sameOwn(s.Sections[i], descend(before, "0"), descend(after, "0")):
			return false
		}
	}
	return true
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

// withPoolsOf puts back into a plan the prior state of the pools that were skipped.
func withPoolsOf(prior cty.Value, skipped []int, planned cty.Value) cty.Value {
	return editPools(planned, skipped, func(i int, _ cty.Value) cty.Value {
		return descend(prior, topology.PoolsAttribute+"."+strconv.Itoa(i))
	})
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
