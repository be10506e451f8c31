package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const examples = "../../testdata/examples/"

func execute(t testing.TB, args ...string) (code int, output string) {
	t.Helper()
	var out strings.Builder
	code = run(t.Context(), args, console{strings.NewReader(""), &out, &out})
	return code, out.String()
}

func saved(t testing.TB, name, text string) string {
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
		{"roundtrip " + examples + "pool-next.tf " + examples + "pool.tf", 0, "node_config.0.kubelet_config.0.cpu_cfs_quota: false -> true"},
		{"roundtrip --defaults " + examples + "pool.tf", 0, "GKE's defaults:\n  google_container_node_pool.workers\n    autoscaling.0.location_policy = "},
		{"roundtrip --var a " + examples + "pool.tf", 2, "write NAME=VALUE"},
		{"roundtrip --var-file missing.tfvars " + examples + "pool.tf", 2, "missing.tfvars"},
		{"roundtrip --module a=missing " + examples + "pool.tf", 2, "missing"},
		{"roundtrip " + examples + "project", 0, `create module.pools["batch"].google_container_node_pool.this`},
		{"roundtrip " + examples + "project --var max_nodes=77", 0, `"maxNodeCount":77`},
		{"explain --help", 0, "Examples:"},
		{"explain", 2, "give one plan"},
		{"explain --fail-on bad -", 2, "the levels are [deletes replaces recreates-nodes"},
		{"explain --json --markdown -", 2, "cannot be used together"},
		{"explain " + examples + "pool.tf", 2, "terraform show -json"},
		{"check " + examples + "fleet.yaml " + examples + "pool-next.tf", 0, "off, as declared"},
		{"check " + examples + "fleet.yaml missing.tf", 2, "missing.tf"},
		{"replay " + examples + "pool.tf", 2, "no GKE calls"},
		{"emulator extra", 2, "unexpected argument"},
		{"emulator --listen 80", 2, "missing port"},
		{"emulator --seed " + examples + "pool.tf", 2, "give the output of gcloud"},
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
		"steps.0.effects":                                    `[]`,
		"steps.1.effects":                                    `[{"causes":["kubeletConfig"],"effect":"recreates-nodes","resource":"demo/workers"}]`,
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
		{"a.tf.json", `{"//": "note", "variable": {"n": {"default": 2048}}, "resource": {"google_container_node_pool": {"p": {"name": "p", "cluster": "c", "surplus": "1",
			"node_config": {"dynamic": {"kubelet_config": {"for_each": [1], "content": {"pod_pids_limit": "${var.n}"}}}}}}}}`, 0, sent},
		{"a.tf", strings.Replace(rig.Pool("count = 2"), `name = "p"`, `name = "p${count.index}"`, 1), 0, "create google_container_node_pool.p[1]"},
		{"a.tf", rig.Pool("surplus = data.x.y\n") + "resource \"google_compute_network\" \"n\" {}\n", 0, "a.tf:5: surplus\n"},
		{"a.tf", rig.Cluster("initial_node_count = 1") + strings.Replace(rig.Pool(""), `"c"`, "google_container_cluster.k.self_link", 1), 0, "/clusters/k/nodePools\n"},
		{"a.tf", rig.Pool(rig.Block("node_config", `labels = merge({ a = "b" }, { c = "x${basename(path.module)}x" })`)), 0, `"labels":{"a":"b","c":"x.x"}`},
		{"a.tf", rig.Pool("") + "import {\nfor_each = data.x.y\nto = google_compute_network.n[each.key]\nid = each.value\n}", 0, "Converged"},
		{"a.tf", rig.Pool("") + "import {\nfor_each = data.x.y\nto = google_container_node_pool.q[each.key]\nid = each.value\n}", 1, "for_each needs that value"},
		{"gke.log", "---[ REQUEST ]---" + strings.Repeat("{", 300), 1, "give it to gkeshim replay"},
		{"a.tf", rig.Pool("") + "module \"m\" {}\n", 0, "a.tf:7: module.m"},
		{"a.tf", rig.Pool(rig.Block("lifecycle", "prevent_destroy = true")), 0, "a.tf:6: prevent_destroy is not modelled"},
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
		{"a.tf", rig.Pool(rig.Block("node_config.kubelet_config", "cpu_cfs_qouta = false")), 1, "a.tf:7: there is no node_config.kubelet_config.cpu_cfs_qouta; did you mean cpu_cfs_quota?"},
		{"a.tf", rig.Pool(rig.Block("node_config.kubelet_config", "cpuCfsQuota = false")), 1, "did you mean cpu_cfs_quota?"},
		{"a.tf", rig.Pool(rig.Block("autoscaling", "max_nodes = 3")), 1, "there is no autoscaling.max_nodes; did you mean max_node_count?"},
		{"a.tf", rig.Pool(rig.Block("node_config.taint", `values = "a"`)), 1, "did you mean value?"},
		{"a.tf", rig.Pool(rig.Block("node_config.kublet_config", "")), 1, "did you mean kubelet_config?"},
		{"a.tf", rig.Pool("dynamic \"autoscalling\" {\nfor_each = []\ncontent {}\n}"), 1, "did you mean autoscaling?"},
		{"a.tf", rig.Pool(rig.Block("node_config.host_maintenance_policy", "")), 0, "a.tf:6: node_config.host_maintenance_policy\n"},
		{"a.tf", rig.Pool(rig.Block("node_config", "labels = { owner = data.a.b.c }")), 0, `a.tf:6: cannot evaluate the reference to data.a; labels = {"owner":"stand-in"} stands in`},
		{"a.tf", rig.Pool(rig.Block("node_config", "labels = data.a.b.c")), 0, "labels is left out"},
		{"a.tf", rig.Cluster(rig.Block("master_authorized_networks_config.cidr_blocks", "cidr_block = data.a.b.c")), 0, `cidr_block = "192.0.2.0/24" stands in`},
		{"a.tf", rig.Pool(rig.Block("node_config.kubelet_config", "cpu_manager_policy = data.a.b.c")), 1, "cpu_manager_policy has a stand-in, as "},
		{"a.tf", rig.Pool("node_config {\ntaint {\nkey = \"k\"\nvalue = \"v\"\neffect = \"NO_SCHEDULE\"\n}\n}"), 0, "effective_taints:\n  google_container_node_pool.p\n    k=v:NO_SCHEDULE\n"},
		{"plan.json", `{"format_version":"1.2","terraform_version":"1.15.5","planned_values":{}}`, 1, "this is a Terraform plan in JSON"},
		{"terraform.tfstate", `{"version": 4, "terraform_version": "1.15.5"}`, 1, "this is Terraform's state"},
		{"tfplan", "PK\x03\x04\x00", 1, "a saved Terraform plan"},
		{"a.tfvars.json", `{"a": 1}`, 1, "this is a file of variable values"},
		{"values", "a = 1\n", 1, "this is a file of variable values"},
	} {
		if code, output := execute(t, "roundtrip", saved(t, c.name, c.text)); code != c.code || !strings.Contains(output, c.want) {
			t.Errorf("%.300s\nexit %d, want %d and %q in:\n%s", c.text, code, c.code, c.want, output)
		}
	}
}

