// Package reset makes the removal of a Computed attribute plan a return to its
// default, by editing Terraform's proposal before the SDK sees it.
package reset

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/model"
)

// privateKey is part of the stored format: released state holds it.
const privateKey = "gkeshim_written"

// memory is what the wrapper keeps in private state.
type memory struct {
	// Written lists what the last successful apply had in its configuration.
	Written []string `json:"written,omitempty"`
	// Deferred goes from plan to apply: removals that must wait for the next plan.
	Deferred []string `json:"deferred,omitempty"`
}

type server struct {
	tfprotov5.ProviderServer
	resources map[string][]*model.Node
	enabled   func() bool

	mu    sync.Mutex
	types map[string]cty.Type
}

// NewServer wraps inner. Each node is a table mounted at the top of its resource.
func NewServer(inner tfprotov5.ProviderServer, resources map[string][]*model.Node, enabled func() bool) tfprotov5.ProviderServer {
	return &server{ProviderServer: inner, resources: resources, enabled: enabled}
}

func (s *server) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	m := recall(req.PriorPrivate)
	if s.resources[req.TypeName] == nil || len(m.Written) == 0 || !s.enabled() {
		return s.ProviderServer.PlanResourceChange(ctx, req)
	}
	edited := *req
	var err error
	if edited.ProposedNewState, m.Deferred, err = s.propose(ctx, req, m.Written); err != nil {
		return &tfprotov5.PlanResourceChangeResponse{Diagnostics: failure(err)}, nil
	}
	resp, err := s.ProviderServer.PlanResourceChange(ctx, &edited)
	if resp != nil {
		// The SDK builds private state afresh whenever there is a diff.
		resp.PlannedPrivate = remember(resp.PlannedPrivate, m)
	}
	return resp, err
}

func (s *server) propose(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest, written []string) (*tfprotov5.DynamicValue, []string, error) {
	values, err := s.decode(ctx, req.TypeName, req.Config, req.PriorState, req.ProposedNewState)
	if err != nil {
		return nil, nil, err
	}
	config, prior, proposed := values[0], values[1], values[2]
	if !model.IsObject(config) || !model.IsObject(prior) || !model.IsObject(proposed) {
		return req.ProposedNewState, nil, nil
	}
	p := newPlanner(written, proposed)
	for _, top := range s.resources[req.TypeName] {
		proposed = p.object(top, top.FieldsFromCty(config), prior, proposed, "")
	}
	packed, err := msgpack.Marshal(proposed, prior.Type())
	return &tfprotov5.DynamicValue{MsgPack: packed}, p.deferred, err
}

func (s *server) ApplyResourceChange(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	resp, err := s.ProviderServer.ApplyResourceChange(ctx, req)
	if resp == nil || s.resources[req.TypeName] == nil || !s.enabled() {
		return resp, err
	}
	before := recall(req.PlannedPrivate)
	failed := err != nil || slices.ContainsFunc(resp.Diagnostics, func(d *tfprotov5.Diagnostic) bool {
		return d.Severity == tfprotov5.DiagnosticSeverityError
	})
	after := memory{Written: before.Written}
	if !failed {
		values, err := s.decode(ctx, req.TypeName, req.Config)
		if err != nil {
			resp.Diagnostics = append(resp.Diagnostics, failure(err)...)
			return resp, nil
		}
		after.Written = before.Deferred
		for _, top := range s.resources[req.TypeName] {
			after.Written = appendWritten(after.Written, top, top.FieldsFromCty(values[0]), "")
		}
		after.Written = slices.Compact(slices.Sorted(slices.Values(after.Written)))
	}
	resp.Private = remember(resp.Private, after)
	return resp, err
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
		for name := range s.resources {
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
		Severity: tfprotov5.DiagnosticSeverityError, Summary: "Cannot track removed attributes", Detail: err.Error(),
	}}
}

// recall reads our entry. Private state that has none, or an unreadable one,
// remembers nothing, so nothing is reset.
func recall(private []byte) memory {
	var entries map[string]json.RawMessage
	var m memory
	if json.Unmarshal(private, &entries) != nil || json.Unmarshal(entries[privateKey], &m) != nil {
		return memory{}
	}
	return m
}

// remember stores our entry beside the SDK's.
func remember(private []byte, m memory) []byte {
	var entries map[string]json.RawMessage
	if len(private) > 0 && json.Unmarshal(private, &entries) != nil {
		return private
	}
	if entries == nil {
		entries = map[string]json.RawMessage{}
	}
	entries[privateKey], _ = json.Marshal(m) // lists of strings always encode
	updated, _ := json.Marshal(entries)
	return updated
}
