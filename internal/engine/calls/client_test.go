package calls_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"cloud.google.com/go/auth"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/oauth2"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

const cluster = "projects/p/locations/l/clusters/c"

func serve(t *testing.T, handle http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func TestEachScopeHasItsURL(t *testing.T) {
	var got []string
	client := calls.Client{HTTP: http.DefaultClient, Endpoint: serve(t, func(w http.ResponseWriter, r *http.Request) {
		got = append(got, r.Method+" "+strings.TrimPrefix(r.URL.Path, "/v1beta1/projects/p/locations/l"))
		_, _ = fmt.Fprint(w, `{"name": "op", "status": "DONE"}`)
	}) + "/v1beta1/"}
	for _, call := range []*calls.Call{calls.CreateCluster, calls.SetResourceLabels, calls.CreateNodePool, calls.SetSize, calls.DeleteNodePool} {
		if err := client.Do(t.Context(), call, cluster, "a", nil); err != nil {
			t.Error(err)
		}
	}
	for _, names := range [][2]string{{cluster, ""}, {cluster, "a/.."}, {cluster + "/..", "a"}} {
		if err := client.Do(t.Context(), calls.DeleteNodePool, names[0], names[1], nil); !calls.Refused(err) {
			t.Errorf("%q: got %v, want a refusal", names, err)
		}
	}
	want := []string{
		"POST /clusters", "POST /clusters/c:setResourceLabels", "POST /clusters/c/nodePools",
		"POST /clusters/c/nodePools/a:setSize", "DELETE /clusters/c/nodePools/a",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTheTokenFollowsNoRedirect(t *testing.T) {
	elsewhere := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("another host got a request with %q", r.Header.Get("Authorization"))
	})
	endpoint := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere+r.URL.Path, http.StatusTemporaryRedirect)
	})
	token := oauth2.StaticTokenSource(&oauth2.Token{AccessToken: "secret"})
	own := calls.Client{HTTP: &http.Client{Transport: &oauth2.Transport{Source: token}}, Endpoint: endpoint + "/v1"}
	if _, err := calls.Get[gke.Cluster](t.Context(), own, cluster); !calls.Refused(err) {
		t.Errorf("got %v, want a refusal", err)
	}
	for _, transport := range []http.RoundTripper{
		wire.Transport{Base: &oauth2.Transport{Source: token}}, &oauth2.Transport{Source: token, Base: wire.Transport{}},
	} {
		resp, err := (&http.Client{Transport: transport}).Get(endpoint + "/v1/" + cluster) //nolint:noctx,bodyclose // it must fail
		if !calls.Refused(err) {
			t.Errorf("got %v and %v, want a refusal", resp, err)
		}
	}
}

// expiring gives a token once, and then an error.
type expiring struct {
	used bool
	err  error
}

func (e *expiring) Token() (*oauth2.Token, error) {
	if e.used {
		return nil, e.err
	}
	e.used = true
	return &oauth2.Token{AccessToken: "t"}, nil
}

func TestAWaitEndsWhenTheCredentialsAreTurnedDown(t *testing.T) {
	endpoint := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"name": "op", "status": "RUNNING"}`)
	})
	for _, c := range []struct {
		err      error
		deadline time.Duration
		outlasts bool
	}{
		{&oauth2.RetrieveError{Response: &http.Response{StatusCode: http.StatusBadRequest}, ErrorCode: "invalid_grant"}, time.Minute, false},
		{&auth.Error{Response: &http.Response{StatusCode: http.StatusUnauthorized}}, time.Minute, false},
		{&oauth2.RetrieveError{Response: &http.Response{StatusCode: http.StatusServiceUnavailable}}, 100 * time.Millisecond, true},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), c.deadline)
		client := calls.Client{HTTP: &http.Client{Transport: &oauth2.Transport{Source: &expiring{err: c.err}}}, Endpoint: endpoint}
		err := client.Do(ctx, calls.UpdateCluster, cluster, "", nil)
		if err == nil || calls.Refused(err) || (ctx.Err() != nil) != c.outlasts {
			t.Errorf("%v: got %v, and the context has %v", c.err, err, ctx.Err())
		}
		cancel()
	}
}
