package provider_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// serve puts a handler in front of the emulator, and configures the provider for it with more arguments.
func serve(t *testing.T, r *rig.Rig, arguments map[string]cty.Value, observe func(*http.Request)) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		observe(req)
		r.GKE.ServeHTTP(w, req)
	}))
	t.Cleanup(server.Close)
	all := map[string]cty.Value{
		"project": cty.StringVal("p"), "access_token": cty.StringVal("secret-token"),
		"container_custom_endpoint": cty.StringVal(server.URL + "/v1/"), "compute_custom_endpoint": cty.StringVal(server.URL + "/compute/v1/"),
	}
	maps.Copy(all, arguments)
	rig.Check(t, r.Provider.Configure(t.Context(), r.Provider.Schema.Object(all)))
}

func TestArguments(t *testing.T) {
	type arguments = map[string]cty.Value
	zone, region, payer := cty.StringVal("us-east1-b"), cty.StringVal("europe-west1"), cty.StringVal("payer")
	for name, c := range map[string]struct {
		arguments                arguments
		location, billed, policy string
	}{
		"both":     {arguments{"zone": zone, "region": region, "billing_project": payer}, "europe-west1", "", "DELETE"},
		"region":   {arguments{"region": region, "user_project_override": cty.True}, "europe-west1", "p", "DELETE"},
		"the rest": {arguments{"zone": zone, "user_project_override": cty.True, "billing_project": payer, "deletion_policy": cty.StringVal("PREVENT")}, "us-east1-b", "payer", "PREVENT"},
	} {
		t.Run(name, func(t *testing.T) {
			r := rig.New(t)
			serve(t, r, c.arguments, func(req *http.Request) {
				if billed := req.Header.Get("X-Goog-User-Project"); billed != c.billed {
					t.Errorf("%s is billed to %q, want %q", req.URL.Path, billed, c.billed)
				}
			})
			r.Converge(strings.Replace(rig.Cluster("initial_node_count = 1"), `location = "us-central1-a"`, "", 1))
			got := []string{r.Held("k", "location"), r.Stored(rig.ClusterAddress, "deletion_policy")}
			if diff := cmp.Diff([]string{`"` + c.location + `"`, `"` + c.policy + `"`}, got); diff != "" {
				t.Errorf("the location and the policy (-want +got):\n%s", diff)
			}
		})
	}
}

func TestTheLogHasTheExchangesAndNoSecret(t *testing.T) {
	var logged strings.Builder
	t.Setenv("TF_LOG", "DEBUG")
	log.SetOutput(&logged)
	defer log.SetOutput(io.Discard)
	r := rig.New(t)
	serve(t, r, nil, func(*http.Request) {})
	r.Converge(rig.Cluster("initial_node_count = 1"))
	rig.Check(t, r.GKE.Set("k", "masterAuth", `{"clientKey": "secret-key", "password": "a\"secret-password"}`))
	r.Pending(rig.Cluster(""))
	for text, want := range map[string]bool{
		"[DEBUG] Google API Request Details:\n---[ REQUEST ]---": true, "POST /v1/projects/p/locations/us-central1-a/clusters?": true,
		`"initialNodeCount": 1`: true, "---[ RESPONSE ]---": true, `"clientKey": "REDACTED"`: true,
		"secret-token": false, "secret-key": false, "secret-password": false,
	} {
		if strings.Contains(logged.String(), text) != want {
			t.Errorf("the log has %q: got %t", text, !want)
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
