package server

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// planning is one plan on its way through the wrapper.
type planning struct {
	*call
	// aligned is prior with its pools lined up by name.
	prior, aligned, config cty.Value
	message                sdk.Message
	forecasts              []forecast
	sight                  sight
}

// forecast is the plan for the rows of one table, at one of the places where it sits.
type forecast struct {
	*topology.Intent
	value meaning.Value
}

// PlanResourceChange implements [tfprotov5.ProviderServer]. The SDK plans the
// provider's own attributes and runs its hooks, and the engine plans the rows.
func (s *Server) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	c := s.call(req.TypeName)
	if c == nil {
		return s.GRPCProviderServer.PlanResourceChange(ctx, req)
	}
	p := &planning{call: c, prior: c.decode(req.PriorState), config: c.decode(req.Config)}
	proposed, edited, record := c.decode(req.ProposedNewState), *req, c.openRecord(p.prior, req.PriorPrivate)
	var err error
	proposed = p.heedIgnored(&edited, proposed, record)
	ignored := c.ignoredPools(p.config)
	spared, notices := sparing(record, ignored)
	if err = checkHandedBack(p.config, ignored); err == nil && sdk.IsObject(proposed) {
		if err = p.forecast(s, spared); err == nil {
			p.prepare(&edited, proposed, s.options.SkipUnchangedPools)
		}
	}
	if err = errors.Join(c.err, err); err != nil {
		return &tfprotov5.PlanResourceChangeResponse{Diagnostics: failure(err)}, nil //nolint:nilerr // Terraform shows an error as a diagnostic.
	}
	resp, err := s.GRPCProviderServer.PlanResourceChange(ctx, &edited)
	if err != nil || failed(resp.Diagnostics) || resp.PlannedState == nil {
		return resp, err
	}
	plan := Plan{Prior: p.prior, Planned: proposed, Record: record}
	var more []topology.Notice
	if sdk.IsObject(proposed) {
		more, err = p.finish(resp, &plan)
		notices = append(notices, more...)
		if resp.PlannedState = req.PriorState; !plan.Planned.IsNull() {
			resp.PlannedState = c.encode(plan.Planned)
		} else {
			plan.Planned = p.prior
		}
		// The SDK builds private state afresh whenever there is a diff.
		resp.PlannedPrivate = p.sight.storedIn(withRecord(resp.PlannedPrivate, record))
	}
	if err == nil && sdk.IsObject(p.prior) {
		more, err = s.check(req.TypeName, c.table(), plan)
		notices, resp.PlannedPrivate = append(notices, more...), s.withRefusal(resp.PlannedPrivate, req.TypeName, plan)
	} else if err == nil {
		err = refusalIn(req.PriorPrivate)
	}
	resp.Diagnostics = slices.Concat(resp.Diagnostics, warnings(notices), failure(errors.Join(c.err, err)))
	return resp, nil
}

// heedIgnored mends what ignore_changes has made of the configuration, and returns the proposal to go with that.
func (p *planning) heedIgnored(req *tfprotov5.PlanResourceChangeRequest, proposed cty.Value, record topology.Record) cty.Value {
	given := p.config
	if p.config, p.sight.Ignored = p.ignoring(given, p.prior, record); standsForNoBlocks(p.config, p.ignoredPools(p.config), record) {
		p.config, proposed = withoutPools(p.config), withoutPools(proposed)
	}
	if sdk.IsObject(given) && !given.RawEquals(p.config) {
		req.Config = p.encode(p.config)
	}
	return proposed
}

// forecast has the engine plan the rows.
func (p *planning) forecast(s *Server, record topology.Record) (err error) {
	var moved topology.IDs
	if p.aligned, moved, err = p.align(p.prior, sdk.PoolKeys(p.config), record); err != nil {
		return err
	}
	p.message = s.message(p.call, record, moved)
	p.message.Told.DeletesDefaultPool = Plan{Prior: p.prior, Planned: p.config, Record: record}.deletesDefaultPool()
	reader := sdk.NewRawReader(p.config, p.aligned, p.message)
	for _, m := range p.mounts {
		for _, path := range reader.Occurrences(m) {
			in, err := reader.Proposed(m.Resource, path)
			if err != nil {
				return err
			}
			// A new block that stands alone is read back by flatten.Block, which knows no plan.
			if m.Kind != topology.SingleBlock || in.Prior.State == meaning.Known {
				p.forecasts = append(p.forecasts, forecast{in, in.Forecast()})
			}
		}
	}
	return nil
}

func (p *planning) overlay(resource cty.Value, final bool) cty.Value {
	for _, f := range p.forecasts {
		resource = sdk.ReplaceAt(resource, f.Path, func(base cty.Value) cty.Value {
			return overlay{final}.section(f.Top, base, f.value, side{f.Prior, sdk.Descend(p.aligned, f.Path)})
		})
	}
	return resource
}

// whole returns the forecast of the table that covers the whole resource, if there is one.
func (p *planning) whole() (forecast, bool) {
	i := slices.IndexFunc(p.forecasts, func(f forecast) bool { return f.Kind != topology.SingleBlock })
	if i < 0 {
		return forecast{}, false
	}
	return p.forecasts[i], true
}

