package expand

import (
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// pools updates and creates a cluster's inline pools. It deletes last, so that capacity never dips.
func (u *updater) pools(section *topology.Section) error {
	for _, pool := range u.in.PlannedPools() {
		var err error
		switch {
		case pool.Prior.State == meaning.Known:
			err = u.site(pool, u.in.Warned || pool.Config.State == meaning.Null, nil)
		case section.Role == topology.Pools:
			if err = u.deleteBroken(pool); err == nil {
				err = u.createPool(pool)
			}
		}
		if err != nil {
			return err
		}
	}
	deleted, released := u.in.Departures()
	for _, name := range deleted {
		if err := u.deletePool(name); err != nil {
			return err
		}
	}
	for _, name := range released {
		u.warnings = append(u.warnings, sdk.Warnings(topology.ReleaseNotice(name))...)
	}
	return nil
}

// deleteBroken makes room for a pool whose first creation ended in an error.
func (u *updater) deleteBroken(pool topology.Site) error {
	if !u.in.Remakes(pool) {
		return nil
	}
	return u.do(pool.Path, func(held *topology.Held) (*Request, error) {
		switch {
		case !held.HasPool(pool.Pool):
			return nil, nil
		case !held.InError(pool.Pool):
			return nil, fmt.Errorf("node pool %q has recovered since the plan, so it was not deleted: plan again", pool.Pool)
		default:
			return &Request{Call: DeleteNodePool, Pool: pool.Pool}, nil
		}
	})
}

// record saves what became of an update. After a failure it also keeps the planned values out of the state.
func (u *updater) record(d *schema.ResourceData, whole bool, failure error) error {
	switch {
	case u.in == nil:
		d.Partial(true)
	case failure != nil:
		record := u.in.Interrupted(u.created)
		for _, pool := range u.created {
			if u.held != nil && u.held.InError(pool.Pool) {
				record.Broken[pool.Pool] = true
			}
		}
		sdk.RollBack(d, record, u.created)
	case whole:
		return sdk.Finish(d, u.in)
	}
	return failure
}

func (u *updater) createPool(pool topology.Site) error {
	var requested bool
	err := retryOnCollision(func(unsure unsurePolicy) error {
		return u.do(pool.Path, func(held *topology.Held) (r *Request, err error) {
			r, err = u.newPoolRequest(held, pool, unsure)
			requested = err == nil
			return r, err
		})
	})
	if !requested {
		return err
	}
	// The pool may exist now. If it does, the state must list it, whatever else went wrong.
	held, readErr := u.current()
	if calls.Refused(err) {
		// The refusal may be of a poll, or of a repeat of the call by the caller's client.
		if readErr != nil || !held.HasPool(pool.Pool) || !held.Satisfies(pool) {
			return err
		}
		err = nil
	}
	if readErr != nil || held.HasPool(pool.Pool) {
		u.created = append(u.created, pool)
	}
	switch {
	case err != nil:
		return err
	case readErr != nil:
		return within(pool.Path, readErr)
	default:
		return within(pool.Path, held.CheckPool(pool.Pool))
	}
}

func (u *updater) newPoolRequest(held *topology.Held, pool topology.Site, unsure unsurePolicy) (*Request, error) {
	if held.HasPool(pool.Pool) {
		return nil, fmt.Errorf("a node pool named %q exists already, and this cluster's state does not list it, so it was left alone. "+
			"Give the block another name. Or, to manage that pool here, take it out of any other resource, "+
			"then run `terraform state rm` on the cluster and import it again", pool.Pool)
	}
	object := held.PoolList().NewElement()
	if err := writeNew(u.in, pool, held.LocateIn(object, pool).Binding(), object, unsure); err != nil {
		return nil, err
	}
	encoded, err := wire.Encode(object)
	if err != nil {
		return nil, err
	}
	var body wire.Body
	body.Put(calls.CreateNodePool.Envelope, encoded)
	encoded, err = json.Marshal(&body)
	return &Request{Call: CreateNodePool, Pool: pool.Pool, Body: encoded}, err
}

func (u *updater) deletePool(name string) error {
	return u.do(topology.PoolsAttribute, func(held *topology.Held) (*Request, error) {
		if !held.HasPool(name) {
			return nil, nil
		}
		for _, pool := range u.in.PlannedPools() {
			if err := held.CheckPool(pool.Pool); err != nil {
				return nil, fmt.Errorf("node pool %q is not deleted until every planned pool works: %w", name, err)
			}
		}
		return &Request{Call: DeleteNodePool, Pool: name}, nil
	})
}
