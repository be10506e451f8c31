package tfconfig

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Evaluator evaluates a module. It does so on demand, so that a value which
// cannot be had matters only if something that is covered uses it.
type Evaluator struct {
	Module *Module
	// Resource returns the value of another resource, or false if it has none.
	Resource func(address string) (cty.Value, bool, error)
	// Placeholder, if set, may supply a string for a resource's top-level
	// attribute that cannot be evaluated.
	Placeholder func(of Instance, attribute string) (string, bool)

	// Skipped lists what the schemas have no place for.
	Skipped []Message
	// Notes lists what was not taken as Terraform would take it.
	Notes []Message

	locals map[string]cty.Value
	depth  int
	blocks int
}

// bindings are the names that count, for_each and dynamic blocks introduce.
type bindings map[string]cty.Value

func (b bindings) with(name string, attributes map[string]cty.Value) bindings {
	inner := bindings{}
	maps.Copy(inner, b)
	inner[name] = cty.ObjectVal(attributes)
	return inner
}

func (e *Evaluator) value(expr hcl.Expression, bound bindings) (cty.Value, error) {
	if err := checkFunctions(expr); err != nil {
		return cty.NilVal, err
	}
	roots := map[string]map[string]cty.Value{}
	for _, reference := range expr.Variables() {
		root := reference.RootName()
		if _, ok := bound[root]; ok {
			continue
		}
		name := stepName(reference, 1)
		v, err := e.resolve(root, name, reference.SourceRange())
		if err != nil {
			return cty.NilVal, err
		}
		if roots[root] == nil {
			roots[root] = map[string]cty.Value{}
		}
		roots[root][name] = v
	}
	for root, members := range roots {
		bound = bound.with(root, members)
	}
	v, diags := expr.Value(&hcl.EvalContext{Variables: bound, Functions: functions})
	return v, firstError(diags, expr.Range())
}

// checkFunctions finds unknown functions up front, since try() would hide them.
func checkFunctions(expr hcl.Expression) error {
	native, ok := expr.(hclsyntax.Expression)
	if !ok {
		return nil
	}
	var err error
	_ = hclsyntax.VisitAll(native, func(n hclsyntax.Node) hcl.Diagnostics {
		if call, ok := n.(*hclsyntax.FunctionCallExpr); ok && err == nil {
			if _, known := functions[call.Name]; !known {
				err = failf(call.NameRange, "cannot evaluate the function %s(); write its result instead", call.Name)
			}
		}
		return nil
	})
	return err
}

func stepName(reference hcl.Traversal, i int) string {
	if i < len(reference) {
		switch step := reference[i].(type) {
		case hcl.TraverseAttr:
			return step.Name
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String {
				return step.Key.AsString()
			}
		}
	}
	return ""
}

func (e *Evaluator) resolve(root, name string, where hcl.Range) (cty.Value, error) {
	switch root {
	case "var":
		return e.variable(name, where)
	case "local":
		return e.local(name, where)
	}
	if e.Resource != nil {
		if v, ok, err := e.Resource(root + "." + name); ok || err != nil {
			return v, err
		}
	}
	return cty.NilVal, failf(where, "cannot evaluate the reference to %s.%s; write its value instead", root, name)
}

func (e *Evaluator) local(name string, where hcl.Range) (cty.Value, error) {
	if v, ok := e.locals[name]; ok {
		return v, nil
	}
	attribute := e.Module.locals[name]
	switch {
	case attribute == nil:
		return cty.NilVal, failf(where, "local.%s is not declared in this file", name)
	case e.depth > maxNesting:
		return cty.NilVal, failf(where, "local.%s refers to itself, or through more than %d others", name, maxNesting)
	}
	e.depth++
	v, err := e.value(attribute.Expr, nil)
	if e.depth--; err == nil {
		if e.locals == nil {
			e.locals = map[string]cty.Value{}
		}
		e.locals[name] = v
	}
	return v, err
}

func (e *Evaluator) variable(name string, where hcl.Range) (cty.Value, error) {
	block := e.Module.variables[name]
	if block == nil {
		return cty.NilVal, failf(where, "var.%s is not declared in this file; declare it with a default", name)
	}
	arguments := arguments(block.Body, "default", "type")
	if arguments["default"] == nil {
		return cty.NilVal, failf(where, "var.%s has no default; give it one", name)
	}
	v, diags := arguments["default"].Expr.Value(nil)
	if err := firstError(diags, block.DefRange); err != nil || arguments["type"] == nil {
		return v, err
	}
	t, defaults, diags := typeexpr.TypeConstraintWithDefaults(arguments["type"].Expr)
	if keyword := hcl.ExprAsKeyword(arguments["type"].Expr); keyword == "list" || keyword == "map" {
		return v, nil // Terraform's shorthand for a collection of anything
	} else if err := firstError(diags, block.DefRange); err != nil {
		return v, err
	}
	if defaults != nil && !v.IsNull() {
		v = defaults.Apply(v)
	}
	v, err := convert.Convert(v, t)
	if err != nil {
		return v, failf(block.DefRange, "the default of var.%s does not have its type: %v", name, err)
	}
	return v, nil
}

// arguments picks some attributes out of a body and ignores the rest.
func arguments(body hcl.Body, names ...string) hcl.Attributes {
	schema := &hcl.BodySchema{}
	for _, name := range names {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name})
	}
	content, _, _ := body.PartialContent(schema)
	return content.Attributes
}

// Argument evaluates one attribute of a block. It is null if it is not there.
func (e *Evaluator) Argument(block *hcl.Block, name string, t cty.Type) (cty.Value, error) {
	if attribute := arguments(block.Body, name)[name]; attribute != nil {
		return e.typed(attribute, t, nil)
	}
	return cty.NullVal(t), nil
}

func (e *Evaluator) typed(attribute *hcl.Attribute, t cty.Type, bound bindings) (cty.Value, error) {
	v, err := e.value(attribute.Expr, bound)
	if err != nil {
		return v, err
	}
	if v, err = convert.Convert(v, t); err != nil {
		return v, failf(attribute.Range, "%s has the wrong type: %v", attribute.Name, err)
	}
	return v, nil
}

// ImportIDs returns the IDs of the module's import blocks by resource address.
func (e *Evaluator) ImportIDs() (map[string]string, error) {
	ids := map[string]string{}
	for _, block := range e.Module.Imports {
		id, err := e.Argument(block, "id", cty.String)
		if err != nil {
			return nil, err
		}
		var to hcl.Traversal
		if attribute := arguments(block.Body, "to")["to"]; attribute != nil {
			to, _ = hcl.AbsTraversalForExpr(attribute.Expr)
		}
		if len(to) != 2 || id.IsNull() || !id.IsKnown() {
			return nil, failf(block.DefRange, "an import block needs an id, and a to of the form TYPE.NAME")
		}
		ids[to.RootName()+"."+stepName(to, 1)] = id.AsString()
	}
	return ids, nil
}
