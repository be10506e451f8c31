package tfconfig

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// reference is what one expression wants of a variable, a resource or the like.
type reference struct {
	root, name string
	where      hcl.Range
	// attributes are those that the expression reads.
	attributes map[string]bool
	// whole means that it may read others too.
	whole bool
}

func (r *reference) address() string { return r.root + "." + r.name }

// references resolves the names in an expression.
func (s *scope) references(expr hclsyntax.Expression, bound bindings) (map[string]cty.Value, origin, error) {
	variables, from := map[string]cty.Value{}, origin{}
	var wanted []*reference
	byAddress := map[string]*reference{}
	for _, traversal := range expr.Variables() {
		ref := &reference{root: traversal.RootName(), name: stepName(traversal, 1), where: traversal.SourceRange(), attributes: map[string]bool{}}
		if r, ok := bound[ref.root]; ok {
			variables[ref.root], from = r.Value, from.and(r.origin)
			continue
		}
		if earlier := byAddress[ref.address()]; earlier != nil {
			ref = earlier
		} else {
			byAddress[ref.address()], wanted = ref, append(wanted, ref)
		}
		block := s.declaration(ref)
		if block == nil {
			continue
		}
		step := 2
		if isRepeated(block) {
			step++
		}
		if attribute := stepName(traversal, step); attribute != "" {
			ref.attributes[attribute] = true
		} else if !ref.whole {
			ref.whole = true
			maps.Copy(ref.attributes, indirectAttributes(expr))
		}
	}
	members := map[string]map[string]cty.Value{}
	for _, ref := range wanted {
		r, err := s.resolve(ref)
		if err = cmp.Or(s.failure, s.meter.exceeded, err); err != nil {
			return nil, from, err
		}
		if members[ref.root] == nil {
			members[ref.root] = map[string]cty.Value{}
		}
		members[ref.root][ref.name], from = r.Value, from.and(r.origin)
	}
	for root, values := range members {
		variables[root] = cty.ObjectVal(values)
	}
	return variables, from, nil
}

