package container_test

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/oauth2"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/option"
	googlehttp "google.golang.org/api/transport/http"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

const clusterName = "projects/p/locations/l/clusters/c"

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func quota(k *gke.NodeKubeletConfig) string {
	block, err := flatten.Block(container.KubeletConfig(), k)
	if err != nil {
		return err.Error()
	}
	return jsontree.Format(jsontree.At(block, "0.cpu_cfs_quota"))
}

func TestTransportKeepsPresenceUnderAuthentication(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer secret" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		_, _ = io.WriteString(zipped, `{"nodePools": [{"config": {"kubeletConfig": {"cpuCfsQuota": false}}}, {"config": {"kubeletConfig": {}}}]}`)
		_ = zipped.Close()
	}))
	defer server.Close()
	token := oauth2.StaticTokenSource(&oauth2.Token{AccessToken: "secret"})
	for name, transport := range map[string]http.RoundTripper{
		"outside": container.Transport(&oauth2.Transport{Source: token}),
		"inside":  rig.Must(googlehttp.NewTransport(t.Context(), container.Transport(nil), option.WithTokenSource(token))),
	} {
		service := rig.Must(gke.NewService(t.Context(), option.WithEndpoint(server.URL), option.WithHTTPClient(&http.Client{Transport: transport})))
		list := rig.Must(service.Projects.Locations.Clusters.NodePools.List(clusterName).Do())
		wantError(t, errors.New(quota(list.NodePools[0].Config.KubeletConfig)), "cpu_cfs_quota: cannot tell", "container.Restore")
		rig.Check(t, errors.Join(container.Restore(list), container.Restore(list)))
		got := []string{quota(list.NodePools[0].Config.KubeletConfig), quota(list.NodePools[1].Config.KubeletConfig)}
		if diff := cmp.Diff([]string{"false", "true"}, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestTransportLeavesOtherTrafficAlone(t *testing.T) {
	const url, body = "https://container.googleapis.com/v1/" + clusterName, `{"a": false}`
	for name, c := range map[string]struct {
		method, url, contentType, body string
		status                         int
		readErr                        error
	}{
		"an error":        {"GET", url, "application/json", body, 404, nil},
		"not JSON":        {"GET", url, "text/html", "<p>", 200, nil},
		"broken JSON":     {"GET", url, "application/json", `{"a": fal`, 200, nil},
		"no body":         {"GET", url, "application/json", "", 200, nil},
		"a cut body":      {"GET", url, "application/json", body, 200, io.ErrUnexpectedEOF},
		"a write":         {"PUT", url, "application/json", body, 200, nil},
		"an operation":    {"GET", "https://container.googleapis.com/v1/projects/p/locations/l/operations/o", "application/json", body, 200, nil},
		"another service": {"GET", "https://alloydb.googleapis.com/v1/" + clusterName, "application/json", body, 200, nil},
	} {
		header := http.Header{"Content-Type": {c.contentType}}
		transport := container.Transport(roundTripFunc(func(*http.Request) (*http.Response, error) {
			source := io.Reader(strings.NewReader(c.body))
			if c.readErr != nil {
				source = io.MultiReader(source, iotest.ErrReader(c.readErr))
			}
			return &http.Response{StatusCode: c.status, Header: header.Clone(), Body: io.NopCloser(source)}, nil
		}))
		resp, err := transport.RoundTrip(httptest.NewRequestWithContext(t.Context(), c.method, c.url, nil))
		rig.Check(t, err)
		got, err := io.ReadAll(resp.Body)
		rig.Check(t, resp.Body.Close())
		if diff := cmp.Diff(header, resp.Header); diff != "" || string(got) != c.body || !errors.Is(err, c.readErr) {
			t.Errorf("%s: body %q, error %v, headers (-want +got):\n%s", name, got, err, diff)
		}
	}
}

func TestDecodeKeepsZeros(t *testing.T) {
	for _, document := range []string{
		`{"cpuCfsQuota":false}`, `{"podPidsLimit":"0","shutdownGracePeriodSeconds":0}`, `{"topologyManager":{"policy":""}}`, `{}`,
	} {
		var k gke.NodeKubeletConfig
		rig.Check(t, container.Decode([]byte(document), &k))
		if got := string(rig.Must(json.Marshal(k))); got != document {
			t.Errorf("%s is encoded again as %s", document, got)
		}
	}
	wantError(t, container.Decode([]byte(`{"cpuCfsQuota": 1}`), &gke.NodeKubeletConfig{}), "cpuCfsQuota")
	wantError(t, container.Decode[gke.NodePool]([]byte(`{}`), nil), "non-nil pointer")
	wantError(t, container.Restore(&gke.NodePool{}), "did not come through")
}
