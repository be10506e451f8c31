package expand_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
)

func TestNewKeepsTheIDUnlessGKERefused(t *testing.T) {
	const running = `{"name": "a", "status": "RUNNING"}`
	const ours = `{"name": "a", "status": "RUNNING", "autoscaling": {"enabled": true, "maxNodeCount": 3}}`
	const signedOut = "401"
	for name, c := range map[string]struct {
		before, after string
		sendErr       error
		id, problem   string
	}{
		"created":                {after: running, id: "id"},
		"exists already":         {before: running, problem: "already exists"},
		"refused":                {sendErr: &googleapi.Error{Code: http.StatusBadRequest}, problem: "400"},
		"no answer":              {sendErr: io.ErrUnexpectedEOF, id: "id", problem: "untaint"},
		"server error":           {sendErr: &googleapi.Error{Code: http.StatusBadGateway}, id: "id", problem: "untaint"},
		"repeated by the client": {after: ours, sendErr: &googleapi.Error{Code: http.StatusConflict}, id: "id"},
		"someone else's":         {after: running, sendErr: &googleapi.Error{Code: http.StatusConflict}, problem: "409"},
		"poll refused":           {after: ours, sendErr: &googleapi.Error{Code: http.StatusUnauthorized}, id: "id"},
		"signed out meanwhile":   {after: signedOut, sendErr: &googleapi.Error{Code: http.StatusUnauthorized}, id: "id", problem: "untaint"},
		"degraded":               {after: `{"name": "a", "status": "DEGRADED"}`, id: "id", problem: "DEGRADED"},
		"broken":                 {after: `{"name": "a", "status": "ERROR"}`, id: "id", problem: "ERROR"},
	} {
		t.Run(name, func(t *testing.T) {
			table, held, object, sent := container.NodePool(), c.before, &gke.NodePool{Name: "a"}, ""
			d := schema.TestResourceDataRaw(t, installed(table).Schema, config(`{"autoscaling": [{"max_node_count": 3}]}`))
			get := func() (*gke.NodePool, error) {
				switch held {
				case "":
					return nil, &googleapi.Error{Code: http.StatusNotFound}
				case signedOut:
					return nil, &googleapi.Error{Code: http.StatusUnauthorized}
				}
				return decoded[gke.NodePool](held), nil
			}
			pool, err := expand.New(t.Context(), table, d, "id", object, get, func(body *gke.NodePool) error {
				held, sent = c.after, encoded(body)
				return c.sendErr
			})
			if (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) || (err == nil) != (pool != nil) {
				t.Errorf("got %v and %v, want an error with %q", pool, err, c.problem)
			}
			wantSent := `{"autoscaling":{"enabled":true,"maxNodeCount":3},"name":"a"}`
			if c.before != "" {
				wantSent = ""
			}
			if diff := cmp.Diff([]string{c.id, wantSent, `{"name":"a"}`}, []string{d.Id(), sent, encoded(object)}); diff != "" {
				t.Errorf("ID, request and the caller's object (-want +got):\n%s", diff)
			}
		})
	}
}
