package expand

import (
	"errors"
	"reflect"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// FromValue is [Create] for a caller that has a resource's value and no ResourceData,
// such as a converter of plans. What is null, unknown or missing in the value is unwritten.
// A value decoded from JSON will do, with tuples for lists and objects for maps.
func FromValue[T any](table container.Table, resource cty.Value, into *T) (err error) {
	var c call
	if c.table, err = topology.Of(table); err != nil {
		return err
	}
	if c.table.Kind == topology.SingleBlock || into == nil {
		return errors.New("expand.FromValue needs the table of a whole resource, and a struct to write into")
	}
	if c.binding, err = c.table.Bind(reflect.TypeFor[*T]()); err != nil {
		return err
	}
	if c.reader, err = sdk.OpenValue(c.table, resource); err != nil {
		return err
	}
	return c.writeNew("", wire.ObjectOf(into), unsurePolicy{})
}
