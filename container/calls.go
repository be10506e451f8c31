package container

import (
	"context"
	"errors"
	"strings"

	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"

	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// fetchAttempts bounds the retries of a read that gets no answer, so that a
// wrong endpoint fails in seconds and not at the deadline.
const fetchAttempts = 6

// Fetch makes a read, given as the Do method of a generated call. It retries a
// 429 until ctx ends, and a server error, a broken connection or an empty reply
// a few times. Without an error the result is never nil, and if it came through
// [Transport] it can be taken apart with no call to [Restore].
func Fetch[T any](ctx context.Context, do func(...googleapi.CallOption) (*T, error)) (*T, error) {
	unanswered := 0
	reply, err := repeat(ctx, do, func(err error) bool {
		if !wire.Refused(err) {
			unanswered++
			return unanswered < fetchAttempts
		}
		return wire.Busy(err)
	})
	wire.Restore(wire.ObjectOf(reply))
	return reply, err
}

// Start makes a write, given as the Do method of a generated call, and returns
// its operation. It retries a busy cluster and a 429 until ctx ends. It never
// repeats a write that got no answer, since that may have had its effect.
// For a create, expand.New deals with that case.
func Start[T any](ctx context.Context, do func(...googleapi.CallOption) (*T, error)) (*T, error) {
	return repeat(ctx, do, wire.Busy)
}

func repeat[T any](ctx context.Context, do func(...googleapi.CallOption) (*T, error), again func(error) bool) (reply *T, err error) {
	err = wire.Retry(ctx, again, func() error {
		reply, err = wire.Answer(do)
		return err
	})
	return reply, err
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
	location, _, _ := strings.Cut(cluster, "/clusters/")
	return wire.Wait(ctx, op, client.Projects.Locations.Operations.Get(location+"/operations/"+op.Name).Context(ctx).Do)
}
