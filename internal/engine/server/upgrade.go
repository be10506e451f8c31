package server

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
)

// UpgradeResourceState implements [tfprotov5.ProviderServer]. Terraform asks this in every run, and
// the SDK rebuilds a type for each block of the state. One that needs no upgrade is only converted.
func (s *Server) UpgradeResourceState(ctx context.Context, req *tfprotov5.UpgradeResourceStateRequest) (*tfprotov5.UpgradeResourceStateResponse, error) {
	if c := s.call(req.TypeName); c != nil && c.err == nil && req.Version == c.version && !hasWriteOnly(c.block) {
		if state, ok := currentState(req.RawState, c.t); ok {
			if packed := c.encode(state); c.err == nil {
				return &tfprotov5.UpgradeResourceStateResponse{UpgradedState: packed}, nil
			}
		}
	}
	return s.GRPCProviderServer.UpgradeResourceState(ctx, req)
}

// hasWriteOnly reports whether the SDK would blank an attribute of the state.
func hasWriteOnly(block *tfprotov5.SchemaBlock) bool {
	return slices.ContainsFunc(block.Attributes, func(a *tfprotov5.SchemaAttribute) bool { return a.WriteOnly }) ||
		slices.ContainsFunc(block.BlockTypes, func(b *tfprotov5.SchemaNestedBlock) bool { return hasWriteOnly(b.Block) })
}

// currentState returns a stored state if the SDK would find nothing to add, drop, convert or round in it.
func currentState(raw *tfprotov5.RawState, t cty.Type) (cty.Value, bool) {
	if raw == nil || len(raw.Flatmap) > 0 {
		return cty.NilVal, false
	}
	var attributes map[string]any
	decoder := json.NewDecoder(bytes.NewReader(raw.JSON))
	decoder.UseNumber()
	if decoder.Decode(&attributes) != nil || len(bytes.TrimSpace(raw.JSON[decoder.InputOffset():])) > 0 {
		return cty.NilVal, false
	}
	return exactly(t, attributes)
}

// exactly converts decoded JSON that has just the shape of a type.
func exactly(t cty.Type, v any) (_ cty.Value, ok bool) {
	switch v := v.(type) {
	case nil:
		// The SDK makes a null list of blocks empty.
		return cty.NullVal(t), !t.IsCollectionType() || !t.ElementType().IsObjectType()
	case bool:
		return cty.BoolVal(v), t == cty.Bool
	case string:
		return cty.StringVal(v), t == cty.String
	case json.Number:
		// Unless the resource says otherwise, the SDK rounds to a float64.
		rounded, _ := v.Float64()
		n, err := cty.ParseNumberVal(v.String())
		return n, t == cty.Number && err == nil && strconv.FormatFloat(rounded, 'f', -1, 64) == v.String()
	case []any:
		if !t.IsListType() && !t.IsSetType() {
			return cty.NilVal, false
		}
		elements := make([]cty.Value, len(v))
		for i, element := range v {
			if elements[i], ok = exactly(t.ElementType(), element); !ok {
				return cty.NilVal, false
			}
		}
		return sdk.SequenceOf(t, elements), true
	case map[string]any:
		return entriesExactly(t, v)
	default:
		return cty.NilVal, false
	}
}

func entriesExactly(t cty.Type, entries map[string]any) (_ cty.Value, ok bool) {
	if !t.IsMapType() && (!t.IsObjectType() || len(t.AttributeTypes()) != len(entries)) {
		return cty.NilVal, false
	}
	values := make(map[string]cty.Value, len(entries))
	for name, entry := range entries {
		if t.IsMapType() {
			values[name], ok = exactly(t.ElementType(), entry)
		} else if ok = t.HasAttribute(name); ok {
			values[name], ok = exactly(t.AttributeType(name), entry)
		}
		if !ok {
			return cty.NilVal, false
		}
	}
	if t.IsMapType() {
		return sdk.MapOf(t, values), true
	}
	return cty.ObjectVal(values), true
}
