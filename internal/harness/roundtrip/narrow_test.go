package roundtrip

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/tools/txtar"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

func TestMain(m *testing.M) { rig.Main(m) }

func version(text string) Version {
	module, err := tfconfig.Parse("a.tf", []byte(text))
	return Version{"a.tf", module, err}
}

func seeded(seed []byte) func() (*containertest.Server, error) {
	return func() (*containertest.Server, error) {
		gke, err := containertest.NewServer()
		if err == nil && seed != nil {
			err = gke.Seed(seed)
		}
		return gke, err
	}
}

func TestNarrowingChangesNoOutcomeOfAScenario(t *testing.T) {
	paths := rig.Must(filepath.Glob("../../../testdata/scenarios/inline/*.txtar"))
	if len(paths) == 0 {
		t.Fatal("no scenarios found")
	}
	whole := rig.Must(provider.Tables())
	for _, path := range paths {
		var versions []Version
		var seed []byte
		for _, file := range rig.Must(txtar.ParseFile(path)).Files {
			if file.Name == "seed.json" {
				seed = file.Data
			} else if strings.HasSuffix(file.Name, ".tf") {
				versions = append(versions, version(string(file.Data)))
			}
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			report := func(tables map[string]container.Table) []Step {
				return rig.Must(attempt(t.Context(), seeded(seed), versions, func(string) {}, tables, math.MaxInt)).Steps
			}
			// These three list attributes, and so have fewer.
			listings := cmp.Options{cmpopts.IgnoreFields(Step{}, "Defaults", "Kept"), cmpopts.IgnoreFields(Change{}, "Changes")}
			if diff := cmp.Diff(report(whole), report(rig.Must(narrowed(whole, versions))), listings, cmp.AllowUnexported(Request{}, Step{})); diff != "" {
				t.Errorf("(-whole +narrowed):\n%s", diff)
			}
		})
	}
}

func TestManyPoolsNarrowTheCluster(t *testing.T) {
	inline := func(pools int, body string) string {
		return rig.Cluster(fmt.Sprintf("dynamic \"node_pool\" {\nfor_each = range(%d)\n%s}", pools, rig.Block("content", "name = \"p${node_pool.key}\"\n"+body)))
	}
	separate := fmt.Sprintf("resource %q \"p\" {\ncount = %d\nname = \"p${count.index}\"\ncluster = \"k\"\n}\n", provider.NodePoolType, manyPools+1)
	for _, c := range []struct {
		name     string
		steps    []string
		narrowed bool
		// shown is in the text of the report.
		shown string
	}{
		{"a few pools", []string{inline(2, "")}, false, "Converged."},
		{"pools without their cluster", []string{separate}, false, "Converged."},
		{"pools beside their cluster", []string{rig.Cluster("") + strings.Replace(separate, `"k"`, provider.ClusterType+".k.id", 1)}, true, "Converged."},
		{"a later step has many", []string{inline(1, ""), inline(manyPools+1, rig.Block("management", "auto_repair = false"))}, true, `"autoRepair":false`},
		{"a misspelt block", []string{inline(manyPools+1, ""), inline(1, rig.Block("manage_ment", ""))}, true, "management"},
		{"a rule that reads an unnamed block", []string{inline(manyPools+1, rig.Block("node_config", `labels = { "sandbox.gke.io/runtime" = "gvisor" }`))}, true, "sandbox_config"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var versions []Version
			for _, text := range c.steps {
				versions = append(versions, version(text))
			}
			report := rig.Must(Run(t.Context(), seeded(nil), versions, func(string) {}))
			if text := report.Text(false); slices.Contains(report.Steps[0].Notes, narrowedNote) != c.narrowed || !strings.Contains(text, c.shown) {
				t.Errorf("want narrowed = %t, and %q in:\n%.3000s", c.narrowed, c.shown, text)
			}
		})
	}
}
