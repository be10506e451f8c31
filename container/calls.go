package container

import (
	"context"
	"errors"

	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Fetch makes a read, given as the Do method of a generated call. It retries a
// 429 until ctx ends, and a server error, a broken connection or an empty reply
// a few times. Without an error the result is never nil, and if it came through
// [Transport] it can be taken apart with no call to [Restore].
func Fetch[T any](ctx context.Context, do func(...googleapi.CallOption) (*T, error)) (*T, error) {
	return calls.Fetch(ctx, do)
}

// Start makes a write, given as the Do method of a generated call, and returns
// its operation. It retries a busy cluster and a 429 until ctx ends. It never
// repeats a write that got no answer, since that may have had its effect.
// For a create, expand.New deals with that case.
func Start[T any](ctx context.Context, do func(...googleapi.CallOption) (*T, error)) (*T, error) {
	return calls.Repeat(ctx, do, calls.Busy)
}

// Wait polls an operation on a cluster until it is done or ctx ends, and returns
// its failure. It polls through outages, and through a 404 for an operation that
// is not visible yet. The cluster is "projects/P/locations/L/clusters/C".
func Wait(ctx context.Context, client *gke.Service, cluster string, op *gke.Operation) error {
	if client == nil {
		return errors.New("container.Wait needs a client")
	}
	if wire.ObjectOf(op).Empty() {
		return errors.New("the reply has no operation to wait for")
	}
	return calls.Wait(ctx, op, client.Projects.Locations.Operations.Get(calls.OperationName(cluster, op)).Context(ctx).Do)
}
