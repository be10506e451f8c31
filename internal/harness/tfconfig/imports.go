package tfconfig

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// imported is one turn of an import block.
type imported struct {
	block *hcl.Block
	bound bindings
}

// importID returns the id with which an address is imported, or nothing.
func (e *Evaluator) importID(address string) (string, error) {
	if e.imports == nil {
		e.imports = map[string]imported{}
		for _, block := range e.Module.imports {
			if err := e.rootScope().addImports(block); err != nil {
				return "", err
			}
		}
	}
	turn, ok := e.imports[address]
	if !ok {
		return "", nil
	}
	id := result{Value: cty.NullVal(cty.String)}
	var err error
	if attribute := argument(turn.block, "id"); attribute != nil {
		id, err = e.rootScope().typed(attribute, cty.String, turn.bound)
	}
	switch {
	case err != nil:
		return "", err
	case id.outside != nil:
		return "", *id.outside
	case id.IsNull() || !id.IsKnown():
		return "", failf(turn.block.DefRange, "an import block needs an id that is known at plan")
	default:
		return id.AsString(), nil
	}
}

func (s *scope) addImports(block *hcl.Block) (err error) {
	to := argument(block, "to")
	if to == nil || !isTarget(to.Expr) {
		return nil
	}
	turns := []repeat{{}}
	if forEach := argument(block, "for_each"); forEach != nil {
		turns, err = s.each(forEach, "each", nil)
	}
	for i := 0; err == nil && i < len(turns); i++ {
		var address string
		address, err = s.target(to.Expr, turns[i].bound)
		s.imports[address] = imported{block, turns[i].bound}
	}
	if err != nil && !s.mayServe(to.Expr) {
		return nil
	}
	return err
}

// mayServe reports whether an import's target names a type of resource that is run.
func (s *scope) mayServe(to hcl.Expression) bool {
	for _, word := range nameLike.FindAll(s.source(to), -1) {
		if s.Schemas[string(word)] != nil {
			return true
		}
	}
	return false
}

// isTarget reports whether an expression is an address, whose indexes may be computed.
func isTarget(expr hcl.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.IndexExpr:
		return isTarget(expr.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		return isTarget(expr.Source)
	default:
		_, diags := hcl.AbsTraversalForExpr(expr)
		return !diags.HasErrors()
	}
}

// target evaluates an expression that isTarget accepts.
func (s *scope) target(expr hcl.Expression, bound bindings) (address string, err error) {
	var steps hcl.Traversal
	switch expr := expr.(type) {
	case *hclsyntax.IndexExpr:
		var key result
		if address, err = s.target(expr.Collection, bound); err == nil {
			key, err = s.value(expr.Key, bound)
		}
		steps = hcl.Traversal{hcl.TraverseIndex{Key: key.Value}}
	case *hclsyntax.RelativeTraversalExpr:
		address, err = s.target(expr.Source, bound)
		steps = expr.Traversal
	default:
		steps, _ = hcl.AbsTraversalForExpr(expr)
	}
	if err != nil {
		return "", err
	}
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			address += step.Name
		case hcl.TraverseAttr:
			address += "." + step.Name
		case hcl.TraverseIndex:
			if t := step.Key.Type(); t != cty.String && t != cty.Number || step.Key.IsNull() || !step.Key.IsKnown() {
				return "", failf(expr.Range(), "an index in the target of an import must be a known string or number")
			}
			address += index(step.Key)
		}
	}
	return address, nil
}
