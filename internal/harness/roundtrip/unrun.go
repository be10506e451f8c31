package roundtrip

import (
	"maps"
	"slices"

	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/effect"
)

// unrunEffects lists the resources that existed and whose configuration changed where the run
// cannot see: in what was skipped, left out or stood in for. For an import, all of that is new.
func (r *run) unrunEffects(plan *driver.Plan) (effects []Effect) {
	for _, c := range plan.Changes {
		before, after := r.unrun[c.Address], r.instances[c.Address].Unrun
		if r.unrun[c.Address] = after; c.Action != driver.NoOp && c.Action != driver.Update {
			continue
		}
		paths := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
		if paths = slices.DeleteFunc(paths, func(path string) bool { return before[path] == after[path] }); len(paths) > 0 {
			effects = append(effects, Effect{resourceOf(c), effect.Unknown, slices.Compact(slices.Sorted(slices.Values(paths)))})
		}
	}
	return effects
}
