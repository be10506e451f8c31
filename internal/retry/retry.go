// Package retry decides which of GKE's errors are worth another attempt, and when.
package retry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"github.com/googleapis/gax-go/v2"
	"google.golang.org/api/googleapi"
)

var busyMessage = regexp.MustCompile(`incompatible operation|CLUSTER_ALREADY_HAS_OPERATION|Please wait and try again|"ABORTED"`)

// Busy reports whether GKE turned a request away for now: the cluster is
// running another operation, the etag is stale, or there are too many requests.
func Busy(err error) bool {
	var refusal *googleapi.Error
	return errors.As(err, &refusal) && (refusal.Code == http.StatusTooManyRequests ||
		(refusal.Code == http.StatusBadRequest || refusal.Code == http.StatusConflict) && busyMessage.MatchString(refusal.Message+refusal.Body))
}

// Unanswered reports whether a request got no verdict, and so may have had its effect.
func Unanswered(err error) bool {
	var refusal *googleapi.Error
	return err != nil && (!errors.As(err, &refusal) || refusal.Code >= http.StatusInternalServerError)
}

// While calls attempt, with growing pauses, for as long as again says so and ctx lasts.
func While(ctx context.Context, again func(error) bool, attempt func() error) error {
	pauses := gax.Backoff{Initial: 100 * time.Millisecond, Multiplier: 2, Max: 30 * time.Second}
	for {
		err := attempt()
		if err == nil || !again(err) {
			return err
		}
		if ended := gax.Sleep(ctx, pauses.Pause()); ended != nil {
			return fmt.Errorf("%w; the last attempt gave: %w", ended, err)
		}
	}
}
