package topology

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Step is one request that an update may need.
type Step struct {
	Site   Site
	Routes []Route
	// Changed has those of the routes that the plan changes.
	Changed []Route

	// rows has the changed rows, at any depth, by their paths from the pool or cluster.
	rows []string
	// follows and precedes have the rows of other steps that this one goes after and before.
	follows, precedes []string
	// position is that of the first route's row, from the pool or cluster.
	position []int
}

// Path returns the Terraform path of a route's row at a site.
func (r Route) Path(site Site) string {
	return meaning.Join(site.Path, strings.ReplaceAll(r.Name, ".", ".0."))
}

// Steps returns the requests for one pool or cluster, without those for a cluster's pools.
//
// They are in row order, but that a row which starts to rest on another goes after
// it, and one that lets go of another goes before it. Where needs go round in a
// circle, the earliest row's come first.
func (in *Intent) Steps(top Site) []Step {
	name := ""
	if top.Role == DefaultPool {
		name = NodeConfigAttribute
	}
	steps := in.collect(top, name, nil)
	slices.SortStableFunc(steps, func(a, b Step) int { return slices.Compare(a.position, b.position) })
	ordered, placed := make([]Step, 0, len(steps)), make([]bool, len(steps))
	var place func(i int)
	place = func(i int) {
		if placed[i] {
			return
		}
		placed[i] = true
		for j, other := range steps {
			if overlap(steps[i].follows, other.rows) || overlap(other.precedes, steps[i].rows) {
				place(j)
			}
		}
		ordered = append(ordered, steps[i])
	}
	for i := range steps {
		place(i)
	}
	return ordered
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(path string) bool { return slices.Contains(b, path) })
}

func (in *Intent) collect(site Site, name string, position []int) []Step {
	where := in.Where(site.Path)
	steps := make([]Step, len(site.Requests))
	for i, routes := range site.Requests {
		steps[i] = Step{Site: site, Routes: routes, position: slices.Concat(position, routes[0].Steps)}
		for _, route := range routes {
			if steps[i].note(route.Row.In(where), site.Descend(route.Steps), meaning.Join(name, route.Name)) {
				steps[i].Changed = append(steps[i].Changed, route)
			}
		}
	}
	for i, section := range site.Sections {
		if section != nil && section.Role == Nested && site.Planned.At(i).State == meaning.Known {
			steps = append(steps, in.collect(site.Child(i), meaning.Join(name, section.Row.Name), append(slices.Clip(position), i))...)
		}
	}
	return steps
}

// note records the rows that change at or below one, with their needs, and reports whether any does.
func (s *Step) note(row *meaning.Row, c meaning.Change, path string) bool {
	if !row.Changed(c) {
		return false
	}
	s.rows = append(s.rows, path)
	for _, need := range row.Request.Needs {
		if row.Starts(need, c) {
			s.follows = append(s.follows, need.Row)
		} else {
			s.precedes = append(s.precedes, need.Row)
		}
	}
	for i, f := range row.Fields {
		if row.Type == meaning.Block && f.Update == "" {
			s.note(f, c.At(i), meaning.Join(path, f.Name))
		}
	}
	return true
}

// Within reports whether the step has a row in one of some top-level attributes or blocks.
func (s Step) Within(names []string) bool {
	return slices.ContainsFunc(s.Routes, func(r Route) bool {
		top, _, _ := strings.Cut(cmp.Or(s.Site.Path, r.Name), ".")
		return slices.Contains(names, top)
	})
}
