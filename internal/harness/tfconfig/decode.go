package tfconfig

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Instance is one resource after count and for_each.
type Instance struct {
	Type, Name string
	// Key is a string under for_each, a number under count, and otherwise cty.NilVal.
	Key    cty.Value
	Config cty.Value

	ranges map[string]hcl.Range
}

// Address returns the name that Terraform would use.
func (i Instance) Address() string {
	address := i.Type + "." + i.Name
	switch {
	case i.Key == cty.NilVal:
		return address
	case i.Key.Type() == cty.String:
		return fmt.Sprintf("%s[%q]", address, i.Key.AsString())
	default:
		return address + "[" + i.Key.AsBigFloat().String() + "]"
	}
}

// Where returns the place of an attribute path, or of the nearest block around it.
func (i Instance) Where(path string) hcl.Range {
	for path != "" {
		for _, candidate := range []string{path, path + ".0"} {
			if where, ok := i.ranges[candidate]; ok {
				return where
			}
		}
		path = path[:max(strings.LastIndexByte(path, '.'), 0)]
	}
	return i.ranges[""]
}

var metaSchema = &hcl.BodySchema{
	Attributes: []hcl.AttributeSchema{{Name: "count"}, {Name: "for_each"}, {Name: "depends_on"}, {Name: "provider"}},
	Blocks:     []hcl.BlockHeaderSchema{{Type: "lifecycle"}, {Type: "connection"}, {Type: "provisioner", LabelNames: []string{"type"}}},
}

// Instances evaluates a resource. Whole makes the value that references to it
// see from the values of its instances.
func (e *Evaluator) Instances(block *hcl.Block, schema *Schema) (instances []Instance, whole func([]cty.Value) cty.Value, err error) {
	meta, body, diags := block.Body.PartialContent(metaSchema)
	if err := firstError(diags, block.DefRange); err != nil {
		return nil, nil, err
	}
	for _, b := range meta.Blocks {
		e.note(b.DefRange, b.Type+" is not modelled: this run goes on as if the block were not there")
	}
	if attribute := meta.Attributes["provider"]; attribute != nil {
		e.note(attribute.Range, "provider is not modelled: one provider serves every resource")
	}
	repeats, whole, err := e.repeats(meta.Attributes["count"], meta.Attributes["for_each"])
	if err != nil {
		return nil, nil, err
	}
	for _, r := range repeats {
		instance := Instance{Type: block.Labels[0], Name: block.Labels[1], Key: r.key, ranges: map[string]hcl.Range{"": block.DefRange}}
		d := decoder{e, instance}
		if instance.Config, err = d.body(body, block.Body, schema, r.bound, ""); err != nil {
			return nil, nil, err
		}
		instances = append(instances, instance)
	}
	return instances, whole, nil
}

// Body evaluates a block that is not a resource.
func (e *Evaluator) Body(block *hcl.Block, schema *Schema) (cty.Value, error) {
	return decoder{e, Instance{ranges: map[string]hcl.Range{"": block.DefRange}}}.body(block.Body, block.Body, schema, nil, "")
}

func (e *Evaluator) note(where hcl.Range, text string) {
	addOnce(&e.Notes, Message{Where: where, Text: text})
}

func addOnce(messages *[]Message, m Message) {
	if !slices.Contains(*messages, m) {
		*messages = append(*messages, m)
	}
}

type decoder struct {
	*Evaluator
	instance Instance
}

// body decodes what is left of a block's body. Source is all of that body.
func (d decoder) body(body, source hcl.Body, s *Schema, bound bindings, prefix string) (cty.Value, error) {
	where := d.instance.Where(strings.TrimSuffix(prefix, "."))
	if d.blocks++; d.blocks > maxBlocks {
		return cty.NilVal, failf(where, "expands to more than the limit of %d blocks", maxBlocks)
	}
	wanted := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "dynamic", LabelNames: []string{"name"}}}}
	for _, attribute := range s.Attributes {
		wanted.Attributes = append(wanted.Attributes, hcl.AttributeSchema{Name: attribute.Name})
	}
	for _, nested := range s.Blocks {
		wanted.Blocks = append(wanted.Blocks, hcl.BlockHeaderSchema{Type: nested.Name})
	}
	content, rest, diags := body.PartialContent(wanted)
	if err := errors.Join(firstError(diags, where), d.leftovers(rest, source, s, prefix)); err != nil {
		return cty.NilVal, err
	}
	values := map[string]cty.Value{}
	for _, name := range slices.Sorted(maps.Keys(content.Attributes)) {
		var err error
		if values[name], err = d.attribute(content.Attributes[name], s.Type.AttributeType(name), bound, prefix); err != nil {
			return cty.NilVal, err
		}
	}
	for _, block := range content.Blocks {
		if block.Type == "dynamic" && !s.Type.HasAttribute(block.Labels[0]) {
			addOnce(&d.Skipped, Message{Where: block.DefRange, Text: label(prefix + block.Labels[0])})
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
	d.instance.ranges[prefix+attribute.Name] = attribute.Range
	v, err := d.typed(attribute, t, bound)
	var cause Message
	if !errors.As(err, &cause) || d.Placeholder == nil {
		return v, err
	}
	placeholder, ok := d.Placeholder(d.instance, prefix+attribute.Name)
	if !ok {
		return v, err
	}
	reason, _, _ := strings.Cut(cause.Text, "; ")
	d.note(attribute.Range, fmt.Sprintf("%s; %s = %q stands in", reason, attribute.Name, placeholder))
	return cty.StringVal(placeholder), nil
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
func (d decoder) leftovers(rest, source hcl.Body, s *Schema, prefix string) error {
	// This reports an error if there are blocks too, but still gives the attributes.
	attributes, _ := rest.JustAttributes()
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		if s.Type.HasAttribute(name) {
			return failf(attributes[name].Range, "%s is a block: write %s { ... } without the equals sign", name, name)
		}
		addOnce(&d.Skipped, Message{Where: attributes[name].NameRange, Text: label(prefix + name)})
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
			addOnce(&d.Skipped, Message{Where: block.DefRange(), Text: label(prefix + block.Type)})
		}
	}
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
