package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// For a block under ignore_changes, Terraform hands a plan the prior state as its configuration,
// and gives the apply the file as written. This file makes the two go by the same.

// sightKey is where a plan's private state has its sight.
const sightKey = "gkeshim_sight"

// sight is how a plan saw the configuration.
type sight struct {
	// Ignored has the paths of the whole blocks that were handed back.
	Ignored []string `json:"ignored,omitempty"`
	// Removed has what the record had as written, and the plan found gone.
	Removed topology.IDs `json:"removed,omitempty"`
}

func (s sight) storedIn(private []byte) []byte {
	encoded, _ := json.Marshal(s) // strings always encode
	return withEntry(private, sightKey, encoded)
}

func sightIn(private []byte) (s sight) {
	_ = json.Unmarshal(entry(private, sightKey), &s) // a plan without one ignored nothing
	return s
}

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

// ignoring returns a plan's configuration in which each ignored node_config is its own pool's, and the paths of the
// ignored blocks. Terraform goes by position, so it hands a moved or new block its neighbour's.
func (c *call) ignoring(config, prior cty.Value, record topology.Record) (_ cty.Value, paths []string) {
	const nodeConfig, list = topology.NodeConfigAttribute, topology.PoolsAttribute
	if c.table() == nil || !sdk.IsObject(prior) {
		return config, nil
	}
	if handedBack(nestedBlock(c.block, nodeConfig), sdk.Descend(config, nodeConfig+".0")) {
		paths = append(paths, nodeConfig)
	}
	pools, stored, ignored := sdk.Pools(config), sdk.Pools(prior), c.ignoredPools(config)
	if len(ignored) > 0 && len(ignored) == len(pools) && len(ignored) == len(stored) {
		return config, append(paths, list)
	}
	positions, _ := topology.MatchPools(sdk.PoolKeys(config), sdk.PoolKeys(prior), record.Broken) // align reports the error
	for j, own := range positions {
		switch path := list + "." + strconv.Itoa(j); {
		case handedBack(nestedBlock(c.block, list), pools[j]):
			paths = append(paths, path)
		case !handedBack(nestedBlock(nestedBlock(c.block, list), nodeConfig), sdk.Descend(pools[j], nodeConfig+".0")):
		case own < 0 || record.Broken[text(stored[own], "name")]:
			// Nothing is ignored in what is new, and only the apply is told what is written there.
			config = withUnknown(config, path+"."+nodeConfig)
		default:
			config, paths = with(config, path+"."+nodeConfig, stored[own].GetAttr(nodeConfig)), append(paths, path+"."+nodeConfig)
		}
	}
	return config, paths
}

// asPlanned returns an apply's configuration with the prior state of the blocks that its plan ignored.
func asPlanned(config, prior, planned cty.Value, paths []string) cty.Value {
	stored := poolsByName(prior)
	for _, path := range paths {
		was := sdk.Descend(prior, path)
		if steps := strings.SplitN(path+".", ".", 3); len(steps) == 3 {
			was = sdk.Descend(stored[text(planned, steps[0]+"."+steps[1]+".name")], strings.TrimSuffix(steps[2], "."))
		}
		if sdk.Usable(was) {
			config = with(config, path, was)
		}
	}
	return config
}

const byPosition = "ignore_changes goes by position, so take node_pool out of it while blocks or pools come, go or move"

// checkHandedBack refuses a pool that was handed back for one block, while another block names it.
func checkHandedBack(config cty.Value, ignored topology.IDs) error {
	seen := topology.IDs{}
	for _, key := range sdk.PoolKeys(config) {
		if name := key.Name.Str; ignored[name] && seen[name] {
			return fmt.Errorf("node pool %q stands in two node_pool blocks: %s", name, byPosition)
		}
		seen[key.Name.Str] = true
	}
	return nil
}

// checkStillWritten refuses to delete a pool whose block the plan did not see.
func checkStillWritten(written, prior, planned cty.Value, record topology.Record) error {
	stored, kept := sdk.PoolKeys(prior), poolsByName(planned)
	positions, _ := topology.MatchPools(sdk.PoolKeys(written), stored, record.Broken) // blocks that cannot be told apart name no pool
	for _, j := range positions {
		if j < 0 || len(kept) == 0 {
			continue
		}
		if name := stored[j].Name.Str; !sdk.IsObject(kept[name]) && record.Written[topology.PoolID(name)] {
			return fmt.Errorf("the plan deletes node pool %q, which a node_pool block still names, so nothing was changed: %s", name, byPosition)
		}
	}
	return nil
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
func sparing(record topology.Record, ignored topology.IDs) (_ topology.Record, notices []topology.Notice) {
	for _, name := range slices.Sorted(maps.Keys(record.Broken)) {
		if ignored[name] {
			record = record.Clone()
			delete(record.Broken, name)
			notices = append(notices, topology.Notice{
				Summary: fmt.Sprintf("Node pool %q has never worked, and stays as it is", name),
				Detail:  "Its block is under ignore_changes. Take it out of that to have the pool made again.",
			})
		}
	}
	return record, notices
}
