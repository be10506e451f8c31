package driver

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

// Object is one resource in the state.
type Object struct {
	Type    string
	Value   cty.Value
	Private []byte
	// Tainted marks an object whose creation failed.
	Tainted bool
}

// Action is what a plan does to a resource.
type Action string

// The actions.
const (
	NoOp    Action = "no-op"
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
)

// Change is the plan for one resource.
type Change struct {
	Address string
	Action  Action
	// Instance is zero for Delete, except for its Type.
	Instance       tfconfig.Instance
	Prior, Planned cty.Value
	// Forced has the paths of the attributes that force a Replace. A tainted object needs none.
	Forced []string

	// Private is the private state that goes with Planned.
	Private []byte
}

// calls makes the protocol's calls about one resource.
type calls struct {
	codec
	reporter
	server tfprotov5.ProviderServer
	name   string
	schema *tfconfig.Schema
}

func (c *calls) check(diags []*tfprotov5.Diagnostic) error { return errors.Join(c.err, c.take(diags)) }

func (c *calls) state(packed *tfprotov5.DynamicValue) cty.Value {
	return normalize(c.schema, c.unpack(packed))
}

func (c *calls) none() Object { return Object{Type: c.name, Value: cty.NullVal(c.t)} }

// muted returns calls whose warnings are dropped.
func (c *calls) muted() *calls {
	quiet := *c
	quiet.warnings = nil
	return &quiet
}

func (c *calls) validate(ctx context.Context, config cty.Value) error {
	resp, err := c.server.ValidateResourceTypeConfig(ctx, &tfprotov5.ValidateResourceTypeConfigRequest{TypeName: c.name, Config: c.pack(config)})
	if err != nil {
		return err
	}
	return c.check(resp.Diagnostics)
}

func (c *calls) refresh(ctx context.Context, o Object) (Object, error) {
	resp, err := c.server.ReadResource(ctx, &tfprotov5.ReadResourceRequest{TypeName: c.name, CurrentState: c.pack(o.Value), Private: o.Private})
	if err != nil {
		return o, err
	}
	o.Value, o.Private = c.state(resp.NewState), resp.Private
	return o, c.check(resp.Diagnostics)
}

func (c *calls) importByID(ctx context.Context, id string) (Object, error) {
	resp, err := c.server.ImportResourceState(ctx, &tfprotov5.ImportResourceStateRequest{TypeName: c.name, ID: id})
	if err != nil {
		return Object{}, err
	}
	o := c.none()
	for _, imported := range resp.ImportedResources {
		o.Value, o.Private = c.state(imported.State), imported.Private
	}
	if err = c.check(resp.Diagnostics); err == nil {
		o, err = c.refresh(ctx, o)
	}
	if err == nil && o.Value.IsNull() {
		err = errors.New("cannot import " + id + ": it does not exist")
	}
	return o, err
}

func (c *calls) upgrade(ctx context.Context, version int64, attributes []byte) (cty.Value, error) {
	resp, err := c.server.UpgradeResourceState(ctx, &tfprotov5.UpgradeResourceStateRequest{
		TypeName: c.name, Version: version, RawState: &tfprotov5.RawState{JSON: attributes},
	})
	if err != nil {
		return cty.NilVal, err
	}
	v := c.state(resp.UpgradedState)
	return v, c.check(resp.Diagnostics)
}

func (c *calls) plan(ctx context.Context, prior Object, instance tfconfig.Instance) (Change, error) {
	change := Change{Address: instance.Address(), Instance: instance, Prior: prior.Value}
	var forced []string
	if !prior.Tainted {
		config := ignoreChanges(instance.Ignored, withoutReadOnly(c.schema, prior.Value, instance.Ignored), instance.Config)
		resp, err := c.server.PlanResourceChange(ctx, &tfprotov5.PlanResourceChangeRequest{
			TypeName: c.name, Config: c.pack(config), PriorState: c.pack(prior.Value), PriorPrivate: prior.Private,
			ProposedNewState: c.pack(propose(c.schema, prior.Value, config)),
		})
		if err != nil {
			return change, err
		}
		change.Planned, change.Private = c.state(resp.PlannedState), resp.PlannedPrivate
		if err := c.check(resp.Diagnostics); err != nil {
			return change, err
		}
		// Terraform does this again for an SDKv2 provider, which may plan a change that the configuration lacks.
		change.Planned = ignoreChanges(instance.Ignored, prior.Value, change.Planned)
		for _, path := range resp.RequiresReplace {
			if differsAt(path, prior.Value, change.Planned) {
				forced = append(forced, dotted(path))
			}
		}
	}
	switch {
	case prior.Value.IsNull():
		change.Action = Create
	case prior.Tainted, len(forced) > 0:
		// Terraform plans the successor with the private state of the first plan,
		// and reports the warnings of only one of the two.
		if !prior.Tainted {
			c = c.muted()
		}
		anew, err := c.plan(ctx, Object{Type: c.name, Value: cty.NullVal(c.t), Private: change.Private}, instance)
		anew.Action, anew.Prior = Replace, prior.Value
		// The SDK adds id to every demand for replacement.
		anew.Forced = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(forced))), func(path string) bool { return path == "id" })
		return anew, err
	case change.Planned.RawEquals(prior.Value):
		change.Action = NoOp
	default:
		change.Action = Update
	}
	return change, nil
}

// planDestroy lets the provider refuse a destroy, as Terraform does for one that has the capability.
func (c *calls) planDestroy(ctx context.Context, prior Object) error {
	none := c.pack(cty.NullVal(c.t))
	resp, err := c.server.PlanResourceChange(ctx, &tfprotov5.PlanResourceChangeRequest{
		TypeName: c.name, Config: none, ProposedNewState: none, PriorState: c.pack(prior.Value), PriorPrivate: prior.Private,
	})
	if err != nil {
		return err
	}
	return c.check(resp.Diagnostics)
}

// apply returns the object as it is afterwards, whether or not there is an error.
func (c *calls) apply(ctx context.Context, prior Object, planned, config cty.Value, private []byte) (Object, error) {
	resp, err := c.server.ApplyResourceChange(ctx, &tfprotov5.ApplyResourceChangeRequest{
		TypeName: c.name, PriorState: c.pack(prior.Value), PlannedState: c.pack(planned), Config: c.pack(config), PlannedPrivate: private,
	})
	if err != nil {
		return prior, err
	}
	after := Object{Type: c.name, Value: cty.UnknownAsNull(c.state(resp.NewState)), Private: resp.Private}
	if err = c.check(resp.Diagnostics); err != nil && after.Value.IsNull() {
		// Like Terraform, keep a resource unless it is known to be gone.
		return prior, err
	}
	after.Tainted = err != nil && (prior.Value.IsNull() || prior.Tainted)
	return after, err
}