func stepName(traversal hcl.Traversal, i int) string {
	if i < len(traversal) {
		switch step := traversal[i].(type) {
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

// indirectAttributes finds the names that an expression reads after an index, a
// splat or the variable of a for, where it cannot be told whose they are.
func indirectAttributes(expr hclsyntax.Expression) map[string]bool {
	names, loopVariables := map[string]bool{}, map[string]bool{}
	_ = hclsyntax.VisitAll(expr, func(n hclsyntax.Node) hcl.Diagnostics {
		switch n := n.(type) {
		case *hclsyntax.ForExpr:
			loopVariables[n.ValVar] = true
		case *hclsyntax.RelativeTraversalExpr:
			names[stepName(n.Traversal, 0)] = true
		case *hclsyntax.ScopeTraversalExpr:
			if loopVariables[n.Traversal.RootName()] {
				names[stepName(n.Traversal, 1)] = true
			}
		}
		return nil
	})
	delete(names, "")
	return names
}

// declaration returns the resource or module call that a reference is to, or nil.
func (s *scope) declaration(ref *reference) *hcl.Block {
	if ref.root == "module" {
		return s.module.calls[ref.name]
	}
	return s.module.resources[ref.address()]
}

func isRepeated(block *hcl.Block) bool {
	return argument(block, "count") != nil || argument(block, "for_each") != nil
}

func (s *scope) resolve(ref *reference) (result, error) {
	key := ref.address()
	if len(ref.attributes) > 0 && !ref.whole {
		key += "." + strings.Join(sortedKeys(ref.attributes), ",")
	} else if len(ref.attributes) > 0 {
		key += "[*]." + strings.Join(sortedKeys(ref.attributes), ",")
	}
	return once(s, s.values, key, failf(ref.where, "%s refers to itself", key), func() (result, error) {
		switch block := s.declaration(ref); {
		case ref.root == "var":
			return s.variable(ref.name, ref.where)
		case ref.root == "local" && s.module.locals[ref.name] == nil:
			return s.undeclared(failf(ref.where, "%s is not declared", key))
		case ref.root == "local":
			return s.value(s.module.locals[ref.name].Expr, nil)
		case key == "terraform.workspace":
			return result{Value: cty.StringVal("default")}, nil
		case key == "path.root":
			return result{Value: cty.StringVal(".")}, nil
		case key == "path.module":
			dir, err := filepath.Rel(s.Module.dir, s.module.dir)
			if err != nil {
				dir = s.module.dir // It is from --module, and only one of the two is absolute.
			}
			return result{Value: cty.StringVal(filepath.ToSlash(dir))}, nil
		case ref.root == "module" && s.module.children[ref.name] != nil:
			return s.outputs(ref)
		case block != nil && s.Schemas[ref.root] != nil:
			return s.attributes(ref)
		case block != nil && ref.root != "module" && !ref.whole && !isRepeated(block):
			return s.written(ref, block), nil
		default:
			return notRun(ref.where, ref.address()), nil
		}
	})
}

func notRun(where hcl.Range, address string) result {
	return fromOutside(failf(where, "cannot evaluate the reference to %s; write its value instead", address))
}

// undeclared refuses a name that a folder lacks. A single file may do without it.
func (s *scope) undeclared(problem Message) (result, error) {
	if s.module.dir != "" {
		return result{}, problem
	}
	return fromOutside(problem), nil
}

// leniently evaluates an argument that belongs to something which is not run,
// so that a failure matters only where the value does.
func (s *scope) leniently(attribute *hcl.Attribute) result {
	r, err := s.value(attribute.Expr, nil)
	if cause := (Message{Where: attribute.Range}); err != nil {
		errors.As(err, &cause)
		return fromOutside(cause)
	}
	return r
}

// written gives the arguments of another provider's resource. What that provider would compute is unknown.
func (s *scope) written(ref *reference, block *hcl.Block) result {
	values, from := map[string]cty.Value{}, origin{}
	for _, name := range sortedKeys(ref.attributes) {
		r := notRun(ref.where, ref.address()+"."+name)
		if attribute := argument(block, name); attribute != nil {
			if given := s.leniently(attribute); !given.IsNull() {
				r = given
			}
		}
		values[name], from = r.Value, from.and(r.origin)
	}
	return result{cty.ObjectVal(values), from}
}

// attributes gives the value of a resource that is run. The real provider has
// more attributes than the schema, so one that the schema lacks is unknown.
func (s *scope) attributes(ref *reference) (result, error) {
	resource, err := s.resource(ref.address(), ref.where)
	if err != nil {
		return result{}, err
	}
	var from origin
	objects := make([]cty.Value, len(resource.members))
	for i, object := range resource.members {
		values := map[string]cty.Value{}
		if ref.whole {
			values = object.AsValueMap()
			from.pending = from.pending || !object.IsWhollyKnown()
		}
		for _, name := range sortedKeys(ref.attributes) {
			r := notRun(ref.where, ref.address()+"."+name)
			for _, read := range []string{s.Synonyms[name], name} {
				if object.Type().HasAttribute(read) {
					r = result{object.GetAttr(read), origin{pending: !object.GetAttr(read).IsWhollyKnown()}}
				}
			}
			values[name], from = r.Value, from.and(r.origin)
		}
		objects[i] = cty.ObjectVal(values)
	}
	return result{resource.whole(objects), from}, nil
}

// outputs gives the value of a module call.
func (s *scope) outputs(ref *reference) (result, error) {
	call, err := s.call(ref.name, ref.where)
	if cause := (Message{}); errors.As(err, &cause) {
		// If the module has a resource to run, Walk reports this.
		return fromOutside(cause), nil
	}
	var from origin
	objects := make([]cty.Value, len(call.members))
	for i, child := range call.members {
		values := map[string]cty.Value{}
		for _, name := range slices.DeleteFunc(sortedKeys(child.module.outputs), func(name string) bool { return !ref.whole && !ref.attributes[name] }) {
			if attribute := argument(child.module.outputs[name], "value"); attribute != nil {
				r := child.leniently(attribute)
				r.sensitive = r.sensitive || s.isSensitive(child.module.outputs[name])
				values[name], from = r.Value, from.and(r.origin)
			}
		}
		objects[i] = cty.ObjectVal(values)
	}
	return result{call.whole(objects), from}, err
}
