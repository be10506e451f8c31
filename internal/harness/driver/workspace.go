package driver

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

// Workspace is a state, and a provider to change it with.
type Workspace struct {
	Provider *Provider
	State    map[string]Object
	// SkipRefresh is Terraform's -refresh=false.
	SkipRefresh bool
	// Hooks adapt the evaluation of the configuration.
	Hooks tfconfig.Hooks
	// Prepare, if set, may alter or refuse an instance before it is planned.
	Prepare func(*tfconfig.Instance) error
	// BeforeCreate, if set, is called before an instance is created.
	BeforeCreate func(tfconfig.Instance) error
}

// NewWorkspace returns a workspace with an empty state.
func NewWorkspace(p *Provider) *Workspace { return &Workspace{Provider: p, State: map[string]Object{}} }

// Plan is the outcome of planning a module, and later of applying it.
type Plan struct {
	// Changes has every resource, in the order of applying: deletions come first.
	Changes        []Change
	Warnings       []string
	Skipped, Notes []tfconfig.Message

	module *tfconfig.Module
	state  map[string]Object
}

// Pending returns the changes that do something.
func (p *Plan) Pending() []Change {
	return slices.DeleteFunc(slices.Clone(p.Changes), func(c Change) bool { return c.Action == NoOp })
}

func (w *Workspace) calls(p *Plan, address string, instance tfconfig.Instance) *calls {
	schema := w.Provider.Resources[instance.Type]
	word := func(path, text string) string {
		if cause, ok := instance.StoodIn(path); ok {
			text = fmt.Sprintf("%s has a stand-in, as %v\n%s", path, cause, text)
		}
		if where := instance.Where(path); where.Filename != "" {
			return tfconfig.Message{Where: where, Text: address + ": " + text}.Error()
		}
		return address + ": " + text
	}
	return &calls{codec{t: schema.Type}, reporter{word, &p.Warnings}, w.Provider.server, instance.Type, schema}
}

// walk visits every instance that the provider serves.
func (w *Workspace) walk(p *Plan, visit func(tfconfig.Instance) (cty.Value, error)) error {
	e := &tfconfig.Evaluator{Module: p.module, Schemas: w.Provider.Resources, Hooks: w.Hooks}
	e.Visit = func(instance tfconfig.Instance) (cty.Value, error) {
		if w.Prepare != nil {
			if err := w.Prepare(&instance); err != nil {
				return cty.NilVal, err
			}
		}
		return visit(instance)
	}
	err := e.Walk()
	p.Skipped, p.Notes = e.Skipped, e.Notes
	return err
}

// Load puts the resources of a Terraform state file into the state.
func (w *Workspace) Load(ctx context.Context, stateFile []byte) error {
	parsed, err := jsontree.Parse(stateFile)
	if err != nil {
		return err
	}
	for _, resource := range jsontree.Get[jsontree.List](parsed, "resources") {
		instance := tfconfig.Instance{Type: jsontree.Get[string](resource, "type"), Name: jsontree.Get[string](resource, "name")}
		if w.Provider.Resources[instance.Type] == nil {
			return fmt.Errorf("the provider has no resource type %q", instance.Type)
		}
		o, saved := Object{Type: instance.Type}, jsontree.At(resource, "instances.0")
		if o.Private, err = base64.StdEncoding.DecodeString(jsontree.Get[string](saved, "private")); err != nil {
			return err
		}
		attributes := []byte(jsontree.Format(jsontree.At(saved, "attributes")))
		o.Value, err = w.calls(&Plan{}, instance.Address(), instance).upgrade(ctx, jsontree.Int(saved, "schema_version"), attributes)
		if err != nil {
			return err
		}
		w.State[instance.Address()] = o
	}
	return nil
}

// Plan refreshes a copy of the state and plans the module against it. The plan
// is not nil even with an error: it has what was found up to then.
func (w *Workspace) Plan(ctx context.Context, module *tfconfig.Module) (*Plan, error) {
	p := &Plan{module: module, state: maps.Clone(w.State)}
	// Terraform starts a provider anew for each run.
	if server, ok := w.Provider.server.(interface{ NewRun() }); ok {
		server.NewRun()
	}
	if err := w.refresh(ctx, p); err != nil {
		return p, err
	}
	err := w.walk(p, func(instance tfconfig.Instance) (cty.Value, error) {
		address := instance.Address()
		c := w.calls(p, address, instance)
		if err := c.validate(ctx, instance.Config); err != nil {
			return cty.NilVal, err
		}
		prior, exists := p.state[address]
		if !exists && instance.ImportID != "" {
			var err error
			if prior, err = c.importByID(ctx, instance.ImportID); err != nil {
				return cty.NilVal, err
			}
			p.state[address] = prior
		} else if !exists {
			prior = c.none()
		}
		change, err := c.plan(ctx, prior, instance)
		if err == nil {
			p.Changes = append(p.Changes, change)
		}
		return change.Planned, err
	})
	if err != nil {
		return p, err
	}
	planned := p.byAddress()
	var deletions []Change
	for address, o := range p.state {
		if _, kept := planned[address]; !kept {
			if err := w.calls(p, address, tfconfig.Instance{Type: o.Type}).planDestroy(ctx, o); err != nil {
				return p, err
			}
			deletions = append(deletions, Change{address, Delete, tfconfig.Instance{Type: o.Type}, o.Value, cty.NullVal(o.Value.Type()), nil, o.Private})
		}
	}
	// The order is backwards, so that node pools go before their clusters.
	slices.SortFunc(deletions, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.Instance.Type, a.Instance.Type), cmp.Compare(b.Address, a.Address))
	})
	p.Changes = append(deletions, p.Changes...)
	return p, nil
}

func (p *Plan) byAddress() map[string]Change {
	changes := make(map[string]Change, len(p.Changes))
	for _, c := range p.Changes {
		changes[c.Address] = c
	}
	return changes
}

func (w *Workspace) refresh(ctx context.Context, p *Plan) error {
	if w.SkipRefresh {
		return nil
	}
	for address, o := range p.state {
		o, err := w.calls(p, address, tfconfig.Instance{Type: o.Type}).refresh(ctx, o)
		if err != nil {
			return err
		}
		record(p.state, address, o)
	}
	return nil
}

func record(state map[string]Object, address string, o Object) {
	if state[address] = o; o.Value.IsNull() {
		delete(state, address)
	}
}
