package server

import (
	"context"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// ReadResource implements [tfprotov5.ProviderServer].
func (s *Server) ReadResource(ctx context.Context, req *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	c := s.call(req.TypeName)
	if c == nil || c.table() == nil {
		return s.GRPCProviderServer.ReadResource(ctx, req)
	}
	prior, edited := c.decode(req.CurrentState), *req
	record := c.openRecord(prior, req.Private)
	message, pools := s.message(c, record, nil), c.table().PoolsSection()
	message.Told.Refresh = true
	var aside *sdk.Aside
	if pools != nil && s.options.RowsAside[req.TypeName] {
		aside = &sdk.Aside{State: prior}
		defer aside.Lend(message)()
		prior = editPools(prior, func(_ int, pool cty.Value) cty.Value { return withoutRows(pools, pool) })
	}
	edited.CurrentState = c.encode(c.withRecord(prior, message.String()))
	if c.err != nil {
		return &tfprotov5.ReadResourceResponse{Diagnostics: failure(c.err)}, nil //nolint:nilerr // Terraform shows an error as a diagnostic.
	}
	resp, err := s.GRPCProviderServer.ReadResource(ctx, &edited)
	if err != nil || failed(resp.Diagnostics) {
		return resp, err
	}
	if state := c.decode(resp.NewState); sdk.IsObject(state) {
		if aside != nil {
			state = aside.Restore(c.table(), state)
		}
		record = sdk.ParseMessage(text(state, topology.RecordAttribute)).Record
		resp.NewState, resp.Private = c.encode(c.settled(state, record, cty.NilVal)), withRecord(resp.Private, record)
	}
	resp.Diagnostics = append(resp.Diagnostics, failure(c.err)...)
	return resp, nil
}
