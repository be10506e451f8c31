// Package containertest emulates the GKE API, for tests that need no cloud.
//
// The emulator serves clusters, node pools and operations on v1 and v1beta1. It
// models some fields and only stores others, as docs/emulator.md lists. It works
// on JSON and never looks at package container's tables, so it can disagree with
// them. It rests on recordings and documentation, and has not been compared with
// a live cluster.
//
// Package scenario runs one-file acceptance tests against it.
package containertest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// maxBody is the most bytes that a request's body may have. A larger one gets 413.
const maxBody = 4 << 20

// Emulator is an in-memory GKE and an [http.Handler]. It is safe for concurrent use.
type Emulator struct {
	dialects []Dialect

	mu         sync.Mutex
	clusters   []*cluster
	operations []*operation
	faults     []Fault
	outages    outages
	requests   []Request
}

// New returns an emulator that holds no clusters. Without dialects it behaves
// as GKE's most recent recordings do.
func New(dialects ...Dialect) (*Emulator, error) {
	for _, d := range dialects {
		if !slices.Contains(Dialects(), d) {
			return nil, fmt.Errorf("unknown dialect %q; there are %q", d, Dialects())
		}
	}
	return &Emulator{dialects: slices.Clone(dialects)}, nil
}

// Server is an [Emulator] that listens on loopback.
type Server struct {
	*Emulator
	// URL is the value for the Go client's option.WithEndpoint. A provider that
	// reads node counts needs URL + "/compute/v1/" as its compute_custom_endpoint.
	URL string
	// Endpoint is the value for a provider's container_custom_endpoint. It ends in /v1/.
	Endpoint string

	server *httptest.Server
}

// NewServer starts an emulator. The caller must Close it.
func NewServer(dialects ...Dialect) (*Server, error) {
	e, err := New(dialects...)
	if err != nil {
		return nil, err
	}
	server := httptest.NewServer(e)
	return &Server{Emulator: e, URL: server.URL, Endpoint: server.URL + "/v1/", server: server}, nil
}

// Close stops the server once its requests have finished.
func (s *Server) Close() { s.server.Close() }

// ServeHTTP answers one call of the GKE API. It ignores credentials, and
// refuses a body of more than 4 MiB.
func (e *Emulator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if tooLarge := new(http.MaxBytesError); errors.As(err, &tooLarge) {
		err = &refusal{
			code: http.StatusRequestEntityTooLarge, status: "INVALID_ARGUMENT", reason: "badRequest",
			message: fmt.Sprintf("Request payload size exceeds the limit: %d bytes.", maxBody),
		}
	}
	code, reply, cut := e.answer(r.Method, r.URL.Path, body, err)
	if cut {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_ = conn.Close()
			return
		}
		reply = reply[:len(reply)/2]
	}
	w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	w.WriteHeader(code)
	_, _ = io.WriteString(w, reply+"\n")
}

func (e *Emulator) answer(method, path string, body []byte, err error) (code int, reply string, cut bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	c := &call{method: method, raw: bytes.TrimSpace(body)}
	var result object
	if err == nil {
		result, err = e.route(c, path)
	} else {
		c.raw = nil
	}
	code = http.StatusOK
	if err != nil {
		code, result = render(err)
	}
	e.requests = append(e.requests, Request{Method: method, Path: path, Body: c.raw, Status: code})
	return code, jsontree.Format(result), c.fault == ConnectionCut
}

func (e *Emulator) speaks(d Dialect) bool { return slices.Contains(e.dialects, d) }
