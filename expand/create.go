// Package expand turns a Terraform plan into GKE API objects and requests.
//
// [Create] and [Update] serve a whole resource. [Block] and [BlockUpdate] serve
// one block, for a provider that builds its own requests. All work on the
// structs of container/v1 and container/v1beta1 alike, and with or without a
// raw configuration.
package expand

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/bind"
	"github.com/gkeshim/gkeshim/internal/change"
	"github.com/gkeshim/gkeshim/internal/model"
)

// Create writes what the user wrote into a NodePool or Cluster that is about to
// be created, and leaves its other fields as the caller set them.
//
// The path is "" for the resource itself, or that of an inline pool, such as
// "node_pool.2", with the node pool's table.
func Create[T any](table container.Table, d *schema.ResourceData, path string, into *T) error {
	n, plan, err := prepare[T](table, d, path, true)
	if err != nil {
		return err
	}
	if into == nil {
		return errors.New("expand.Create needs a struct to write into")
	}
	return within(path, writeNew(n, plan, reflect.ValueOf(into), change.Written(n, d, path)))
}

// writeNew writes a new pool or cluster. What GKE will add to it depends on its
// hardware, which is known only once it is written.
func writeNew(n *model.Node, plan *bind.Plan, object reflect.Value, written model.Value) error {
	v := freshFields(n, written)
	err := plan.Write(object, v, bind.Skips)
	if v, dropped := withoutAdded(n, v, hardware{pool: object}); dropped && err == nil {
		return plan.Write(object, v, bind.Skips)
	}
	return err
}

// Block returns the object to create for the block at path, such as
// "node_config.0.kubelet_config". It is nil if there is nothing to send.
func Block[T any](table container.Table, d *schema.ResourceData, path string) (*T, error) {
	n, plan, err := prepare[T](table, d, path, false)
	if err != nil {
		return nil, err
	}
	v := fresh(n, change.Written(n, d, path))
	if v.State != model.Known {
		return nil, nil
	}
	object := new(T)
	if err := plan.Write(reflect.ValueOf(object), v, bind.Skips); err != nil {
		return nil, within(path, err)
	}
	return object, nil
}

// fresh keeps of a written value what there is to send.
func fresh(n *model.Node, written model.Value) model.Value {
	switch {
	case n.Mode == model.Output, !n.Says(written):
		return model.Value{}
	case n.Kind == model.Block:
		return freshFields(n, written)
	case n.Kind == model.Blocks:
		items := make([]model.Value, len(written.Items))
		for i, entry := range written.Items {
			items[i] = freshFields(n, entry)
		}
		return model.Group(items)
	case n.Kind == model.Map && len(written.Items) == 0:
		return model.Value{}
	default:
		return written
	}
}

func freshFields(n *model.Node, written model.Value) model.Value {
	items, empty := make([]model.Value, len(n.Fields)), !n.Presence
	for i, f := range n.Fields {
		items[i] = fresh(f, written.At(i))
		empty = empty && items[i].State == model.Null
	}
	if empty {
		return model.Value{}
	}
	return complete(n, items)
}

// complete spells out the defaults that GKE would otherwise read as zero.
func complete(n *model.Node, items []model.Value) model.Value {
	for i, f := range n.Fields {
		if n.Literal && items[i].State == model.Null && !f.Default.Zero() {
			items[i] = f.Default
		}
	}
	return model.Group(items)
}

// prepare checks a call's arguments, so that a mistake is an error and not a
// request that silently lacks something.
func prepare[T any](table container.Table, d *schema.ResourceData, path string, resource bool) (*model.Node, *bind.Plan, error) {
	n, err := model.Table[container.Field](table).Root()
	switch {
	case err != nil:
		return nil, nil, err
	case d == nil:
		return nil, nil, errors.New("the ResourceData is nil")
	case resource && !n.Resource():
		return nil, nil, fmt.Errorf("%s is one block: use expand.Block or expand.BlockUpdate", n.Name)
	case !resource && n.Resource():
		return nil, nil, errors.New("the table is a whole resource's: use expand.Create or expand.Update")
	}
	plan, err := bind.For(n, reflect.TypeFor[*T]())
	if err == nil {
		err = change.CheckPath(n, d, path)
	}
	return n, plan, err
}

func within(path string, err error) error {
	if err == nil || path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}
