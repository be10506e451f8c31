package topology

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Route is a row that a request takes whole, with all below it that has no route of its own.
type Route struct {
	Row *meaning.Row
	// Steps lead from the section to the row, and Name has their names, with dots.
	Steps []int
	Name  string
	Call  *calls.Call
}

// Wire returns where the request has the row.
func (r Route) Wire() wire.Route { return wire.Route{Call: &r.Call.Method, Path: r.Row.Update} }

// shares reports whether two routes go in one request: they name one group, or
// lead into one field of the request.
func (r Route) shares(other Route) bool {
	field, _, _ := strings.Cut(r.Row.Update, ".")
	otherField, _, _ := strings.Cut(other.Row.Update, ".")
	return r.Row.Request.Group != "" && r.Row.Request.Group == other.Row.Request.Group || r.Call == other.Call && field == otherField
}

// isSent reports whether an update has a row in a request, given whether it has the block around that.
func isSent(row *meaning.Row, c meaning.Change, carried bool) bool {
	if row.Update == "" {
		return carried
	}
	return row.Changed(c)
}

// NewResource completes a tree of sections with their requests and aliases, and
// lists the rows that make no sense where they sit.
func NewResource(kind Kind, top *Section) (*Resource, []error) {
	var r router
	if kind == SingleBlock {
		for _, row := range top.Row.Fields[0].Fields {
			r.unrouted(row, meaning.Join(top.Row.Fields[0].Name, row.Name), "the provider sends a table of one block whole")
		}
	} else {
		r.section(top, kind == NodePool, "")
	}
	return &Resource{kind, top}, r.problems
}

// router finds the routes of a table, and collects their mistakes.
type router struct{ problems []error }

func (r *router) demand(ok bool, path, problem string, names ...string) {
	var p meaning.Problems
	if p.Demand(ok, problem, names...); !ok {
		r.problems = append(r.problems, fmt.Errorf("%q: %s", path, p[0]))
	}
}

func (r *router) section(s *Section, inPool bool, path string) {
	r.demand(s.Row.Update == "", path, "Update would be ignored, since each row in this block has its own")
	for i, row := range s.Row.Fields {
		if child := s.Sections[i]; child != nil {
			r.section(child, inPool || child.Role != Nested, meaning.Join(path, row.Name))
		} else if !slices.Contains(s.Row.Key, i) {
			r.row(s, Route{Row: row, Steps: []int{i}, Name: row.Name}, inPool, false, path)
		}
	}
}

// row visits a candidate for a route, and the rows below it. Carried means that a route above takes it.
func (r *router) row(s *Section, route Route, inPool, carried bool, sectionPath string) {
	row, path := route.Row, meaning.Join(sectionPath, route.Name)
	unsent := row.Mode == meaning.Output || row.ForceNew || row.Request.InputOnly
	switch {
	case row.Update != "":
		r.demand(row.Mode != meaning.Output, path, "Update would be ignored on an Output row")
		r.demand(!row.ForceNew, path, "a row needs either Update or ForceNew, and not both")
		if route.Call = r.call(row, inPool, path); route.Call != nil {
			r.add(s, route, path)
		}
	case row.Type != meaning.Block:
		r.demand(unsent || carried, path, "a row needs either Update or ForceNew, here or on a block around it")
	}
	r.demand(row.Request.Call+row.Request.Group == "" || row.Any(hasUpdate), path, "Call and Group would be ignored without Update")
	r.demand(row.Request.Needs == nil || carried || row.Any(hasUpdate), path, "Needs would be ignored without Update")
	// One name can do without the other, so a target that is not in the table is no mistake.
	if target, steps := s.Row.Find(row.Spelling.AliasOf); target != nil {
		sameType := target.Type == row.Type || row.Type == meaning.Caseless && target.Type == meaning.String
		r.demand(row.Type.Scalar() && sameType, path, "AliasOf must name a scalar of the same Type:", row.Spelling.AliasOf)
		s.aliases = append(s.aliases, alias{route.Steps, steps})
	}
	for _, other := range row.Removal.Unless {
		if target, steps := s.Row.Find(other); target != nil {
			s.restated = append(s.restated, alias{route.Steps, steps})
		}
	}
	for i, f := range row.Fields {
		if row.Type == meaning.Blocks {
			r.unrouted(f, meaning.Join(path, f.Name), "a request takes a repeated block whole")
			continue
		}
		child := Route{Row: f, Steps: append(slices.Clip(route.Steps), i), Name: meaning.Join(route.Name, f.Name)}
		r.row(s, child, inPool, carried || row.Update != "", sectionPath)
	}
}

func hasUpdate(row *meaning.Row) bool { return row.Update != "" }

func (r *router) unrouted(row *meaning.Row, path, reason string) {
	routed := func(f *meaning.Row) bool { return f.Update+f.Request.Call+f.Request.Group != "" }
	r.demand(!row.Any(routed), path, "Update, Call and Group would be ignored, since "+reason)
}

func (r *router) call(row *meaning.Row, inPool bool, path string) *calls.Call {
	switch call := calls.Named(row.Request.Call); {
	case row.Request.Call == "" && inPool:
		return calls.UpdateNodePool
	case row.Request.Call == "":
		return calls.UpdateCluster
	default:
		r.demand(call != nil && call.TakesRows() && inPool == (call.Scope == calls.Pool), path, "a row at this level cannot be sent by", row.Request.Call)
		return call
	}
}

func (r *router) add(s *Section, route Route, path string) {
	i := slices.IndexFunc(s.Requests, func(routes []Route) bool { return slices.ContainsFunc(routes, route.shares) })
	if i < 0 {
		s.Requests = append(s.Requests, []Route{route})
		return
	}
	r.demand(s.Requests[i][0].Call == route.Call, path, "the rows of a Group need the same Call")
	s.Requests[i] = append(s.Requests[i], route)
}
