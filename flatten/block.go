// Package flatten turns GKE API objects into Terraform state.
//
// State gets the effective value: where a reply lacks a field, it gets what
// GKE does in that case. The object must have come through container.Transport
// or container.Decode. Otherwise an absent field looks like a false one, and
// flattening it is an error.
package flatten

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Block returns the state of one block, for ResourceData.Set or for the map of
// an enclosing block. Held may be nil.
//
// It sees the block alone, so it reads each row's plain default, and not the one
// of a container.Variant. [Resource] knows the pool and the cluster.
func Block[T any](table container.Table, held *T) ([]any, error) {
	resource, err := topology.Of(table)
	if err != nil {
		return nil, err
	}
	if resource.Kind != topology.SingleBlock {
		return nil, errors.New("the table is a whole resource's: use flatten.Resource")
	}
	binding, err := resource.Bind(reflect.TypeFor[*T]())
	if err != nil {
		return nil, err
	}
	row := resource.Block()
	v, err := binding.Read(wire.ObjectOf(held))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", row.Name, err)
	}
	list, _ := sdk.ForSet(row, meaning.Reading{Row: row, PlanRow: row, Held: v}.Stored()).([]any)
	return list, nil
}
