package managed_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

func TestMain(m *testing.M) { rig.Main(m) }

const zone = "projects/p/locations/us-central1-a"

// The tables are small, since the SDK's cost grows with the schema.
var (
	sizeRows = container.AddPoolRows("initial_node_count", "node_locations")
	pools    = container.Must(container.NodePool().Patch(sizeRows, container.Remove("kubelet_config")))
	clusters = container.Must(container.Cluster().Patch(
		sizeRows, container.AddClusterRows("network"), container.Remove("kubelet_config"), container.Remove("cluster_autoscaling"),
	))
)

func start(t *testing.T, dialects ...containertest.Dialect) *rig.Rig {
	t.Helper()
	tables := map[string]container.Table{provider.NodePoolType: pools, provider.ClusterType: clusters}
	return rig.For(t, rig.Must(provider.Register(provider.Empty(), tables)), dialects...)
}

// block returns a node_pool block. Semicolons in its body end lines.
func block(name, body string) string {
	return rig.Block("node_pool", fmt.Sprintf("name = %q\n%s", name, strings.ReplaceAll(body, ";", "\n")))
}

// try plans and applies a configuration.
func try(t *testing.T, r *rig.Rig, config string) error {
	t.Helper()
	plan, err := r.TryPlan(config)
	if err != nil {
		return err
	}
	return r.Apply(t.Context(), plan)
}

// writes takes the emulator's requests, and describes those that change something.
func writes(r *rig.Rig) (described []string) {
	for _, request := range r.GKE.TakeRequests() {
		var body struct {
			NodeCount *int
			NodePool  struct {
				Name             string
				InitialNodeCount int
			}
		}
		_ = json.Unmarshal(request.Body, &body) // a DELETE has no body
		switch target := path.Base(request.Path); {
		case request.Method == http.MethodGet:
		case body.NodeCount != nil:
			described = append(described, fmt.Sprintf("%s %d", target, *body.NodeCount))
		case body.NodePool.Name != "":
			described = append(described, fmt.Sprintf("create %s %d", body.NodePool.Name, body.NodePool.InitialNodeCount))
		case request.Method == http.MethodPost:
			described = append(described, target)
		default:
			described = append(described, request.Method+" "+target)
		}
	}
	return described
}

// resizeElsewhere does what the autoscaler, or someone with gcloud, would.
func resizeElsewhere(t *testing.T, r *rig.Rig, cluster, pool string, count int) {
	t.Helper()
	url := fmt.Sprintf("%s%s/clusters/%s/nodePools/%s:setSize", r.GKE.Endpoint, zone, cluster, pool)
	resp, err := http.DefaultClient.Do(rig.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(fmt.Sprintf(`{"nodeCount": %d}`, count)))))
	rig.Check(t, err)
	rig.Check(t, resp.Body.Close())
	expect(t, "the status of the resize", http.StatusOK, resp.StatusCode)
	r.GKE.TakeRequests()
}

func expect[V any](t *testing.T, what string, want, got V) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// expectError takes "" for no error.
func expectError(t *testing.T, want string, err error) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}
