package expand

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/gkeshim/gkeshim/internal/bind"
	"github.com/gkeshim/gkeshim/internal/change"
	"github.com/gkeshim/gkeshim/internal/model"
	"github.com/gkeshim/gkeshim/internal/retry"
)

// pools deletes last, so that capacity never dips.
func (u *updater) pools(n *model.Node, c change.Change, path string) error {
	for i, pool := range c.Planned.Items {
		at := place{path: change.Entry(path, i), pool: n.Identity(pool), mirror: c.At(i).Config.State == model.Null}
		var created bool
		var err error
		if c.At(i).Prior.State == model.Null {
			created, err = u.createPool(n, pool, at)
		}
		if err == nil && !created {
			err = u.block(n, c.At(i), at)
		}
		if err != nil {
			return err
		}
	}
	for _, pool := range c.Prior.Items[len(c.Planned.Items):] {
		err := u.do(path, func(held reflect.Value) (*Request, error) {
			if _, exists := bind.Pool(held, n.Identity(pool)); !exists {
				return nil, nil
			}
			return &Request{Call: DeleteNodePool, Pool: n.Identity(pool)}, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// createPool takes a pool that is there already for the one that was wanted, if
// it can become that: an apply that was killed may have made it.
func (u *updater) createPool(n *model.Node, written model.Value, at place) (requested bool, err error) {
	err = u.do(at.path, func(cluster reflect.Value) (*Request, error) {
		t := bind.Lookup(cluster, n.API).Type().Elem()
		plan, err := bind.For(n, t)
		if err != nil {
			return nil, err
		}
		existing, exists := bind.Pool(cluster, at.pool)
		if requested = !exists; requested {
			return newPoolRequest(n, plan, reflect.New(t.Elem()), written)
		}
		held, err := plan.Read(existing)
		if fixed := (change.Change{Prior: held, Planned: written}).Immutable(n, at.path); err == nil && fixed != nil {
			err = fmt.Errorf("a pool named %q exists already, and its %s differs and cannot change", at.pool, fixed[0])
		}
		return nil, err
	})
	if requested && (err == nil || retry.Unanswered(err)) {
		u.created[n.Name] = append(u.created[n.Name], stub(n, written))
	}
	return requested, err
}

func newPoolRequest(n *model.Node, plan *bind.Plan, pool reflect.Value, written model.Value) (*Request, error) {
	if err := writeNew(n, plan, pool, written); err != nil {
		return nil, err
	}
	body, err := json.Marshal(pool.Interface())
	if err == nil {
		body, err = nest("nodePool", body, "")
	}
	return &Request{Call: CreateNodePool, Pool: n.Identity(written), Body: body}, err
}
