package sdk

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Pools returns the node_pool blocks of a raw resource.
func Pools(resource cty.Value) []cty.Value {
	if list := Descend(resource, topology.PoolsAttribute); Usable(list) && isList(list.Type()) {
		return list.AsValueSlice()
	}
	return nil
}

// PoolKeys returns what tells the node_pool blocks of a raw resource apart.
func PoolKeys(resource cty.Value) []topology.PoolKey {
	var keys []topology.PoolKey
	for _, pool := range Pools(resource) {
		key := topology.PoolKey{Name: ScalarFromCty(meaning.String, Descend(pool, "name"))}
		// The attribute is the provider's own, and may be missing.
		if prefix := Descend(pool, "name_prefix"); prefix.Type() == cty.String {
			key.Prefix = ScalarFromCty(meaning.String, prefix)
		}
		keys = append(keys, key)
	}
	return keys
}

func (r *Reader) storedPoolKeys() []topology.PoolKey {
	if r.d == nil || IsObject(r.state()) {
		return PoolKeys(r.state())
	}
	before, _ := r.d.GetChange(topology.PoolsAttribute + ".#")
	count, _ := before.(int)
	keys := make([]topology.PoolKey, count)
	for i := range keys {
		name, _ := r.storedText(entryPath(topology.PoolsAttribute, i) + ".name")
		prefix, _ := r.storedText(entryPath(topology.PoolsAttribute, i) + ".name_prefix")
		keys[i] = topology.PoolKey{Name: meaning.Text(name), Prefix: meaning.Text(prefix)}
	}
	return keys
}

// poolNames returns the name of the pool that each written node_pool block stands for.
// It is unknown for a new pool that has none yet.
func (r *Reader) poolNames(in *topology.Intent) ([]meaning.Value, error) {
	section, blocks := in.PoolsSection(), PoolKeys(r.config())
	if section == nil || blocks == nil {
		return nil, nil
	}
	names := make([]meaning.Value, len(blocks))
	for i, block := range blocks {
		if names[i] = block.Name; block.Name.Str == "" {
			names[i] = unknown
		}
	}
	if !slices.ContainsFunc(blocks, func(k topology.PoolKey) bool { return k.Name.Str == "" }) {
		return names, nil
	}
	stored := r.storedPoolKeys()
	positions, err := topology.MatchPools(blocks, stored, in.Record.Broken)
	for i, block := range blocks {
		switch {
		case block.Name.Str != "" || block.Pending():
		case section.Role == topology.ProviderPools:
			// The provider goes by position, and replaces the cluster if a block moves.
			if err = nil; i < len(stored) {
				names[i] = stored[i].Name
			}
		case err != nil:
		case positions[i] >= 0:
			names[i] = stored[positions[i]].Name
		case in.Prior.State == meaning.Known && r.host != Wrapped:
			err = fmt.Errorf("%s.%d: a block that is added later needs a name, since only container.Wrap can make one up", topology.PoolsAttribute, i)
		}
	}
	return names, err
}
