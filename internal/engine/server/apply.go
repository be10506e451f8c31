package server

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// ApplyResourceChange implements [tfprotov5.ProviderServer].
func (s *Server) ApplyResourceChange(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	c := s.call(req.TypeName)
	if c == nil {
		return s.GRPCProviderServer.ApplyResourceChange(ctx, req)
	}
	prior, planned, config := c.decode(req.PriorState), c.decode(req.PlannedState), c.decode(req.Config)
	if c.err == nil && !sdk.IsObject(planned) {
		return s.GRPCProviderServer.ApplyResourceChange(ctx, req)
	}
	record, edited := c.openRecord(prior, req.PlannedPrivate), *req
	edited.PlannedPrivate = withEntry(withEntry(req.PlannedPrivate, refusalKey, nil), sightKey, nil)
	if sdk.IsObject(prior) || s.options.Managed[req.TypeName] != nil {
		// A provider with its own Create names a new cluster's pools itself.
		planned = c.withNames(planned)
	}
	refusal := checkStillWritten(config, prior, planned, record)
	var ignored topology.IDs
	seen := sightIn(req.PlannedPrivate)
	if seen.Ignored != nil {
		config = asPlanned(config, prior, planned, seen.Ignored)
		if ignored = c.ignoredPools(config); standsForNoBlocks(config, ignored, record) {
			config = withoutPools(config)
		}
		edited.Config = c.encode(config)
	}
	record, _ = sparing(record, ignored)
	aligned, moved, err := c.align(prior, sdk.PoolKeys(planned), record)
	message := s.message(c, record, moved)
	message.Told.Ignored, message.Told.Removed = ignored, seen.Removed
	message.Told.DeletesDefaultPool = Plan{Prior: prior, Planned: planned, Record: record}.deletesDefaultPool()
	edited.PriorState, edited.PlannedState = c.encode(c.withRecord(aligned, message.String())), c.encode(c.withRecord(planned, message.String()))
	if problems := slices.Concat(failure(refusal), failure(err), failure(c.err)); len(problems) > 0 {
		return &tfprotov5.ApplyResourceChangeResponse{NewState: req.PriorState, Private: edited.PlannedPrivate, Diagnostics: problems}, nil
	}
	resp, err := s.GRPCProviderServer.ApplyResourceChange(ctx, &edited)
	state := cty.NilVal
	if err == nil {
		state = c.decode(resp.NewState)
	}
	if !sdk.IsObject(state) {
		return resp, err
	}
	reader, answer := sdk.NewRawReader(config, aligned, message), sdk.ParseMessage(text(state, topology.RecordAttribute))
	next, finished := answer.Record, !failed(resp.Diagnostics)
	if answer.Told != nil || !answer.Current() {
		// No callback has written a record: the provider failed first, or has tables of single blocks.
		next = c.nextRecord(reader, record, finished)
	}
	reread := answer.Reread || !finished && sdk.IsObject(prior) && c.table() != nil
	interrupted := !finished && sdk.IsObject(prior) && next.Failures > record.Failures
	if interrupted {
		state = c.rolledBack(state, prior, aligned, planned, next)
	}
	resp.NewState, resp.Private = c.encode(c.settled(state, next, planned)), withRecord(resp.Private, next)
	if reread {
		s.readAgain(ctx, req, resp)
	}
	resp.Diagnostics = append(resp.Diagnostics, failure(c.err)...)
	return resp, nil
}

// withNames names the new pools that have a name_prefix, or not even that.
func (c *call) withNames(planned cty.Value) cty.Value {
	if table := c.table(); table == nil || table.PoolsSection() == nil || table.PoolsSection().Role != topology.Pools {
		return planned
	}
	return editPools(planned, func(_ int, pool cty.Value) cty.Value {
		if text(pool, "name") != "" {
			return pool
		}
		return with(pool, "name", cty.StringVal(sdk.NewPoolName(text(pool, "name_prefix"))))
	})
}

// nextRecord works out the record after an apply from its configuration.
func (c *call) nextRecord(reader *sdk.Reader, before topology.Record, finished bool) topology.Record {
	next := before.Clone()
	if next.Failures++; finished {
		next.Written, next.Began, next.Failures = topology.IDs{}, "", 0
	}
	for _, m := range c.mounts {
		for _, path := range reader.Occurrences(m) {
			switch in, err := reader.Proposed(m.Resource, path); {
			case err != nil:
			case finished:
				maps.Copy(next.Written, in.Applied().Written)
			case m.Kind == topology.SingleBlock:
				// No read of such a block would tell what GKE took.
				maps.Copy(next.Written, in.Interrupted(nil).Attempted)
			default:
				maps.Copy(next.Attempted, in.Interrupted(nil).Attempted)
			}
		}
	}
	return next
}

// rolledBack returns the state of a failed update with its prior rows and pools, in their old order,
// and the pools that it created. The SDK stores each set as it was planned, whatever the provider did.
func (c *call) rolledBack(state, prior, aligned, planned cty.Value, record topology.Record) cty.Value {
	table := c.table()
	if table == nil {
		return state
	}
	for name, was := range prior.AsValueMap() {
		// Setting a null back makes it a zero.
		if table.Top.Row.Index(name) >= 0 || was.IsNull() && equivalent(was, state.GetAttr(name)) {
			state = with(state, name, was)
		}
	}
	for _, name := range []string{topology.UndeclaredAttribute, topology.DefaultPoolAttribute} {
		state = with(state, name, sdk.Descend(prior, name))
	}
	pools, before := sdk.Pools(prior), poolsByName(aligned)
	for _, pool := range sdk.Pools(planned) {
		// A pool that is made again has a blank in the aligned state, as a new one has.
		name := text(pool, "name")
		if _, existed := before[name]; !existed && record.Unproven[name] {
			pools = append(slices.DeleteFunc(pools, func(old cty.Value) bool { return text(old, "name") == name }), cty.UnknownAsNull(pool))
		}
	}
	if len(pools) == 0 {
		return state
	}
	return with(state, topology.PoolsAttribute, cty.ListVal(pools))
}

// readAgain brings the state of an update up to what GKE holds, so that the next
// plan is true even without a refresh. If that fails, the state stays as it is.
func (s *Server) readAgain(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest, resp *tfprotov5.ApplyResourceChangeResponse) {
	read, err := s.ReadResource(ctx, &tfprotov5.ReadResourceRequest{
		TypeName: req.TypeName, CurrentState: resp.NewState, Private: resp.Private, ProviderMeta: req.ProviderMeta, CurrentIdentity: resp.NewIdentity,
	})
	if err != nil || failed(read.Diagnostics) {
		return
	}
	c := s.call(req.TypeName)
	state := c.decode(read.NewState)
	if text(state, topology.DefaultPoolAttribute) == string(topology.DefaultPoolAbsent) {
		// It may show another pool by now, which the plan has not said.
		state = with(state, topology.NodeConfigAttribute, sdk.Descend(c.decode(resp.NewState), topology.NodeConfigAttribute))
	}
	if sdk.IsObject(state) {
		resp.NewState, resp.Private = c.encode(state), read.Private
	}
}
