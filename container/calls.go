package container

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/googleapis/gax-go/v2"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"

	"github.com/gkeshim/gkeshim/internal/bind"
	"github.com/gkeshim/gkeshim/internal/retry"
)

// fetchAttempts bounds the retries of a read that gets no answer, so that a
// wrong endpoint fails in seconds and not at the deadline.
const fetchAttempts = 6

// Fetch makes a read, given as the Do method of a generated call. It retries a
// 429 until ctx ends, and a server error, a broken connection or an empty reply
// a few times. Without an error the result is never nil.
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
// repeats a write that got no answer, since that may have had its effect: keep
// a new resource's ID unless the error is a 4xx [googleapi.Error].
func Start[T any](ctx context.Context, do func(...googleapi.CallOption) (*T, error)) (*T, error) {
	return repeat(ctx, do, retry.Busy)
}

func repeat[T any](ctx context.Context, do func(...googleapi.CallOption) (*T, error), again func(error) bool) (reply *T, err error) {
	err = retry.While(ctx, again, func() error {
		if reply, err = do(); err == nil && empty(reflect.ValueOf(reply)) {
			reply, err = nil, errors.New("the reply is empty")
		}
		return err
	})
	return reply, err
}

// empty reports whether a reply says nothing. The client gives nil for "null",
// and a zero struct for "{}" or no content. That is an answer to a list call,
// but a cluster, a pool or an operation has at least a name.
func empty(reply reflect.Value) bool {
	if reply.IsNil() {
		return true
	}
	if !bind.Lookup(reply, "name").IsValid() {
		return false
	}
	for name := range bind.LayoutOf(reply.Type().Elem()).Fields {
		if bind.Has(reply, name) {
			return false
		}
	}
	return true
}

// Wait polls an operation on a cluster until it is done or ctx ends, and returns
// its failure. The cluster is "projects/P/locations/L/clusters/C".
func Wait(ctx context.Context, client *gke.Service, cluster string, op *gke.Operation) error {
	if client == nil {
		return errors.New("container.Wait needs a client")
	}
	if empty(reflect.ValueOf(op)) {
		return errors.New("the reply has no operation to wait for")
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
	// The deprecated statusMessage is set only on failure, so it counts on its own too.
	reason := op.StatusMessage
	if op.Error != nil {
		reason = cmp.Or(op.Error.Message, reason, fmt.Sprint("code ", op.Error.Code))
	}
	if reason != "" {
		return fmt.Errorf("operation %s failed: %s", name, reason)
	}
	return nil
}
