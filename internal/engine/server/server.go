// Package server wraps the SDK's protocol server so that a plan is true: it plans
// the rows itself, lines inline pools up by name, and keeps the record of what was
// written in private state. It knows nothing of GKE's API.
package server

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Options is container.ServerOptions, and what package managed adds to it.
type Options struct {
	SkipUnchangedPools bool
	ResetOnRemoval     func() bool
	// RowsAside has the resource types whose Read ends in flatten, and touches no row of an inline pool before that.
	RowsAside map[string]bool
	// Managed has the resource types of package managed, each with its last look at the plan of a resource that exists.
	Managed map[string]func(Plan) ([]topology.Notice, error)
}

// Plan is what a plan does to a resource that exists.
type Plan struct {
	// Planned is null if the resource is to be destroyed.
	Prior, Planned cty.Value
	Record         topology.Record
	// Replaces has the paths of the attributes for which the resource is replaced.
	Replaces []string
	// Deleted has the names of the inline pools that the plan deletes.
	Deleted []string
}

// Server is the wrapper. It embeds the SDK's own type, so that it has every call that that has.
type Server struct {
	*schema.GRPCProviderServer
	mounts  map[string][]sdk.Mount
	options Options

	shapes  func() (map[string]shape, error)
	custody custody
}

// New is container.Wrap.
func New[Table topology.Table](server tfprotov5.ProviderServer, tables map[string]Table, options Options) (tfprotov5.ProviderServer, error) {
	inner, ok := server.(*schema.GRPCProviderServer)
	if !ok || inner == nil {
		return nil, fmt.Errorf("cannot wrap a %T: wrap the result of Provider.GRPCProvider, and give that to any mux", server)
	}
	metadata, err := inner.GetMetadata(context.Background(), &tfprotov5.GetMetadataRequest{})
	if err != nil {
		return nil, err
	}
	mounts := map[string][]sdk.Mount{}
	for key, table := range tables {
		name, parents, _ := strings.Cut(key, ".")
		if !slices.ContainsFunc(metadata.Resources, func(r tfprotov5.ResourceMetadata) bool { return r.TypeName == name }) {
			return nil, fmt.Errorf("%s: the provider has no such resource type", name)
		}
		resource, err := topology.Of(table)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		mount, err := sdk.NewMount(resource, parents)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		mounts[name] = append(mounts[name], mount)
	}
	s := &Server{GRPCProviderServer: inner, mounts: mounts, options: options}
	s.shapes = sync.OnceValues(s.readShapes)
	return s, nil
}

// ConfigureProvider implements [tfprotov5.ProviderServer].
func (s *Server) ConfigureProvider(ctx context.Context, req *tfprotov5.ConfigureProviderRequest) (*tfprotov5.ConfigureProviderResponse, error) {
	s.NewRun()
	return s.GRPCProviderServer.ConfigureProvider(ctx, req)
}

// NewRun forgets the plans that the server has seen. Terraform configures a
// provider for each run, so this is for a caller that does so only once.
func (s *Server) NewRun() { s.custody.forget() }

// message returns what to tell the callbacks.
func (s *Server) message(c *call, record topology.Record, moved topology.IDs) sdk.Message {
	resets := s.options.ResetOnRemoval == nil || s.options.ResetOnRemoval()
	told := &sdk.Told{Resets: resets, Moved: moved}
	if table := c.table(); table != nil {
		told.Table = sdk.Fingerprint(table)
	}
	return sdk.Message{Told: told, Record: record}
}
