package tfconfig

import (
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// A short expression can ask for any amount of memory and time, and HCL has no
// way to stop it. So the size of every value that goes into a larger one is
// counted as it is made, and evaluation ends when a count passes its limit.
const (
	// valueSize is what a value counts for, besides the bytes of its text.
	valueSize = 16
	// maxHandled bounds what one expression handles, and maxHandledInAll what a whole walk does.
	maxHandled      = 32 << 20
	maxHandledInAll = 512 << 20
	// maxResults bounds the expressions' results, which stay in memory.
	maxResults = 64 << 20
	// maxEntries bounds one collection, since cty unifies their types in quadratic time.
	maxEntries = 10000
)

type meter struct {
	handled, handledInAll, results int
	// exceeded outlasts the expression, since try() and conditions drop errors.
	exceeded error
}

// The meter reaches an expression as a variable with a name that no file can use.
const meterVariable = " meter"

var meterType = cty.Capsule("meter", reflect.TypeFor[meter]())

// evaluate runs an expression. Without variables, it must be a constant.
// The special functions add to the usual ones, or take their place.
func (m *meter) evaluate(expr hcl.Expression, variables map[string]cty.Value, special map[string]function.Function) (cty.Value, error) {
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{meterVariable: cty.CapsuleVal(meterType, m)}}
	if variables != nil {
		ctx.Functions = functions
		ctx = ctx.NewChild()
		ctx.Variables, ctx.Functions = variables, special
	} else if _, native := expr.(hclsyntax.Expression); !native {
		ctx = nil // This makes the strings of JSON plain text.
	}
	m.handled = 0
	v, diags := expr.Value(ctx)
	if m.exceeded == nil && !diags.HasErrors() {
		if m.results += m.size(v, maxHandled, expr.Range()); m.results > maxResults && m.exceeded == nil {
			m.exceeded = failf(expr.Range(), "the configuration's values are larger than the limit of %d MiB", maxResults>>20)
		}
	}
	if m.exceeded != nil {
		return cty.DynamicVal, m.exceeded
	}
	return v, firstError(diags, expr.Range())
}

// check refuses a value that is too large by itself.
func (m *meter) check(v cty.Value, where hcl.Range) error {
	m.size(v, maxHandled, where)
	return m.exceeded
}

// size measures a value, and gives up once it is past the limit.
func (m *meter) size(v cty.Value, limit int, where hcl.Range) int {
	n := valueSize
	switch t := v.Type(); {
	case !v.IsKnown() || v.IsNull():
	case t == cty.String:
		n += len(v.AsString())
	case t == cty.Number:
		// The time to write a number out grows with the square of its exponent.
		exponent := min(max(v.AsBigFloat().MantExp(nil), -1<<15), 1<<15)
		n += exponent * exponent / 256 * max(exponent, -exponent) / 1024
	case v.CanIterateElements():
		if v.LengthInt() > maxEntries && m.exceeded == nil {
			m.exceeded = failf(where, "a collection is larger than the limit of %d entries", maxEntries)
		}
		for it := v.ElementIterator(); m.exceeded == nil && it.Next(); {
			key, element := it.Element()
			if t.IsMapType() || t.IsObjectType() {
				n += len(key.AsString())
			}
			n += m.size(element, limit-n, where)
		}
	}
	if n > limit {
		m.spend(maxHandled+1, where)
	}
	return n
}

func (m *meter) spend(n int, where hcl.Range) {
	m.handled, m.handledInAll = m.handled+n, m.handledInAll+n
	switch {
	case m.exceeded != nil:
	case m.handled > maxHandled:
		m.exceeded = failf(where, "the expression handles more than the limit of %d MiB of values", maxHandled>>20)
	case m.handledInAll > maxHandledInAll:
		m.exceeded = failf(where, "the configuration handles more than the limit of %d MiB of values", maxHandledInAll>>20)
	}
}

// metered is an expression whose result is counted. It embeds parentheses,
// because only a node of HCL's own can lead a walk to its child.
type metered struct{ *hclsyntax.ParenthesesExpr }

func (e metered) UnwrapExpression() hcl.Expression { return e.Expression }

func (e metered) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	// HCL evaluates the defaults in a type by itself, and they get a meter of their own.
	m := &meter{}
	for c := ctx; c != nil; c = c.Parent() {
		if capsule, ok := c.Variables[meterVariable]; ok {
			m, _ = capsule.EncapsulatedValue().(*meter)
		}
	}
	if m.exceeded == nil {
		v, diags := e.Expression.Value(ctx)
		if m.spend(m.size(v, maxHandled-m.handled, e.SrcRange), e.SrcRange); m.exceeded == nil {
			// A loop gathers the complaints of every turn, and only the first is shown.
			return v, diags[:min(len(diags), 1)]
		}
	}
	return cty.DynamicVal, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: m.exceeded.Error()}}
}

// addMeters wraps the operands of everything under a node that builds or compares values.
func addMeters(node hclsyntax.Node) {
	wrap := func(operands ...*hclsyntax.Expression) {
		for _, operand := range operands {
			if *operand != nil {
				*operand = metered{&hclsyntax.ParenthesesExpr{Expression: *operand, SrcRange: (*operand).Range()}}
			}
		}
	}
	wrapAll := func(operands []hclsyntax.Expression) {
		for i := range operands {
			wrap(&operands[i])
		}
	}
	_ = hclsyntax.VisitAll(node, func(n hclsyntax.Node) hcl.Diagnostics {
		switch n := n.(type) {
		case *hclsyntax.ForExpr:
			wrap(&n.CollExpr, &n.KeyExpr, &n.ValExpr, &n.CondExpr)
		case *hclsyntax.ConditionalExpr:
			wrap(&n.TrueResult, &n.FalseResult)
		case *hclsyntax.BinaryOpExpr:
			wrap(&n.LHS, &n.RHS)
		case *hclsyntax.SplatExpr:
			wrap(&n.Source)
		case *hclsyntax.IndexExpr:
			wrap(&n.Key)
		case *hclsyntax.FunctionCallExpr:
			wrapAll(n.Args)
		case *hclsyntax.TemplateExpr:
			wrapAll(n.Parts)
		case *hclsyntax.TupleConsExpr:
			wrapAll(n.Exprs)
		case *hclsyntax.ObjectConsExpr:
			for i := range n.Items {
				wrap(&n.Items[i].KeyExpr, &n.Items[i].ValueExpr)
			}
		}
		return nil
	})
}
