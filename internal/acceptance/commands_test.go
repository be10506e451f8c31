package acceptance

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/effect"
	"github.com/gkeshim/gkeshim/internal/harness/explain"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	logs "github.com/gkeshim/gkeshim/internal/harness/replay"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/harness/roundtrip"
)

// edits is a configuration before and after, with one edit in each pool.
func edits(version string) (before, after string) {
	config := func(body string) string { return rig.Block("node_config", body) }
	pools := map[string][2]string{
		"image":   {config(`image_type = "COS_CONTAINERD"`), config(`image_type = "UBUNTU_CONTAINERD"`)},
		"tags":    {config(`tags = ["a"]`), config(`tags = ["b"]`)},
		"size":    {"node_count = 1", "node_count = 2"},
		"zones":   {`node_locations = ["us-central1-a"]`, `node_locations = ["us-central1-a", "us-central1-b"]`},
		"repair":  {rig.Block("management", "auto_repair = true"), rig.Block("management", "auto_repair = false")},
		"version": {`version = "1.34.1-gke.100"`, `version = "1.35.5-gke.100"`},
		"same":    {rig.Block("autoscaling", "min_node_count = 0\nmax_node_count = 3"), rig.Block("autoscaling", "min_node_count = 0\nmax_node_count = 3")},
	}
	if version != "4.42.0" {
		kubelet := func(period string) string {
			return config(rig.Block("kubelet_config", `cpu_manager_policy = "static"`+"\ncpu_cfs_quota_period = "+period))
		}
		pools["spelling"] = [2]string{kubelet(`"100ms"`), kubelet(`"0.1s"`)}
		pools["labels"] = [2]string{config(`labels = { a = "1" }`), config(`labels = { a = "2" }`)}
	}
	// These replace the pool in some releases, and so would replace a cluster that has them inline.
	separate := map[string][2]string{
		"spot":    {config("spot = false"), config("spot = true")},
		"machine": {config(`machine_type = "e2-medium"`), config(`machine_type = "n2-standard-4"`)},
		"taint":   {config(taint("1")), config(taint("2"))},
		"gone":    {"node_count = 1"},
		"new":     {"", "node_count = 1"},
	}
	unprotected := ""
	if version == "7.33.0" {
		unprotected = "deletion_protection = false\n"
		pools["machine"] = separate["machine"]
	}
	var texts [2]string
	for i := range texts {
		cluster := func(name, body string) {
			texts[i] += fmt.Sprintf("resource \"google_container_cluster\" %q {\nname = %[1]q\nlocation = \"us-central1-a\"\n%s%s\n}\n", name, unprotected, body)
		}
		inline := ""
		for _, name := range slices.Sorted(maps.Keys(pools)) {
			separate[name], inline = pools[name], inline+rig.Block("node_pool", fmt.Sprintf("name = %q\n%s", name, pools[name][i]))
		}
		for name, bodies := range separate {
			if bodies[i] != "" {
				texts[i] += strings.ReplaceAll(rig.Pool(bodies[i]), `"p"`, `"`+name+`"`)
			}
		}
		cluster("inline", inline)
		cluster("shrunk", []string{rig.Block("node_pool", `name = "a"`), ""}[i]+rig.Block("node_pool", `name = "b"`))
		cluster("emptied", fmt.Sprintf("initial_node_count = 1\nremove_default_node_pool = %t", i == 1))
		cluster("edited", fmt.Sprintf("initial_node_count = 1\nmin_master_version = \"1.3%d.5-gke.100\"\nresource_labels = { a = %d }\nenable_shielded_nodes = %t", 4+i, i, i == 0))
	}
	return texts[0], texts[1]
}

func taint(value string) string {
	return rig.Block("taint", fmt.Sprintf("key = \"k\"\nvalue = %q\neffect = \"NO_SCHEDULE\"", value))
}

// explained plans a configuration, and leaves the plan in a file of that name.
func (u upstream) explained(config string) explain.Report {
	u.t.Helper()
	u.write("main.tf", config)
	u.terraform("plan", "-out", "plan")
	text, _ := u.terraform("show", "-json", "plan")
	report, err := explain.Plan([]byte(text))
	rig.Check(u.t, err)
	return report
}

func TestUpstreamDoesWhatExplainSaysAndItsLogReplays(t *testing.T) {
	for _, version := range []string{"4.42.0", "4.81.0", "7.33.0"} {
		t.Run(version, func(t *testing.T) {
			// Beside kubelet defaults, 4.81.0 sends an empty update, which GKE refuses (its issue 15848).
			u := newUpstream(t, version, containertest.BareKubelet)
			rig.Check(t, u.GKE.Set("c", "location", `"us-central1-a"`)) // as any real cluster has
			before, after := edits(version)
			u.write("main.tf", before)
			u.env = []string{"TF_LOG=DEBUG", "TF_LOG_PATH=" + filepath.Join(u.dir, "log")}
			u.terraform("apply", "-auto-approve")
			report, held := u.explained(after), inspect.Held(u.GKE.Emulator)
			u.Sent()
			u.terraform("apply", "plan")

			recording := rig.Must(logs.Read(rig.Must(os.ReadFile(filepath.Join(u.dir, "log")))))
			otherwise := rig.Must(recording.Compare(t.Context(), containertest.BareKubelet))
			asRun := rig.Must(recording.Compare(t.Context(), containertest.BareKubelet, containertest.BarePools))
			if version == "7.33.0" {
				otherwise, asRun = asRun, otherwise
			}
			if len(asRun) > 0 || len(otherwise) == 0 {
				t.Errorf("the replay of the log differs in %q, and in %d places with the wrong dialect", logs.Lines(asRun), len(otherwise))
			}

			var said, done []string
			for _, e := range roundtrip.Effects(held, nil, roundtrip.TakeRequests(u.GKE.Emulator)) {
				done = append(done, e.Resource+" "+string(e.Kind))
			}
			for _, c := range report.Changes {
				if exists := slices.Contains(u.GKE.Resources(), c.Resource); exists == (c.Effect == effect.Deletes) {
					t.Errorf("%s %s, and afterwards exists: %t", c.Resource, c.Effect, exists)
				}
				switch {
				case c.Effect == effect.Creates, strings.HasPrefix(c.Resource, "shrunk/"):
					// Requests show only what happens to what existed, and not the pools of a replaced cluster.
				case c.Effect == effect.Unknown && strings.Contains(fmt.Sprint(c.Notes), "sends no change"):
				default:
					said = append(said, c.Resource+" "+string(c.Effect))
				}
			}
			if diff := cmp.Diff(done, said); diff != "" {
				t.Errorf("(-the requests +explain):\n%s\n%s", diff, report.Text())
			}
			spelling := map[string]string{"4.42.0": `location_policy: "BALANCED" -> null`}[version]
			if spelling == "" {
				spelling = `cpu_cfs_quota_period: "100ms" -> "0.1s"`
			}
			if text := report.Text(); strings.Count(text, spelling+" (only a spelling)") != 2 || strings.Count(text, "(only a spelling)") != 2 {
				t.Errorf("want %s alone as a spelling, in a resource and inline:\n%s", spelling, text)
			}
		})
	}
}
