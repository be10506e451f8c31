package server

import (
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// align returns a prior state in which each pool stands where its block does, so that the SDK's
// diff by position is one by name, for the provider's own attributes too. A new pool has a blank
// in its place, and those that leave come last. It also returns the names of the pools that moved.
func (c *call) align(prior cty.Value, blocks []topology.PoolKey, record topology.Record) (cty.Value, topology.IDs, error) {
	table := c.table()
	if table == nil || table.PoolsSection() == nil || blocks == nil || !sdk.IsObject(prior) {
		return prior, nil, nil
	}
	pools, keys := sdk.Pools(prior), sdk.PoolKeys(prior)
	positions, err := topology.MatchPools(blocks, keys, record.Broken)
	moved := topology.IDs{}
	for i, j := range positions {
		if j >= 0 && i != j {
			moved[keys[j].Name.Str] = true
		}
	}
	if table.PoolsSection().Role == topology.ProviderPools {
		return prior, moved, nil // the provider goes by position
	} else if err != nil {
		return prior, nil, err
	}
	// A state without a status tells it by its list of pools, which is about to have gaps.
	status := topology.ReadDefaultPoolStatus(func(path string) (string, bool) { return text(prior, path), true })
	if status == "" && len(pools) > 0 && slices.Contains(positions, -1) {
		status = topology.DefaultPoolPresent
	}
	prior = with(prior, topology.DefaultPoolAttribute, cty.StringVal(string(status)))
	var aligned []cty.Value
	for _, j := range positions {
		if j < 0 || record.Broken[keys[j].Name.Str] {
			aligned = append(aligned, blank(c.t.AttributeType(topology.PoolsAttribute).ElementType()))
		} else {
			aligned = append(aligned, pools[j])
		}
	}
	for j, pool := range pools {
		if !slices.Contains(positions, j) {
			aligned = append(aligned, pool)
		}
	}
	return with(prior, topology.PoolsAttribute, cty.ListVal(aligned)), moved, nil
}

// blank returns a block in which nothing is written.
func blank(t cty.Type) cty.Value {
	attributes := map[string]cty.Value{}
	for name, t := range t.AttributeTypes() {
		switch {
		case t.IsListType() && t.ElementType().IsObjectType():
			attributes[name] = cty.ListValEmpty(t.ElementType())
		case t.IsSetType() && t.ElementType().IsObjectType():
			attributes[name] = cty.SetValEmpty(t.ElementType())
		default:
			attributes[name] = cty.NullVal(t)
		}
	}
	return cty.ObjectVal(attributes)
}

// editPools returns a resource in which each pool has been through edit.
func editPools(resource cty.Value, edit func(position int, pool cty.Value) cty.Value) cty.Value {
	pools := sdk.Pools(resource)
	if pools == nil {
		return resource
	}
	for i, pool := range pools {
		pools[i] = edit(i, pool)
	}
	return with(resource, topology.PoolsAttribute, cty.ListVal(pools))
}

// poolsByName indexes a resource's pools.
func poolsByName(resource cty.Value) map[string]cty.Value {
	pools := map[string]cty.Value{}
	for _, pool := range sdk.Pools(resource) {
		if name := text(pool, "name"); name != "" {
			pools[name] = pool
		}
	}
	return pools
}

// withoutRows returns a block of a section with its name and the provider's attributes alone.
func withoutRows(s *topology.Section, block cty.Value) cty.Value {
	if !sdk.IsObject(block) {
		return block
	}
	attributes, blanks := block.AsValueMap(), blank(block.Type())
	for i, row := range s.Row.Fields {
		switch v := attributes[row.Name]; {
		case slices.Contains(s.Row.Key, i):
		case s.IsSection(i) && len(v.Type().ElementType().AttributeTypes()) > len(row.Fields):
			attributes[row.Name] = sdk.ReplaceAt(v, "0", func(inner cty.Value) cty.Value { return withoutRows(s.Sections[i], inner) })
		default:
			attributes[row.Name] = blanks.GetAttr(row.Name)
		}
	}
	return cty.ObjectVal(attributes)
}
