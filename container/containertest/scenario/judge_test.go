package scenario

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

const drift = "-- 2.drift --\nc/p autoscaling.maxNodeCount = 5\n"

func TestUpdateKeepsAnEmptyExpectation(t *testing.T) {
	for _, section := range []string{"2.plan", "2.sent"} {
		text := firstStep + drift + "-- " + section + " --\n# Nothing.\n"
		failures, got := run(t, Runner{Update: true}, text)
		if got != text || !strings.Contains(failures, "does not fill the empty section "+section) {
			t.Errorf("%s: failures %q, and the file is:\n%s", section, failures, got)
		}
		failures, got = run(t, Runner{Update: true, OverwriteEmpty: true}, text)
		if failures != "" || strings.Contains(got, "# Nothing.") {
			t.Errorf("%s with OverwriteEmpty: failures %q, and the file is:\n%s", section, failures, got)
		}
	}
}

func TestUpdatePrintsWhatItChanged(t *testing.T) {
	out := rig.Must(os.Create(filepath.Join(t.TempDir(), "out")))
	stdout := os.Stdout
	os.Stdout = out
	run(t, Runner{Update: true}, firstStep+"-- 1.held --\nc/p name = \"p\"\nc/p autoscaling.maxNodeCount = 9\n")
	os.Stdout = stdout
	rig.Check(t, out.Close())
	got := string(rig.Must(os.ReadFile(out.Name())))
	for _, want := range []string{
		"a.txtar: added 1.plan\n+ create google_container_node_pool.p\n",
		"a.txtar: changed 1.held\n  c/p name = \"p\"\n- c/p autoscaling.maxNodeCount = 9\n+ c/p autoscaling.maxNodeCount = 2\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the output lacks %q:\n%s", want, got)
		}
	}
}

// warner warns in every plan that is not a creation.
type warner struct{ tfprotov5.ProviderServer }

func (w warner) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	resp, err := w.ProviderServer.PlanResourceChange(ctx, req)
	if err == nil && len(req.PriorState.MsgPack) > 1 {
		resp.Diagnostics = append(resp.Diagnostics, &tfprotov5.Diagnostic{Severity: tfprotov5.DiagnosticSeverityWarning, Summary: "Careful", Detail: "now"})
	}
	return resp, err
}

