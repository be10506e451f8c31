package provider_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestImportIDs(t *testing.T) {
	const location = "us-central1-a"
	for _, c := range []struct{ address, id, err string }{
		{rig.PoolAddress, "projects/p/locations/" + location + "/clusters/k/nodePools/p", ""},
		{rig.PoolAddress, "p/" + location + "/k/p", ""},
		{rig.PoolAddress, location + "/k/p", ""},
		{rig.PoolAddress, "k/p", "cannot import"},
		{rig.PoolAddress, "projects/p/locations/" + location + "/clusters/k", "cannot import"},
		{rig.PoolAddress, location + "/k/p?x=1", "cannot import"},
		{rig.PoolAddress, location + "/k/gone", "does not exist"},
		{rig.ClusterAddress, "projects/p/zones/" + location + "/clusters/k", ""},
		{rig.ClusterAddress, "p/" + location + "/k", ""},
		{rig.ClusterAddress, location + "/k", ""},
		{rig.ClusterAddress, location + "/..", "cannot import"},
	} {
		r := rig.New(t)
		rig.Check(t, r.GKE.Seed([]byte(`{"name": "k", "network": "net", "nodePools": [{"name": "p", "initialNodeCount": 2}]}`)))
		config := rig.Cluster("initial_node_count = 1\nnetwork = \"projects/p/global/networks/net\"")
		if c.address == rig.PoolAddress {
			config = strings.Replace(rig.Pool("node_count = 2"), `"c"`, `"projects/p/locations/`+location+`/clusters/k"`, 1)
		}
		plan, err := r.TryPlan(config + "import {\nto = " + c.address + "\nid = \"" + c.id + "\"\n}\n")
		if (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) || len(plan.Pending()) > 0 {
			t.Errorf("%s: got the error %v and %d changes, want %q", c.id, err, len(plan.Pending()), c.err)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	for _, c := range [][2]string{
		{`name = "p"`, `name = "p/../q"`}, {`cluster = "c"`, `cluster = "c?alt=x"`}, {`cluster = "c"`, `cluster = "../c"`},
		{`location = "us-central1-a"`, `location = "a#b"`}, {`location = "us-central1-a"`, ``},
	} {
		r := rig.New(t)
		plan, err := r.TryPlan(strings.Replace(rig.Pool(""), c[0], c[1], 1))
		if err == nil {
			err = r.Apply(t.Context(), plan)
		}
		if requests := r.GKE.TakeRequests(); err == nil || requests != nil {
			t.Errorf("%q: got the error %v and the requests %v", c[1], err, requests)
		}
	}
}

func TestApplicationDefaultCredentials(t *testing.T) {
	r := rig.New(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		switch {
		case req.URL.Path == "/token":
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"access_token": "granted", "token_type": "Bearer", "expires_in": 3600}`)
		case req.Header.Get("Authorization") == "Bearer granted":
			r.GKE.ServeHTTP(w, req)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer server.Close()
	key := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(rig.Must(rsa.GenerateKey(rand.Reader, 2048)))})
	credentials := filepath.Join(t.TempDir(), "credentials.json")
	rig.Check(t, os.WriteFile(credentials, []byte(jsontree.Format(jsontree.Object{
		"type": "service_account", "client_email": "test@example.com", "private_key": string(key), "token_uri": server.URL + "/token",
	})), 0o600))
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", credentials)
	t.Setenv("GOOGLE_OAUTH_ACCESS_TOKEN", "")
	t.Setenv("GCE_METADATA_HOST", server.Listener.Addr().String())

	rig.Check(t, r.Provider.Configure(t.Context(), r.Provider.Schema.Object(map[string]cty.Value{
		"project": cty.StringVal("p"), "container_custom_endpoint": cty.StringVal(server.URL + "/v1/"),
	})))
	r.Converge(rig.Pool(rig.Block("node_config.kubelet_config", "cpu_cfs_quota = false")))
	if got := r.Stored(rig.PoolAddress, "node_config.0.kubelet_config.0.cpu_cfs_quota"); got != "false" {
		t.Errorf("cpu_cfs_quota reads %s", got)
	}
}
