package main

import (
	"errors"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/gkeshim/gkeshim/container/containertest/scenario"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

func piped(t *testing.T, input string, args ...string) (code int, output string) {
	t.Helper()
	var out strings.Builder
	return run(t.Context(), args, console{strings.NewReader(input), &out, &out}), out.String()
}

// ownLog is the debug log of the reference provider, in the README's round trip.
func ownLog(t *testing.T) string {
	t.Helper()
	t.Setenv("TF_LOG", "DEBUG")
	var text strings.Builder
	log.SetOutput(&text)
	execute(t, "roundtrip", examples+"pool.tf", examples+"pool-next.tf")
	log.SetOutput(io.Discard)
	return text.String()
}

func TestInputsAsPeopleSaveThem(t *testing.T) {
	example := func(name string) string { return string(rig.Must(os.ReadFile(examples + name))) }
	for command, c := range map[string]struct {
		clean string
		code  int
		want  string
	}{
		"explain --fail-on recreates-nodes": {example("plan.json"), 1, "Re-creates nodes:\n  demo/workers"},
		"explain --fail-on replaces":        {example("plan.json"), 0, "Re-creates nodes:"},
		"explain --markdown":                {example("plan.json"), 0, "#### Re-creates nodes\n"},
		"check":                             {example("fleet.yaml"), 1, "CPU limits are off:\n  project/us-central1-a/demo/workers\n\n"},
		"check --json":                      {example("fleet.yaml"), 1, `"cpu_limits": "off"`},
		"replay":                            {ownLog(t), 0, "Differences: 0."},
	} {
		args := append(strings.Fields(command), "-")
		code, want := piped(t, c.clean, args...)
		if code != c.code || !strings.Contains(want, c.want) {
			t.Errorf("%s: exit %d, want %d and %q in:\n%s", command, code, c.code, c.want, want)
		}
		windows := strings.ReplaceAll(c.clean, "\n", "\r\n")
		utf16 := rig.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows))
		for name, text := range map[string]string{"CRLF and a BOM": "\ufeff" + windows, "UTF-16": utf16} {
			_, got := execute(t, append(strings.Fields(command), saved(t, "input", text))...)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s, %s (-clean +saved):\n%s", command, name, diff)
			}
		}
		for text, want := range map[string]string{"": "standard input is empty", utf16[2:]: "UTF-16 without a byte order mark"} {
			if code, got := piped(t, text, args...); code != exitUsage || !strings.Contains(got, want) {
				t.Errorf("%s: exit %d, want %q in %s", command, code, want, got)
			}
		}
	}
}

func TestInputPastItsLimitIsRefused(t *testing.T) {
	for command, limit := range map[string]string{"explain": "256", "check": "32", "replay": "256", "emulator --seed": "32"} {
		path := saved(t, "large", "")
		rig.Check(t, os.Truncate(path, 257<<20))
		if code, output := execute(t, append(strings.Fields(command), path)...); code != exitUsage || !strings.Contains(output, "larger than the limit of "+limit+" MiB") {
			t.Errorf("%s: exit %d, %s", command, code, output)
		}
	}
}

func TestASavedRecordingReplaysAndOverwritesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.json")
	logged := saved(t, "gke.log", ownLog(t))
	_, want := execute(t, "replay", logged, "--save", path)
	if _, got := execute(t, "replay", path); !strings.HasSuffix(want, got) || !strings.Contains(got, "Differences: 0.") {
		t.Errorf("the log gives:\n%s\nand its recording:\n%s", want, got)
	}
	if code, output := execute(t, "replay", path, "--save", logged); code != exitUsage || !strings.Contains(output, "exists") {
		t.Errorf("exit %d: %s", code, output)
	}
}

const secretVariables = `
variable "text" {
  sensitive = true
  default   = "hunter2"
}
variable "number" {
  sensitive = true
  default   = 31337
}
`

