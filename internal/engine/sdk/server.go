package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

// ServerOptions is container.ServerOptions.
type ServerOptions struct {
	WarnByPoolName      bool
	PlanEffectiveTaints bool
	SkipUnchangedPools  bool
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

func (s *server) ApplyResourceChange(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	resp, err := s.ProviderServer.ApplyResourceChange(ctx, req)
	if resp != nil && failed(resp.Diagnostics) && s.mounts[req.TypeName] != nil {
		s.rollBackSets(ctx, req, resp)
	}
	if resp == nil || !s.resets(req.TypeName) {
		return resp, err
	}
	before := readPrivate(req.PlannedPrivate)
	after := privateState{Written: before.Written}
	if err == nil && !failed(resp.Diagnostics) {
		c := s.codec(ctx, req.TypeName)
		config := c.decode(req.Config)
		if c.err != nil {
			resp.Diagnostics = append(resp.Diagnostics, failure(c.err)...)
			return resp, nil //nolint:nilerr // Terraform shows an error to the user as a diagnostic.
		}
		written := newRawReader(config, cty.NilVal, cty.NilVal).writtenIDs(s.mounts[req.TypeName])
		after.Written = slices.Compact(slices.Sorted(slices.Values(append(written, before.Deferred...))))
	}
	resp.Private = writePrivate(resp.Private, after)
	return resp, err
}

func failed(diagnostics []*tfprotov5.Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d *tfprotov5.Diagnostic) bool { return d.Severity == tfprotov5.DiagnosticSeverityError })
}

// codec converts one resource's values. It remembers them, since decoding a large cluster is slow.
type codec struct {
	t      cty.Type
	values map[*tfprotov5.DynamicValue]cty.Value
	err    error
}

func (s *server) codec(ctx context.Context, resourceType string) *codec {
	t, err := s.typeOf(ctx, resourceType)
	return &codec{t, map[*tfprotov5.DynamicValue]cty.Value{}, err}
}

// decode returns null after any error.
func (c *codec) decode(packed *tfprotov5.DynamicValue) cty.Value {
	v, known := c.values[packed]
	if !known && c.err == nil && packed != nil && len(packed.MsgPack) > 0 {
		if v, c.err = msgpack.Unmarshal(packed.MsgPack, c.t); c.err != nil {
			return cty.NilVal
		}
		c.values[packed] = v
	}
	return v
}

func (c *codec) encode(v cty.Value) *tfprotov5.DynamicValue {
	packed := new(tfprotov5.DynamicValue)
	if c.err == nil {
		packed.MsgPack, c.err = msgpack.Marshal(v, c.t)
		c.values[packed] = v
	}
	return packed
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
