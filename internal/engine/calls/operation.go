package calls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/googleapis/gax-go/v2"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"

	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Answer makes one call, and turns a reply that says nothing into an error. The
// client gives nil for "null", and a zero struct for "{}" or no content. That is
// an answer to a list call, but a cluster, a pool or an operation has a name.
func Answer[T any](do func(...googleapi.CallOption) (*T, error)) (*T, error) {
	reply, err := do()
	if o := wire.ObjectOf(reply); err == nil && (reply == nil || o.At("name").Valid() && o.Empty()) {
		return nil, errors.New("the reply is empty")
	}
	return reply, err
}

// OperationName returns the full name of an operation on a cluster.
func OperationName(cluster string, op *gke.Operation) string {
	return locationOf(cluster) + "/operations/" + op.Name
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
			return AfterWrite(fmt.Errorf("waiting for operation %s: %w", name, errors.Join(ended, outage)))
		}
		polled, err := Answer(poll)
		switch outage = err; {
		case err == nil:
			op = polled
		case !Transient(err) && !NotFound(err):
			return AfterWrite(fmt.Errorf("waiting for operation %s: %w", name, err))
		default:
			log.Printf("[WARN] still waiting for operation %s, after: %s", name, err)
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

// AfterWrite returns the error of a step that followed a write which GKE took. It
// does not wrap the cause, since the status of a poll must not be taken for the write's.
func AfterWrite(cause error) error {
	if cause == nil {
		return nil
	}
	return errors.New(cause.Error())
}
