package managed

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
)

func (Resource[T]) isPool() bool {
	switch any((*T)(nil)).(type) {
	case *gke.NodePool, *beta.NodePool:
		return true
	default:
		return false
	}
}

func (Resource[T]) version() string {
	switch any((*T)(nil)).(type) {
	case *beta.NodePool, *beta.Cluster:
		return "v1beta1"
	default:
		return "v1"
	}
}

// callback is one call of the SDK's for one pool or cluster.
type callback struct {
	connection
	d    *schema.ResourceData
	meta any
	// hasLabels is Resource.hasLabels.
	hasLabels bool
}

// openNew is for a resource that has no ID yet.
func (r Resource[T]) openNew(d *schema.ResourceData, meta any) (callback, error) {
	client, cluster, pool := r.Client(meta), get[string](d, "name"), ""
	if r.isPool() {
		cluster, pool = get[string](d, "cluster"), cmp.Or(cluster, sdk.NewPoolName(get[string](d, "name_prefix")))
	}
	id, err := client.newID(d, cluster, pool)
	return callback{client.connect(r.version(), id), d, meta, r.hasLabels()}, err
}

// existing adapts a method to the SDK's callbacks, for a resource that has an ID.
func (r Resource[T]) existing(f func(context.Context, callback) diag.Diagnostics) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		id, err := r.storedID(d, r.Client(meta))
		if err != nil {
			d.Partial(true)
			return diag.FromErr(err)
		}
		return f(ctx, callback{r.Client(meta).connect(r.version(), id), d, meta, r.hasLabels()})
	}
}

// storedID refuses the ID of the other kind of resource: deleting a pool must never delete a cluster.
func (r Resource[T]) storedID(d *schema.ResourceData, client Client) (resourceID, error) {
	// Old releases of upstream stored an ID without its project.
	client.Project = cmp.Or(get[string](d, "project"), client.Project)
	id, err := client.importID(d.Id(), r.isPool())
	if err != nil {
		return id, fmt.Errorf("the state has the ID %q, which is not that of such a resource: remove it from the state, and import it", d.Id())
	}
	return id, nil
}

func (r Resource[T]) fetch(ctx context.Context, c callback) (*T, error) {
	return calls.Get[T](ctx, c.gke, c.id.String())
}

func (Resource[T]) remove(ctx context.Context, c callback) diag.Diagnostics {
	p := c.protectionOf(c.d)
	if err := p.checkDestroy(); err != nil || p.policy == policyAbandon {
		return diag.FromErr(err)
	}
	return diag.FromErr(c.remove(ctx, c.id.pool))
}

func (r Resource[T]) importState(_ context.Context, d *schema.ResourceData, meta any) ([]*schema.ResourceData, error) {
	id, err := r.Client(meta).importID(d.Id(), r.isPool())
	if err != nil {
		return nil, err
	}
	if d.SetId(id.String()); !r.isPool() {
		err = d.Set("deletion_protection", true)
	}
	return []*schema.ResourceData{d}, err
}