// prepare edits the request for the SDK, so that the provider's hooks see what the plan will be.
func (p *planning) prepare(req *tfprotov5.PlanResourceChangeRequest, proposed cty.Value, skipUnchanged bool) {
	message := p.message.String()
	if !sdk.IsObject(p.prior) {
		req.ProposedNewState = p.encode(p.withRecord(proposed, message))
		return
	}
	prior, config := p.aligned, p.config
	if f, ok := p.whole(); ok && f.PoolsSection() != nil && f.PoolsSection().Role == topology.Pools {
		// Terraform's proposal has the Computed values of each position. The SDK takes the right ones from the state.
		blocks := sdk.Pools(config)
		proposed = editPools(proposed, func(j int, _ cty.Value) cty.Value { return blocks[j] })
	}
	proposed = p.overlay(proposed, false)
	if f, ok := p.whole(); ok && f.PoolsSection() != nil && skipUnchanged {
		// The SDK scans the whole state once for each block in it.
		i := f.Top.Row.Index(topology.PoolsAttribute)
		thin := func(j int, pool cty.Value) cty.Value {
			if was := f.Prior.At(i).At(j); was.State == meaning.Known && reflect.DeepEqual(f.value.At(i).At(j), was) {
				return withoutRows(f.PoolsSection(), pool)
			}
			return pool
		}
		prior, proposed, config = editPools(prior, thin), editPools(proposed, thin), editPools(config, thin)
		req.Config = p.encode(config)
	}
	req.PriorState, req.ProposedNewState = p.encode(p.withRecord(prior, message)), p.encode(p.withRecord(proposed, message))
}

// finish completes the SDK's plan. It leaves plan.Planned null if nothing changes.
func (p *planning) finish(resp *tfprotov5.PlanResourceChangeResponse, plan *Plan) (notices []topology.Notice, err error) {
	planned := p.overlay(p.decode(resp.PlannedState), true)
	for _, path := range resp.RequiresReplace {
		// The SDK names id in every replacement, and in a create.
		if name := dotted(path); sdk.IsObject(p.prior) && (name != "id" || len(resp.RequiresReplace) == 1) {
			plan.Replaces = append(plan.Replaces, name)
		}
	}
	planned, changes := p.withOutputs(p.withNewPools(planned))
	if plan.Planned = planned; plan.Replaces != nil {
		return nil, nil // a replacement is planned again, as a new resource
	}
	for _, f := range p.forecasts {
		if changes {
			review := f.Review()
			notices, err, plan.Replaces = append(notices, review.Notices...), errors.Join(err, review.Err), append(plan.Replaces, review.Replaces...)
		}
		notices, plan.Deleted = append(notices, f.Notices()...), append(plan.Deleted, f.SurelyDeleted()...)
	}
	if f, ok := p.whole(); ok && changes {
		p.sight.Removed = f.Removals()
	}
	for _, path := range plan.Replaces {
		resp.RequiresReplace = append(resp.RequiresReplace, attributePath(path))
	}
	switch {
	case !changes:
		plan.Planned = cty.NullVal(p.t)
	case plan.Replaces != nil:
		return nil, err
	case err == nil:
		err = p.checkIdleNodeConfig(planned)
	}
	return notices, err
}

// withNewPools leaves open the provider's Computed attributes in each pool that an update creates.
func (p *planning) withNewPools(planned cty.Value) cty.Value {
	f, ok := p.whole()
	if !ok || f.PoolsSection() == nil || f.PoolsSection().Role != topology.Pools || !f.WritesPools() || !sdk.IsObject(p.prior) {
		return planned
	}
	blocks, stored := sdk.Pools(p.config), sdk.Pools(p.aligned)
	return editPools(planned, func(j int, pool cty.Value) cty.Value {
		if j >= len(blocks) || j < len(stored) && text(stored[j], "name") != "" {
			return pool
		}
		return withOwnUnknown(f.PoolsSection(), nestedBlock(p.block, topology.PoolsAttribute), pool, blocks[j])
	})
}

// withOutputs plans the library's attributes that are not rows, and reports whether anything changes.
func (p *planning) withOutputs(planned cty.Value) (_ cty.Value, changes bool) {
	f, ok := p.whole()
	if !ok {
		return planned, !equivalent(p.prior, planned)
	}
	for _, name := range []string{topology.RecordAttribute, topology.UndeclaredAttribute, topology.DefaultPoolAttribute} {
		if sdk.IsObject(p.prior) {
			planned = with(planned, name, sdk.Descend(p.prior, name))
		}
	}
	undeclares := f.Undeclaring() != nil
	if !undeclares && sameRows(f) && len(f.Moved) == 0 && sameOwn(f.Top, p.prior, planned) {
		return planned, false
	}
	planned = with(p.withRecord(planned, topology.InPrivateState), topology.UndeclaredAttribute, cty.ListValEmpty(cty.String))
	if undeclares {
		// Only an apply can change the record, and only a difference brings one about.
		planned = withUnknown(planned, topology.RecordAttribute)
	}
	planned = p.withGroups(planned)
	planned = p.withFollowers(f, planned)
	mayRemove := !sdk.Descend(p.config, topology.RemoveDefaultPoolAttribute).IsKnown() && p.t.HasAttribute(topology.RemoveDefaultPoolAttribute)
	if path := topology.NodeConfigAttribute; mayRemove && sdk.IsObject(p.prior) && !equivalent(sdk.Descend(p.prior, path), sdk.Descend(planned, path)) {
		planned = withUnknown(planned, path) // nothing is reset in a pool that is deleted
	}
	removes := mayRemove || Plan{Prior: p.prior, Planned: planned}.RemovesDefaultPool()
	if removes || text(p.prior, topology.DefaultPoolAttribute) == "" || f.ChangesDefaultPool() {
		planned = withUnknown(planned, topology.DefaultPoolAttribute)
	}
	if removes && !f.WritesPools() {
		planned = withUnknown(planned, topology.PoolsAttribute)
	}
	return planned, true
}

