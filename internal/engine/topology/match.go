package topology

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// PoolKey is what tells a node_pool block, or a pool in the state, from the others.
type PoolKey struct {
	// Name is empty in a block that has none, or has one that is not known yet.
	Name, Prefix meaning.Value
}

// Pending reports whether it is too early to tell which pool a block stands for.
func (k PoolKey) Pending() bool {
	return k.Name.State == meaning.Unknown || k.Name.Str == "" && k.Prefix.State == meaning.Unknown
}

// MatchPools returns for each block the position of its pool in the state, or -1
// if it has none. A block is matched by its name or else by its name_prefix, and never
// by position. A broken pool is left for one of a new name to replace.
func MatchPools(blocks, stored []PoolKey, broken IDs) ([]int, error) {
	byName := make(map[string]int, len(stored))
	for j, pool := range stored {
		if pool.Name.Str != "" {
			byName[pool.Name.Str] = j + 1
		}
	}
	positions := make([]int, len(blocks))
	for i, block := range blocks {
		positions[i] = byName[block.Name.Str] - 1
	}
	nameless := func(k PoolKey) bool { return k.Name.Str == "" && !k.Pending() }
	for i, block := range blocks {
		if !nameless(block) {
			continue
		}
		prefix := block.Prefix.Str
		if slices.ContainsFunc(blocks[:i], func(other PoolKey) bool { return nameless(other) && other.Prefix.Str == prefix }) {
			return nil, fmt.Errorf("%s.%d: more than one block has no name and the name_prefix %q, so they cannot be told apart: "+
				"give each a name or a prefix of its own", PoolsAttribute, i, prefix)
		}
		var names []string
		for _, j := range candidates(prefix, stored, func(j int) bool { return !slices.Contains(positions, j) && !broken[stored[j].Name.Str] }) {
			positions[i], names = j, append(names, stored[j].Name.Str)
		}
		if len(names) > 1 {
			return nil, fmt.Errorf("%s.%d: the block has no name, and could stand for any of the pools %q: write the name of its pool", PoolsAttribute, i, names)
		}
	}
	return positions, nil
}

// candidates returns the free pools that were made with a prefix. An import does
// not know that, so failing those it returns the ones whose names start with it.
func candidates(prefix string, stored []PoolKey, free func(int) bool) []int {
	var exact, starting []int
	for j, pool := range stored {
		switch {
		case pool.Name.Str == "" || !free(j):
		case pool.Prefix.Str == prefix:
			exact = append(exact, j)
		case pool.Prefix.Str == "" && strings.HasPrefix(pool.Name.Str, prefix):
			starting = append(starting, j)
		}
	}
	if exact != nil {
		return exact
	}
	return starting
}
