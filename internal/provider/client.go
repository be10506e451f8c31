package provider

import (
	"context"
	"errors"
	"net/http"

	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
)

// client makes GKE calls that finish. The SDK gives each context the resource's timeout.
type client struct {
	*gke.Service
	project        string
	resetOnRemoval bool
}

type call = func(...googleapi.CallOption) (*gke.Operation, error)

// status returns the HTTP status of an API error, or 0 for any other.
func status(err error) int {
	var refusal *googleapi.Error
	if errors.As(err, &refusal) {
		return refusal.Code
	}
	return 0
}

func (c *client) getPool(ctx context.Context, n name) (*gke.NodePool, error) {
	return container.Fetch(ctx, c.Projects.Locations.Clusters.NodePools.Get(n.String()).Context(ctx).Do)
}

func (c *client) getCluster(ctx context.Context, n name) (*gke.Cluster, error) {
	return container.Fetch(ctx, c.Projects.Locations.Clusters.Get(n.String()).Context(ctx).Do)
}

func (c *client) write(ctx context.Context, n name, do call) error {
	op, err := container.Start(ctx, do)
	if err != nil {
		return err
	}
	return container.Wait(ctx, c.Service, n.clusterID(), op)
}

func (c *client) remove(ctx context.Context, n name, do call) error {
	if err := c.write(ctx, n, do); status(err) != http.StatusNotFound {
		return err
	}
	return nil
}

func (c *client) sender(ctx context.Context, n name) func(expand.Request) error {
	return func(r expand.Request) error { return r.Send(ctx, c.Service, n.clusterID()) }
}
