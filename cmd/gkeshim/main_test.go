package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const examples = "../../testdata/examples/"

func execute(t *testing.T, args ...string) (code int, output string) {
	t.Helper()
	var out strings.Builder
	code = run(t.Context(), args, console{&out, &out})
	return code, out.String()
}

func saved(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	rig.Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestCommandLine(t *testing.T) {
	for _, c := range []struct {
		args string
		code int
		want string
	}{
		{"", 2, "Usage:"},
		{"--help", 0, "Usage:"},
		{"--version", 0, "gkeshim "},
		{"plan", 2, `unknown command "plan"`},
		{"roundtrip --help", 0, "-json"},
		{"roundtrip --version", 0, "gkeshim "},
		{"roundtrip", 2, "no file given"},
		{"roundtrip --jsn a.tf", 2, "not defined: -jsn"},
		{"roundtrip missing.tf", 2, "missing.tf"},
		{"roundtrip .", 2, "directory"},
		{"roundtrip --dialect fast " + examples + "pool.tf", 2, `unknown dialect "fast"`},
		{"roundtrip " + examples + "cluster.tf --dialect sorted-lists,slow-operations", 0, "Converged."},
		{"roundtrip " + examples + "pool-next.tf " + examples + "pool.tf", 0, "no longer written:\n  google_container_node_pool.workers\n    node_config.0.kubelet_config.0.cpu_cfs_quota = false"},
		{"emulator extra", 2, "unexpected argument"},
		{"emulator --listen 80", 2, "missing port"},
		{"emulator --seed " + examples + "pool.tf", 2, "not JSON"},
	} {
		if code, output := execute(t, strings.Fields(c.args)...); code != c.code || !strings.Contains(output, c.want) {
			t.Errorf("%q: exit %d, want %d and %q in:\n%s", c.args, code, c.code, c.want, output)
		}
	}
}

func TestJSONReport(t *testing.T) {
	code, output := execute(t, "roundtrip", examples+"pool.tf", examples+"pool-next.tf", "--json")
	report := rig.Must(jsontree.Parse([]byte(output)))
	want := map[string]string{
		"steps.0.converged":                                  `true`,
		"steps.0.requests.0.method":                          `"POST"`,
		"steps.0.requests.0.path":                            `"/v1/projects/project/locations/us-central1-a/clusters/demo/nodePools"`,
		"steps.0.requests.0.body.nodePool.config":            `{"kubeletConfig":{"cpuManagerPolicy":"static"}}`,
		"steps.0.requests.1":                                 `null`,
		"steps.0.held.demo/workers.autoscaling.maxNodeCount": `10`,
		"steps.1.plan.0.changes":                             `[{"after":false,"before":true,"path":"node_config.0.kubelet_config.0.cpu_cfs_quota"}]`,
		"steps.1.requests.0.body.kubeletConfig.cpuCfsQuota":  `false`,
		"steps.1.next_plan":                                  `[]`,
		"steps.1.errors":                                     `[]`,
	}
	got := map[string]string{}
	for path := range want {
		got[path] = jsontree.Format(jsontree.At(report, path))
	}
	defaults := jsontree.Get[jsontree.Object](report, "steps.0.defaults")["google_container_node_pool.workers"]
	want["default"], got["default"] = `"BALANCED"`, jsontree.Format(jsontree.At(defaults, "autoscaling.0.location_policy"))
	if diff := cmp.Diff(want, got); diff != "" || code != 0 {
		t.Errorf("exit %d (-want +got):\n%s", code, diff)
	}
}

func TestPastedConfigurations(t *testing.T) {
	pids := func(expression string) string {
		return rig.Pool(rig.Block("node_config.kubelet_config", "pod_pids_limit = "+expression))
	}
	const sent = `"podPidsLimit":"2048"`
	for _, c := range []struct {
		name, text string
		code       int
		want       string
	}{
		{"a.tf", pids(`lookup(var.v, "n", 1) * local.two`) + "locals {\ntwo = length(var.v)\nunused = data.x.y\n}\nvariable \"v\" {\ndefault = { n = 1024, m = 0 }\n}\n", 0, sent},
		{"a.tf", pids(`coalesce(null, "", replace("2x48", "/x/", "0"))`), 0, sent},
		{"a.tf.json", `{"//": "note", "variable": {"n": {"default": 2048}}, "resource": {"google_container_node_pool": {"p": {"name": "p", "cluster": "c", "version": "1",
			"node_config": {"dynamic": {"kubelet_config": {"for_each": [1], "content": {"pod_pids_limit": "${var.n}"}}}}}}}}`, 0, sent},
		{"a.tf", strings.Replace(rig.Pool("count = 2"), `name = "p"`, `name = "p${count.index}"`, 1), 0, "create google_container_node_pool.p[1]"},
		{"a.tf", rig.Pool("version = data.x.y\n"+rig.Block("management", "")) + "resource \"google_compute_network\" \"n\" {}\n", 0, "a.tf:5: version\n"},
		{"a.tf", rig.Pool("") + "module \"m\" {}\n", 0, "a.tf:7: module.m"},
		{"a.tf", rig.Pool(rig.Block("lifecycle", "ignore_changes = all")), 0, "a.tf:5: lifecycle is not modelled"},
		{"a.tf", "resource \"google_container_node_pool\" \"p\" {\ncluster = google_container_cluster.x.id\n}", 0, "a.tf:2: cannot evaluate the reference to google_container_cluster.x; cluster = "},
		{"a.tf", rig.Pool("") + "provider \"google\" {\nproject = \"mine\"\ncontainer_custom_endpoint = \"http://127.0.0.1:1/v1/\"\n}", 0, "POST /v1/projects/mine/"},
		{"a.tf", pids("random_integer.n.result"), 1, "a.tf:7: cannot evaluate the reference to random_integer.n"},
		{"a.tf", pids("try(data.a.b, 2048)"), 1, "a.tf:7: cannot evaluate the reference to data.a"},
		{"a.tf", pids(`try(file("n"), 2048)`), 1, "a.tf:7: cannot evaluate the function file()"},
		{"a.tf", pids("var.n") + "variable \"n\" {}\n", 1, "a.tf:7: var.n has no default"},
		{"a.tf", pids("local.a") + "locals {\na = local.a\n}\n", 1, "local.a refers to itself"},
		{"a.tf", pids("google_container_node_pool.p.node_count"), 1, "depends on itself"},
		{"a.tf", pids(`"many"`), 1, "a.tf:7: pod_pids_limit has the wrong type"},
		{"a.tf", pids("5"), 1, "a.tf:7: google_container_node_pool.p: Invalid pod_pids_limit"},
		{"a.tf", rig.Pool(rig.Block("node_config", "taint = []")), 1, "a.tf:6: taint is a block"},
		{"a.tf", rig.Pool(rig.Block("node_config.labels", "")), 1, "a.tf:6: labels is an attribute"},
		{"a.tf", rig.Pool("") + rig.Pool(""), 1, "a.tf:7: google_container_node_pool.p is declared twice"},
		{"a.tf", "resource {", 1, "a.tf:1: "},
		{"a.tf", "", 1, "has no google_container_cluster"},
		{"a.tf", "r\x00e\x00", 1, "UTF-16"},
		{"a.tf", pids(strings.Repeat("(", 100000)), 1, "a.tf:7: nested deeper than the limit"},
		{"a.tf", pids(strings.Repeat("!", 100000)), 1, "nested deeper than the limit"},
		{"a.tf.json", strings.Repeat("[", 100000), 1, "nested deeper than the limit"},
		{"a.tf", strings.Repeat("#", 1<<20+1), 1, "larger than the limit of 1 MiB"},
		{"a.tf", rig.Pool("count = 1e9"), 1, "limit of 1000"},
	} {
		if code, output := execute(t, "roundtrip", saved(t, c.name, c.text)); code != c.code || !strings.Contains(output, c.want) {
			t.Errorf("%.300s\nexit %d, want %d and %q in:\n%s", c.text, code, c.code, c.want, output)
		}
	}
}

func TestAStepThatDoesNotConverge(t *testing.T) {
	defaults := func(body string) string {
		return saved(t, "a.tf", rig.Cluster(rig.Block("cluster_autoscaling.auto_provisioning_defaults", body)))
	}
	code, output := execute(t, "roundtrip", "--dialect", "merged-defaults", defaults(`boot_disk_kms_key = "key"`), defaults(""))
	if code != 1 || !strings.HasSuffix(output, "boot_disk_kms_key: \"key\" -> null\n\nDid not converge.\n") {
		t.Errorf("exit %d:\n%s", code, output)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := string(rig.Must(os.ReadFile(examples + "cluster.tf")))
	report := func(text string) string {
		path := saved(t, "a.tf", text)
		code, output := execute(t, "roundtrip", path)
		return fmt.Sprint(code, strings.ReplaceAll(output, path, ""))
	}
	windows, utf16 := strings.ReplaceAll(clean, "\n", "\r\n"), "\xff\xfe"
	for _, b := range []byte(windows) {
		utf16 += string([]byte{b, 0})
	}
	for name, text := range map[string]string{
		"CRLF and a BOM": "\xef\xbb\xbf" + windows,
		"UTF-16":         utf16,
		"tabs":           regexp.MustCompile(`  +`).ReplaceAllString(clean, "\t"),
		"non-ASCII":      clean + "# Größe 日本語\n",
	} {
		if diff := cmp.Diff(report(clean), report(text)); diff != "" {
			t.Errorf("%s (-clean +saved):\n%s", name, diff)
		}
	}
}

func TestEmulatorServesUntilStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	out, in := io.Pipe()
	exit, seed := make(chan int), saved(t, "seed.json", `{"name": "c"}`)
	go func() { exit <- run(ctx, []string{"emulator", "--seed", seed}, console{in, io.Discard}) }()

	url := strings.TrimSpace(rig.Must(bufio.NewReader(out).ReadString('\n')))
	if !regexp.MustCompile(`^http://127\.0\.0\.1:\d+/v1/$`).MatchString(url) {
		t.Fatalf("the first line is %q", url)
	}
	resp, err := http.DefaultClient.Do(rig.Must(http.NewRequestWithContext(ctx, http.MethodGet, url+"projects/p/locations/l/clusters/c", nil)))
	rig.Check(t, err)
	rig.Check(t, resp.Body.Close())
	stop()
	if code := <-exit; code != 0 || resp.StatusCode != http.StatusOK {
		t.Errorf("status %d, exit %d", resp.StatusCode, code)
	}
}
