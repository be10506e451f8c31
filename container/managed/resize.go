package managed

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/internal/engine/calls"
)

// phase is when in an update a pool is resized. The order keeps capacity from dipping.
type phase uint8

const (
	// grow comes before every other request.
	grow phase = iota
	// settle follows the request that ends autoscaling, since the autoscaler would undo an earlier resize.
	settle
	// shrink waits until every new pool works.
	shrink
)

// unknownCount is the node_count of a pool that the autoscaler has left at some size
// which could not be changed. It differs from any that is written, so the resize is planned again.
const unknownCount = -1

type resize struct {
	pool     string
	from, to int
	phase    phase
}

// resizes are those that an update has yet to make, in order.
type resizes []resize

func plannedResizes(d *schema.ResourceData, pools []listedPool) (planned resizes) {
	autoscaling := expand.ByName[[]any](d, "autoscaling")
	for i, pool := range pools {
		if !pool.count.Existed {
			continue
		}
		var endsAutoscaling bool
		if pool.path == "" {
			before, _ := d.GetChange("autoscaling.#")
			endsAutoscaling = before == 1 && d.Get("autoscaling.#") == 0
		} else {
			endsAutoscaling = len(autoscaling[i].Old) > 0 && len(autoscaling[i].New) == 0
		}
		written, isWritten := expand.Written[int](d, pool.path+"node_count")
		r := resize{pool.name, pool.count.Old, pool.count.New, grow}
		switch {
		case r.to < r.from:
			r.phase = shrink
		case endsAutoscaling && isWritten && written == r.to: // another value is under ignore_changes
			// The state may not have the size that the autoscaler left.
			r.from, r.phase = unknownCount, settle
		case r.to == r.from:
			continue
		}
		planned = append(planned, r)
	}
	slices.SortStableFunc(planned, func(a, b resize) int { return int(a.phase) - int(b.phase) })
	return planned
}

// through makes the resizes up to the end of a phase.
func (pending *resizes) through(ctx context.Context, c connection, last phase) error {
	for ; len(*pending) > 0 && (*pending)[0].phase <= last; *pending = (*pending)[1:] {
		r := (*pending)[0]
		if err := c.write(ctx, calls.SetSize, r.pool, fmt.Appendf(nil, `{"nodeCount":%d}`, r.to)); err != nil {
			return fmt.Errorf("node_count: resizing node pool %q to %d: %w", r.pool, r.to, err)
		}
	}
	return nil
}

// counts returns the sizes of the pools that are not resized yet.
func (pending resizes) counts() map[string]int {
	counts := map[string]int{}
	for _, r := range pending {
		counts[r.pool] = r.from
	}
	return counts
}

// checkCounts refuses two different sizes for a new pool. GKE would get only one
// of them, and the other would never hold.
func checkCounts(_ context.Context, d *schema.ResourceDiff, _ any) error {
	var problems []error
	if d.Id() == "" {
		problems = append(problems, oneCount(d.GetRawConfig(), ""))
	}
	for i, pool := range poolBlocks(d.GetRawConfig()) {
		if err := oneCount(pool, poolPath(i)); err != nil && (d.Id() == "" || !hadPool(d, pool)) {
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}

// hadPool reports whether the state has the pool of a block, or may turn out to.
func hadPool(d *schema.ResourceDiff, block cty.Value) bool {
	key := "name"
	if writtenText(block, key) == "" {
		key = "name_prefix"
	}
	before, _ := d.GetChange("node_pool.#")
	had, _ := before.(int)
	for i := range had {
		if value, _ := d.GetChange(poolPath(i) + key); value == writtenText(block, key) {
			return true
		}
	}
	return false
}

func oneCount(pool cty.Value, path string) error {
	if !has(pool, "node_count") || !has(pool, "initial_node_count") {
		return nil
	}
	count, initial := pool.GetAttr("node_count").AsBigFloat(), pool.GetAttr("initial_node_count").AsBigFloat()
	if initial.Sign() == 0 || count.Cmp(initial) == 0 {
		return nil
	}
	return fmt.Errorf("%snode_count (%v) and initial_node_count (%v) differ, and a new pool has one size: write only one", path, count, initial)
}