func TestWhatHappensToRunningNodes(t *testing.T) {
	config := func(body string) string { return rig.Pool(rig.Block("node_config", body)) }
	inline := func(name, body string) string { return rig.Block("node_pool", `name = "`+name+"\"\n"+body) }
	quota := rig.Block("kubelet_config", "cpu_cfs_quota = false")
	for name, c := range map[string]struct{ before, after, want string }{
		"nothing":             {config(""), config(""), " not affected"},
		"a skipped attribute": {config(`novel = 1`), config(`novel = 2`), "\n  c/p: unknown, as what was not run has changed (node_config.0.novel)"},
		"a skipped block's variable": {
			config("novel {\na = [data.x.y.z, local.v]\n}") + "locals {\nv = 1\n}", config("novel {\na = [data.x.y.z, local.v]\n}") + "locals {\nv = 2\n}",
			"\n  c/p: unknown, as what was not run has changed (node_config.0.novel)",
		},
		"a value that is left out": {
			config(""), config("machine_type = data.x.y.z"), "\n  c/p: unknown, as what was not run has changed (node_config.0.machine_type)",
		},
		"a skipped attribute that stays": {config(`novel = 1 + 1`), config(`novel = 2`), " not affected by what was run; see below for what was not"},
		"a new pool":                     {rig.Cluster(inline("a", "")), rig.Cluster(inline("a", "") + inline("b", "")), " not affected"},
		"limits":                         {rig.Pool(""), rig.Pool(rig.Block("autoscaling", "max_node_count = 3")), "\n  c/p: in place (autoscaling)"},
		"the size":                       {rig.Pool("node_count = 1"), rig.Pool("node_count = 0"), "\n  c/p: adds or removes nodes (nodeCount)"},
		"the machine":                    {config(""), config(`machine_type = "n2-standard-4"`), "\n  c/p: re-creates nodes (machineType)"},
		"two changes":                    {config(""), config("labels = { a = 1 }\n" + quota), "\n  c/p: re-creates nodes (kubeletConfig)\n  c/p: in place (labels)"},
		"spot":                           {config(""), config("spot = true"), "\n  c/p: replaces the pool (node_config.0.spot)"},
		"another address":                {config(""), strings.Replace(config(""), `"p" {`, `"q" {`, 1), "\n  c/p: replaces the pool"},
		"pools that move": {
			rig.Cluster(inline("a", "") + inline("b", "")), rig.Cluster(inline("b", rig.Block("node_config", quota))),
			"\n  k/a: deletes the pool\n  k/b: re-creates nodes (kubeletConfig)",
		},
		"another network": {
			rig.Cluster("deletion_protection = false"), rig.Cluster("deletion_protection = false\nnetwork = \"other\""),
			"\n  k: replaces the cluster and all its pools (network)",
		},
	} {
		_, output := execute(t, "roundtrip", saved(t, "a.tf", c.before), saved(t, "b.tf", c.after))
		_, second, _ := strings.Cut(output, "== Step 2")
		if !strings.Contains(second, "\nRunning nodes:"+c.want+"\n\n") {
			t.Errorf("%s: want %q in:\n%s", name, c.want, second)
		}
	}
}