// withGroups plans the provider's list of a pool's instance groups, of which there is one in each zone.
func (p *planning) withGroups(planned cty.Value) cty.Value {
	const groups, zones = "managed_instance_group_urls", "node_locations"
	moves := func(before, after cty.Value) bool {
		return sdk.IsObject(before) && !equivalent(sdk.Descend(before, zones), sdk.Descend(after, zones))
	}
	all, stored := moves(p.prior, planned), poolsByName(p.prior)
	if all {
		planned = withUnknown(planned, groups)
	}
	return editPools(planned, func(_ int, pool cty.Value) cty.Value {
		if all || moves(stored[text(pool, "name")], pool) {
			return withUnknown(pool, groups)
		}
		return pool
	})
}

// withFollowers leaves open the unwritten rows that follow an attribute of the provider's which changes.
func (p *planning) withFollowers(f forecast, planned cty.Value) cty.Value {
	top := f.Top.Row
	changes := func(name string) bool {
		return top.Index(name) < 0 && p.t.HasAttribute(name) && !equivalent(sdk.Descend(p.prior, name), sdk.Descend(planned, name))
	}
	for i, row := range top.Fields {
		if row.Blank(f.Config.At(i)) && slices.ContainsFunc(row.Follows, changes) {
			planned = withUnknown(planned, row.Name)
		}
	}
	return planned
}

func sameRows(f forecast) bool {
	for i := range f.Top.Row.Fields {
		forecast, prior := f.value.At(i), f.Prior.At(i)
		if f.Top.Sections[i].ListsPools() && forecast.State == meaning.Known && len(forecast.Items)+len(prior.Items) == 0 {
			continue
		}
		if f.Top.Sections[i].ListsPools() && forecast.State == meaning.Known {
			forecast, prior = meaning.Group(forecast.Items), meaning.Group(prior.Items)
		}
		if !reflect.DeepEqual(forecast, prior) {
			return false
		}
	}
	return true
}

// checkIdleNodeConfig refuses an edit to the provider's own attributes in a node_config that stands for no pool.
func (p *planning) checkIdleNodeConfig(planned cty.Value) error {
	f, ok := p.whole()
	if !ok || !f.DefaultPoolGone() || f.NodeConfigIsUnsure() {
		return nil
	}
	site, ok := f.NodeConfig()
	if after := sdk.Descend(planned, site.Path); ok && sdk.IsObject(after) && !sameOwn(site.Section, sdk.Descend(p.prior, site.Path), after) {
		return topology.EditWithoutDefaultPool(topology.NodeConfigAttribute)
	}
	return nil
}

// RemovesDefaultPool reports whether the plan turns on the provider's attribute for that.
func (p Plan) RemovesDefaultPool() bool {
	const flag = topology.RemoveDefaultPoolAttribute
	return sdk.Descend(p.Planned, flag).RawEquals(cty.True) && !sdk.Descend(p.Prior, flag).RawEquals(cty.True)
}

// deletesDefaultPool reports whether that deletes a pool, which takes one that this resource made.
func (p Plan) deletesDefaultPool() bool { return p.RemovesDefaultPool() && p.Record.MadeDefaultPool }

// check compares a plan with the others of its run, and then gives it to the resource's own check.
func (s *Server) check(resourceType string, table *topology.Resource, plan Plan) ([]topology.Notice, error) {
	id := text(plan.Prior, "id")
	if plan.deletesDefaultPool() && plan.Replaces == nil && !slices.Contains(plan.Deleted, topology.DefaultPoolName) {
		plan.Deleted = append(plan.Deleted, topology.DefaultPoolName)
	}
	var problems []error
	switch {
	case table == nil, plan.Planned.IsNull(), plan.Replaces != nil:
	case table.Kind == topology.NodePool:
		problems = append(problems, s.custody.note(id, false))
	default:
		for _, name := range plan.Deleted {
			problems = append(problems, s.custody.note(id+"/nodePools/"+name, true))
		}
	}
	if err := errors.Join(problems...); err != nil || s.options.Managed[resourceType] == nil {
		return nil, err
	}
	return s.options.Managed[resourceType](plan)
}
