package tfconfig

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Instance is one resource after count and for_each.
type Instance struct {
	// Module is empty in the root module, and otherwise an address with a dot after it.
	Module     string
	Type, Name string
	// Key is a string under for_each, a number under count, and otherwise cty.NilVal.
	Key    cty.Value
	Config cty.Value
	// ImportID is the id of the import block for the instance, if there is one.
	ImportID string
	// Ignored has the paths of ignore_changes. An empty path means all.
	Ignored []cty.Path
	// Unrun has the attributes and blocks that are skipped, left out or stood in for, by path.
	// The text for a path is the same in two versions of a configuration only if what is written there is.
	Unrun map[string]string

	ranges   map[string]hcl.Range
	standIns map[string]Message
}

// Address returns the name that Terraform would use.
func (i Instance) Address() string { return i.Module + i.Type + "." + i.Name + index(i.Key) }

func index(key cty.Value) string {
	switch {
	case key == cty.NilVal:
		return ""
	case key.Type() == cty.String:
		return fmt.Sprintf("[%q]", key.AsString())
	default:
		return "[" + key.AsBigFloat().String() + "]"
	}
}

// Where returns the place of an attribute path, or of the nearest block around it.
func (i Instance) Where(path string) hcl.Range {
	for ; path != ""; path = parent(path) {
		for _, candidate := range []string{path, path + ".0"} {
			if where, ok := i.ranges[candidate]; ok {
				return where
			}
		}
	}
	return i.ranges[""]
}

// StoodIn tells why the value at an attribute path is a stand-in, if it is one.
func (i Instance) StoodIn(path string) (cause Message, ok bool) {
	for ; path != "" && !ok; path = parent(path) {
		cause, ok = i.standIns[path]
	}
	return cause, ok
}

func parent(path string) string { return path[:max(strings.LastIndexByte(path, '.'), 0)] }

var metaSchema = &hcl.BodySchema{
	Attributes: []hcl.AttributeSchema{{Name: "count"}, {Name: "for_each"}, {Name: "depends_on"}, {Name: "provider"}},
	Blocks:     []hcl.BlockHeaderSchema{{Type: "lifecycle"}, {Type: "connection"}, {Type: "provisioner", LabelNames: []string{"type"}}},
}

func (s *scope) instances(block *hcl.Block) (instances group[Instance], err error) {
	meta, body, diags := block.Body.PartialContent(metaSchema)
	if err := firstError(diags, block.DefRange); err != nil {
		return instances, err
	}
	var ignored []cty.Path
	for _, b := range meta.Blocks {
		if b.Type != "lifecycle" {
			s.notModelled(b.DefRange, b.Type)
		} else if ignored, err = s.lifecycle(b); err != nil {
			return instances, err
		}
	}
	if attribute := meta.Attributes["provider"]; attribute != nil && hcl.ExprAsKeyword(attribute.Expr) == "" {
		s.say(&s.Notes, failf(attribute.Range, "provider aliases are not modelled: one provider serves every resource"))
	}
	repeats, err := s.repeats(meta.Attributes)
	for i := 0; err == nil && i < len(repeats.members); i++ {
		r, d := repeats.members[i], s.newDecoder(block)
		d.instance.Module, d.instance.Type, d.instance.Name = s.prefix, block.Labels[0], block.Labels[1]
		d.instance.Key, d.instance.Ignored = r.key, ignored
		if d.instance.Config, err = d.body(body, block.Body, s.Schemas[block.Labels[0]], r.bound, ""); err == nil {
			d.instance.ImportID, err = s.importID(d.instance.Address())
		}
		instances.members = append(instances.members, d.instance)
	}
	instances.whole = repeats.whole
	return instances, err
}

func (e *Evaluator) notModelled(where hcl.Range, what string) {
	e.say(&e.Notes, failf(where, "%s is not modelled: this run goes on as if it were not there", what))
}

var lifecycleSchema = &hcl.BodySchema{
	Attributes: []hcl.AttributeSchema{{Name: "ignore_changes"}, {Name: "create_before_destroy"}, {Name: "prevent_destroy"}, {Name: "replace_triggered_by"}},
	Blocks:     []hcl.BlockHeaderSchema{{Type: "precondition"}, {Type: "postcondition"}, {Type: "action_trigger"}},
}

// lifecycle returns the paths of ignore_changes, and notes the rest of the block.
func (e *Evaluator) lifecycle(block *hcl.Block) ([]cty.Path, error) {
	content, _, _ := block.Body.PartialContent(lifecycleSchema)
	for _, b := range content.Blocks {
		e.notModelled(b.DefRange, b.Type)
	}
	for _, name := range sortedKeys(content.Attributes) {
		if name != "ignore_changes" {
			e.notModelled(content.Attributes[name].Range, name)
		}
	}
	attribute := content.Attributes["ignore_changes"]
	if attribute == nil {
		return nil, nil
	} else if hcl.ExprAsKeyword(attribute.Expr) == "all" {
		return []cty.Path{{}}, nil
	}
	items, diags := hcl.ExprList(attribute.Expr)
	var paths []cty.Path
	for _, item := range items {
		traversal, invalid := hcl.RelTraversalForExpr(item)
		if invalid.HasErrors() {
			e.notModelled(item.Range(), "an entry of ignore_changes that is not a plain reference")
			continue
		}
		var path cty.Path
		for _, step := range traversal {
			switch step := step.(type) {
			case hcl.TraverseAttr:
				path = path.GetAttr(step.Name)
			case hcl.TraverseIndex:
				path = path.Index(step.Key)
			}
		}
		paths = append(paths, path)
	}
	return paths, firstError(diags, attribute.Range)
}
