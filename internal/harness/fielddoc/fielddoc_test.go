package fielddoc

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the field reference")

const docs = "../../../docs"

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func TestPagesAreCurrent(t *testing.T) {
	want, got := must(Pages()), map[string]string{}
	for name, text := range want {
		if *update {
			must(0, os.WriteFile(filepath.Join(docs, name), []byte(text), 0o600))
		}
	}
	for _, name := range append(must(fs.Glob(os.DirFS(docs), "fields/*")), "fields.md") {
		got[name] = string(must(os.ReadFile(filepath.Join(docs, name))))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the field reference is stale; run go test ./internal/harness/fielddoc -update (-want +got):\n%s", diff)
	}
}

func TestPagesSayWhatAChangeDoes(t *testing.T) {
	pages := must(Pages())
	for _, c := range []struct{ page, start, want string }{
		{"node_config", "| `tags` |", "| resets | in place |"},
		{"node_config", "| `machine_type` |", "| stays | re-creates nodes |"},
		{"node_config", "| `gpu_partition_size` |", "| replaces | replaces the pool |"},
		{"node_config", "| [`confidential_nodes`]", "| depends on the attribute |"},
		{"network_config", "| `create_pod_range` |", "| creation only |"},
		{"kubelet_config", "- On pools that are neither Spot nor preemptible, `shutdown_grace_period_seconds`", "cannot be set"},
		{"cluster", "- On Autopilot clusters, `node_config`", "at creation only"},
	} {
		_, rest, _ := strings.Cut(pages["fields/"+c.page+".md"], "\n"+c.start)
		if line, _, _ := strings.Cut(rest, "\n"); !strings.Contains(line, c.want) {
			t.Errorf("%s: the line that starts with %q lacks %q: %s", c.page, c.start, c.want, line)
		}
	}
}
