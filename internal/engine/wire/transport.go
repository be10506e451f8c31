package wire

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"reflect"
	"regexp"
	"strings"

	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"
)

// maxReply bounds what Transport buffers. A larger reply passes untouched, and
// flattening it is then an error.
const maxReply = 64 << 20

// Transport is container.Transport.
type Transport struct{ Base http.RoundTripper }

type bodyKey struct{}

// WithBody makes Transport send body in place of what the generated client
// encodes for a call with this context. The client would drop the fields that
// its structs lack.
func WithBody(ctx context.Context, body []byte) context.Context {
	return context.WithValue(ctx, bodyKey{}, body)
}

// RoundTrip implements [http.RoundTripper].
func (t Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	base := t.Base
	if base == nil {
		base = http.DefaultTransport
	}
	if leavesGKE(req) {
		return nil, ErrRedirect
	}
	resp, err := base.RoundTrip(withOwnBody(req))
	if err != nil || !plainJSON(resp) {
		return resp, err
	}
	switch reply := replyType(req); {
	case reply == nil:
	case limited(req):
		resp.Header.Set(notesHeader, notePartial)
	default:
		annotate(resp, reply)
	}
	return resp, nil
}

// ErrRedirect is the error of a call to GKE that was redirected to another host.
var ErrRedirect = errors.New("the reply redirects to another host, which would be given the access token")

var gkePath = regexp.MustCompile(`/v1(beta1)?/projects/[^/]+/(locations|zones)/[^/]+/(clusters|operations)\b`)

// leavesGKE reports whether a request follows a redirect away from where a call to GKE went.
func leavesGKE(req *http.Request) bool {
	first := req
	for first.Response != nil && first.Response.Request != nil {
		first = first.Response.Request
	}
	return (first.URL.Host != req.URL.Host || first.URL.Scheme != req.URL.Scheme) && gkePath.MatchString(first.URL.Path)
}

func withOwnBody(req *http.Request) *http.Request {
	body, _ := req.Context().Value(bodyKey{}).([]byte)
	if body == nil || req.Body == nil || !strings.Contains(req.URL.Path, "/clusters/") {
		return req
	}
	_ = req.Body.Close() // it is a buffer in memory
	// The new context keeps a token request further down from taking the body too.
	req = req.Clone(WithBody(req.Context(), nil))
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return req
}

var resourcePath = regexp.MustCompile(
	`/v1(beta1)?/projects/[^/]+/(?:locations|zones)/[^/]+/clusters(/[^/:]+(/nodePools(/[^/:]+)?)?)?$`)

// replyTypes has v1's and v1beta1's, by how far the path goes.
var replyTypes = [...][2]reflect.Type{
	{reflect.TypeFor[*gke.ListClustersResponse](), reflect.TypeFor[*beta.ListClustersResponse]()},
	{reflect.TypeFor[*gke.Cluster](), reflect.TypeFor[*beta.Cluster]()},
	{reflect.TypeFor[*gke.ListNodePoolsResponse](), reflect.TypeFor[*beta.ListNodePoolsResponse]()},
	{reflect.TypeFor[*gke.NodePool](), reflect.TypeFor[*beta.NodePool]()},
}

// replyType returns the struct that the client decodes the reply into, or nil
// if the request does not read clusters or pools.
func replyType(req *http.Request) reflect.Type {
	// Other Google services have clusters under the same paths.
	host := req.URL.Hostname()
	otherService := strings.HasSuffix(host, ".googleapis.com") && !strings.Contains(host, "container")
	m := resourcePath.FindStringSubmatch(req.URL.Path)
	if m == nil || otherService || req.Method != http.MethodGet && req.Method != "" {
		return nil
	}
	found := func(group int) int { return min(len(m[group]), 1) }
	return replyTypes[found(2)+found(3)+found(4)][found(1)]
}

// limited reports whether a request asks for some fields only.
func limited(req *http.Request) bool {
	query := req.URL.Query()
	mask := query.Get("fields") + query.Get("$fields") + req.Header.Get("X-Goog-FieldMask")
	return mask != "" && mask != "*"
}

func plainJSON(resp *http.Response) bool {
	return resp != nil && resp.StatusCode == http.StatusOK && resp.Body != nil &&
		strings.HasPrefix(resp.Header.Get("Content-Type"), "application/json") && resp.Header.Get("Content-Encoding") == ""
}

func annotate(resp *http.Response, reply reflect.Type) {
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	rest := io.Reader(resp.Body)
	if err != nil {
		rest = failingReader{err}
	} else if notes, ok := scan(body, reply); ok {
		resp.Header.Set(notesHeader, notes)
	}
	resp.Body = replayedBody{io.MultiReader(bytes.NewReader(body), rest), resp.Body}
}

type replayedBody struct {
	io.Reader
	io.Closer
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
