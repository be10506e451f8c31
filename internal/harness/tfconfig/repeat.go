package tfconfig

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"
)

// repeat is one turn of count, for_each or a dynamic block.
type repeat struct {
	key   cty.Value
	bound bindings
}

func (e *Evaluator) repeats(count, forEach *hcl.Attribute) ([]repeat, func([]cty.Value) cty.Value, error) {
	switch {
	case count != nil && forEach != nil:
		return nil, nil, failf(count.Range, "count and for_each cannot be used together")
	case count != nil:
		repeats, err := e.count(count)
		return repeats, cty.TupleVal, err
	case forEach == nil:
		return []repeat{{}}, func(values []cty.Value) cty.Value { return values[0] }, nil
	}
	repeats, err := e.each(forEach, "each", nil)
	for _, r := range repeats {
		if r.key.Type() != cty.String || r.key.IsNull() || !r.key.IsKnown() {
			return nil, nil, failf(forEach.Range, "for_each must be a map, or a set of strings")
		}
	}
	return repeats, func(values []cty.Value) cty.Value {
		byKey := map[string]cty.Value{}
		for i, v := range values {
			byKey[repeats[i].key.AsString()] = v
		}
		return cty.ObjectVal(byKey)
	}, err
}

func (e *Evaluator) count(attribute *hcl.Attribute) ([]repeat, error) {
	v, err := e.typed(attribute, cty.Number, nil)
	if err != nil {
		return nil, err
	}
	var n int
	if gocty.FromCtyValue(v, &n) != nil || n < 0 || n > maxRepeats {
		return nil, failf(attribute.Range, "count must be a known whole number from 0 to the limit of %d", maxRepeats)
	}
	repeats := make([]repeat, n)
	for i := range repeats {
		index := cty.NumberIntVal(int64(i))
		repeats[i] = repeat{index, bindings{}.with("count", map[string]cty.Value{"index": index})}
	}
	return repeats, nil
}

func (e *Evaluator) each(attribute *hcl.Attribute, iterator string, bound bindings) ([]repeat, error) {
	v, err := e.value(attribute.Expr, bound)
	if err != nil {
		return nil, err
	}
	if v.IsNull() || !v.IsKnown() || !v.CanIterateElements() || v.LengthInt() > maxRepeats {
		return nil, failf(attribute.Range, "for_each must be a known collection within the limit of %d elements", maxRepeats)
	}
	var repeats []repeat
	for it := v.ElementIterator(); it.Next(); {
		key, value := it.Element()
		repeats = append(repeats, repeat{key, bound.with(iterator, map[string]cty.Value{"key": key, "value": value})})
	}
	return repeats, nil
}

var dynamicSchema = &hcl.BodySchema{
	Attributes: []hcl.AttributeSchema{{Name: "for_each", Required: true}, {Name: "iterator"}},
	Blocks:     []hcl.BlockHeaderSchema{{Type: "content"}},
}

// dynamic expands a dynamic block. HCL's dynblock package needs every variable
// up front, where this evaluator finds them on demand.
func (e *Evaluator) dynamic(block *hcl.Block, bound bindings) (hcl.Body, []repeat, error) {
	content, diags := block.Body.Content(dynamicSchema)
	if err := firstError(diags, block.DefRange); err != nil {
		return nil, nil, err
	}
	iterator := block.Labels[0]
	if attribute := content.Attributes["iterator"]; attribute != nil {
		iterator = hcl.ExprAsKeyword(attribute.Expr)
	}
	if len(content.Blocks) != 1 || iterator == "" {
		return nil, nil, failf(block.DefRange, "a dynamic block needs one content block, and its iterator must be a name")
	}
	repeats, err := e.each(content.Attributes["for_each"], iterator, bound)
	return content.Blocks[0].Body, repeats, err
}
