package managed

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/internal/engine/calls"
)

func (r Resource[T]) update(ctx context.Context, c callback) diag.Diagnostics {
	pools := listedPools(c.d, c.id)
	pending := plannedResizes(c.d, pools)
	var err error
	if r.Own.Update != nil {
		err = r.Own.Update(ctx, c.d, c.meta)
	}
	if err == nil {
		err = pending.through(ctx, c.connection, grow)
	}
	if err != nil {
		c.d.Partial(true)
		return diag.FromErr(err)
	}
	named := byName(pools)
	diags := expand.Update(ctx, r.Table, c.d, func() (*T, error) { return r.fetch(ctx, c) },
		func(request expand.Request) error { return c.send(ctx, request, named, &pending) })
	if diags.HasError() {
		return diags
	}
	// The rows are done, so from here the state takes them even after a failure.
	diags = append(diags, diag.FromErr(c.updateDefaultLabels(ctx))...)
	if diags = append(diags, diag.FromErr(pending.through(ctx, c.connection, shrink))...); !diags.HasError() {
		_, removal := c.removeDefaultPool(ctx, c.d)
		diags = append(diags, removal...)
	} else if c.d.HasChange(removeDefaultPoolAttribute) {
		diags = append(diags, diag.FromErr(c.d.Set(removeDefaultPoolAttribute, false))...)
	}
	held, err := r.fetch(ctx, c)
	if err == nil {
		err = r.store(ctx, c, reading[T]{held: held, pools: pools, counts: pending.counts()})
	}
	return append(diags, diag.FromErr(err)...)
}

// send makes one request of an update. It gives a new pool its size, and lets a
// pool leave only once the others have grown.
func (c callback) send(ctx context.Context, request expand.Request, pools map[string]listedPool, pending *resizes) (err error) {
	switch pool, stays := pools[request.Pool]; {
	case request.Call == expand.CreateNodePool && pool.count.Written:
		request, err = expand.Amend(request, func(body *beta.CreateNodePoolRequest) { body.NodePool.InitialNodeCount = int64(pool.count.New) })
	case request.Call == expand.SetResourceLabels && c.hasLabels:
		request.Body, err = c.amendLabels(request.Body)
	case request.Call == expand.DeleteNodePool && !stays:
		before, _ := c.d.GetChange("deletion_policy")
		if err = checkPoolDeletion(request.Pool, fmt.Sprint(before), get[string](c.d, "deletion_policy")); err == nil {
			err = calls.AfterWrite(pending.through(ctx, c.connection, settle))
		}
	}
	if err != nil {
		return err
	}
	return c.attempt(ctx, calls.Named(string(request.Call)), request.Pool, request.Body)
}
