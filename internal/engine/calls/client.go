package calls

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"

	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Client makes calls with a caller's HTTP client, on v1 or v1beta1. Unlike the
// generated client, it keeps explicit zeros and unknown fields, in both directions.
type Client struct {
	// HTTP authenticates the calls.
	HTTP *http.Client
	// Endpoint ends in the API's version, as "https://container.googleapis.com/v1" does.
	Endpoint string
	// Header goes with every call.
	Header http.Header
	// Query does too. It is encoded, as "a=1&b=2" is.
	Query string
}

// Get reads what has a name, such as "projects/P/locations/L/clusters/C", with
// the retries of [Fetch]. T is any struct with JSON tags.
func Get[T any](ctx context.Context, c Client, name string) (*T, error) {
	return Fetch(ctx, exchange[T](ctx, c, http.MethodGet, name, nil))
}

// Start makes one attempt at a call, and returns its operation. The cluster and
// the pool are as for [Call.Target].
func Start[Op any](ctx context.Context, c Client, call *Call, cluster, pool string, body []byte) (*Op, error) {
	target, err := call.Target(cluster, pool)
	if err != nil {
		return nil, err
	}
	return Answer(exchange[Op](ctx, c, call.Verb, target, body))
}

// Do makes one attempt at a call and waits for its operation. If the error is
// [Busy], the caller builds the request anew, or repeats it with [Retry].
func (c Client) Do(ctx context.Context, call *Call, cluster, pool string, body []byte) error {
	op, err := Start[gke.Operation](ctx, c, call, cluster, pool, body)
	if err != nil {
		return err
	}
	return c.Wait(ctx, cluster, op)
}

// Wait is the function [Wait] for an operation on a cluster, of which it needs only the Name.
func (c Client) Wait(ctx context.Context, cluster string, op *gke.Operation) error {
	return Wait(ctx, op, exchange[gke.Operation](ctx, c, http.MethodGet, OperationName(cluster, op), nil))
}

// exchange returns what the generated client has as a call's Do method.
func exchange[Reply any](ctx context.Context, c Client, verb, name string, body []byte) func(...googleapi.CallOption) (*Reply, error) {
	return func(...googleapi.CallOption) (*Reply, error) {
		document, err := c.roundTrip(ctx, verb, name, body)
		if err != nil {
			return nil, err
		}
		reply := new(Reply)
		if len(document) > 0 {
			err = wire.Decode(document, wire.ObjectOf(reply))
		}
		return reply, err
	}
}

func (c Client) roundTrip(ctx context.Context, verb, name string, body []byte) ([]byte, error) {
	req, err := c.request(ctx, verb, name, body)
	if err != nil {
		return nil, unsent{err}
	}
	// GKE never redirects, and an authenticating transport would give the token to wherever one leads.
	client := *c.HTTP
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	if err := googleapi.CheckResponse(resp); err != nil {
		return nil, err
	}
	return io.ReadAll(resp.Body)
}

func (c Client) request(ctx context.Context, verb, name string, body []byte) (*http.Request, error) {
	if c.HTTP == nil {
		return nil, errors.New("there is no HTTP client to call GKE with")
	}
	if slices.ContainsFunc(strings.Split(name, "/"), func(step string) bool { return strings.Trim(step, ".") == "" }) {
		return nil, fmt.Errorf("%q is not the name of a resource", name)
	}
	path := (&url.URL{Path: "/" + name}).EscapedPath()
	query := strings.TrimSuffix("?alt=json&prettyPrint=false&"+c.Query, "&")
	req, err := http.NewRequestWithContext(ctx, verb, strings.TrimRight(c.Endpoint, "/")+path+query, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	maps.Copy(req.Header, c.Header.Clone())
	if len(body) > 0 {
		req.Header.Set("Content-Type", "application/json")
	}
	return req, nil
}
