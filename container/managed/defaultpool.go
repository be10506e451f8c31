package managed

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/server"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

const removeDefaultPoolAttribute = topology.RemoveDefaultPoolAttribute

// removeDefaultPool acts on remove_default_node_pool, at the end of a create or an update.
// After a failure it leaves the flag unset in the state, so that the next apply tries again.
func (c connection) removeDefaultPool(ctx context.Context, d *schema.ResourceData) (removed bool, diags diag.Diagnostics) {
	if !get[bool](d, removeDefaultPoolAttribute) || !d.IsNewResource() && !d.HasChange(removeDefaultPoolAttribute) {
		return false, nil
	}
	if !d.IsNewResource() && !sdk.Record(d).MadeDefaultPool {
		return false, nil // the plan has said so
	}
	_, err := calls.Get[gke.NodePool](ctx, c.gke, c.id.withPool(topology.DefaultPoolName).String())
	if calls.NotFound(err) {
		return false, nil
	}
	if err = c.remove(ctx, topology.DefaultPoolName); err == nil {
		return true, nil
	}
	if diags = diag.FromErr(err); d.IsNewResource() {
		// An error would taint a healthy cluster.
		diags = warning("The default pool is not removed yet; apply again", err.Error())
	}
	return false, slices.Concat(diags, diag.FromErr(d.Set(removeDefaultPoolAttribute, false)))
}

// defaultPoolNotices says what turning on remove_default_node_pool does. It deletes only the
// pool that this resource's own create made, since any other of that name may be in use.
func defaultPoolNotices(plan server.Plan) []topology.Notice {
	switch {
	case !plan.RemovesDefaultPool() || plan.Replaces != nil:
		return nil
	case plan.Record.MadeDefaultPool:
		return []topology.Notice{{
			Summary: fmt.Sprintf("Node pool %q will be deleted", topology.DefaultPoolName),
			Detail:  "remove_default_node_pool is turned on. Terraform counts no destruction for this.",
		}}
	default:
		return []topology.Notice{{
			Summary: "remove_default_node_pool deletes nothing",
			Detail: fmt.Sprintf("It is for the pool that came with this resource's own create, and no such pool is known. "+
				"If the cluster has a pool named %q that should go, delete it at GKE.", topology.DefaultPoolName),
		}}
	}
}

// checkDefaultPool refuses to remove a running pool that a block declares. A new cluster
// may have both, as modules do to configure the first pool, and then ignore node_pool.
func checkDefaultPool(_ context.Context, d *schema.ResourceDiff, _ any) error {
	if d.Id() == "" || !get[bool](d, removeDefaultPoolAttribute) || !d.HasChange(removeDefaultPoolAttribute) {
		return nil
	}
	for _, pool := range poolBlocks(d.GetRawConfig()) {
		if writtenText(pool, "name") == topology.DefaultPoolName {
			return fmt.Errorf("remove_default_node_pool = true would delete %q, which a node_pool block declares: remove one of the two. "+
				"If node_pool is under ignore_changes, delete that pool at GKE first", topology.DefaultPoolName)
		}
	}
	return nil
}
