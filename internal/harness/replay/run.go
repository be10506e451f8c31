package replay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// run is one replay.
type run struct {
	ctx context.Context
	gke *containertest.Emulator
	// written has each text that a request has had so far.
	written map[string]bool
	// counterparts has the emulator's choice for each value that GKE chose, which a later request may repeat.
	counterparts map[string]string
	found        []Difference
	// seen has the differences that were found, without their exchange.
	seen map[Difference]bool
}

// Compare replays the recording on an emulator with the given dialects.
func (r *Recording) Compare(ctx context.Context, dialects ...containertest.Dialect) ([]Difference, error) {
	gke, err := containertest.New(dialects...)
	if err != nil {
		return nil, err
	}
	if err := gke.Seed(seeds(r.Exchanges)); err != nil {
		return nil, fmt.Errorf("the emulator cannot start from what the log first read: %w", err)
	}
	replay := &run{ctx: ctx, gke: gke, written: map[string]bool{}, counterparts: map[string]string{}, found: []Difference{}, seen: map[Difference]bool{}}
	for i := 0; i < len(r.Exchanges) && ctx.Err() == nil; i++ {
		replay.exchange(i+1, r.Exchanges[i])
	}
	return replay.found, ctx.Err()
}

// send calls the emulator directly, with no network.
func (r *run) send(method, path string, body jsontree.Node) (status int, reply jsontree.Node) {
	text := strings.TrimPrefix(jsontree.Format(body), "null")
	request, err := http.NewRequestWithContext(r.ctx, method, "/", strings.NewReader(text))
	if err != nil {
		return http.StatusBadRequest, nil
	}
	request.URL.Path = path
	recorder := httptest.NewRecorder()
	r.gke.ServeHTTP(recorder, request)
	r.gke.TakeRequests()
	reply, _ = jsontree.Parse(recorder.Body.Bytes()) // the emulator always answers in JSON
	return recorder.Code, reply
}

func (r *run) exchange(number int, e Exchange) {
	at := e.target()
	status, reply := r.send(e.Method, e.Path, r.translated(e))
	if e.isWrite() && status == http.StatusOK {
		reply = r.finish(e.Path, reply)
	}
	got := Exchange{Status: status, Response: reply}
	d := Difference{Exchange: number, Resource: at.resource()}
	switch {
	case e.accepted() != got.accepted(), e.accepted() && failed(e) != failed(got), !e.accepted() && e.Status != status:
		d.GKE, d.Emulator = outcome(e), outcome(got)
		r.found = append(r.found, d)
	case !e.accepted():
	case e.isWrite():
		r.fields(d, jsontree.Object{"operationType": jsontree.At(e.Response, "operationType")}, jsontree.Object{"operationType": jsontree.At(reply, "operationType")})
	default:
		r.resources(d, at, e.Response, reply)
	}
}

// tokens are at the same path in a cluster, and in a request that has to repeat them.
var tokens = []string{"labelFingerprint", "maintenancePolicy.resourceVersion"}

// translated returns a request as its client would have made it from the emulator's replies.
func (r *run) translated(e Exchange) jsontree.Node {
	request := replaceTexts(e.Request, func(text string) string {
		r.written[text] = true
		return cmp.Or(r.counterparts[text], text)
	})
	for _, path := range tokens {
		if jsontree.Get[string](request, path) != "" && e.accepted() {
			_, held := r.send(http.MethodGet, e.Path[:max(strings.LastIndexByte(e.Path, ':'), 0)], nil)
			dot := strings.LastIndexByte(path, '.')
			jsontree.Ensure(jsontree.Get[jsontree.Object](request, ""), path[:max(dot, 0)])[path[dot+1:]] = jsontree.At(held, path)
		}
	}
	return request
}

// replaceTexts returns a copy of a tree with other strings.
func replaceTexts(n jsontree.Node, replace func(string) string) jsontree.Node {
	switch n := n.(type) {
	case jsontree.Object:
		object := maps.Clone(n)
		for key, child := range n {
			object[key] = replaceTexts(child, replace)
		}
		return object
	case jsontree.List:
		list := slices.Clone(n)
		for i, child := range n {
			list[i] = replaceTexts(child, replace)
		}
		return list
	case string:
		return replace(n)
	default:
		return n
	}
}

// finish polls an operation to its end.
func (r *run) finish(path string, operation jsontree.Node) jsontree.Node {
	const patience = 10
	parent, _, _ := strings.Cut(path, "/clusters")
	for polls := 0; polls < patience && jsontree.At(operation, "status") != "DONE"; polls++ {
		_, operation = r.send(http.MethodGet, parent+"/operations/"+jsontree.Get[string](operation, "name"), nil)
	}
	return operation
}

func failed(e Exchange) bool { return jsontree.At(e.Response, "error") != nil }

func outcome(e Exchange) string {
	message := jsontree.Get[string](e.Response, "error.message")
	switch {
	case !e.accepted():
		return fmt.Sprintf("%d: %s", e.Status, message)
	case failed(e):
		return "an operation that fails: " + message
	default:
		return "success"
	}
}
