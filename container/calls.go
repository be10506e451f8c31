package container

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/googleapis/gax-go/v2"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"

	"github.com/gkeshim/gkeshim/internal/retry"
)

// fetchAttempts bounds the retries of a read that gets no answer, so that a
// wrong endpoint fails in seconds and not at the deadline.
const fetchAttempts = 6

// Fetch makes a read, given as the Do method of a generated call. It retries a
// 429 until ctx ends, and a server error or a broken connection a few times.
func Fetch[T any](ctx context.Context, do func(...googleapi.CallOption) (*T, error)) (*T, error) {
	unanswered := 0
	return repeat(ctx, do, func(err error) bool {
		if retry.Unanswered(err) {
			unanswered++
			return unanswered < fetchAttempts
		}
		return retry.Busy(err)
	})
}

// Start makes a write, given as the Do method of a generated call, and returns
// its operation. It retries a busy cluster and a 429 until ctx ends. It never
// repeats a write that got no answer, since that may have had its effect.
func Start[T any](ctx context.Context, do func(...googleapi.CallOption) (*T, error)) (*T, error) {
	return repeat(ctx, do, retry.Busy)
}

func repeat[T any](ctx context.Context, do func(...googleapi.CallOption) (*T, error), again func(error) bool) (reply *T, err error) {
	err = retry.While(ctx, again, func() error {
		reply, err = do()
		return err
	})
	return reply, err
}

// Wait polls an operation on a cluster until it is done or ctx ends, and returns
// its failure. The cluster is "projects/P/locations/L/clusters/C".
func Wait(ctx context.Context, client *gke.Service, cluster string, op *gke.Operation) error {
	if client == nil || op == nil {
		return errors.New("container.Wait needs a client and an operation")
	}
	location, _, _ := strings.Cut(cluster, "/clusters/")
	name := op.Name
	poll := client.Projects.Locations.Operations.Get(location + "/operations/" + name).Context(ctx)
	for pauses := (gax.Backoff{Initial: 5 * time.Millisecond, Multiplier: 3, Max: 10 * time.Second}); op.Status != "DONE"; {
		err := gax.Sleep(ctx, pauses.Pause())
		if err == nil {
			op, err = Fetch(ctx, poll.Do)
		}
		if err != nil {
			// Not wrapped: the status of a poll must not be taken for that of the write.
			return fmt.Errorf("waiting for operation %s: %s", name, err.Error())
		}
	}
	if op.Error != nil {
		return fmt.Errorf("operation %s failed: %s", name, cmp.Or(op.Error.Message, op.StatusMessage))
	}
	return nil
}
