package acceptance

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// dataFiles lists real GKE data, which is third-party and so not in the repository.
func dataFiles(t *testing.T, folder string) map[string][]byte {
	t.Helper()
	root := os.Getenv("GKESHIM_GKE_DATA")
	if root == "" {
		t.Skip("GKESHIM_GKE_DATA does not name a folder of recordings; see docs/testing.md")
	}
	files := map[string][]byte{}
	for _, path := range rig.Must(filepath.Glob(filepath.Join(root, folder, "*.json"))) {
		// The recordings have placeholders such as ${projectId}, also in names.
		text := strings.NewReplacer("${uniqueId}", "x", "${projectId}", "p").Replace(string(rig.Must(os.ReadFile(path))))
		files[strings.TrimSuffix(filepath.Base(path), ".json")] = []byte(text)
	}
	if len(files) == 0 {
		t.Fatalf("%s has no %s/*.json", root, folder)
	}
	return files
}

type exchange struct {
	Method, Path      string
	Status            int
	Request, Response json.RawMessage
}

func exchanges(recording []byte) []exchange {
	var file struct{ Exchanges []exchange }
	return rig.Must(&file, json.Unmarshal(recording, &file)).Exchanges
}

// placeholder matches what the recordings have for generated names, which is no valid value.
var placeholder = regexp.MustCompile(`\$\{\w+\}|CLUSTER_NAME|RANDOM_STRING`)

func TestRealRepliesPlanNothing(t *testing.T) {
	clusters := dataFiles(t, "describes")
	recordings := dataFiles(t, "recorded")
	maps.Copy(recordings, dataFiles(t, "recorded-more"))
	for name, recording := range recordings {
		var last json.RawMessage
		for i, e := range exchanges(recording) {
			if e.Method != http.MethodGet || e.Status != http.StatusOK || strings.Contains(e.Path, "/operations/") || bytes.Equal(e.Response, last) {
				continue
			}
			last = e.Response
			if strings.Contains(e.Path, "/nodePools/") {
				e.Response = []byte(`{"name": "holder", "nodePools": [` + string(e.Response) + `]}`)
			}
			clusters[name+"-"+jsontree.Format(i)] = e.Response
		}
	}
	wholePool := rig.Must(container.NodePool().Patch(container.AddPoolRows()))
	wholeCluster := rig.Must(container.Cluster().Patch(container.AddPoolRows(), container.AddClusterRows()))
	for name, description := range clusters {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cluster := jsontree.Get[jsontree.Object](rig.Must(jsontree.Parse(placeholder.ReplaceAll(description, []byte("x")))), "")
			cluster["name"], cluster["location"] = "k", "us-central1-a"
			importAndRewrite(t, cluster, rig.Cluster, rig.ClusterAddress, "us-central1-a/k", wholeCluster)
			// Each pool goes into a Standard cluster, since Autopilot refuses calls on pools.
			for _, pool := range jsontree.Get[jsontree.List](cluster, "nodePools") {
				jsontree.Get[jsontree.Object](pool, "")["name"] = "p"
				importAndRewrite(t, jsontree.Object{"name": "c", "nodePools": jsontree.List{pool}},
					rig.Pool, rig.PoolAddress, "us-central1-a/c/p", wholePool)
			}
		})
	}
}

// importAndRewrite imports a resource, writes its whole state as configuration
// and plans that. It also plans a configuration that only names the resource.
func importAndRewrite(t *testing.T, seed jsontree.Object, resource func(string) string, address, id string, table container.Table) {
	t.Helper()
	r := rig.New(t)
	rig.Check(t, r.GKE.Delete("c"))
	rig.Check(t, r.GKE.Seed([]byte(jsontree.Format(seed))))
	plan, err := r.TryPlan(resource("") + "import {\nto = " + address + "\nid = \"" + id + "\"\n}\n")
	rig.Check(t, err)
	r.State[address] = driver.Object{Type: plan.Changes[0].Instance.Type, Value: plan.Changes[0].Prior}

	state := inspect.Tree(plan.Changes[0].Prior)
	body, least := stateAsHCL(rig.Rows(table), state), ""
	if jsontree.Get[bool](state, "enable_autopilot") {
		least = "enable_autopilot = true\n"
	}
	if !strings.Contains(body, "cpu_cfs_quota = ") {
		t.Errorf("the state has no kubelet_config:\n%s", body)
	}
	if pending := r.Pending(resource(body)); pending != nil {
		t.Errorf("the configuration written from the state plans %q:\n%s", pending, body)
	}
	if pending := r.Pending(resource(least)); slices.Contains(pending, "replace "+address) {
		t.Errorf("a configuration that only names %s plans %q", address, pending)
	}
	if address != rig.PoolAddress {
		return
	}
	// The provider's spot and preemptible are not Computed, so a written node_config needs them.
	for _, line := range r.Pending(resource(rig.Block("node_config", flagsAsHCL(state)))) {
		if !leftOutResets.MatchString(line) {
			t.Errorf("an all but empty node_config plans %q", line)
		}
	}
}

// leftOutResets matches the lines of a plan that resets the Optional rows which the recordings have.
var leftOutResets = regexp.MustCompile(`^(update |autoscaling\.|node_config\.0\.(taint|effective_taints|tags|gvnic)\b)`)

func flagsAsHCL(state jsontree.Node) (body string) {
	for _, name := range []string{"spot", "preemptible"} {
		body += name + " = " + jsontree.Format(jsontree.Get[bool](state, "node_config.0."+name)) + "\n"
	}
	return body
}

func stateAsHCL(n *meaning.Row, state jsontree.Node) string {
	var out strings.Builder
	for _, f := range n.Fields {
		switch v := jsontree.At(state, f.Name); {
		case f.Mode == meaning.Output:
		case f.Fields == nil:
			out.WriteString(f.Name + " = " + jsontree.Format(v) + "\n")
		default:
			for _, block := range jsontree.Get[jsontree.List](v, "") {
				out.WriteString(rig.Block(f.Name, stateAsHCL(f, block)))
			}
		}
	}
	return out.String()
}
