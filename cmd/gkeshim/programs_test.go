package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/replay"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// session is a running `gkeshim emulator`, and a shell that has nothing but the settings which it printed.
type session struct {
	t        *testing.T
	dir, url string
	settings string

	mu  sync.Mutex
	log strings.Builder
}

func (s *session) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(text)
}

func (s *session) logged() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

func startEmulator(t *testing.T, args ...string) *session {
	t.Helper()
	s := &session{t: t, dir: t.TempDir()}
	ctx, stop := context.WithCancel(t.Context())
	out, in := io.Pipe()
	exit := make(chan int, 1)
	go func() {
		exit <- run(ctx, append([]string{"emulator"}, args...), console{nil, in, s})
		_ = in.Close()
	}()
	t.Cleanup(func() {
		if stop(); <-exit != exitOK {
			t.Errorf("the emulator failed:\n%s", s.logged())
		}
	})
	line, err := bufio.NewReader(out).ReadString('\n')
	rig.Check(t, err)
	s.url, s.settings = strings.TrimSpace(line), s.logged()
	return s
}

func (s *session) shell(script string) string {
	s.t.Helper()
	var complaints strings.Builder
	cmd := exec.CommandContext(s.t.Context(), "sh", "-ec", s.settings+script)
	cmd.Dir, cmd.Stderr, cmd.Env = s.dir, &complaints, []string{"HOME=" + s.dir, "TMPDIR=" + s.dir, "PATH=" + os.Getenv("PATH")}
	out, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s%s", script, err, out, &complaints)
	}
	return string(out)
}

// withRelease runs a script in which "$terraform" uses a release of the Google provider.
func (s *session) withRelease(version, script string) string {
	s.t.Helper()
	return s.shell(fmt.Sprintf(`
		terraform=%q
		ln -s %q/terraform-provider-google_v%s terraform-provider-google
		printf 'provider_installation {\ndev_overrides {\n"hashicorp/google" = "%%s"\n}\n}\n' "$PWD" > .terraformrc
		%s`, needs(s.t, "TF_ACC_TERRAFORM_PATH"), needs(s.t, "GKESHIM_UPSTREAM"), version, script))
}

func (s *session) get(path string) string {
	s.t.Helper()
	resp, err := http.DefaultClient.Do(rig.Must(http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.url+path, nil)))
	rig.Check(s.t, err)
	defer func() { _ = resp.Body.Close() }()
	return string(rig.Must(io.ReadAll(resp.Body)))
}

func needs(t *testing.T, variable string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Skipf("%s is not set; see docs/testing.md", variable)
	}
	return rig.Must(filepath.Abs(os.Getenv(variable)))
}

func TestUpstreamTurnsOffTheLimitsThatCheckAndExplainName(t *testing.T) {
	s := startEmulator(t, "--bodies", "--dialect", "bare-pools", "--seed", saved(t, "seed.yaml", "name: c\nlocation: us-central1-a\n"))
	kubelet := func(more string) string {
		return rig.Block("node_config.kubelet_config", "cpu_manager_policy = \"static\"\n"+more)
	}
	config, inline := "", ""
	for name, body := range map[string]string{"plain": "", "unwritten": kubelet(""), "on": kubelet("cpu_cfs_quota = true"), "off": kubelet("cpu_cfs_quota = false")} {
		config += strings.ReplaceAll(rig.Pool(body), `"p"`, `"`+name+`"`)
		inline += rig.Block("node_pool", fmt.Sprintf("name = %q\n%s", name, body))
	}
	config += rig.Cluster(inline) + strings.ReplaceAll(rig.Cluster("initial_node_count = 1\n"+kubelet("")), `"k"`, `"d"`)
	rig.Check(t, os.WriteFile(filepath.Join(s.dir, "main.tf"), []byte(config), 0o600))
	plan := s.withRelease("4.81.0", `"$terraform" plan -out plan >&2; "$terraform" show -json plan; "$terraform" apply plan >&2`)

	pools := func(report, list, field, is string, name func(jsontree.Node) string) (names []string) {
		for _, item := range jsontree.Get[jsontree.List](rig.Must(jsontree.Parse([]byte(report))), list) {
			if strings.HasPrefix(jsontree.Get[string](item, field), is) {
				names = append(names, name(item))
			}
		}
		return names
	}
	described := s.get("projects/p/locations/-/clusters")
	checked := func(args ...string) []string {
		code, report := execute(t, append([]string{"check", "--json", saved(t, "fleet.json", described)}, args...)...)
		if code != exitFailed || strings.Contains(report, `"kind"`) {
			t.Errorf("exit %d, or a pool differs from what made it:\n%s", code, report)
		}
		return pools(strings.ReplaceAll(report, "off-as-", ""), "pools", "cpu_limits", "off", func(p jsontree.Node) string {
			return jsontree.Get[string](p, "cluster") + "/" + jsontree.Get[string](p, "name")
		})
	}
	_, report := execute(t, "explain", "--json", saved(t, "plan.json", plan))
	mistaken := []string{"c/unwritten", "d/default-pool", "k/unwritten"}
	want := [][]string{{"c/off", "c/unwritten", "d/default-pool", "k/off", "k/unwritten"}, mistaken, mistaken}
	got := [][]string{
		checked(), checked(s.dir),
		pools(report, "changes", "notes.0", "This turns CPU limits off", func(c jsontree.Node) string { return jsontree.Get[string](c, "resource") }),
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("check, check with the configuration, and explain (-want +got):\n%s", diff)
	}
	for _, want := range []string{`"kubeletConfig":{"cpuCfsQuota":false,"cpuManagerPolicy":"static"}`, `404 CONNECT`} {
		if !strings.Contains(s.logged(), want) {
			t.Errorf("the emulator's log lacks %s", want)
		}
	}
}

