package container

import (
	"errors"
	"fmt"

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
	rule := model.Rule{Description: r.description, Reads: r.Reads, Planned: r.planned}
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
