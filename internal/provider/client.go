package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"github.com/googleapis/gax-go/v2"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"

	"github.com/gkeshim/gkeshim/expand"
)

// client makes GKE calls that finish: it retries, and waits for operations.
// The SDK gives each context the resource's timeout.
type client struct {
	*gke.Service
	project        string
	resetOnRemoval bool
}

// readAttempts bounds the retries of a read that gets no usable answer, so
// that a wrong endpoint fails in seconds and not at the timeout.
const readAttempts = 6

func retryPauses() *gax.Backoff {
	return &gax.Backoff{Initial: 100 * time.Millisecond, Multiplier: 2, Max: 30 * time.Second}
}

// status returns the HTTP status of an API error, or 0 for any other.
func status(err error) int {
	var refusal *googleapi.Error
	if errors.As(err, &refusal) {
		return refusal.Code
	}
	return 0
}

var busyMessage = regexp.MustCompile(`incompatible operation|CLUSTER_ALREADY_HAS_OPERATION|Please wait and try again|"ABORTED"`)

// busy reports whether GKE refused a request that may succeed later.
func busy(err error) bool {
	var refusal *googleapi.Error
	return errors.As(err, &refusal) && (refusal.Code == http.StatusTooManyRequests ||
		(refusal.Code == http.StatusBadRequest || refusal.Code == http.StatusConflict) && busyMessage.MatchString(refusal.Body))
}

// pause sleeps before another attempt. At the deadline it returns the cause too.
func pause(ctx context.Context, pauses *gax.Backoff, cause error) error {
	if err := gax.Sleep(ctx, pauses.Pause()); err != nil {
		return fmt.Errorf("%w; the last attempt gave: %w", err, cause)
	}
	return nil
}

func read[T any](ctx context.Context, do func(...googleapi.CallOption) (*T, error)) (*T, error) {
	for attempt, pauses := 1, retryPauses(); ; attempt++ {
		object, err := do()
		flaky := err != nil && (status(err) == 0 || status(err) >= http.StatusInternalServerError)
		if !busy(err) && (!flaky || attempt >= readAttempts) {
			return object, err
		}
		if err := pause(ctx, pauses, err); err != nil {
			return nil, err
		}
	}
}

func (c *client) getPool(ctx context.Context, n name) (*gke.NodePool, error) {
	return read(ctx, c.Projects.Locations.Clusters.NodePools.Get(n.String()).Context(ctx).Do)
}

func (c *client) getCluster(ctx context.Context, n name) (*gke.Cluster, error) {
	return read(ctx, c.Projects.Locations.Clusters.Get(n.String()).Context(ctx).Do)
}

type call = func(...googleapi.CallOption) (*gke.Operation, error)

// start makes a call, again for as long as the cluster is busy.
func start(ctx context.Context, do call) (*gke.Operation, error) {
	for pauses := retryPauses(); ; {
		op, err := do()
		if !busy(err) {
			return op, err
		}
		if err := pause(ctx, pauses, err); err != nil {
			return nil, err
		}
	}
}

func (c *client) write(ctx context.Context, n name, do call) error {
	op, err := start(ctx, do)
	if err != nil {
		return err
	}
	return c.wait(ctx, n, op)
}

// create records the ID unless GKE clearly refused, since after a cut
// connection or a timeout the resource may exist. Exists is the error of
// reading it beforehand: that check keeps us from recording someone else's.
func (c *client) create(ctx context.Context, d *schema.ResourceData, n name, exists error, do call) error {
	if exists == nil {
		return fmt.Errorf("%s already exists; import it to manage it", n)
	} else if status(exists) != http.StatusNotFound {
		return exists
	}
	op, err := start(ctx, do)
	if code := status(err); code < http.StatusBadRequest || code >= http.StatusInternalServerError {
		d.SetId(n.String())
	}
	if err != nil {
		return err
	}
	return c.wait(ctx, n, op)
}

func (c *client) remove(ctx context.Context, n name, do call) error {
	op, err := start(ctx, do)
	if status(err) == http.StatusNotFound {
		return nil
	} else if err != nil {
		return err
	}
	return c.wait(ctx, n, op)
}

// sender returns expand.Update's send function.
func (c *client) sender(ctx context.Context, n name) func(expand.Request) error {
	pauses := retryPauses()
	return func(r expand.Request) error {
		op, err := r.Send(ctx, c.Service, n.clusterID())
		if busy(err) {
			return cmp.Or(pause(ctx, pauses, err), expand.ErrRetry)
		} else if err != nil {
			return err
		}
		return c.wait(ctx, n, op)
	}
}

func (c *client) wait(ctx context.Context, n name, op *gke.Operation) error {
	id := op.Name
	poll := c.Projects.Locations.Operations.Get(n.parent() + "/operations/" + id).Context(ctx).Do
	for pauses := (gax.Backoff{Initial: 5 * time.Millisecond, Multiplier: 3, Max: 10 * time.Second}); op.Status != "DONE"; {
		err := gax.Sleep(ctx, pauses.Pause())
		if err == nil {
			op, err = read(ctx, poll)
		}
		if err != nil {
			return fmt.Errorf("waiting for operation %s: %w", id, err)
		}
	}
	if op.Error != nil {
		return fmt.Errorf("operation %s failed: %s", id, cmp.Or(op.Error.Message, op.StatusMessage))
	}
	return nil
}
