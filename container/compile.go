package container

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/model"
)

// compile checks rows and turns them into the nodes that the engine runs on.
func compile(rows Field) (Table, error) {
	var problems []error
	root := compileRow(rows, &model.Node{}, rows.Name, &problems)
	if root.Kind != model.Block {
		problems = append(problems, errors.New("the top of a table must be a Block"))
	}
	if len(problems) > 0 {
		return Table{}, errors.Join(problems...)
	}
	return Table(model.NewTable(&rows, root)), nil
}

func compileRow(f Field, parent *model.Node, path string, problems *[]error) *model.Node {
	n := &model.Node{
		Name: f.Name, API: f.API, Description: f.Description,
		Kind: model.Kind(f.Type), Mode: model.Mode(f.Mode), Check: f.Check.set,
		Presence: f.Send != SendPlain, Always: f.Send == SendAlways,
		Literal: f.Literal, ForceNew: f.ForceNew, Clear: f.Clear, OneOf: f.OneOf,
		Route: f.Update, Warning: f.Warning, Owned: f.Owned, Traits: f.traits,
		Merged: parent.Merged || f.traits.Omit != model.OmitNever,
		Inline: parent.Inline || parent.Pools(),
	}
	n.Recreates = n.Recreates || parent.Recreates
	if parent.Mode == model.Output {
		n.Mode = model.Output
	}
	if f.Default != cty.NilVal {
		n.Default = n.Kind.FromCty(f.Default)
	}
	n.ZeroUnset = zeroIsUnset(n)
	for _, child := range f.Fields {
		n.Fields = append(n.Fields, compileRow(child, n, model.Join(path, child.Name), problems))
	}
	for _, name := range f.Key {
		n.Key = append(n.Key, n.Index(name))
	}
	for _, r := range f.Rules {
		n.Rules = append(n.Rules, compileRule(r))
	}
	for _, problem := range audit(n, parent) {
		*problems = append(*problems, fmt.Errorf("%q: %s", path, problem))
	}
	return n
}

func compileRule(r Rule) model.Rule {
	rule := model.Rule{Description: r.Description, Reads: r.Reads, Planned: r.planned}
	if r.Check != nil {
		rule.Check = func(s model.Scope) error { return r.Check(Values{s}) }
	}
	return rule
}

// zeroIsUnset reports whether GKE would take the row's zero for "not set".
// Modules pass such zeros for want of null, so they must count as unwritten.
func zeroIsUnset(n *model.Node) bool {
	switch {
	case n.Mode == model.Required, n.Kind == model.Bool:
		return false
	case n.Kind.Text():
		return true
	default:
		return !n.Presence && (n.Mode == model.Computed || !n.Default.Zero() || !n.Check.Allows(n.Kind, model.Value{}))
	}
}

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
		demand(len(r.Reads) > 0 && r.Check != nil, "a Rule needs Reads and Check:", r.Description)
		for _, read := range r.Reads {
			demand(model.Scope{Node: n}.At(read).Node != nil, "a Rule reads no such row:", read)
		}
	}
	return problems
}
