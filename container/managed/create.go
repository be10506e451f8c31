package managed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

func (r Resource[T]) create(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	c, err := r.openNew(d, meta)
	if err != nil {
		return diag.FromErr(err)
	}
	var held *T
	pools := listedPools(d, c.id)
	create := func(object *T) (err error) {
		if object == nil || d.Id() != "" {
			return errors.New("the provider's Own.Create must call create once, with an object")
		}
		// The rows read a location that the provider's default has settled from here.
		if err = errors.Join(r.identify(c, object, pools), d.Set("location", c.id.location)); err == nil {
			held, err = expand.New(ctx, r.Table, d, c.id.String(), object,
				func() (*T, error) { return r.fetch(ctx, c) }, func(object *T) error { return r.post(ctx, c, object) })
		}
		return err
	}
	if r.Own.Create == nil {
		err = create(new(T))
	} else if err = r.Own.Create(ctx, d, meta, create); err == nil && held == nil {
		err = errors.New("the provider's Own.Create must call create, and return its error")
	}
	if err != nil {
		return diag.FromErr(err)
	}
	changed, diags := c.removeDefaultPool(ctx, d)
	diags = append(diags, expand.Finish(ctx, r.Table, d, func() (*T, error) { return r.fetch(ctx, c) }, func(request expand.Request) error {
		changed = true
		return c.attempt(ctx, calls.Named(string(request.Call)), request.Pool, request.Body)
	})...)
	if changed || r.Own.Create != nil {
		// An outage here must not taint the resource.
		err = calls.Retry(ctx, calls.Transient, func() (err error) {
			held, err = r.fetch(ctx, c)
			return err
		})
	}
	if err == nil {
		err = r.store(ctx, c, reading[T]{held: held, pools: pools})
	}
	if err == nil && len(heldPools(held)) == 0 && writesDefaultPool(d) {
		diags = append(diags, warning("The cluster has no node pool", "GKE made no default pool, so node_config has no effect. "+
			"It makes one only for a new cluster that has an initial_node_count.")...)
	}
	return append(diags, diag.FromErr(err)...)
}

func writesDefaultPool(d *schema.ResourceData) bool {
	config := d.GetRawConfig()
	return has(config, "node_config") && config.GetAttr("node_config").LengthInt() > 0 &&
		!get[bool](d, removeDefaultPoolAttribute) && !get[bool](d, "enable_autopilot")
}

// identify gives a new object, and its pools, their names and sizes.
func (r Resource[T]) identify(c callback, object *T, pools []listedPool) error {
	// Pools and clusters of both versions share these JSON names.
	type identity struct {
		Name  string     `json:"name"`
		Count int        `json:"initialNodeCount,omitempty"`
		Pools []identity `json:"nodePools,omitempty"`
	}
	top := identity{Name: c.id.cluster, Count: get[int](c.d, "initial_node_count")}
	for _, pool := range pools {
		top.Pools = append(top.Pools, identity{Name: pool.name, Count: pool.count.New})
	}
	if r.isPool() {
		top = top.Pools[0]
	}
	document, _ := json.Marshal(top) // strings and numbers always encode
	return json.Unmarshal(document, object)
}

func (r Resource[T]) post(ctx context.Context, c callback, object *T) error {
	call := calls.CreateCluster
	if r.isPool() {
		call = calls.CreateNodePool
	} else if c.hasLabels {
		*labelsOf(object) = c.withDefaultLabels(*labelsOf(object))
	}
	encoded, err := wire.Encode(wire.ObjectOf(object))
	if err != nil {
		return err
	}
	return c.write(ctx, call, c.id.pool, fmt.Appendf(nil, "{%q:%s}", call.Envelope, encoded))
}
