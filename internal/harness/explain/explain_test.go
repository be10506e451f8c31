package explain

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/internal/harness/effect"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// change writes one of a plan's resource_changes. Before and after are an object's members, and more are the change's.
func change(resourceType, identity, actions, before, after, more string) string {
	object := func(members string) string {
		if members == "null" {
			return members
		}
		return "{" + strings.TrimSuffix(identity+`, "project": "x", "location": "l", `+members, ", ") + "}"
	}
	return fmt.Sprintf(`{"address": "r", "mode": "managed", "type": "google_container_%s", "change": {"actions": ["%s"], "before": %s, "after": %s, %s}}`,
		resourceType, strings.ReplaceAll(actions, " ", `","`), object(before), object(after), cmp.Or(more, `"after_unknown": {}`))
}

func pool(actions, before, after, more string) string {
	return change("node_pool", `"name": "p", "cluster": "projects/x/locations/l/clusters/c"`, actions, before, after, more)
}

func cluster(actions, before, after, more string) string {
	return change("cluster", `"name": "c"`, actions, before, after, more)
}

func config(members string) string  { return `"node_config": [{` + members + `}]` }
func kubelet(members string) string { return config(`"kubelet_config": [{` + members + `}]`) }

func planOf(changes ...string) []byte {
	return []byte(`{"format_version": "1.2", "variables": {"s": {"value": "hunter2"}}, "configuration": {"root_module": {"variables": {"s": {"sensitive": true}}}},
		"resource_changes": [` + strings.Join(changes, ",") + `]}`)
}

