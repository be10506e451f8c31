package expand

import (
	"encoding/json"
	"reflect"

	"github.com/gkeshim/gkeshim/internal/bind"
	"github.com/gkeshim/gkeshim/internal/change"
	"github.com/gkeshim/gkeshim/internal/model"
)

// pools creates, updates and then deletes, so that capacity never dips.
func (u *updater) pools(n *model.Node, c change.Change, path string) error {
	for i, pool := range c.Planned.Items {
		at := place{path: change.Entry(path, i), pool: n.Identity(pool), mirror: c.At(i).Config.State == model.Null}
		create := true
		if c.At(i).Prior.State == model.Null {
			// An earlier apply may have made the pool and failed before saving it.
			err := u.do(at.path, func(held reflect.Value) (*Request, error) {
				if _, exists := bind.Pool(held, at.pool); exists {
					create = false
					return nil, nil
				}
				return createPool(n, held, pool)
			})
			if err != nil {
				return err
			}
			if create {
				continue
			}
		}
		if err := u.block(n, c.At(i), at); err != nil {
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

func createPool(n *model.Node, cluster reflect.Value, written model.Value) (*Request, error) {
	t := bind.Lookup(cluster, n.API).Type().Elem()
	plan, err := bind.For(n, t)
	if err != nil {
		return nil, err
	}
	pool := reflect.New(t.Elem())
	if err := plan.Write(pool, freshFields(n, written), bind.Skips); err != nil {
		return nil, err
	}
	body, err := json.Marshal(pool.Interface())
	if err == nil {
		body, err = nest("nodePool", body, "")
	}
	return &Request{Call: CreateNodePool, Pool: n.Identity(written), Body: body}, err
}
