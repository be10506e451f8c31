package topology

import (
	"fmt"
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// NewResource completes a tree of sections with their routes and aliases, and
// lists the rows that make no sense where they sit.
func NewResource(kind Kind, top *Section) (*Resource, []error) {
	var problems []error
	if kind != SingleBlock {
		problems = top.route(kind == NodePool, "")
	}
	return &Resource{kind, top}, problems
}

func (s *Section) route(inPool bool, path string) (problems []error) {
	s.Routes = make([]wire.Route, len(s.Row.Fields))
	for i, row := range s.Row.Fields {
		at := meaning.Join(path, row.Name)
		if child := s.Sections[i]; child != nil {
			problems = append(problems, child.route(inPool || child.Role != Nested, at)...)
			continue
		}
		var p meaning.Problems
		if row.Update != "" {
			if call := callOf(row, inPool, &p); call != nil {
				s.Routes[i] = wire.Route{Call: &call.Method, Path: row.Update}
			}
		}
		unsent := row.Mode == meaning.Output || row.Request.InputOnly || slices.Contains(s.Row.Key, i)
		p.Demand(unsent || row.ForceNew != (row.Update != ""), "a row at this level needs either Update or ForceNew")
		if first := s.Group(i)[0]; first < i {
			p.Demand(s.Routes[first].Call == s.Routes[i].Call, "the rows of a Group need the same Call")
		}
		s.findAliases(row, []int{i}, &p)
		for _, problem := range p {
			problems = append(problems, fmt.Errorf("%q: %s", at, problem))
		}
	}
	return problems
}

func callOf(row *meaning.Row, inPool bool, p *meaning.Problems) *calls.Call {
	switch call := calls.Named(row.Request.Call); {
	case row.Request.Call == "" && inPool:
		return calls.UpdateNodePool
	case row.Request.Call == "":
		return calls.UpdateCluster
	default:
		p.Demand(call != nil && call.TakesRows() && inPool == (call.Scope == calls.Pool), "a row at this level cannot be sent by", row.Request.Call)
		return call
	}
}

// findAliases collects the rows that are a second name for another. It ignores one
// whose target is not in the table, so that either row can be used without the other.
func (s *Section) findAliases(row *meaning.Row, steps []int, p *meaning.Problems) {
	if target, targetSteps := s.Row.Find(row.Spelling.AliasOf); target != nil {
		p.Demand(row.Type.Scalar() && target.Type == row.Type, "AliasOf must name a scalar of the same Type:", row.Spelling.AliasOf)
		s.aliases = append(s.aliases, alias{steps, targetSteps})
	}
	if row.Type == meaning.Block {
		for i, f := range row.Fields {
			s.findAliases(f, append(slices.Clip(steps), i), p)
		}
	}
}
