package container_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/option"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// answering returns a client that gets these bodies in turn. "" stands for 204.
func answering(t *testing.T, bodies ...string) *gke.Service {
	t.Helper()
	return rig.Must(gke.NewService(t.Context(), option.WithHTTPClient(&http.Client{
		Transport: roundTripFunc(func(r *http.Request) (*http.Response, error) {
			if len(bodies) == 0 {
				t.Fatalf("one call too many: %s %s", r.Method, r.URL.Path)
			}
			resp := &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(bodies[0]))}
			if bodies[0] == "" {
				resp.StatusCode = http.StatusNoContent
			}
			bodies = bodies[1:]
			return resp, nil
		}),
	})))
}

func TestAWriteAndItsOperation(t *testing.T) {
	const running, done = `{"name": "op", "status": "RUNNING"}`, `{"name": "op", "status": "DONE"}`
	for _, c := range []struct {
		replies []string
		want    string
	}{
		{[]string{done}, "<nil>"},
		{[]string{running, "null", "{}", "", done}, "<nil>"},
		{[]string{running, `{"status": "FUTURE"}`, done}, "<nil>"},
		{[]string{running, `{"status": "DONE", "error": {"message": "new"}, "statusMessage": "old"}`}, "operation op failed: new"},
		{[]string{running, `{"status": "DONE", "statusMessage": "old"}`}, "operation op failed: old"},
		{[]string{running, `{"status": "DONE", "error": {"code": 8}}`}, "operation op failed: code 8"},
		{[]string{"null"}, "the reply is empty"},
		{[]string{"{}"}, "the reply is empty"},
		{[]string{""}, "the reply is empty"},
	} {
		client := answering(t, c.replies...)
		op, err := container.Start(t.Context(), client.Projects.Locations.Clusters.Delete(clusterName).Do)
		if err == nil {
			err = container.Wait(t.Context(), client, clusterName, op)
		}
		if diff := cmp.Diff(c.want, fmt.Sprint(err)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", c.replies, diff)
		}
	}
}

func TestAnEmptyReplyIsAListButNoCluster(t *testing.T) {
	clusters := answering(t, "{}", "{}", `{"name": "c"}`).Projects.Locations.Clusters
	list := rig.Must(container.Fetch(t.Context(), clusters.List("projects/p/locations/l").Do))
	cluster := rig.Must(container.Fetch(t.Context(), clusters.Get(clusterName).Do))
	if len(list.Clusters) != 0 || cluster.Name != "c" {
		t.Errorf("got %d clusters in the list, and then one named %q", len(list.Clusters), cluster.Name)
	}
}
