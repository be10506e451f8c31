package server

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// For a block under ignore_changes, Terraform hands a plan the prior state as its configuration,
// and gives the apply the file as written. This file makes the two go by the same.

// ignoredKey is where a plan's private state has the paths of those blocks.
const ignoredKey = "gkeshim_ignored"

// handedBack tells a block that came from the state by its read-only attributes, which nobody can write.
func handedBack(schema *tfprotov5.SchemaBlock, block cty.Value) bool {
	return slices.ContainsFunc(schema.Attributes, func(a *tfprotov5.SchemaAttribute) bool {
		return !a.Optional && !a.Required && sdk.Usable(sdk.Descend(block, a.Name))
	})
}

// ignoredPools returns the names of the pools whose whole blocks were handed back.
func (c *call) ignoredPools(config cty.Value) topology.IDs {
	names := topology.IDs{}
	for _, pool := range sdk.Pools(config) {
		if c.table() != nil && handedBack(nestedBlock(c.block, topology.PoolsAttribute), pool) {
			names[text(pool, "name")] = true
		}
	}
	return names
}

// withIgnored returns a plan's private state with the paths of the blocks that were handed back.
func (c *call) withIgnored(private []byte, config, prior cty.Value) []byte {
	const nodeConfig, list = topology.NodeConfigAttribute, topology.PoolsAttribute
	var paths []string
	if c.table() != nil && handedBack(nestedBlock(c.block, nodeConfig), sdk.Descend(config, nodeConfig+".0")) {
		paths = append(paths, nodeConfig)
	}
	pools, ignored := sdk.Pools(config), c.ignoredPools(config)
	if len(ignored) > 0 && len(ignored) == len(pools) && len(ignored) == len(sdk.Pools(prior)) {
		paths, pools = append(paths, list), nil
	}
	for j, pool := range pools {
		switch path, name := list+"."+strconv.Itoa(j), text(pool, "name"); {
		case ignored[name]:
			paths = append(paths, path)
		case name != text(prior, path+".name"):
			// What a moved block is handed is its neighbour's.
		case handedBack(nestedBlock(nestedBlock(c.block, list), nodeConfig), sdk.Descend(pool, nodeConfig+".0")):
			paths = append(paths, path+"."+nodeConfig)
		}
	}
	if paths == nil {
		return withEntry(private, ignoredKey, nil)
	}
	encoded, _ := json.Marshal(paths) // strings always encode
	return withEntry(private, ignoredKey, encoded)
}

// asPlanned returns an apply's configuration with the blocks that its plan was handed.
func asPlanned(config, prior cty.Value, private []byte) cty.Value {
	var paths []string
	if json.Unmarshal(entry(private, ignoredKey), &paths) != nil || !sdk.IsObject(prior) {
		return config
	}
	for _, path := range paths {
		config = with(config, path, sdk.Descend(prior, path))
	}
	return config
}

// standsForNoBlocks reports whether all of a configuration's pools were handed back, and no block has declared any.
func standsForNoBlocks(config cty.Value, ignored topology.IDs, record topology.Record) bool {
	return len(ignored) > 0 && !slices.ContainsFunc(sdk.Pools(config), func(pool cty.Value) bool {
		return !ignored[text(pool, "name")] || record.Written[topology.PoolID(text(pool, "name"))]
	})
}

func withoutPools(resource cty.Value) cty.Value {
	return sdk.ReplaceAt(resource, topology.PoolsAttribute, func(list cty.Value) cty.Value { return cty.ListValEmpty(list.Type().ElementType()) })
}

// sparing returns a record by which no ignored pool is made again, since nothing says what was written for it.
func sparing(record topology.Record, ignored topology.IDs) topology.Record {
	if len(ignored) > 0 {
		record = record.Clone()
	}
	for name := range ignored {
		delete(record.Broken, name)
	}
	return record
}
