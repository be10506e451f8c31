package server

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

// This file shows a resource's check every plan that destroys it.

// GetProviderSchema implements [tfprotov5.ProviderServer]. Terraform plans a destroy with a provider only if that asks.
func (s *Server) GetProviderSchema(ctx context.Context, req *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	resp, err := s.GRPCProviderServer.GetProviderSchema(ctx, req)
	if err == nil && resp.ServerCapabilities != nil {
		resp.ServerCapabilities.PlanDestroy = true
	}
	return resp, err
}

// GetMetadata implements [tfprotov5.ProviderServer].
func (s *Server) GetMetadata(ctx context.Context, req *tfprotov5.GetMetadataRequest) (*tfprotov5.GetMetadataResponse, error) {
	resp, err := s.GRPCProviderServer.GetMetadata(ctx, req)
	if err == nil && resp.ServerCapabilities != nil {
		resp.ServerCapabilities.PlanDestroy = true
	}
	return resp, err
}

// refusalKey is where a plan's private state says why the resource must not be destroyed. Under -replace and
// replace_triggered_by, that is all of the old resource that the plan of the new one is given.
const refusalKey = "gkeshim_refusal"

// withRefusal returns a plan's private state with what the check would say to a destroy.
func (s *Server) withRefusal(private []byte, resourceType string, plan Plan) []byte {
	var refusal json.RawMessage
	if check := s.options.Managed[resourceType]; check != nil {
		if _, err := check(Plan{Prior: plan.Prior, Planned: cty.NullVal(plan.Prior.Type()), Record: plan.Record}); err != nil {
			refusal, _ = json.Marshal(err.Error()) // a string always encodes
		}
	}
	return withEntry(private, refusalKey, refusal)
}

// refusalIn returns the error that withRefusal stored.
func refusalIn(private []byte) error {
	var refusal string
	if json.Unmarshal(entry(private, refusalKey), &refusal) != nil {
		return nil //nolint:nilerr // There is no such entry.
	}
	return errors.New(refusal)
}