func TestAStepThatDoesNotConverge(t *testing.T) {
	defaults := func(body string) string {
		return saved(t, "a.tf", rig.Cluster(rig.Block("cluster_autoscaling.auto_provisioning_defaults", body)))
	}
	code, output := execute(t, "roundtrip", "--dialect", "merged-defaults", defaults(`boot_disk_kms_key = "key"`), defaults(""))
	if code != 1 || !regexp.MustCompile(`\nDid not converge.\n\nNext plan:\n  update .*\n.*boot_disk_kms_key: "key" -> ""\n`).MatchString(output) {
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

func TestControlCharactersAreEscaped(t *testing.T) {
	path := saved(t, "a\x1b.tf.json", `{"resource": {"x\u001b[2J": {"y": {}}, "google_container_node_pool": {"p": {"name": "p", "cluster": "c",
		"\u009b31m\nConverged": 1, "node_config": {"labels": {"a": "\u202e\u007f\u001b"}}}}}}`)
	for _, args := range [][]string{{path}, {path, "--json"}, {path + "\x07"}, {"--dialect", "\x1b", path}} {
		_, output := execute(t, append([]string{"roundtrip"}, args...)...)
		if strings.ContainsAny(output, "\x07\x1b\x7f\u009b\u202e") || !regexp.MustCompile(`\\(u001b|x1b)`).MatchString(output) {
			t.Errorf("%q: %q", args, output)
		}
		if report, _ := jsontree.Parse([]byte(output)); args[len(args)-1] == "--json" && jsontree.At(report, "steps.0.file") != path {
			t.Errorf("the JSON has lost its meaning: %q", output)
		}
	}
}

func TestProgressIsDrawnAtEachTickAndThenErased(t *testing.T) {
	var out strings.Builder
	ticks, line := make(chan time.Time), &progress{out: &out, started: time.Now()}
	stop := line.show(ticks)
	line.set("Step 1 of 1: planning")
	ticks <- line.started.Add(3 * time.Second)
	stop()
	if diff := cmp.Diff("\r\x1b[KStep 1 of 1: planning (3s)\r\x1b[K", out.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// BenchmarkInlinePools creates one cluster and plans it again.
func BenchmarkInlinePools(b *testing.B) {
	for _, pools := range []int{10, 50, 100, 1000} {
		b.Run(strconv.Itoa(pools), func(b *testing.B) {
			pool := `name = "p${node_pool.key}"` + "\n" + rig.Block("autoscaling", "max_node_count = 3") + rig.Block("node_config.kubelet_config", "cpu_cfs_quota = false")
			path := saved(b, "a.tf", rig.Cluster(fmt.Sprintf("dynamic \"node_pool\" {\nfor_each = range(%d)\n%s}", pools, rig.Block("content", pool))))
			for b.Loop() {
				if code, output := execute(b, "roundtrip", path); code != 0 {
					b.Fatalf("%.1000s", output)
				}
			}
		})
	}
}

func TestEmulatorServesUntilStopped(t *testing.T) {
	s := startEmulator(t, "--seed", saved(t, "pool.yaml", "name: p\nconfig: {spot: true}\nselfLink: /projects/x/zones/l/clusters/c/nodePools/p\n"))
	if !regexp.MustCompile(`^http://127\.0\.0\.1:\d+/v1/$`).MatchString(s.url) || !strings.Contains(s.settings, "GOOGLE_CONTAINER_CUSTOM_ENDPOINT="+s.url) {
		t.Fatalf("the first line is %q, and the settings are:\n%s", s.url, s.settings)
	}
	if pool := s.get("projects/p/locations/l/clusters/c/nodePools/p"); !strings.Contains(pool, `"spot":true`) {
		t.Errorf("the seeded pool is %s", pool)
	}
}
