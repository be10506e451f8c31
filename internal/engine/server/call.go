package server

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// call converts the values of one call about a resource, and keeps its first error for one check.
type call struct {
	mounts []sdk.Mount
	shape
	err error
}

// shape is a resource's schema, as the protocol has it and as a type.
type shape struct {
	block   *tfprotov5.SchemaBlock
	t       cty.Type
	version int64
}

// call returns nil for a resource type that has no table.
func (s *Server) call(resourceType string) *call {
	if s.mounts[resourceType] == nil {
		return nil
	}
	shapes, err := s.shapes()
	return &call{s.mounts[resourceType], shapes[resourceType], err}
}

func (s *Server) readShapes() (map[string]shape, error) {
	resp, err := s.GetProviderSchema(context.Background(), &tfprotov5.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	shapes := map[string]shape{}
	for name, mounts := range s.mounts {
		t := ctyType(resp.ResourceSchemas[name].ValueType())
		for _, m := range mounts {
			if err := m.CheckInstalled(t); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
		shapes[name] = shape{resp.ResourceSchemas[name].Block, t, resp.ResourceSchemas[name].Version}
	}
	return shapes, nil
}

// ctyType converts the types that an SDKv2 schema can have.
func ctyType(t tftypes.Type) cty.Type {
	switch t := t.(type) {
	case tftypes.Object:
		attributes := make(map[string]cty.Type, len(t.AttributeTypes))
		for name, t := range t.AttributeTypes {
			attributes[name] = ctyType(t)
		}
		return cty.Object(attributes)
	case tftypes.List:
		return cty.List(ctyType(t.ElementType))
	case tftypes.Set:
		return cty.Set(ctyType(t.ElementType))
	case tftypes.Map:
		return cty.Map(ctyType(t.ElementType))
	}
	switch {
	case t.Is(tftypes.Bool):
		return cty.Bool
	case t.Is(tftypes.Number):
		return cty.Number
	default:
		return cty.String
	}
}

// table returns the table of the whole resource, or nil if it has tables of single blocks only.
func (c *call) table() *topology.Resource {
	if i := slices.IndexFunc(c.mounts, func(m sdk.Mount) bool { return m.Kind != topology.SingleBlock }); i >= 0 {
		return c.mounts[i].Resource
	}
	return nil
}

// decode returns null after any error.
func (c *call) decode(packed *tfprotov5.DynamicValue) cty.Value {
	if c.err != nil || packed == nil || len(packed.MsgPack) == 0 {
		return cty.NilVal
	}
	v, err := msgpack.Unmarshal(packed.MsgPack, c.t)
	if c.err = err; err != nil {
		return cty.NilVal
	}
	return v
}

func (c *call) encode(v cty.Value) *tfprotov5.DynamicValue {
	packed := new(tfprotov5.DynamicValue)
	if c.err == nil {
		packed.MsgPack, c.err = msgpack.Marshal(v, c.t)
	}
	return packed
}

func text(v cty.Value, path string) string {
	return sdk.ScalarFromCty(meaning.String, sdk.Descend(v, path)).Str
}

func with(v cty.Value, path string, replacement cty.Value) cty.Value {
	return sdk.ReplaceAt(v, path, func(cty.Value) cty.Value { return replacement })
}

func withUnknown(v cty.Value, path string) cty.Value {
	return sdk.ReplaceAt(v, path, func(old cty.Value) cty.Value { return cty.UnknownVal(old.Type()) })
}

func failed(diagnostics []*tfprotov5.Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d *tfprotov5.Diagnostic) bool { return d.Severity == tfprotov5.DiagnosticSeverityError })
}

func failure(err error) []*tfprotov5.Diagnostic {
	if err == nil {
		return nil
	}
	return []*tfprotov5.Diagnostic{{Severity: tfprotov5.DiagnosticSeverityError, Summary: err.Error()}}
}

func warnings(notices []topology.Notice) (diagnostics []*tfprotov5.Diagnostic) {
	for _, n := range notices {
		diagnostics = append(diagnostics, &tfprotov5.Diagnostic{Severity: tfprotov5.DiagnosticSeverityWarning, Summary: n.Summary, Detail: n.Detail})
	}
	return diagnostics
}

func attributePath(dotted string) *tftypes.AttributePath {
	path := tftypes.NewAttributePath()
	for step := range strings.SplitSeq(dotted, ".") {
		if i, err := strconv.Atoi(step); err == nil {
			path = path.WithElementKeyInt(i)
		} else {
			path = path.WithAttributeName(step)
		}
	}
	return path
}

func dotted(path *tftypes.AttributePath) (text string) {
	for _, step := range path.Steps() {
		text = meaning.Join(text, fmt.Sprint(step))
	}
	return text
}
