package roundtrip

import (
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/secret"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

// addSensitive takes the values that the provider's schema marks, such as a cluster's client key.
func addSensitive(secrets *secret.Set, schema *tfconfig.Schema, block jsontree.Node) {
	for _, attribute := range schema.Attributes {
		if attribute.Sensitive {
			secrets.AddText(jsontree.At(block, attribute.Name))
		}
	}
	for _, nested := range schema.Blocks {
		for _, inner := range jsontree.Get[jsontree.List](block, nested.Name) {
			addSensitive(secrets, nested.Schema, inner)
		}
	}
}

// hider takes the sensitive values out of the parts of a step.
type hider struct{ *secret.Set }

func (h hider) step(s *Step) {
	for _, texts := range [][]string{s.Errors, s.Warnings, s.Notes} {
		for i := range texts {
			texts[i] = h.Text(texts[i])
		}
	}
	for _, plan := range [][]Change{s.Plan, s.NextPlan} {
		for i, c := range plan {
			plan[i].Address = h.Text(c.Address)
			for j, d := range c.Changes {
				c.Changes[j] = h.difference(d)
			}
		}
	}
	for i, r := range s.Requests {
		s.Requests[i].Path, s.Requests[i].Body = h.Text(r.Path), h.Tree(r.Body)
	}
	for i, e := range s.Effects {
		s.Effects[i].Resource = h.Text(e.Resource)
	}
	values := func(v Values) Values { return hideEach(h, v, h.JSON) }
	s.Defaults, s.Kept = hideEach(h, s.Defaults, values), hideEach(h, s.Kept, values)
	s.Held = hideEach(h, s.Held, func(o jsontree.Object) jsontree.Object { return jsontree.Get[jsontree.Object](h.Tree(o), "") })
	s.EffectiveTaints = hideEach(h, s.EffectiveTaints, func(l jsontree.List) jsontree.List { return jsontree.Get[jsontree.List](h.Tree(l), "") })
}

// difference hides both values if one is sensitive, as Terraform does.
func (h hider) difference(d inspect.Difference) inspect.Difference {
	before, after := h.JSON(d.Before), h.JSON(d.After)
	if strings.Contains(string(after), secret.Hidden) && string(before) != "null" {
		before = []byte(jsontree.Format(secret.Hidden))
	}
	return inspect.Difference{Path: h.Text(d.Path), Before: before, After: after}
}

func hideEach[M ~map[string]V, V any](h hider, m M, hide func(V) V) M {
	hidden := make(M, len(m))
	for key, value := range m {
		hidden[h.Text(key)] = hide(value)
	}
	return hidden
}
