package tfconfig

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

// Evaluator evaluates a module. It does so on demand, so that a value which
// cannot be had matters only if a resource with a schema uses it.
type Evaluator struct {
	Module *Module
	// Schemas has the resource types to evaluate.
	Schemas map[string]*Schema
	// Visit is called by Walk, and returns the value that references to the instance see.
	Visit func(Instance) (cty.Value, error)
	Hooks

	// Skipped lists what the schemas have no place for.
	Skipped []Message
	// Notes lists what was not taken as Terraform would take it.
	Notes []Message

	root          *scope
	imports       map[string]imported
	said          map[Message]bool
	meter         meter
	depth, blocks int
	// failure is the first error of a resource. It stays one even where a reference hides it.
	failure error
}

// Hooks adapt evaluation to a caller. Each may be nil.
type Hooks struct {
	// StandIn may replace the value at an attribute's path, which is unknown in
	// whole or in part because it comes from something that is not run.
	StandIn func(of Instance, path string, v cty.Value, cause Message) (cty.Value, bool)
	// Misspelt may return the one of a block's names that an unlisted name was meant to be.
	// The block is given as a dotted path without indexes.
	Misspelt func(block, name string, listed []string) string
	// Sensitive is told of each sensitive variable's value, and of each attribute's that is made from one.
	Sensitive func(cty.Value)
	// Synonyms has the attribute that a reference reads in place of one which the schema lacks.
	Synonyms map[string]string
}

// origin says why a value is not wholly known, and whether it is secret.
type origin struct {
	// outside names something that the value uses and that is not run.
	outside *Message
	// pending means that it uses something which will be known after the apply.
	pending bool
	// sensitive means that it uses something sensitive, if only beside the part that it takes.
	sensitive bool
}

func (o origin) and(other origin) origin {
	return origin{cmp.Or(o.outside, other.outside), o.pending || other.pending, o.sensitive || other.sensitive}
}

type result struct {
	cty.Value
	origin
}

func fromOutside(cause Message) result { return result{cty.DynamicVal, origin{outside: &cause}} }

// bindings are the names that count, for_each and dynamic blocks introduce.
type bindings map[string]result

func (b bindings) with(name string, attributes map[string]cty.Value, from origin) bindings {
	inner := bindings{}
	maps.Copy(inner, b)
	inner[name] = result{cty.ObjectVal(attributes), from}
	return inner
}

func (s *scope) value(source hcl.Expression, bound bindings) (result, error) {
	expr, err := asNative(source)
	if err != nil {
		return result{}, err
	}
	variables, from, err := s.references(expr, bound)
	if err != nil {
		return result{}, err
	}
	special := map[string]function.Function{}
	_ = hclsyntax.VisitAll(expr, func(n hclsyntax.Node) hcl.Diagnostics {
		call, ok := n.(*hclsyntax.FunctionCallExpr)
		if !ok {
			return nil
		}
		from.sensitive = from.sensitive || call.Name == "sensitive"
		if f, known := functions[call.Name]; !known {
			// The result is unknown and not an error, since try() would hide that.
			special[call.Name] = unknownFunction
			from = from.and(fromOutside(failf(call.NameRange, "cannot evaluate the function %s(); write its result instead", call.Name)).origin)
		} else if estimate := estimates[call.Name]; estimate != nil {
			special[call.Name] = s.meter.guard(f, estimate, expr.Range())
		}
		return nil
	})
	v, err := s.meter.evaluate(expr, variables, special)
	if problem := (Message{}); from.sensitive && errors.As(err, &problem) && s.meter.exceeded == nil {
		// A function's error may quote its argument.
		err = failf(problem.Where, "cannot evaluate an expression that has a sensitive value")
	}
	if err != nil || v.IsWhollyKnown() {
		from = origin{sensitive: from.sensitive}
	}
	return result{v, from}, err
}

func (s *scope) typed(attribute *hcl.Attribute, t cty.Type, bound bindings) (result, error) {
	r, err := s.value(attribute.Expr, bound)
	if err != nil {
		return r, err
	}
	if r.Value, err = convert.Convert(r.Value, t); err != nil {
		return r, failf(attribute.Range, "%s has the wrong type: %v", attribute.Name, err)
	}
	// Text such as "1e999999999" has only now become large.
	if err = s.meter.check(r.Value, attribute.Range); err == nil {
		s.tellIfSensitive(r)
	}
	return r, err
}

func (e *Evaluator) tellIfSensitive(r result) {
	if r.sensitive && e.Sensitive != nil {
		e.Sensitive(r.Value)
	}
}

// isSensitive reports whether a variable or an output is declared so.
func (e *Evaluator) isSensitive(block *hcl.Block) bool {
	return slices.ContainsFunc([]string{"sensitive", "ephemeral"}, func(name string) bool {
		flag := argument(block, name)
		if flag == nil {
			return false
		}
		v, err := e.meter.evaluate(flag.Expr, nil, nil)
		return err != nil || !v.RawEquals(cty.False)
	})
}

// Argument evaluates one attribute of a block of the root module. It is null if it is not there.
func (e *Evaluator) Argument(block *hcl.Block, name string, t cty.Type) (cty.Value, error) {
	attribute := argument(block, name)
	if attribute == nil {
		return cty.NullVal(t), nil
	}
	r, err := e.rootScope().typed(attribute, t, nil)
	if err == nil && r.outside != nil {
		err = *r.outside
	}
	return r.Value, err
}

func (e *Evaluator) say(messages *[]Message, m Message) {
	if e.said == nil {
		e.said = map[Message]bool{}
	}
	if !e.said[m] {
		e.said[m], *messages = true, append(*messages, m)
	}
}

// asNative turns an expression of Terraform's JSON syntax, whose strings are
// templates, into the tree that it stands for, so that it can be inspected and metered.
func asNative(source hcl.Expression) (hclsyntax.Expression, error) {
	if native, ok := source.(hclsyntax.Expression); ok {
		return native, nil
	}
	var problems hcl.Diagnostics
	var translate func(hcl.Expression) hclsyntax.Expression
	translate = func(expr hcl.Expression) hclsyntax.Expression {
		where := expr.Range()
		if items, diags := hcl.ExprList(expr); !diags.HasErrors() {
			tuple := &hclsyntax.TupleConsExpr{SrcRange: where}
			for _, item := range items {
				tuple.Exprs = append(tuple.Exprs, translate(item))
			}
			return tuple
		}
		if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
			object := &hclsyntax.ObjectConsExpr{SrcRange: where}
			for _, pair := range pairs {
				object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: translate(pair.Key), ValueExpr: translate(pair.Value)})
			}
			return object
		}
		v, diags := expr.Value(nil)
		var native hclsyntax.Expression = &hclsyntax.LiteralValueExpr{Val: v, SrcRange: where}
		if v.Type() == cty.String {
			native, diags = hclsyntax.ParseTemplate([]byte(v.AsString()), where.Filename, where.Start)
		}
		problems = slices.Concat(problems, diags)
		return native
	}
	native := translate(source)
	if err := firstError(problems, source.Range()); err != nil {
		return nil, err
	}
	addMeters(native)
	return native, nil
}
