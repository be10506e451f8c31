package container

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"reflect"
	"regexp"
	"strings"

	"github.com/gkeshim/gkeshim/internal/presence"
)

// maxReply bounds what Transport buffers. A larger reply passes untouched, and
// flattening it is then an error.
const maxReply = 64 << 20

var resourcePath = regexp.MustCompile(
	`/v1(beta1)?/projects/[^/]+/(locations|zones)/[^/]+/clusters(/[^/:]+(/nodePools(/[^/:]+)?)?)?$`)

// Transport wraps base, or http.DefaultTransport if base is nil, so that
// clusters and node pools fetched through it remember which zeros the reply
// held. Calls on the generated client stay as they are.
//
// It adds one header to successful JSON replies to those reads, and changes
// nothing else. It works on either side of an authenticating transport.
func Transport(base http.RoundTripper) http.RoundTripper { return transport{base} }

type transport struct{ base http.RoundTripper }

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	base := t.base
	if base == nil {
		base = http.DefaultTransport
	}
	resp, err := base.RoundTrip(req)
	if err != nil || !readsResource(req) || !plainJSON(resp) {
		return resp, err
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	rest := io.Reader(resp.Body)
	if err != nil {
		rest = failingReader{err}
	} else if zeros, ok := presence.Scan(body); ok {
		resp.Header.Set(presence.Header, zeros)
	}
	resp.Body = replayedBody{io.MultiReader(bytes.NewReader(body), rest), resp.Body}
	return resp, nil
}

func readsResource(req *http.Request) bool {
	// Other Google services have clusters under the same paths.
	host := req.URL.Hostname()
	otherService := strings.HasSuffix(host, ".googleapis.com") && !strings.Contains(host, "container")
	return (req.Method == http.MethodGet || req.Method == "") && !otherService && resourcePath.MatchString(req.URL.Path)
}

func plainJSON(resp *http.Response) bool {
	return resp != nil && resp.StatusCode == http.StatusOK && resp.Body != nil &&
		strings.HasPrefix(resp.Header.Get("Content-Type"), "application/json") && resp.Header.Get("Content-Encoding") == ""
}

type replayedBody struct {
	io.Reader
	io.Closer
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }

// Decode is json.Unmarshal for a struct of the GKE client that remembers which
// zeros the document held. Use it for JSON that did not come through [Transport].
func Decode[T any](document []byte, into *T) error {
	return presence.Decode(document, reflect.ValueOf(into))
}

// Restore hands what [Transport] noted about a reply down to every struct in
// it. Call it before taking a part out of a reply, such as a pool out of a
// list or the kubelet configuration out of a pool. Functions that get the
// whole reply need no such call.
func Restore[T any](reply *T) error {
	if !presence.Restore(reflect.ValueOf(reply)) {
		return errors.New("the reply did not come through container.Transport or container.Decode")
	}
	return nil
}
