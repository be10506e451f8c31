package expand

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/bind"
	"github.com/gkeshim/gkeshim/internal/change"
	"github.com/gkeshim/gkeshim/internal/model"
	"github.com/gkeshim/gkeshim/internal/presence"
	"github.com/gkeshim/gkeshim/internal/retry"
)

// Update carries out the planned changes to a NodePool or Cluster, with one
// request for each block that has to change and none for the others.
//
// Get fetches the object. It is called again after each request, since a
// request is what GKE holds at that moment plus the planned changes. Send makes
// one call and waits for its operation, as [Request.Send] does. While GKE answers
// that the cluster is busy or the etag stale, and ctx lasts, Update pauses and
// builds the request anew, so that it does not undo whatever was in the way.
//
// A new inline pool's request has the table's rows alone. If the provider has
// attributes of its own there, send must add them with [Amend].
//
// On an error the state stays as it was, but for inline pools that were created,
// so the rest is planned again. Do not call ResourceData.Partial yourself then.
// Call Update in every update, not only when its blocks changed, and return
// its diagnostics: they include warnings about values that nobody wrote.
func Update[T any](ctx context.Context, table container.Table, d *schema.ResourceData, get func() (*T, error), send func(Request) error) diag.Diagnostics {
	n, _, err := prepare[T](table, d, "", true)
	if err == nil && (get == nil || send == nil) {
		err = errors.New("expand.Update needs both get and send")
	}
	u := updater{ctx: ctx, send: send, created: map[string][]any{}, get: func() (reflect.Value, error) {
		object, err := get()
		if err == nil && object == nil {
			err = errors.New("get returned neither an object nor an error")
		}
		return reflect.ValueOf(object), err
	}}
	if err == nil {
		u.autopilot = change.Autopilot(d)
		err = u.block(n, change.Load(n, d, ""), place{})
	}
	if err != nil && d != nil {
		rollBack(d, u.created)
	}
	return append(u.warnings, diag.FromErr(err)...)
}

type updater struct {
	ctx       context.Context
	get       func() (reflect.Value, error)
	send      func(Request) error
	autopilot bool

	held     reflect.Value // invalid when it has to be fetched
	warnings diag.Diagnostics
	// created has the state of new inline pools, by the name of their list.
	created map[string][]any
}

// place is where a block is, in Terraform and in the object that GKE holds.
type place struct {
	path string
	// pool is set inside one of a cluster's pools; api then starts at that pool.
	pool, api string
	// mirror marks a block that only reflects a pool managed elsewhere. A
	// cluster manages either its node_config or its node_pool blocks.
	mirror bool
}

// locate returns the cluster or pool that holds the block, and the pool's name.
func (p place) locate(held reflect.Value) (object reflect.Value, pool string, found bool) {
	switch {
	case p.pool != "":
		object, found = bind.Pool(held, p.pool)
		return object, p.pool, found
	case bind.IsCluster(held):
		return held, "", true
	default:
		return held, bind.Text(held, "name"), true
	}
}

func (u *updater) current() (reflect.Value, error) {
	if !u.held.IsValid() {
		held, err := u.get()
		if err != nil {
			return reflect.Value{}, err
		}
		u.held = presence.Restored(held)
	}
	return u.held, nil
}

// do sends the request that build makes from the current object, if it makes one.
func (u *updater) do(path string, build func(held reflect.Value) (*Request, error)) error {
	return within(path, retry.While(u.ctx, retry.Busy, func() error {
		held, err := u.current()
		if err != nil {
			return err
		}
		r, err := build(held)
		if r == nil || err != nil {
			return err
		}
		r.Path, u.held = path, reflect.Value{}
		return u.send(*r)
	}))
}

func (u *updater) block(n *model.Node, c change.Change, at place) error {
	for i, f := range n.Fields {
		child := at
		child.path = model.Join(at.path, f.Name)
		var err error
		switch {
		case f.Pools():
			err = u.pools(f, c.At(i), child.path)
		case f.Shared && f.Kind == model.Block:
			child.path, child.api = child.path+".0", model.Join(at.api, f.API)
			if f.Pool != "" {
				child.pool, child.api, child.mirror = f.Pool, "config", listsPools(n, c)
			}
			if c.At(i).Planned.State == model.Known {
				err = u.block(f, c.At(i), child)
			}
		case f.Route != "":
			err = u.row(n, i, c.At(i), child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// listsPools reports whether a cluster's configuration has node_pool blocks.
func listsPools(n *model.Node, c change.Change) bool {
	for i, f := range n.Fields {
		if f.Pools() && len(c.At(i).Config.Items) > 0 && c.At(i).Config.At(0).State == model.Known {
			return true
		}
	}
	return false
}

func (u *updater) row(block *model.Node, i int, c change.Change, at place) error {
	n := block.Fields[i]
	if at.mirror && !changed(n, c) {
		return nil
	}
	var found diag.Diagnostics
	defer func() { u.warnings = append(u.warnings, found...) }()
	return u.do(at.path, func(held reflect.Value) (*Request, error) {
		object, pool, exists := at.locate(held)
		if !exists && changed(n, c) {
			return nil, fmt.Errorf("the cluster has no node pool named %q", pool)
		} else if !exists {
			return nil, nil
		}
		owner := object
		if at.api != "" {
			owner = bind.Lookup(object, at.api)
		}
		plan, err := bind.For(block, owner.Type())
		if err != nil {
			return nil, err
		}
		current, err := plan.ReadRow(owner, i)
		if err != nil {
			return nil, err
		}
		found = warnings(n, current, c, at.path)
		m := merger{u.autopilot || bind.Has(held, "autopilot.enabled"), hardware{object, owner}}
		next, needed := m.request(n, current, c)
		if !needed {
			return nil, nil
		}
		value, err := rowJSON(block, plan, owner, i, next)
		if err != nil {
			return nil, err
		}
		r, err := route(n, value, object)
		r.Pool = pool
		return &r, err
	})
}
