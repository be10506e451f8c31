package flatten

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/bind"
	"github.com/gkeshim/gkeshim/internal/change"
	"github.com/gkeshim/gkeshim/internal/model"
	"github.com/gkeshim/gkeshim/internal/presence"
)

// Resource sets the table's attributes from a NodePool or Cluster, which it does
// not modify. Call it last in Read: blocks such as node_config keep the
// attributes that the provider has set in them.
//
// Taints and inline pools that the state does not list stay out of it, because
// someone else manages them. An import adopts all but GKE's own.
func Resource[T any](table container.Table, d *schema.ResourceData, held *T) error {
	n, err := model.Table[container.Field](table).Root()
	switch {
	case err != nil:
		return err
	case d == nil || held == nil:
		return errors.New("flatten.Resource needs a ResourceData and an object")
	case !n.Resource():
		return fmt.Errorf("%s is one block: use flatten.Block", n.Name)
	}
	object := presence.Restored(reflect.ValueOf(held))
	v, err := read(n, object)
	if err == nil {
		err = change.CheckPath(n, d, "")
	}
	if err != nil {
		return err
	}
	c := change.Load(n, d, "")
	f := flattener{object: object, first: !slices.ContainsFunc(c.Prior.Items, hasBlocks)}
	own := make(map[string]any, len(n.Fields))
	for _, row := range n.Fields {
		if row.Shared {
			own[row.Name] = d.Get(row.Name)
		}
	}
	for name, value := range f.shared(n, v, c.Planned, own) {
		if err := d.Set(name, value); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func hasBlocks(v model.Value) bool { return len(v.Items) > 0 }

func read(n *model.Node, object reflect.Value) (model.Value, error) {
	plan, err := bind.For(n, object.Type())
	if err != nil {
		return model.Value{}, err
	}
	v, err := plan.Read(object)
	for i, f := range n.Fields {
		// Updates go to the pool, so read it and not the cluster's copy of it.
		if pool, ok := bind.Pool(object, f.Pool); ok && f.Pool != "" && err == nil {
			v.Items[i], err = read(f, bind.Lookup(pool, "config"))
		}
	}
	return v, err
}

type flattener struct {
	object reflect.Value
	// first is set on create and on import, when there is no state to go by.
	first bool
}

// shared fills our rows into a block of the provider's.
func (f flattener) shared(n *model.Node, held, listed model.Value, own any) map[string]any {
	out, ok := own.(map[string]any)
	if !ok {
		out = make(map[string]any, len(n.Fields))
	}
	for i, row := range n.Fields {
		list, _ := out[row.Name].([]any)
		switch v := held.At(i); {
		case row.Pools():
			out[row.Name] = f.pools(row, v, listed.At(i), list)
		case row.Shared && row.Kind == model.Block:
			out[row.Name] = []any{f.shared(row, v, listed.At(i), element(list, 0))}
		case row.All != "":
			// Only an import has no block to say which entries are declared.
			adopt := func(entry model.Value) bool { return listed.State == model.Null && f.first && !row.Owns(entry) }
			out[row.Name] = state(row, model.Group(arrange(row, v, listed.At(i), adopt)), model.Value{})
		default:
			out[row.Name] = state(row, v, listed.At(i))
		}
	}
	return out
}

func (f flattener) pools(n *model.Node, held, listed model.Value, own []any) []any {
	key := n.Key[0]
	owns := make(map[string]any, len(own))
	for _, pool := range own {
		owns[n.Identity(n.FieldsFromSDK(pool))] = pool
	}
	for i, pool := range listed.Items {
		if n.Identity(pool) == "" {
			// The provider generated the name when it created the cluster.
			pool.Items[key] = held.At(i).At(key)
		}
	}
	adopt := func(pool model.Value) bool {
		if !f.first || len(listed.Items) > 0 {
			return false
		}
		object, _ := bind.Pool(f.object, n.Identity(pool))
		return !bind.Has(object, "autoscaling.autoprovisioned")
	}
	lists := n.Entries(listed)
	out := []any{}
	for _, pool := range arrange(n, held, listed, adopt) {
		name := n.Identity(pool)
		out = append(out, f.shared(n, pool, lists[name], owns[name]))
	}
	return out
}

func element(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return nil
}
