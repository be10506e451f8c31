package expand

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/calls"
)

// Caller makes the calls of an update with a provider's own HTTP client, headers
// and waiter, so that the provider needs no code for each call. T is NodePool or
// Cluster and Op is Operation, both of container/v1 or both of container/v1beta1.
type Caller[T, Op any] struct {
	// Client authenticates the calls. It needs no container.Transport.
	Client *http.Client
	// URL is that of the pool or cluster, such as
	// "https://container.googleapis.com/v1/projects/P/locations/L/clusters/C".
	URL string
	// Header goes with every call.
	Header http.Header
	// Wait waits for an operation to end, and returns its failure.
	Wait func(*Op) error
	// Edit, if set, can change each request before it is sent, as with [Amend].
	Edit func(Request) (Request, error)
}

// Update is the function [Update] with the Caller's calls. It makes none once ctx
// has ended or the resource's update timeout has passed.
//
// Given the names of top-level blocks, such as "cluster_autoscaling", it updates
// only those, so that a provider can place them among its own requests. A later
// Update finds nothing left to send for a block that is done.
func (c Caller[T, Op]) Update(ctx context.Context, table container.Table, d *schema.ResourceData, blocks ...string) diag.Diagnostics {
	if d == nil {
		return diag.Errorf("Caller.Update needs a ResourceData")
	}
	ctx, cancel := context.WithTimeout(ctx, d.Timeout(schema.TimeoutUpdate))
	defer cancel()
	get := func() (*T, error) {
		if c.Client == nil || c.Wait == nil {
			return nil, errors.New("an expand.Caller needs both Client and Wait")
		}
		client, name := c.client()
		return calls.Get[T](ctx, client, name)
	}
	return update(ctx, table, d, get, func(r Request) error { return c.send(ctx, r) }, blocks)
}

func (c Caller[T, Op]) send(ctx context.Context, r Request) (err error) {
	if c.Edit != nil {
		if r, err = c.Edit(r); err != nil {
			return err
		}
	}
	call, err := r.call()
	if err != nil {
		return err
	}
	client, name := c.client()
	cluster, _, _ := strings.Cut(name, "/nodePools/")
	op, err := calls.Start[Op](ctx, client, call, cluster, r.Pool, r.Body)
	if err != nil {
		return err
	}
	return calls.AfterWrite(c.Wait(op))
}

// client splits the URL into the endpoint and the name of the pool or cluster.
func (c Caller[T, Op]) client() (client calls.Client, name string) {
	endpoint, name, _ := strings.Cut(c.URL, "/projects/")
	return calls.Client{HTTP: c.Client, Endpoint: endpoint, Header: c.Header}, "projects/" + name
}
