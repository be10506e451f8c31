package tfconfig

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// scope is one instance of a module.
type scope struct {
	*Evaluator
	module *Module
	// prefix starts the address of each resource, as in `module.a["b"].`.
	prefix string
	// caller is nil for the root. The arguments are evaluated there, with the names in turn.
	caller    *scope
	arguments hcl.Attributes
	turn      bindings

	values    memo[result]
	resources memo[group[cty.Value]]
	calls     memo[group[*scope]]
}

// group is the instances of a resource or a module call.
type group[T any] struct {
	members []T
	// whole makes the value that references see from a value for each member.
	whole func([]cty.Value) cty.Value
}

type memo[T any] map[string]*remembered[T]

type remembered[T any] struct {
	value T
	err   error
	done  bool
}

// once computes a value the first time that it is asked for. If that asks for it again, the answer is cycle.
func once[T any](s *scope, known memo[T], key string, cycle Message, compute func() (T, error)) (T, error) {
	r := known[key]
	switch {
	case r == nil && s.depth > maxNesting:
		return *new(T), failf(cycle.Where, "%s is reached through more than the limit of %d references", key, maxNesting)
	case r == nil:
		r = &remembered[T]{}
		known[key] = r
		s.depth++
		r.value, r.err = compute()
		s.depth--
		r.done = true
	case !r.done:
		return r.value, cycle
	}
	return r.value, r.err
}

func (e *Evaluator) newScope(m *Module) *scope {
	return &scope{Evaluator: e, module: m, values: memo[result]{}, resources: memo[group[cty.Value]]{}, calls: memo[group[*scope]]{}}
}

func (e *Evaluator) rootScope() *scope {
	if e.root == nil {
		e.root = e.newScope(e.Module)
	}
	return e.root
}

// Walk visits every instance that has a schema, after those that it refers to,
// and otherwise by type and address: that puts clusters before node pools.
func (e *Evaluator) Walk() error {
	e.listUnserved(e.Module)
	for _, resourceType := range e.served(e.Module) {
		if err := e.rootScope().walk(resourceType); err != nil {
			return cmp.Or(e.failure, err)
		}
	}
	return nil
}

func (e *Evaluator) served(m *Module) []string {
	return slices.DeleteFunc(sortedKeys(m.types), func(resourceType string) bool { return e.Schemas[resourceType] == nil })
}

func (e *Evaluator) listUnserved(m *Module) {
	skip := func(block *hcl.Block) {
		address := strings.TrimPrefix(strings.Join(append([]string{block.Type}, block.Labels...), "."), "resource.")
		e.say(&e.Skipped, Message{Where: block.DefRange, Text: address, TopLevel: true})
	}
	for _, address := range sortedKeys(m.resources) {
		if block := m.resources[address]; e.Schemas[block.Labels[0]] == nil {
			skip(block)
		}
	}
	for _, block := range m.others {
		skip(block)
	}
	for _, block := range m.imports {
		if target := argument(block, "to"); target == nil || !isTarget(target.Expr) {
			skip(block)
		}
	}
	for _, name := range sortedKeys(m.calls) {
		if child := m.children[name]; child != nil && len(e.served(child)) > 0 {
			e.listUnserved(child)
		} else {
			skip(m.calls[name])
		}
	}
}

func (s *scope) walk(resourceType string) error {
	for _, address := range sortedKeys(s.module.resources) {
		if block := s.module.resources[address]; block.Labels[0] == resourceType {
			if _, err := s.resource(address, block.DefRange); err != nil {
				return err
			}
		}
	}
	for _, name := range sortedKeys(s.module.children) {
		if !s.module.children[name].types[resourceType] {
			continue
		}
		call, err := s.call(name, s.module.calls[name].DefRange)
		for i := 0; err == nil && i < len(call.members); i++ {
			err = call.members[i].walk(resourceType)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *scope) resource(address string, where hcl.Range) (group[cty.Value], error) {
	resource, err := once(s, s.resources, address, failf(where, "%s depends on itself", address), func() (group[cty.Value], error) {
		instances, err := s.instances(s.module.resources[address])
		values := group[cty.Value]{make([]cty.Value, len(instances.members)), instances.whole}
		for i := 0; err == nil && i < len(values.members); i++ {
			values.members[i], err = s.Visit(instances.members[i])
		}
		return values, err
	})
	s.failure = cmp.Or(s.failure, err)
	return resource, s.failure
}

func (s *scope) call(name string, where hcl.Range) (group[*scope], error) {
	return once(s, s.calls, name, failf(where, "module.%s depends on itself", name), func() (call group[*scope], err error) {
		block, child := s.module.calls[name], s.module.children[name]
		arguments, _ := block.Body.JustAttributes() // The loader has checked them.
		repeats, err := s.repeats(arguments)
		for i := 0; err == nil && i < len(repeats.members); i++ {
			r, instance := repeats.members[i], s.newScope(child)
			instance.prefix = s.prefix + "module." + name + index(r.key) + "."
			instance.caller, instance.arguments, instance.turn = s, arguments, r.bound
			call.members, err = append(call.members, instance), s.countBlock(block.DefRange)
		}
		call.whole = repeats.whole
		return call, err
	})
}

func (e *Evaluator) countBlock(where hcl.Range) error {
	if e.blocks++; e.blocks > maxBlocks {
		return failf(where, "expands to more than the limit of %d blocks", maxBlocks)
	}
	return nil
}
