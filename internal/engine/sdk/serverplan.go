package sdk

import (
	"bytes"
	"context"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// planCall is one plan on its way through the wrapper.
type planCall struct {
	*codec
	mounts []Mount
	// request is Terraform's, and edited is what the SDK gets.
	request, edited tfprotov5.PlanResourceChangeRequest
}

func (s *server) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	if s.mounts[req.TypeName] == nil {
		return s.ProviderServer.PlanResourceChange(ctx, req)
	}
	p := planCall{s.codec(ctx, req.TypeName), s.mounts[req.TypeName], *req, *req}
	m := readPrivate(req.PriorPrivate)
	resets := len(m.Written) > 0 && s.resets(req.TypeName)
	if resets {
		m.Deferred = p.proposeResets(m.Written)
	}
	var resp *tfprotov5.PlanResourceChangeResponse
	if s.options.SkipUnchangedPools {
		resp = p.planSkipping(ctx, s.ProviderServer)
	}
	if p.err != nil {
		return &tfprotov5.PlanResourceChangeResponse{Diagnostics: failure(p.err)}, nil //nolint:nilerr // Terraform shows an error to the user as a diagnostic.
	}
	var err error
	if resp == nil {
		resp, err = s.ProviderServer.PlanResourceChange(ctx, &p.edited)
	}
	if resp != nil && resets {
		// The SDK builds private state afresh whenever there is a diff.
		resp.PlannedPrivate = writePrivate(resp.PlannedPrivate, m)
	}
	if err != nil || resp == nil || resp.PlannedState == nil || req.PriorState == nil {
		return resp, err
	}
	if bytes.Equal(resp.PlannedState.MsgPack, req.PriorState.MsgPack) {
		return resp, nil
	}
	if (s.options.WarnByPoolName || s.options.PlanEffectiveTaints) && !failed(resp.Diagnostics) && len(resp.RequiresReplace) == 0 {
		p.annotate(resp, s.options)
	}
	if p.err != nil {
		resp.Diagnostics = append(resp.Diagnostics, failure(p.err)...)
	}
	return resp, nil
}

// reader decodes the request's values. It returns nil unless the request is for an update.
func (p *planCall) reader(config, plan *tfprotov5.DynamicValue) *Reader {
	prior := p.decode(p.request.PriorState)
	if !isObject(prior) || !isObject(p.decode(plan)) || !isObject(p.decode(config)) {
		return nil
	}
	return newRawReader(p.decode(config), p.decode(plan), prior)
}

func (p *planCall) proposeResets(written []string) (deferred []string) {
	if r := p.reader(p.request.Config, p.request.ProposedNewState); r != nil {
		var proposed cty.Value
		proposed, deferred = r.withResets(p.mounts, written)
		p.edited.ProposedNewState = p.encode(proposed)
	}
	return deferred
}

// annotate adds what the SDK's plan of an update cannot show: warnings by pool
// name, and that effective_taints will change.
func (p *planCall) annotate(resp *tfprotov5.PlanResourceChangeResponse, options ServerOptions) {
	r := p.reader(p.request.Config, resp.PlannedState)
	var stale []string
	for _, m := range p.mounts {
		if r == nil || m.Kind == topology.SingleBlock {
			continue
		}
		in := r.Proposed(m.Resource, "", false)
		if options.PlanEffectiveTaints {
			stale = append(stale, in.StaleOutputs()...)
		}
		if !options.WarnByPoolName {
			continue
		}
		for _, notice := range in.Notices() {
			resp.Diagnostics = append(resp.Diagnostics, &tfprotov5.Diagnostic{
				Severity: tfprotov5.DiagnosticSeverityWarning, Summary: notice.Summary, Detail: notice.Detail,
			})
		}
	}
	if len(stale) == 0 {
		return
	}
	planned := r.plan()
	for _, path := range stale {
		planned = replaceAt(planned, path, func(v cty.Value) cty.Value { return cty.UnknownVal(v.Type()) })
	}
	resp.PlannedState = p.encode(planned)
}
