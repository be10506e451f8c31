package tfconfig

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func (e *Evaluator) source(expr hcl.Expression) []byte {
	return expr.Range().SliceBytes(e.Module.sources[expr.Range().Filename])
}

// describe returns text that changes whenever an expression's meaning does, as far as the
// configuration decides that. It is the value, or else the source and the value of each name in it.
func (s *scope) describe(expr hcl.Expression, bound bindings) string {
	if r, err := s.value(expr, bound); err == nil && r.IsWhollyKnown() {
		return r.GoString()
	}
	text := string(s.source(expr))
	for _, name := range expr.Variables() {
		r, err := s.value(&hclsyntax.ScopeTraversalExpr{Traversal: name, SrcRange: name.SourceRange()}, bound)
		if err != nil {
			continue
		}
		if text += r.GoString(); r.outside != nil {
			text += r.outside.Text
		}
	}
	return text
}

func (s *scope) describeBody(body hcl.Body, bound bindings) string {
	text := "{"
	// This reports an error if there are blocks too, but still gives the attributes.
	attributes, _ := body.JustAttributes()
	for _, name := range sortedKeys(attributes) {
		text += name + "=" + s.describe(attributes[name].Expr, bound) + "\n"
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			text += block.Type + s.describeBody(block.Body, bound)
		}
	}
	return text + "}"
}
