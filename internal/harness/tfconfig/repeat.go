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

func (s *scope) repeats(arguments hcl.Attributes) (group[repeat], error) {
	count, forEach := arguments["count"], arguments["for_each"]
	switch {
	case count != nil && forEach != nil:
		return group[repeat]{}, failf(count.Range, "count and for_each cannot be used together")
	case count != nil:
		repeats, err := s.count(count)
		return group[repeat]{repeats, cty.TupleVal}, err
	case forEach == nil:
		return group[repeat]{[]repeat{{}}, func(values []cty.Value) cty.Value { return values[0] }}, nil
	}
	repeats, err := s.each(forEach, "each", nil)
	for _, r := range repeats {
		if r.key.Type() != cty.String || r.key.IsNull() || !r.key.IsKnown() {
			return group[repeat]{}, failf(forEach.Range, "for_each must be a map, or a set of strings")
		}
	}
	return group[repeat]{repeats, func(values []cty.Value) cty.Value {
		byKey := map[string]cty.Value{}
		for i, v := range values {
			byKey[repeats[i].key.AsString()] = v
		}
		return cty.ObjectVal(byKey)
	}}, err
}

func (s *scope) count(attribute *hcl.Attribute) ([]repeat, error) {
	v, err := s.typed(attribute, cty.Number, nil)
	if err != nil {
		return nil, err
	} else if v.outside != nil {
		return nil, needed(attribute, *v.outside)
	}
	var n int
	if gocty.FromCtyValue(v.Value, &n) != nil || n < 0 || n > maxRepeats {
		return nil, failf(attribute.Range, "count must be a known whole number from 0 to the limit of %d", maxRepeats)
	}
	repeats := make([]repeat, n)
	for i := range repeats {
		index := cty.NumberIntVal(int64(i))
		repeats[i] = repeat{index, bindings{}.with("count", map[string]cty.Value{"index": index}, origin{})}
	}
	return repeats, nil
}

func (s *scope) each(attribute *hcl.Attribute, iterator string, bound bindings) ([]repeat, error) {
	v, err := s.value(attribute.Expr, bound)
	if err != nil {
		return nil, err
	} else if v.outside != nil && (!v.IsKnown() || v.Type().IsSetType()) {
		return nil, needed(attribute, *v.outside)
	}
	if v.IsNull() || !v.IsKnown() || !v.CanIterateElements() || v.LengthInt() > maxRepeats {
		return nil, failf(attribute.Range, "for_each must be a known collection within the limit of %d elements", maxRepeats)
	}
	var repeats []repeat
	for it := v.ElementIterator(); it.Next(); {
		key, value := it.Element()
		repeats = append(repeats, repeat{key, bound.with(iterator, map[string]cty.Value{"key": key, "value": value}, v.origin)})
	}
	return repeats, nil
}

var dynamicSchema = &hcl.BodySchema{
	Attributes: []hcl.AttributeSchema{{Name: "for_each", Required: true}, {Name: "iterator"}},
	Blocks:     []hcl.BlockHeaderSchema{{Type: "content"}},
}

// dynamic expands a dynamic block. HCL's dynblock package needs every variable
// up front, where this evaluator finds them on demand.
func (s *scope) dynamic(block *hcl.Block, bound bindings) (hcl.Body, []repeat, error) {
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
	repeats, err := s.each(content.Attributes["for_each"], iterator, bound)
	return content.Blocks[0].Body, repeats, err
}
