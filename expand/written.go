package expand

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
)

// Written returns the value that the configuration gives an attribute, such as
// "node_pool.1.node_count", and whether it gives one, even zero. It is for a
// provider's own Computed attributes, where ResourceData.Get may return an old
// value or a neighbour's. Unlike Get, it may not heed ignore_changes.
//
// Without a raw configuration, what the plan newly sets counts as written.
func Written[T bool | int | float64 | string](d *schema.ResourceData, path string) (value T, ok bool) {
	if d == nil {
		return value, false
	}
	if raw, written := sdk.NewReader(d).WrittenValue(path, creating(d)); written {
		value, ok = raw.(T)
	}
	return value, ok
}

// PoolValue is one of a provider's own attributes of one inline pool.
type PoolValue[T any] struct {
	// Pool is the pool's name.
	Pool string
	// Old is in the state of the pool that has this name, if one Existed.
	// New is what the pool is to have. Neither is ever a neighbour's.
	Old, New T
	Existed  bool
	// Written says whether the pool's block has the attribute.
	Written bool
}

// ByName reads an attribute of a cluster's node_pool blocks, such as "node_count"
// or "node_config.0.tags", for each planned pool in order. T is the type that
// ResourceData.Get returns for it.
//
// ResourceData goes by position, so after a pool is inserted, moved or removed
// it mixes up the pools. Here a pool that has moved keeps its own old value
// unless its block writes one; a removal made in the same edit shows in the next plan.
func ByName[T any](d *schema.ResourceData, attribute string) []PoolValue[T] {
	if d == nil {
		return nil
	}
	var values []PoolValue[T]
	for _, raw := range sdk.NewReader(d).ByName(attribute, creating(d)) {
		v := PoolValue[T]{Pool: raw.Pool, Existed: raw.Existed, Written: raw.Written}
		v.Old, _ = raw.Old.(T)
		v.New, _ = raw.New.(T)
		values = append(values, v)
	}
	return values
}

func creating(d *schema.ResourceData) bool { return d.Id() == "" || d.IsNewResource() }