func TestRoundTripShowsNoSensitiveValue(t *testing.T) {
	config := func(body string) string {
		return saved(t, "a.tf", secretVariables+rig.Pool(rig.Block("node_config", body)))
	}
	steps := []string{
		config("labels = { (var.text) = upper(var.text), b = sensitive(\"swordfish\") }\n" + rig.Block("kubelet_config", "pod_pids_limit = var.number + 1") +
			rig.Block("taint", "key = \"k\"\nvalue = var.text\neffect = \"NO_SCHEDULE\"")),
		config("labels = {}"),
		config(rig.Block("kubelet_config", "cpu_manager_policy = var.text")),
		config("disk_size_gb = parseint(upper(\"${var.text}!\"), 10)"),
	}
	path := filepath.Join(t.TempDir(), "a.txtar")
	for _, flags := range [][]string{{"--defaults"}, {"--json", "--save-scenario", path}} {
		_, output := execute(t, append(append([]string{"roundtrip"}, flags...), steps...)...)
		for _, secret := range []string{"hunter2", "swordfish", "3133"} {
			if strings.Contains(strings.ToLower(output), secret) || !strings.Contains(output, "(sensitive value)") {
				t.Fatalf("%s is shown, or nothing is hidden:\n%s", secret, output)
			}
		}
	}
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a scenario was saved: %v", err)
	}
}

func TestASavedScenarioPasses(t *testing.T) {
	dir := t.TempDir()
	imported := saved(t, "a.tf", `import {
		for_each = { w = "workers" }
		to       = google_container_node_pool.p[each.key]
		id       = "us-central1-a/demo/${each.value}"
	}
	resource "google_container_node_pool" "p" {
		for_each = { w = "workers" }
		name     = each.value
		cluster  = "demo"
		node_config {
			labels = { a = "b" }
		}
		lifecycle {
			ignore_changes = [autoscaling, node_config[0].taint]
		}
	}`)
	for name, c := range map[string]struct {
		args []string
		code int
		want string
	}{
		"readme":  {[]string{examples + "pool.tf", examples + "pool-next.tf"}, 0, "kubeletConfig.cpuCfsQuota = false"},
		"modules": {[]string{examples + "project", "--dialect", "sorted-lists"}, 0, "create google_container_node_pool.pools_batch_this"},
		"import":  {[]string{imported, "--seed", examples + "fleet.yaml"}, 0, "-- 1.plan --\nupdate google_container_node_pool.p_w"},
		"refusal": {[]string{saved(t, "a.tf", rig.Pool(rig.Block("node_config.kubelet_config", "pod_pids_limit = 5")))}, 1, "-- 1.error --\nInvalid pod_pids_limit"},
	} {
		path := filepath.Join(dir, name+".txtar")
		code, output := execute(t, append([]string{"roundtrip", "--save-scenario", path}, c.args...)...)
		if text, _ := os.ReadFile(path); code != c.code || !strings.Contains(string(text), c.want) {
			t.Errorf("%s: exit %d, want %d and %q in:\n%s\n%s", name, code, c.code, c.want, text, output)
		}
	}
	scenario.Runner{New: provider.New}.Run(t, dir)

	misspelt := saved(t, "a.tf", rig.Pool(rig.Block("node_config.kubelet_config", "cpu_cfs_qouta = false")))
	if code, output := execute(t, "roundtrip", "--save-scenario", filepath.Join(t.TempDir(), "a"), misspelt); code != exitUsage || !strings.Contains(output, "no scenario is saved") {
		t.Errorf("exit %d:\n%s", code, output)
	}
}

func TestAStateFileIsNotPassedOverInSilence(t *testing.T) {
	dir := filepath.Dir(saved(t, "main.tf", rig.Pool("")))
	rig.Check(t, os.WriteFile(filepath.Join(dir, "terraform.tfstate"), []byte("{}"), 0o600))
	_, output := execute(t, "roundtrip", dir)
	for _, want := range []string{"terraform.tfstate: the state is not read", "Running nodes: there were none, as a run starts with an empty state", "gkeshim's provider"} {
		if !strings.Contains(output, want) {
			t.Errorf("want %q in:\n%s", want, output)
		}
	}
}
