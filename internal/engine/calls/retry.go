package calls

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"cloud.google.com/go/auth"
	"github.com/googleapis/gax-go/v2"
	"golang.org/x/oauth2"
	"google.golang.org/api/googleapi"

	"github.com/gkeshim/gkeshim/internal/engine/wire"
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

// unsent is the error of a request that could not be built.
type unsent struct{ error }

// Refused reports whether a request had no effect, and would have none if it were
// repeated at once: it could not be built, it got no token, or it got a 3xx or a 4xx.
func Refused(err error) bool {
	code, _ := Status(err)
	return code >= http.StatusMultipleChoices && code < http.StatusInternalServerError ||
		errors.As(err, new(unsent)) || errors.Is(err, wire.ErrRedirect) || tokenRefused(err)
}

// tokenRefused reports whether the credentials were turned down, as after a sign-in has expired.
func tokenRefused(err error) bool {
	var answer *http.Response
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		answer = refusal.Response
	} else if refusal, ok := errors.AsType[*auth.Error](err); ok {
		answer = refusal.Response
	}
	return answer != nil && answer.StatusCode < http.StatusInternalServerError &&
		answer.StatusCode != http.StatusRequestTimeout && answer.StatusCode != http.StatusTooManyRequests
}

// Invalid reports whether GKE refused a request for what it held, and not just for now.
func Invalid(err error) bool {
	code, _ := Status(err)
	return (code == http.StatusBadRequest || code == http.StatusConflict || code == http.StatusPreconditionFailed) && !Busy(err)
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

// fetchAttempts bounds the retries of a read that gets no answer, so that a
// wrong endpoint fails in seconds and not at the deadline.
const fetchAttempts = 6

// Fetch is container.Fetch.
func Fetch[T any](ctx context.Context, do func(...googleapi.CallOption) (*T, error)) (*T, error) {
	unanswered := 0
	reply, err := Repeat(ctx, do, func(err error) bool {
		if !Refused(err) {
			unanswered++
			return unanswered < fetchAttempts
		}
		return Busy(err)
	})
	wire.Restore(wire.ObjectOf(reply))
	return reply, err
}

// Repeat is [Retry] for a call that has a reply.
func Repeat[T any](ctx context.Context, do func(...googleapi.CallOption) (*T, error), again func(error) bool) (reply *T, err error) {
	err = Retry(ctx, again, func() error {
		reply, err = Answer(do)
		return err
	})
	return reply, err
}