// TestBothEnginesAgree runs through Terraform when TF_ACC is set.
func TestBothEnginesAgree(t *testing.T) {
	r := Runner{Provider: rig.Provider, Server: func(p *schema.Provider) tfprotov5.ProviderServer { return warner{schema.NewGRPCProviderServer(p)} }}
	for name, c := range map[string]struct{ sections, want string }{
		"a plan may warn":         {"-- 2.plan --\n", ""},
		"an expected warning":     {"-- 1.plan-warning --\n-- 2.plan-warning --\nCareful: now\n", ""},
		"expected as the step's":  {"-- 2.warning --\nCareful\n", ""},
		"no warning allowed":      {"-- 2.plan-warning --\n", "step 2: unexpected plan-warning"},
		"another warning":         {"-- 2.plan-warning --\nBoom\n", `step 2: the plan-warning lacks "Boom"`},
		"a plan's is no apply's":  {"-- 2.plan-warning --\nCareful\n-- 2.warning --\nCareful\n", "step 2: there was no warning"},
		"one step has no refresh": {drift + "-- 2.flags --\n-refresh=false\n-- 2.plan --\n-- 3.plan --\nupdate " + rig.PoolAddress + "\nautoscaling.0.max_node_count: 5 -> 2\n", ""},
		"counts": {"-- 1.held --\nc/p config.taints.# = 0\n-- 1.state --\n" + rig.PoolAddress + " autoscaling.# = 1\n" +
			rig.PoolAddress + " node_config.0.effective_taints.# = 0\n" + rig.PoolAddress + " node_config.0.labels.% = 0\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "a.txtar")
			rig.Check(t, os.WriteFile(file, []byte(firstStep+c.sections), 0o600))
			if got := strings.Join(r.runFile(t, file), " "); !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestWhichLinesOfAPlanAreRequired(t *testing.T) {
	const a, b = `{"name": "a", "node_count": 1}`, `{"name": "b", "node_count": 2}`
	for name, c := range map[string]struct {
		before, after, section string
		passes                 bool
	}{
		"a pool goes":               {a + "," + b, a, `node_pool.1.name: "b" -> null`, true},
		"with all its lines":        {a + "," + b, a, "node_pool.1.name: \"b\" -> null\nnode_pool.1.node_count: 2 -> null", true},
		"with a wrong line":         {a + "," + b, a, "node_pool.1.name: \"b\" -> null\nnode_pool.1.node_count: 3 -> null", false},
		"without its name":          {a + "," + b, a, "node_pool.1.node_count: 2 -> null", false},
		"another takes its place":   {a, b, `node_pool.0.name: "a" -> "b"`, true},
		"a neighbour changes":       {a + "," + b, `{"name": "a", "node_count": 7}`, `node_pool.1.name: "b" -> null`, false},
		"a pool is added":           {a, a + "," + b, `node_pool.1.name: null -> "b"`, false},
		"a pool moves down":         {a, b + "," + a, "node_pool.0.name: \"a\" -> \"b\"\nnode_pool.1.name: null -> \"a\"", true},
		"a value becomes unknown":   {a, `{"name": "a", "node_count": "(known after apply)"}`, "", true},
		"a new block has a zero":    {`{}`, `{"autoscaling": [{"min_node_count": 0}]}`, "", true},
		"a new block has a value":   {`{}`, `{"autoscaling": [{"min_node_count": 1}]}`, "", false},
		"an old block gains a zero": {`{"management": [{}]}`, `{"management": [{"auto_repair": false}]}`, "", false},
		"a read-only value changes": {`{"node_config": [{"effective_taints": [{"key": "a"}]}]}`, `{"node_config": [{"effective_taints": [{"key": "b"}]}]}`, "", true},
		"a written value changes":   {`{"node_config": [{"taint": [{"key": "a"}]}]}`, `{"node_config": [{"taint": [{"key": "b"}]}]}`, "", false},
	} {
		pools := func(list string) jsontree.Node {
			return rig.Must(jsontree.Parse([]byte(`{"node_pool": [` + list + `]}`)))
		}
		o := &outcome{planned: true, plan: []change{newChange("update", rig.ClusterAddress, pools(c.before), pools(c.after))}}
		s := rig.Must(parse([]byte("-- 1.tf --\n-- 1.plan --\nupdate " + rig.ClusterAddress + "\n" + c.section + "\n")))
		if failures := (Runner{Provider: rig.Provider}).judge(s, []*outcome{o}); (failures == nil) != c.passes {
			t.Errorf("%s: passes = %t, with %q", name, !c.passes, failures)
		}
	}
}

func TestLineDiffIsWhole(t *testing.T) {
	same := strings.Repeat("same\n", 100)
	want := strings.Repeat("  same\n", 100) + "- old\n+ new\n    end\n"
	if diff := cmp.Diff(want, lineDiff(same+"# Why.\nold\nend\n", same+"new\n  end\n")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAProviderWithGlobalState(t *testing.T) {
	t.Setenv("TF_ACC", "") // This also makes a call of t.Parallel panic.
	dir := t.TempDir()
	for _, name := range []string{"a.txtar", "b.txtar"} {
		rig.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(firstStep), 0o600))
	}
	projects := map[string]bool{}
	Runner{Serial: true, OwnProject: true, Provider: func() *schema.Provider {
		p := rig.Provider()
		p.Schema["project"].ValidateFunc = func(v any, _ string) ([]string, []error) {
			project, _ := v.(string)
			projects[project] = true
			return nil, nil
		}
		return p
	}}.Run(t, dir)
	if len(projects) != 2 || projects["p"] {
		t.Errorf("the projects were %v", projects)
	}
}
