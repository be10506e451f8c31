package topology

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Validate checks each written site in its own surroundings.
func (in *Intent) Validate(stage meaning.Stage) []meaning.Finding {
	v := meaning.Validator{Stage: stage, Undecided: in.Undecided}
	for site := range in.Root().All() {
		if stage == meaning.PlanningUnsure {
			site.Config = site.Planned
		}
		where := in.Where(site.Path)
		v.Block(meaning.Scope{Row: site.Row.In(where), Config: site.Config, Prior: site.Prior, Where: where}, site.Path, site.IsSection)
		if err := site.CheckAliases(); err != nil && stage == meaning.Planning {
			v.Findings = append(v.Findings, meaning.Finding{Err: err})
		}
	}
	return v.Findings
}

// Review is the verdict on a plan that changes something.
type Review struct {
	// Replaces has the paths of the rows for which the resource must be replaced.
	Replaces []string
	Notices  []Notice
	Err      error
}

// Review does the checks that need the prior state.
func (in *Intent) Review() Review {
	var r Review
	if in.exists() {
		r.Replaces = in.Replacements(in.Root())
	}
	stage := meaning.Planning
	if in.Config.State != meaning.Known {
		stage = meaning.PlanningUnsure
	}
	var problems []error
	for _, f := range in.Validate(stage) {
		switch {
		case r.Replaces != nil && !slices.ContainsFunc(r.Replaces, func(path string) bool { return strings.HasPrefix(path+".", f.Path+".") }):
			// A replacement is checked again as a new resource, so the old one's state can refuse only the change that forces it.
		case f.Warn:
			r.Notices = append(r.Notices, Notice{"Check " + f.Name, f.Err.Error() + "."})
		default:
			problems = append(problems, f.Err)
		}
	}
	switch {
	case !in.exists() && !in.Copied:
		problems = append(problems, in.CheckNewCluster())
	case in.exists() && r.Replaces == nil:
		problems = append(problems, in.CheckDefaultPool(), in.checkPoolsStay(errors.Join(problems...) != nil))
	}
	r.Err = errors.Join(problems...)
	return r
}

// Replacements lists the paths of the ForceNew rows that change in the resource or in one of
// a cluster's pools. Those of a cluster leave out its pools, which never take it with them.
func (in *Intent) Replacements(top Site) []string {
	var paths []string
	for site := range top.All() {
		if site.InPool && !top.InPool {
			continue
		}
		for i, row := range site.Rows(in.Where(site.Path)) {
			c := site.At(i)
			if site.Config.State == meaning.Known && !c.Config.WhollyKnown() {
				if site.InPool {
					continue // a refusal waits until the value is known
				}
				c.Planned = c.Config // a plan shows unknown values as zeros
			}
			paths = append(paths, row.Replacements(c, meaning.Join(site.Path, row.Name))...)
		}
	}
	return paths
}

// checkPoolsStay refuses a change that no request can make to one of a cluster's pools.
func (in *Intent) checkPoolsStay(refused bool) error {
	pools := in.PlannedPools()
	if site, ok := in.NodeConfig(); ok && !refused && in.DefaultPoolGone() && in.Changes(site) {
		return EditWithoutDefaultPool(strings.Join(in.changed(site), ", "))
	} else if ok && !refused {
		pools = append(pools, site)
	}
	var problems []error
	for _, pool := range pools {
		paths := in.Replacements(pool)
		if paths == nil || pool.Prior.State != meaning.Known {
			continue
		}
		remedy := "Give its node_pool block a new name, so that a new pool is made before this one is deleted"
		if pool.Role == DefaultPool {
			remedy = "Add a pool that has the new value and then remove this one, or run `terraform taint` on the cluster to replace all of it"
		} else if in.Moved[pool.Pool] {
			remedy += ". If ignore_changes names this attribute, take it out while the block moves, since it goes by position"
		}
		problems = append(problems, fmt.Errorf("node pool %q cannot be changed in place: no request can change %s. %s", pool.Pool, strings.Join(paths, ", "), remedy))
	}
	return errors.Join(problems...)
}

// changed returns the paths of the rows that change at or below a site.
func (in *Intent) changed(top Site) (names []string) {
	for site := range top.All() {
		for i, row := range site.Rows(in.Where(site.Path)) {
			if row.Changed(site.At(i)) {
				names = append(names, meaning.Join(site.Path, row.Name))
			}
		}
	}
	return names
}