func TestVerdicts(t *testing.T) {
	update := func(before, after string) string { return pool("update", before, after, "") }
	const pools = `"node_pool": [{"name": "a"}, {"name": "p"}]`
	for name, c := range map[string]struct {
		changes string
		// want has a line for each change, with its causes and the start of each note.
		want []string
	}{
		"nothing":           {pool("no-op", "", "", ""), nil},
		"no row":            {update(`"novel": 1`, `"novel": 2`), []string{"c/p unknown; novel 1 2"}},
		"no row in a block": {update(config(`"novel": []`), config(`"novel": [{}]`)), []string{"c/p unknown; node_config.0.novel [] [{}]"}},
		"no row in a block that goes in place": {
			update(`"autoscaling": [{"novel": 1}]`, `"autoscaling": [{"novel": 2}]`), []string{"c/p unknown; autoscaling.0.novel 1 2"},
		},
		"no row in the kubelet": {
			update(kubelet(`"novel": 1`), kubelet(`"novel": 2`)), []string{"c/p recreates-nodes; node_config.0.kubelet_config.0.novel 1 2"},
		},
		"a block that is not known yet": {
			pool("update", config(""), "", `"after_unknown": {"node_config": true}`), []string{`c/p unknown; node_config [{}] "(known after apply)"`},
		},
		"an update of what cannot be updated": {
			update(config(`"node_group": "a"`), config(`"node_group": "b"`)), []string{`c/p unknown; node_config.0.node_group "a" "b"`},
		},
		"an empty block":  {update(config(`"kubelet_config": []`), kubelet("")), []string{"c/p recreates-nodes; node_config.0.kubelet_config [] [{}]"}},
		"an empty label":  {update(config(`"labels": {}`), config(`"labels": {"a.b": ""}`)), []string{`c/p in-place; node_config.0.labels.a.b null ""`}},
		"null for a zero": {update(config(`"spot": false`), config(`"spot": null`)), []string{"c/p state-only"}},
		"an output beside its cause": {
			pool("update", `"node_count": 1, "instance_group_urls": []`, `"node_count": 2`, `"after_unknown": {"instance_group_urls": true}`),
			[]string{"c/p resizes; node_count 1 2"},
		},
		"an order": {
			update(`"node_locations": ["a", "b"]`, `"node_locations": ["b", "a"]`),
			[]string{`c/p resizes; node_locations ["a","b"] ["b","a"] spelling; A change of spelling`},
		},
		"a version's alias": {update(`"version": "1.35.1-gke.1"`, `"version": "1.35"`), []string{`c/p recreates-nodes; version "1.35.1-gke.1" "1.35"`}},
		"a quota that is no longer written": {
			update(kubelet(`"cpu_cfs_quota": true`), kubelet(`"cpu_cfs_quota": null`)),
			[]string{"c/p recreates-nodes; node_config.0.kubelet_config.0.cpu_cfs_quota true null; This turns CPU limit"},
		},
		"a quota that the state cannot tell": {
			update(kubelet(`"cpu_cfs_quota": false, "pod_pids_limit": 0`), kubelet(`"cpu_cfs_quota": false, "pod_pids_limit": 2048`)),
			[]string{"c/p recreates-nodes; node_config.0.kubelet_config.0.pod_pids_limit 0 2048; This may turn CPU li"},
		},
		"a new pool with a quota unwritten": {pool("create", "null", kubelet(`"cpu_cfs_quota": null`), ""), []string{"c/p creates; This turns CPU limit"}},
		"the same from 7.6.0": {
			pool("create", "null", kubelet(""), `"after_unknown": {`+kubelet(`"cpu_cfs_quota": true`)+`}`), []string{"c/p creates"},
		},
		"a new default pool": {cluster("create", "null", kubelet(`"cpu_cfs_quota": false`), ""), []string{"c creates", "c/default-pool creates; This asks for CPU li"}},
		"the default pool": {
			cluster("update", config(`"image_type": "a"`), config(`"image_type": "b"`), ""), []string{`c/default-pool recreates-nodes; node_config.0.image_type "a" "b"`},
		},
		"a cluster's own rows": {
			cluster("update", `"min_master_version": "1.34", "deletion_protection": true`, `"min_master_version": "1.35", "deletion_protection": false`, ""),
			[]string{`c restarts-control-plane; min_master_version "1.34" "1.35"`, "c state-only; deletion_protection true false"},
		},
		"forgotten": {pool("forget", "", "null", ""), []string{"c/p state-only; It leaves the state,"}},
		"abandoned": {pool("delete", `"deletion_policy": "ABANDON"`, "null", ""), []string{"c/p state-only; It leaves the state,"}},
		"a protected cluster": {
			cluster("delete", pools+`, "deletion_protection": true`, "null", ""), []string{"c deletes; The apply will be re", "c/a deletes", "c/p deletes"},
		},
		"a pool resource that stays while its cluster is replaced": {
			cluster("delete create", pools+`, "network": "a"`, `"node_pool": [{"name": "a"}], "network": "b"`, `"replace_paths": [["network"]]`) + "," + pool("no-op", "", "", ""),
			[]string{"c/p deletes; It goes with its clu", `c replaces; network "a" "b"`, "c/a replaces"},
		},
		"one that is replaced with it": {
			cluster("create delete", `"node_pool": [{"name": "p"}]`, `"remove_default_node_pool": true`, "") + "," + pool("delete create", "", "", ""),
			[]string{"c replaces", "c/p replaces"},
		},
		"inline pools that move": {
			cluster("update", pools, `"node_pool": [{"name": "p", "node_count": 1}]`, ""), []string{"c/a deletes", "c/p resizes; node_count null 1"},
		},
		"a sensitive number": {
			pool("update", `"node_count": 1`, `"node_count": 2`, `"after_sensitive": {"node_count": true}`),
			[]string{`c/p resizes; node_count "(sensitive value)" "(sensitive value)"`},
		},
		"a sensitive map's keys": {
			pool("update", config(`"labels": null`), config(`"labels": {"key": "value"}`), `"after_sensitive": {`+config(`"labels": true`)+`}`),
			[]string{`c/p in-place; node_config.0.labels null "(sensitive value)"`},
		},
		"a sensitive variable where nothing marks it": {
			update(config(`"tags": ["a-hunter2"]`), config(`"tags": ["b"]`)), []string{`c/p in-place; node_config.0.tags ["(sensitive value)"] ["b"]`},
		},
	} {
		report, err := Plan(planOf(c.changes))
		rig.Check(t, err)
		var got []string
		for _, change := range report.Changes {
			line := change.Resource + " " + string(change.Effect)
			for _, cause := range change.Causes {
				line += fmt.Sprintf("; %s %s %s", cause.Path, cause.Before, cause.After) + map[bool]string{true: " spelling"}[cause.OnlySpelling]
			}
			for _, note := range change.Notes {
				line += fmt.Sprintf("; %.20s", note)
			}
			got = append(got, line)
		}
		if diff := gocmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestWhatIsUnknownFailsAGate(t *testing.T) {
	report := rig.Must(Plan(planOf(pool("update", `"novel": 1`, `"novel": 2`, ""))))
	var reached []effect.Kind
	for _, level := range effect.Levels() {
		if report.Reaches(level) {
			reached = append(reached, level)
		}
	}
	if diff := gocmp.Diff([]effect.Kind{effect.Recreates, effect.Restarts, effect.Resizes, effect.InPlace}, reached); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWhatIsNoPlan(t *testing.T) {
	for text, want := range map[string]string{
		"\nTerraform will perform the following actions:":                   "not a plan in JSON: line 2",
		`{"@level":"info"}` + "\n" + `{"@level":"info"}`:                    "the stream of terraform plan -json",
		`{"format_version": "1.0", "values": {}}`:                           "may be a state",
		`{"format_version": "2.0", "planned_values": {}}`:                   `format_version is "2.0"`,
		`{"format_version": "1.2", "planned_values": {}, "errored": true}`:  "terraform plan failed",
		`{"format_version": "1.2", "resource_changes": [{"address": "a"}, `: "unexpected end",
		string(planOf(pool("shred", "", "", ""))):                           `actions ["shred"]`,
	} {
		if _, err := Plan([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAPlansTextStaysTextInMarkdown(t *testing.T) {
	hostile := strings.Replace(pool("update", `"novel": ""`, "\"novel\": \"`` @all <b>\"", ""), `"address": "r"`, "\"address\": \"r[\\\"`\\n# x\\\"]\"", 1)
	want := "#### Unknown\n\n- `c/p` (`` r[\"`\\n# x\"] ``)\n  - ``` novel: \"\" -> \"`` @all <b>\" ```\n"
	if diff := gocmp.Diff(want, rig.Must(Plan(planOf(hostile))).Markdown()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// manyPools is a plan that has 50 kB for each pool.
func manyPools(n int) []byte {
	var changes []string
	padding := `, "metadata": {` + strings.Repeat(`"key": "value", `, 1500) + `"a": "b"}`
	for i := range n {
		one := pool("update", config(`"machine_type": "a"`+padding), config(`"machine_type": "b"`+padding), "")
		changes = append(changes, strings.ReplaceAll(one, `"p"`, `"p`+strconv.Itoa(i)+`"`))
	}
	return planOf(changes...)
}

func TestMarkdownFitsAComment(t *testing.T) {
	report := Report{Changes: make([]Change, 3000)}
	for i := range report.Changes {
		report.Changes[i] = Change{Resource: "cluster/pool", Address: "google_container_node_pool.pool", Effect: effect.Resizes}
	}
	if text := report.Markdown(); len(text) > 65536 || !strings.HasSuffix(text, " more, of which the worst is: adds or removes nodes.\n") {
		t.Errorf("%d bytes, ending in %q", len(text), text[len(text)-100:])
	}
}

func BenchmarkPlan(b *testing.B) {
	for _, pools := range []int{100, 1000} {
		b.Run(strconv.Itoa(pools), func(b *testing.B) {
			text := manyPools(pools)
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if got := len(rig.Must(Plan(text)).Changes); got != pools {
					b.Fatalf("%d changes", got)
				}
			}
		})
	}
}

func FuzzPlan(f *testing.F) {
	f.Add(cluster("delete create", `"node_pool": [{"name": "a", "tags": ["hunter2"]}]`, kubelet(`"cpu_cfs_quota": null`), `"replace_paths": [["node_pool", 0]]`))
	f.Add(pool("update", config(`"labels": {"a": "hunter2"}`), config(`"taint": [{"key": "k"}]`), `"after_unknown": {"version": true}, "before_sensitive": {"name": true}`))
	f.Fuzz(func(t *testing.T, change string) {
		if report, err := Plan(planOf(change)); err == nil && strings.Contains(report.Text()+report.Markdown(), "hunter2") {
			t.Errorf("a sensitive value is shown:\n%s", report.Text())
		}
	})
}
