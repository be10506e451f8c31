package tfconfig

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Body evaluates a block of the root module that is not a resource.
func (e *Evaluator) Body(block *hcl.Block, schema *Schema) (cty.Value, error) {
	return e.rootScope().newDecoder(block).body(block.Body, block.Body, schema, nil, "")
}

// decoder evaluates one instance's body against its schema.
type decoder struct {
	*scope
	instance Instance
}

func (s *scope) newDecoder(block *hcl.Block) decoder {
	return decoder{s, Instance{ranges: map[string]hcl.Range{"": block.DefRange}, standIns: map[string]Message{}, Unrun: map[string]string{}}}
}

// body decodes what is left of a block's body. Source is all of that body.
func (d decoder) body(body, source hcl.Body, s *Schema, bound bindings, prefix string) (cty.Value, error) {
	where := d.instance.Where(strings.TrimSuffix(prefix, "."))
	if err := d.countBlock(where); err != nil {
		return cty.NilVal, err
	}
	wanted := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "dynamic", LabelNames: []string{"name"}}}}
	for _, attribute := range s.Attributes {
		wanted.Attributes = append(wanted.Attributes, hcl.AttributeSchema{Name: attribute.Name})
	}
	for _, nested := range s.Blocks {
		wanted.Blocks = append(wanted.Blocks, hcl.BlockHeaderSchema{Type: nested.Name})
	}
	content, rest, diags := body.PartialContent(wanted)
	if err := errors.Join(firstError(diags, where), d.leftovers(rest, source, s, bound, prefix)); err != nil {
		return cty.NilVal, err
	}
	values := map[string]cty.Value{}
	for _, name := range sortedKeys(content.Attributes) {
		var err error
		if values[name], err = d.attribute(content.Attributes[name], s.Type.AttributeType(name), bound, prefix); err != nil {
			return cty.NilVal, err
		}
	}
	for _, block := range content.Blocks {
		if block.Type == "dynamic" && !s.Type.HasAttribute(block.Labels[0]) {
			d.instance.Unrun[prefix+block.Labels[0]] += d.describeBody(block.Body, bound)
			if err := d.skip(block.DefRange, s, prefix, block.Labels[0]); err != nil {
				return cty.NilVal, err
			}
		}
	}
	for _, nested := range s.Blocks {
		var err error
		if values[nested.Name], err = d.nested(content.Blocks, nested, bound, prefix+nested.Name); err != nil {
			return cty.NilVal, err
		}
	}
	return s.Object(values), nil
}

func (d decoder) attribute(attribute *hcl.Attribute, t cty.Type, bound bindings, prefix string) (cty.Value, error) {
	path := prefix + attribute.Name
	d.instance.ranges[path] = attribute.Range
	r, err := d.typed(attribute, t, bound)
	// A value that waits for the apply is judged then, when all that is still unknown comes from outside.
	if err != nil || r.outside == nil || r.pending {
		return r.Value, err
	}
	if d.StandIn != nil {
		if v, ok := d.StandIn(d.instance, path, r.Value, *r.outside); ok {
			d.instance.standIns[path], d.instance.Unrun[path] = *r.outside, d.describe(attribute.Expr, bound)
			return v, nil
		}
	}
	return cty.NilVal, needed(attribute, *r.outside)
}

// needed refuses an attribute that cannot do without a value from outside.
func needed(attribute *hcl.Attribute, cause Message) error {
	return errors.Join(cause, failf(attribute.Range, "%s needs that value, since it decides the result", attribute.Name))
}

func (d decoder) nested(blocks hcl.Blocks, nested Nested, bound bindings, path string) (cty.Value, error) {
	var values []cty.Value
	for _, block := range blocks {
		bodies := []repeat{{bound: bound}}
		body := block.Body
		if block.Type == "dynamic" && block.Labels[0] == nested.Name {
			var err error
			if body, bodies, err = d.dynamic(block, bound); err != nil {
				return cty.NilVal, err
			}
		} else if block.Type != nested.Name {
			continue
		}
		for _, r := range bodies {
			at := path + "." + strconv.Itoa(len(values))
			d.instance.ranges[at] = block.DefRange
			v, err := d.body(body, body, nested.Schema, r.bound, at+".")
			if err != nil {
				return cty.NilVal, err
			}
			values = append(values, v)
		}
	}
	return nested.Collect(values), nil
}

// leftovers lists what the schema has no place for. A known name in the wrong
// form is an error, since skipping it would change the result.
func (d decoder) leftovers(rest, source hcl.Body, s *Schema, bound bindings, prefix string) error {
	// This reports an error if there are blocks too, but still gives the attributes.
	attributes, _ := rest.JustAttributes()
	for _, name := range sortedKeys(attributes) {
		if s.Type.HasAttribute(name) {
			return failf(attributes[name].Range, "%s is a block: write %s { ... } without the equals sign", name, name)
		}
		d.instance.Unrun[prefix+name] = d.describe(attributes[name].Expr, bound)
		if err := d.skip(attributes[name].NameRange, s, prefix, name); err != nil {
			return err
		}
	}
	native, ok := source.(*hclsyntax.Body)
	if !ok {
		return nil
	}
	for _, block := range native.Blocks {
		isMeta := prefix == "" && slices.ContainsFunc(metaSchema.Blocks, func(h hcl.BlockHeaderSchema) bool { return h.Type == block.Type })
		switch {
		case isMeta, block.Type == "dynamic", slices.ContainsFunc(s.Blocks, func(n Nested) bool { return n.Name == block.Type }):
		case s.Type.HasAttribute(block.Type):
			return failf(block.DefRange(), "%s is an attribute: write %s = ...", block.Type, block.Type)
		default:
			d.instance.Unrun[prefix+block.Type] += d.describeBody(block.Body, bound)
			if err := d.skip(block.DefRange(), s, prefix, block.Type); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d decoder) skip(where hcl.Range, s *Schema, prefix, name string) error {
	m := Message{Where: where, Text: label(prefix + name)}
	if d.Misspelt != nil && !d.said[m] {
		if meant := d.Misspelt(label(prefix), name, sortedKeys(s.Type.AttributeTypes())); meant != "" {
			return failf(where, "there is no %s; did you mean %s?", m.Text, meant)
		}
	}
	d.say(&d.Skipped, m)
	return nil
}

// label drops the indexes from a path, so that repeated blocks report once.
func label(path string) string {
	steps := slices.DeleteFunc(strings.Split(path, "."), func(step string) bool {
		_, err := strconv.Atoi(step)
		return err == nil
	})
	return strings.Join(steps, ".")
}