func TestUpstreamAsksEachOpenQuestion(t *testing.T) {
	const folder = "../../testdata/questions"
	s := startEmulator(t)
	rig.Check(t, os.CopyFS(s.dir, os.DirFS(folder)))
	// A refusal is an answer too.
	log := s.withRelease("7.33.0", `export TF_LOG=DEBUG TF_LOG_PATH=gke.log
		for step in 1 2 3; do "$terraform" apply -auto-approve -var step=$step >&2 || true; done; cat gke.log`)
	recording := rig.Must(replay.Read([]byte(log)))
	if found := rig.Must(recording.Compare(t.Context())); len(found) > 0 {
		t.Errorf("the emulator differs from its own log: %q", replay.Lines(found))
	}
	for _, file := range []string{"pools.tf", "clusters.tf"} {
		for _, m := range regexp.MustCompile(`(?m)^resource "\w+" "(\w+)"`).FindAllSubmatch(rig.Must(os.ReadFile(filepath.Join(folder, file))), -1) {
			name := strings.ReplaceAll(string(m[1]), "_", "-")
			found := rig.Must(recording.Compare(t.Context(), containertest.Dialect(name)))
			if !slices.ContainsFunc(found, func(d replay.Difference) bool { return strings.Contains(d.Resource, name) }) {
				t.Errorf("%s does not tell its dialect from the default", name)
			}
		}
	}
}

// placeholder matches what the descriptions have for generated names, which is no valid name.
var placeholder = regexp.MustCompile(`CLUSTER_NAME|RANDOM_STRING`)

func TestGcloudPrintsWhatCheckReads(t *testing.T) {
	gcloud, data := needs(t, "GKESHIM_GCLOUD"), needs(t, "GKESHIM_GKE_DATA")
	report := func(description string) string {
		code, output := execute(t, "check", "--json", saved(t, "description", description))
		if code == exitUsage {
			t.Fatal(output)
		}
		return output
	}
	var seeds, all []string
	clusters := map[string]string{}
	for i, path := range rig.Must(filepath.Glob(filepath.Join(data, "describes", "*.json"))) {
		original := string(rig.Must(os.ReadFile(path)))
		report(original)
		text := placeholder.ReplaceAllString(original, fmt.Sprint("c", i))
		cluster := rig.Must(jsontree.Parse([]byte(text)))
		clusters[jsontree.Get[string](cluster, "name")+" --location "+jsontree.Get[string](cluster, "location")] = text
		seeds, all = append(seeds, "--seed", saved(t, "seed.json", text)), append(all, text)
	}
	// This one has what the real ones lack: CPU limits that are off, and labels that YAML could misread.
	const link, pool = `"selfLink": "https://container.googleapis.com/v1/projects/p/zones/l-a/clusters/x`, `"name": "p", "config": {"kubeletConfig": {"cpuCfsQuota": false},
		"labels": {"a": "1e3", "b": "yes", "c": "2024-1-1", "d": "010", "e": "null", "f": ""}}`
	own := `{"name": "x", "location": "l-a", "zone": "l-a", ` + link + `", "nodePools": [{` + pool + `, ` + link + `/nodePools/p"}]}`
	s := startEmulator(t, append(seeds, "--seed", saved(t, "seed.json", own))...)
	commands := map[string]string{
		"clusters list --format=yaml":                              strings.Join(append(all, own), "\n"),
		"node-pools describe p --cluster x --location l-a":         own,
		"node-pools list --cluster x --location l-a --format=yaml": own,
		"node-pools list --cluster x --location l-a --format=json": own,
	}
	for name, text := range clusters {
		commands["clusters describe "+name] = text
	}
	for command, text := range commands {
		if diff := cmp.Diff(report(text), report(s.shell(fmt.Sprintf("%q container %s", gcloud, command)))); diff != "" {
			t.Errorf("%s (-from JSON +from gcloud):\n%s", command, diff)
		}
	}
}
