package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/googleapis/gax-go/v2"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"
)

// Answer makes one call, and turns a reply that says nothing into an error. The
// client gives nil for "null", and a zero struct for "{}" or no content. That is
// an answer to a list call, but a cluster, a pool or an operation has a name.
func Answer[T any](do func(...googleapi.CallOption) (*T, error)) (*T, error) {
	reply, err := do()
	if o := ObjectOf(reply); err == nil && (reply == nil || o.At("name").Valid() && o.Empty()) {
		return nil, errors.New("the reply is empty")
	}
	return reply, err
}

// Wait polls an operation until it is done or ctx ends, and returns its failure.
//
// Giving up early would make Terraform taint a resource that is on its way, so
// it outlasts outages, and a new operation that is not visible yet.
func Wait(ctx context.Context, op *gke.Operation, poll func(...googleapi.CallOption) (*gke.Operation, error)) error {
	name := op.Name
	var outage error
	for pauses := (gax.Backoff{Initial: 5 * time.Millisecond, Multiplier: 2, Max: 10 * time.Second}); op.Status != "DONE"; {
		if ended := gax.Sleep(ctx, pauses.Pause()); ended != nil {
			return waitFailed(name, errors.Join(ended, outage))
		}
		polled, err := Answer(poll)
		switch outage = err; {
		case err == nil:
			op = polled
		case !Transient(err) && !NotFound(err):
			return waitFailed(name, err)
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

// waitFailed returns the error for a failed wait. It does not wrap the cause, since
// the status of a poll must not be taken for that of the write.
func waitFailed(operation string, cause error) error {
	return fmt.Errorf("waiting for operation %s: %s", operation, cause.Error())
}
