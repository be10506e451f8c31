package sdk

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// ServerOptions is container.ServerOptions.
type ServerOptions struct {
	WarnByPoolName      bool
	PlanEffectiveTaints bool
	ResetOnRemoval      func() bool
}

type server struct {
	tfprotov5.ProviderServer
	mounts  map[string][]Mount
	options ServerOptions

	mu    sync.Mutex
	types map[string]cty.Type
}

// NewServer wraps inner. The mounts are listed by resource type.
func NewServer(inner tfprotov5.ProviderServer, mounts map[string][]Mount, options ServerOptions) tfprotov5.ProviderServer {
	return &server{ProviderServer: inner, mounts: mounts, options: options}
}

func (s *server) resets(resourceType string) bool {
	return s.mounts[resourceType] != nil && s.options.ResetOnRemoval != nil && s.options.ResetOnRemoval()
}

func (s *server) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	resp, err := s.planWithResets(ctx, req)
	if err != nil || resp == nil || s.mounts[req.TypeName] == nil || !s.options.WarnByPoolName && !s.options.PlanEffectiveTaints {
		return resp, err
	}
	// Most plans change nothing, and decoding a large cluster is slow.
	if failed(resp.Diagnostics) || len(resp.RequiresReplace) > 0 || resp.PlannedState == nil || req.PriorState == nil ||
		bytes.Equal(resp.PlannedState.MsgPack, req.PriorState.MsgPack) {
		return resp, nil
	}
	if err := s.annotate(ctx, req, resp); err != nil {
		resp.Diagnostics = append(resp.Diagnostics, failure(err)...)
	}
	return resp, nil
}

func (s *server) planWithResets(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	m := readPrivate(req.PriorPrivate)
	if len(m.Written) == 0 || !s.resets(req.TypeName) {
		return s.ProviderServer.PlanResourceChange(ctx, req)
	}
	edited := *req
	var err error
	if edited.ProposedNewState, m.Deferred, err = s.proposeResets(ctx, req, m.Written); err != nil {
		return &tfprotov5.PlanResourceChangeResponse{Diagnostics: failure(err)}, nil
	}
	resp, err := s.ProviderServer.PlanResourceChange(ctx, &edited)
	if resp != nil {
		// The SDK builds private state afresh whenever there is a diff.
		resp.PlannedPrivate = writePrivate(resp.PlannedPrivate, m)
	}
	return resp, err
}

func (s *server) proposeResets(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest, written []string) (*tfprotov5.DynamicValue, []string, error) {
	r, err := s.reader(ctx, req, req.ProposedNewState)
	if r == nil {
		return req.ProposedNewState, nil, err
	}
	proposed, deferred := r.withResets(s.mounts[req.TypeName], written)
	packed, err := msgpack.Marshal(proposed, r.state().Type())
	return &tfprotov5.DynamicValue{MsgPack: packed}, deferred, err
}

// annotate adds what the SDK's plan of an update cannot show: warnings by pool
// name, and that effective_taints will change.
func (s *server) annotate(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest, resp *tfprotov5.PlanResourceChangeResponse) error {
	r, err := s.reader(ctx, req, resp.PlannedState)
	if r == nil {
		return err
	}
	var stale []string
	for _, m := range s.mounts[req.TypeName] {
		if m.Kind == topology.SingleBlock {
			continue
		}
		in := r.Proposed(m.Resource, "", false)
		if s.options.PlanEffectiveTaints {
			stale = append(stale, in.StaleOutputs()...)
		}
		if s.options.WarnByPoolName {
			for _, notice := range in.Notices() {
				resp.Diagnostics = append(resp.Diagnostics, &tfprotov5.Diagnostic{
					Severity: tfprotov5.DiagnosticSeverityWarning, Summary: notice.Summary, Detail: notice.Detail,
				})
			}
		}
	}
	if len(stale) == 0 {
		return nil
	}
	planned := r.plan()
	for _, path := range stale {
		planned = replaceAt(planned, path, func(v cty.Value) cty.Value { return cty.UnknownVal(v.Type()) })
	}
	packed, err := msgpack.Marshal(planned, r.state().Type())
	resp.PlannedState = &tfprotov5.DynamicValue{MsgPack: packed}
	return err
}

// reader decodes a plan request's values. It returns nil unless the request is for an update.
func (s *server) reader(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest, plan *tfprotov5.DynamicValue) (*Reader, error) {
	prior, err := s.decode(ctx, req.TypeName, req.PriorState)
	if err != nil || !isObject(prior[0]) {
		return nil, err
	}
	values, err := s.decode(ctx, req.TypeName, req.Config, plan)
	if err != nil || !isObject(values[0]) || !isObject(values[1]) {
		return nil, err
	}
	return newRawReader(values[0], values[1], prior[0]), nil
}

func (s *server) ApplyResourceChange(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	resp, err := s.ProviderServer.ApplyResourceChange(ctx, req)
	if resp == nil || !s.resets(req.TypeName) {
		return resp, err
	}
	before := readPrivate(req.PlannedPrivate)
	after := privateState{Written: before.Written}
	if err == nil && !failed(resp.Diagnostics) {
		config, err := s.decode(ctx, req.TypeName, req.Config)
		if err != nil {
			resp.Diagnostics = append(resp.Diagnostics, failure(err)...)
			return resp, nil
		}
		written := newRawReader(config[0], cty.NilVal, cty.NilVal).writtenIDs(s.mounts[req.TypeName])
		after.Written = slices.Compact(slices.Sorted(slices.Values(append(written, before.Deferred...))))
	}
	resp.Private = writePrivate(resp.Private, after)
	return resp, err
}

func failed(diagnostics []*tfprotov5.Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d *tfprotov5.Diagnostic) bool { return d.Severity == tfprotov5.DiagnosticSeverityError })
}

func (s *server) decode(ctx context.Context, resourceType string, packed ...*tfprotov5.DynamicValue) ([]cty.Value, error) {
	t, err := s.typeOf(ctx, resourceType)
	if err != nil {
		return nil, err
	}
	values := make([]cty.Value, len(packed))
	for i, p := range packed {
		values[i] = cty.NullVal(t)
		if p != nil && len(p.MsgPack) > 0 {
			if values[i], err = msgpack.Unmarshal(p.MsgPack, t); err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}

func (s *server) typeOf(ctx context.Context, resourceType string) (cty.Type, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.types == nil {
		resp, err := s.GetProviderSchema(ctx, &tfprotov5.GetProviderSchemaRequest{})
		if err != nil {
			return cty.NilType, err
		}
		s.types = map[string]cty.Type{}
		for name := range s.mounts {
			// The two type systems share their JSON form.
			var t cty.Type
			if text, err := json.Marshal(resp.ResourceSchemas[name].ValueType()); err == nil && t.UnmarshalJSON(text) == nil {
				s.types[name] = t
			}
		}
	}
	t, ok := s.types[resourceType]
	if !ok {
		return cty.NilType, fmt.Errorf("cannot read the schema of %s", resourceType)
	}
	return t, nil
}

func failure(err error) []*tfprotov5.Diagnostic {
	return []*tfprotov5.Diagnostic{{
		Severity: tfprotov5.DiagnosticSeverityError, Summary: "Cannot read the resource for its plan", Detail: err.Error(),
	}}
}
