package container

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/gkeshim/gkeshim/internal/model"
)

var attributeName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

// audit lists what is wrong with a row.
func audit(n, parent *model.Node) []string {
	var problems []string
	demand := func(ok bool, problem string, names ...string) {
		if !ok {
			for _, name := range names {
				problem += fmt.Sprintf(" %q", name)
			}
			problems = append(problems, problem)
		}
	}
	nested := n.Kind == model.Block || n.Kind == model.Blocks
	demand(n.Resource() || attributeName.MatchString(n.Name), "Name must be in snake_case")
	demand(n.Resource() || n.API != "", "API is missing")
	demand(n.Kind >= model.Bool && n.Kind <= model.Blocks, "Type is missing")
	demand(n.Mode <= model.Output, "Mode is not one of the constants")
	demand(nested == (len(n.Fields) > 0), "a Block or Blocks needs Fields, and no other type takes them")
	demand(n.Check.Kinds == nil || slices.Contains(n.Check.Kinds, n.Kind), "Check does not suit the Type")
	demand(n.Default.State != model.Unknown, "Default does not have the row's Type")
	demand(n.Default.State != model.Known || n.Kind.WellFormed(n.Default.Str), "Default is malformed:", n.Default.Str)
	demand(!n.Literal || n.Kind == model.Block, "only a Block can be Literal")
	demand(n.Clear == "" || n.Kind.Text() || n.Kind == model.Block && n.Clear == "{}", `Clear is for a string, or "{}" for a Block`)
	demand(n.Owned == nil || !n.Kind.Scalar() && n.Kind != model.Block, "only a collection has Owned entries")
	demand(!n.ForceNew || n.Kind.Scalar() && parent.Shared, "ForceNew is for a scalar directly in a resource or in node_config")
	demand(!parent.Shared || n.Shared || n.Mode == model.Output || n.ForceNew != (n.Route != ""),
		"a row at this level needs either Update or ForceNew")
	demand((n.Kind == model.Blocks) == (len(n.Key) > 0), "Blocks need a Key, and no other type takes one")
	for _, k := range n.Key {
		demand(k >= 0 && n.Fields[k].Kind.Text(), "Key must name string children")
	}
	for i, f := range n.Fields {
		demand(n.Index(f.Name) == i, "two rows are named", f.Name)
		demand(f.All == "" || n.Index(f.All) >= 0, "one of these rows is missing the other:", f.Name, f.All)
	}
	for _, r := range n.Rules {
		demand(len(r.Reads) > 0 && r.Check != nil, "a Rule needs Reads and Check")
		for _, read := range r.Reads {
			demand(model.Scope{Node: n}.At(read).Node != nil, "a Rule reads no such row:", read)
		}
	}
	return problems
}
