package check

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/internal/harness/fleet"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func described(pools ...string) string {
	return `{"name": "c", "location": "us-central1-a", "nodePools": [` + strings.Join(pools, ",") + `]}`
}

func named(name, config string) string { return `{"name": "` + name + `", "config": {` + config + `}}` }

// findings has a line for each finding and note, or the error.
func findings(t *testing.T, description, config string) (lines []string) {
	t.Helper()
	r, err := Run(t.Context(), rig.Must(fleet.Read([]byte(description))), rig.Must(tfconfig.Parse("a.tf", []byte(config))))
	if err != nil {
		return []string{err.Error()}
	}
	for _, p := range r.Pools {
		if p.CPULimits != limitsOn && p.CPULimits != "" {
			lines = append(lines, p.Name+": "+string(p.CPULimits))
		}
		for _, d := range p.Differences {
			lines = append(lines, p.Name+": "+d.String())
		}
	}
	return append(lines, r.Notes...)
}

func TestAgainstAConfiguration(t *testing.T) {
	config := func(body string) string { return rig.Pool(rig.Block("node_config", body)) }
	held := func(config string) string { return described(named("p", config)) }
	cluster := func(body string) string { return strings.Replace(rig.Cluster(body), `name = "k"`, `name = "c"`, 1) }
	taint := func(key, value string) string {
		return rig.Block("taint", fmt.Sprintf("key = %q\nvalue = %q\neffect = \"NO_SCHEDULE\"", key, value))
	}
	const off = `"kubeletConfig": {"cpuCfsQuota": false}`
	for name, c := range map[string]struct {
		description, config string
		want                []string
	}{
		"limits off by mistake": {held(off), config(""), []string{"p: off"}},
		"limits off on purpose": {held(off), config(rig.Block("kubelet_config", "cpu_cfs_quota = false")), []string{"p: off-as-declared"}},
		"a false that never arrived": {
			held(""), config(rig.Block("kubelet_config", "cpu_cfs_quota = false")),
			[]string{"p: different: node_config.0.kubelet_config.0.cpu_cfs_quota is declared false, and GKE has true"},
		},
		"spellings, defaults and GKE's additions": {
			held(`"imageType": "COS_CONTAINERD", "metadata": {"disable-legacy-endpoints": "true"}, "kubeletConfig": {"cpuCfsQuotaPeriod": "0.1s"},
				"oauthScopes": ["https://www.googleapis.com/auth/devstorage.read_only", "https://www.googleapis.com/auth/monitoring"],
				"accelerators": [{"acceleratorType": "t4", "acceleratorCount": "1", "gpuDriverInstallationConfig": {"gpuDriverVersion": "DEFAULT"}}],
				"taints": [{"key": "nvidia.com/gpu", "value": "present", "effect": "NO_SCHEDULE"}], "resourceLabels": {"goog-gke-x": "y"}`),
			config("image_type = \"cos_containerd\"\nspot = false\nmetadata = {}\noauth_scopes = [\"storage-ro\"]\n" + rig.Block("guest_accelerator", "type = \"t4\"\ncount = 1") +
				rig.Block("kubelet_config", "cpu_cfs_quota = true\ncpu_cfs_quota_period = \"100ms\"")),
			nil,
		},
		"taints and labels": {
			held(`"labels": {"a": "2", "c": "3"}, "taints": [{"key": "x", "value": "2", "effect": "NO_SCHEDULE"}, {"key": "nvidia.com/gpu", "effect": "NO_SCHEDULE"}]`),
			config("labels = { a = 1, b = 2 }\n" + taint("x", "1") + taint("y", "1")),
			[]string{
				`p: different: node_config.0.labels[a] is declared "1", and GKE has "2"`,
				`p: declared and missing: node_config.0.labels[b] = "2"`,
				`p: there and undeclared: node_config.0.labels[c] = "3"`,
				`p: different: node_config.0.taint[x:NO_SCHEDULE] is declared {"effect":"NO_SCHEDULE","key":"x","value":"1"}, and GKE has {"effect":"NO_SCHEDULE","key":"x","value":"2"}`,
				`p: declared and missing: node_config.0.taint[y:NO_SCHEDULE] = {"effect":"NO_SCHEDULE","key":"y","value":"1"}`,
				`p: there and undeclared: node_config.0.taint[nvidia.com/gpu:NO_SCHEDULE] = {"effect":"NO_SCHEDULE","key":"nvidia.com/gpu"}`,
			},
		},
		"autoscaling that was turned on by hand": {
			described(`{"name": "p", "config": {}, "autoscaling": {"enabled": true, "maxNodeCount": 3}}`), rig.Pool(""),
			[]string{`p: there and undeclared: autoscaling = {"max_node_count":3}`},
		},
		"an attribute without a row": {held(""), config("novel = 1"), []string{"a.tf:5: node_config.0.novel is not in the tables, so it is not compared"}},
		"a value that is not known": {
			held(`"labels": {"a": "1"}`), config("labels = data.x.y.z"), []string{"a.tf:6: cannot evaluate the reference to data.x, so that value is not compared"},
		},
		"a sensitive value, and what GKE has in its place": {
			held(`"labels": {"a": "previous"}`), config(`labels = { a = upper(var.s) }`) + "variable \"s\" {\nsensitive = true\ndefault = \"hunter2\"\n}\n",
			[]string{`p: different: node_config.0.labels[a] is declared "(sensitive value)", and GKE has "(sensitive value)"`},
		},
		"pools that one side lacks": {
			described(named("default-pool", ""), named("stray", ""), `{"name": "nap", "config": {}, "autoscaling": {"autoprovisioned": true}}`),
			cluster("") + strings.Replace(rig.Pool(""), `"c"`, "google_container_cluster.k.self_link", 1),
			[]string{"p: declared and missing: the pool itself", "stray: there and undeclared: the pool itself"},
		},
		"a cluster that is declared elsewhere": {described(named("p", ""), named("q", "")), rig.Pool(""), nil},
		"prefixes": {
			described(named("web-2025", `"spot": true`), named("web-db-2025", "")),
			cluster(rig.Block("node_pool", `name_prefix = "web-"`) + rig.Block("node_pool", `name_prefix = "web-db-"`)),
			[]string{"web-2025: there and undeclared: node_config.0.spot = true"},
		},
		"another cluster": {
			strings.Replace(held(""), "us-central1-a", "us-east1", 1), rig.Pool(""),
			[]string{"the configuration declares no pool of the described clusters\n  google_container_node_pool.p is not compared: the description lacks it"},
		},
		"a description without settings": {
			described(`{"name": "p"}`), rig.Pool(""), []string{"c/p: the description has no config, so it cannot be checked; --format must not leave fields out"},
		},
		"no pools": {"[]", rig.Pool(""), []string{"the description has no node pools, so there is nothing to check; --format must not leave fields out"}},
	} {
		if diff := cmp.Diff(c.want, findings(t, c.description, c.config)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestWhatUpstreamAppliedIsAsDeclared(t *testing.T) {
	for folder, want := range map[string][]string{"upstream-4.81.0": {"p: off"}, "upstream-7.33.0": nil, "upstream-7.33.0-whole-pool": nil} {
		read := func(name string) string {
			return string(rig.Must(os.ReadFile(filepath.Join("../../../testdata/states", folder, name))))
		}
		if diff := cmp.Diff(want, findings(t, read("gke.json"), read("main.tf"))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", folder, diff)
		}
	}
}

func TestWhoseEntries(t *testing.T) {
	description := described(named("p", `"sandboxConfig": {"type": "GVISOR"}, "accelerators": [{}], "labels": {"team": "a"}, "taints": [
		{"key": "sandbox.gke.io/runtime", "value": "gvisor", "effect": "NO_SCHEDULE"}, {"key": "nvidia.com/gpu", "value": "present", "effect": "NO_SCHEDULE"}]`))
	report := rig.Must(Run(t.Context(), rig.Must(fleet.Read([]byte(description))), nil))
	want := `Pools: 1. With CPU limits off: 0.

Taints and labels:
  us-central1-a/c/p
    taint           GKE's         sandbox.gke.io/runtime=gvisor:NO_SCHEDULE
    taint           likely GKE's  nvidia.com/gpu=present:NO_SCHEDULE
    label           a person's    team=a
`
	if diff := cmp.Diff(want, report.Text()); diff != "" || report.HasFindings() {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
