package wire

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

var (
	busyMessage = regexp.MustCompile(`incompatible operation|CLUSTER_ALREADY_HAS_OPERATION|Please wait and try again|` +
		`currently being created, deleted, updated or repaired|"ABORTED"`)
	rateLimit = regexp.MustCompile(`(?i)rate_?limit_?exceeded|per minute`)
)

// Status returns the HTTP status and the text of an API error, or 0 for any other.
func Status(err error) (code int, text string) {
	if refusal, ok := errors.AsType[*googleapi.Error](err); ok {
		return refusal.Code, refusal.Message + refusal.Body
	}
	return 0, ""
}

// Busy reports whether GKE turned a request away for now: the cluster is
// running another operation, the etag is stale, or there are too many requests.
func Busy(err error) bool {
	switch code, text := Status(err); code {
	case http.StatusBadRequest, http.StatusConflict:
		return busyMessage.MatchString(text)
	case http.StatusForbidden:
		return rateLimit.MatchString(text)
	default:
		return code == http.StatusTooManyRequests
	}
}

// Refused reports whether GKE answered a request with a 4xx, so that it had no effect.
func Refused(err error) bool {
	code, _ := Status(err)
	return code >= http.StatusBadRequest && code < http.StatusInternalServerError
}

// NotFound reports whether GKE answered with a 404.
func NotFound(err error) bool {
	code, _ := Status(err)
	return code == http.StatusNotFound
}

// Transient reports whether a read that failed may well succeed later.
func Transient(err error) bool { return !Refused(err) || Busy(err) }

// Retry calls attempt, with growing pauses, for as long as again says so and ctx lasts.
func Retry(ctx context.Context, again func(error) bool, attempt func() error) error {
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
