package sequences

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// Nothing listens at the endpoint, since no request leaves the process.
const (
	endpoint = "http://127.0.0.1:1/v1/"
	location = "projects/p/locations/us-central1-a"
)

// network carries requests to the emulator in process. It notes the writes, and
// can spoil any call, where the emulator's own faults start at a write.
type network struct {
	gke    *containertest.Emulator
	writes []write
	// spoils has what happens to each of the next calls.
	spoils []spoil
	// taintsGPUs says of each pool whether the cluster had one without GPUs when
	// it was made. Only then is its GPU taint GKE's.
	taintsGPUs map[string]bool
}

// write is a request that is not a read, whether or not it arrived.
type write struct {
	method, path string
	body         jsontree.Node
	// pool is empty for a request to the cluster.
	pool     string
	accepted bool
	// before is the cluster as the request found it.
	before jsontree.Node
}

func (w write) createsPool() bool { return strings.HasSuffix(w.path, "/nodePools") }

type spoil string

const (
	unspoilt    spoil = "fine"
	forbidden   spoil = "403"
	unavailable spoil = "503"
	requestLost spoil = "request lost"
	answerLost  spoil = "answer lost"
)

func (n *network) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		body = rig.Must(io.ReadAll(r.Body))
	}
	fate := unspoilt
	if len(n.spoils) > 0 {
		fate, n.spoils = n.spoils[0], n.spoils[1:]
	}
	w := write{method: r.Method, path: r.URL.Path}
	if r.Method != http.MethodGet {
		w.before = n.cluster()
	}
	reply := httptest.NewRecorder()
	switch fate {
	case forbidden:
		http.Error(reply, `{"error": {"code": 403, "message": "Forbidden."}}`, http.StatusForbidden)
	case unavailable, requestLost:
		http.Error(reply, `{"error": {"code": 503, "message": "Unavailable."}}`, http.StatusServiceUnavailable)
	default:
		reply = n.serve(r.Method, r.URL.Path, body)
	}
	if r.Method != http.MethodGet {
		w.body, _ = jsontree.Parse(body) // a DELETE has none
		_, pool, _ := strings.Cut(w.path, "/nodePools/")
		pool, _, _ = strings.Cut(pool, ":")
		w.pool, w.accepted = pool+jsontree.Get[string](w.body, "nodePool.name"), reply.Code == http.StatusOK
		n.writes = append(n.writes, w)
	}
	if fate == requestLost || fate == answerLost {
		return nil, errors.New("connection reset")
	}
	return reply.Result(), nil
}

func (n *network) serve(method, path string, body []byte) *httptest.ResponseRecorder {
	creates := method == http.MethodPost && (strings.HasSuffix(path, "/clusters") || strings.HasSuffix(path, "/nodePools"))
	var before jsontree.List
	if creates {
		before = n.pools()
	}
	reply := httptest.NewRecorder()
	n.gke.ServeHTTP(reply, rig.Must(http.NewRequestWithContext(context.Background(), method, path, bytes.NewReader(body))))
	if creates {
		plain := false
		for i, pool := range n.pools() {
			if i >= len(before) {
				n.taintsGPUs[jsontree.Get[string](pool, "name")] = plain
			}
			plain = plain || jsontree.At(pool, "config.accelerators") == nil
		}
	}
	return reply
}

// cluster returns nil while there is none.
func (n *network) cluster() jsontree.Node {
	text, err := n.gke.Get("k")
	if err != nil {
		return nil
	}
	return rig.Must(jsontree.Parse(text))
}

func (n *network) pools() jsontree.List { return jsontree.Get[jsontree.List](n.cluster(), "nodePools") }

// settle ends all faults, and lets the operation finish that nobody waits for.
func (n *network) settle() {
	n.spoils = nil
	rig.Must(0, n.gke.Inject())
	const operations = "/v1/" + location + "/operations"
	for _, op := range jsontree.Get[jsontree.List](rig.Must(jsontree.Parse(n.serve(http.MethodGet, operations, nil).Body.Bytes())), "operations") {
		for jsontree.At(op, "status") != "DONE" {
			op = rig.Must(jsontree.Parse(n.serve(http.MethodGet, operations+"/"+jsontree.Get[string](op, "name"), nil).Body.Bytes()))
		}
	}
}
