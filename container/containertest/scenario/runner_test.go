package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

func TestMain(m *testing.M) { rig.Main(m) }

var firstStep = "-- 1.tf --\n" + rig.Pool(rig.Block("autoscaling", "max_node_count = 2"))

// run returns a scenario's failures, and its text afterwards.
func run(t *testing.T, r Runner, text string) (failures, rewritten string) {
	t.Helper()
	t.Setenv("TF_ACC", "")
	file := filepath.Join(t.TempDir(), "a.txtar")
	rig.Check(t, os.WriteFile(file, []byte(text), 0o600))
	if r.Provider == nil && r.New == nil {
		r.Provider = rig.Provider
	}
	failures = strings.Join(strings.Fields(strings.Join(r.runFile(t, file), " ")), " ")
	return failures, string(rig.Must(os.ReadFile(file)))
}

var wrongScenarios = map[string]string{
	"-- 1.held --\nc/p autoscaling.maxNodeCount = 3\n":           "step 1: held c/p autoscaling.maxNodeCount: want 3 got 2",
	"-- 1.held --\nc/q autoscaling = null\n":                     `step 1: held: there is no c/q, only ["c" "c/p"]`,
	"-- 1.state --\ngoogle_container_node_pool.p name = \"q\"\n": `step 1: state google_container_node_pool.p name: want "q" got "p"`,
	"-- 2.plan --\ncreate x\n":                                   "step 2: plan differs",
	"-- 1.sent --\n":                                             "nodePool.autoscaling.maxNodeCount = 2",
	"-- 1.error --\nboom\n":                                      "step 1: there was no error",
	"-- 1.warning --\nboom\n":                                    "step 1: there was no warning",
	"-- 1.faults --\ndenied\n":                                   "step 1: unexpected error",
	"-- 1.faults --\ndenied\n-- 1.error --\nboom\n":              `step 1: the error lacks "boom"`,
	"-- 1.faults --\nboom\n":                                     `unknown fault "boom"`,
	"-- 2.drift --\nc/p autoscaling.max = 1\n":                   `step 2: Invalid JSON payload received. Unknown name "max"`,
	"-- 1.held --\nc/p autoscaling\n":                            "is not of the form",
	"-- 1.hold --\n":                                             `unknown section "1.hold"`,
	"-- 1.tf --\n":                                               "appears twice",
	"-- 3.plan --\n":                                             "step 2 has no sections",
	"-- dialects --\nfast\n":                                     `unknown dialect "fast"`,
	"-- provider --\nsurplus = \"a\"\n":                          "surplus is not in the provider's schema",
	"-- 2.tf --\n" + rig.Pool("sopt = true"):                     "2.tf:5: sopt is not in the provider's schema (Unsupported); check its spelling",
	"-- 2.tf --\nresource \"google_container_pool\" \"p\" {}\n":  "(Unsupported); check its spelling",
	"-- 2.tf --\nresource \"terraform_data\" \"p\" {}\n":         "(Unsupported); if Terraform has it, add a needs-terraform section",
	"-- 2.tf --\n" + strings.Replace(rig.Cluster(""), `name = "k"`, `name = "c"`, 1): `the default seed already has a cluster named "c"`,
	"-- needs-terraform --\n-- 2.tf --\n" + rig.Pool("name_prefx = x_y.z.id"):        "2.tf:5: name_prefx is not in the provider's schema",
	"-- 1.flags --\n-target=x\n":                                      `unknown flag "-target=x"`,
	"-- 1.plan-warning --\nboom\n":                                    "step 1: there was no plan-warning",
	"-- 1.held --\nc nodePools.# = 2\n":                               "want 2 got 1",
	"-- 1.held --\nc/p config.tains.# = 0\n":                          "can have nothing at config.tains.#",
	"-- 1.held --\nc/p name.# = 0\n":                                  "can have nothing at name.#",
	"-- 2.tf --\n" + rig.Pool("lifecycle {\nprevent_destroy=true\n}"): "add a needs-terraform section",
}

func TestFailuresNameTheStepAndTheCause(t *testing.T) {
	for sections, want := range wrongScenarios {
		if got, _ := run(t, Runner{}, firstStep+sections); !strings.Contains(got, want) {
			t.Errorf("%q:\n got %q\nwant %q", sections, got, want)
		}
	}
}

func TestOnlyAPathThatCanExistIsAbsent(t *testing.T) {
	for _, c := range []struct {
		section, subject, path string
		possible               bool
	}{
		{"held", "c/p", "config.kubeletConfig.cpuCfsQuota", true},
		{"held", "c/p", "config.kubeletConfig.cpuCfsQouta", false},
		{"held", "c/p", "config.kubelet_config", false},
		{"held", "c/p", "config.labels.example.com/team", true},
		{"held", "c/p", "config.taints.3.key", true},
		{"held", "c/p", "config.taints.key", false},
		{"held", "c/p", "autoscaling.maxNodeCount.value", false},
		{"held", "c", "nodePools.gone.autoscaling", true},
		{"held", "c", "config.taints", false},
		{"state", rig.PoolAddress, "node_config.0.taint.0.key", true},
		{"state", rig.PoolAddress, "node_config.0.labels.example.com/team", true},
		{"state", rig.PoolAddress, "node_config.taint", false},
		{"state", rig.PoolAddress, "autoscaling.0.max_nodes", false},
	} {
		want := ""
		if !c.possible {
			want = fmt.Sprintf("step 1: %s: %s can have nothing at %s; check its spelling and indexes", c.section, c.subject, c.path)
		}
		got, _ := run(t, Runner{Update: true}, fmt.Sprintf("%s-- 1.%s --\n%s %s = null\n", firstStep, c.section, c.subject, c.path))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.path, diff)
		}
	}
}

func TestAPermanentDiffFailsEvenUnderUpdate(t *testing.T) {
	// This provider has the historic location_policy bug.
	buggy := func() *schema.Provider {
		p := rig.Provider()
		autoscaling := p.ResourcesMap[provider.NodePoolType].Schema["autoscaling"]
		autoscaling.DiffSuppressFunc = nil
		block, _ := autoscaling.Elem.(*schema.Resource)
		block.Schema["location_policy"] = &schema.Schema{Type: schema.TypeString, Optional: true}
		return p
	}
	got, rewritten := run(t, Runner{Provider: buggy, Update: true}, firstStep)
	want := `step 1: the next plan is not empty: update google_container_node_pool.p autoscaling.0.location_policy: "BALANCED" -> null`
	if diff := cmp.Diff([]string{want, firstStep}, []string{got, rewritten}); diff != "" {
		t.Errorf("failures and file (-want +got):\n%s", diff)
	}
}

func TestUpdateRewritesExpectations(t *testing.T) {
	failures, got := run(t, Runner{Update: true}, "About.\n"+firstStep+"-- 1.held --\n# Why.\nc/p autoscaling.maxNodeCount = 9\n-- 2.sent --\nPUT x\n")
	want := "About.\n" + firstStep + `-- 1.plan --
create google_container_node_pool.p
-- 1.sent --
POST clusters/c/nodePools
  nodePool.autoscaling.enabled = true
  nodePool.autoscaling.maxNodeCount = 2
  nodePool.name = "p"
-- 1.held --
# Why.
c/p autoscaling.maxNodeCount = 2
-- 2.plan --
-- 2.sent --
`
	if diff := cmp.Diff(want, got); diff != "" || failures != "" {
		t.Errorf("%s (-want +got):\n%s", failures, diff)
	}
}

func TestAScenarioAsWindowsSavesIt(t *testing.T) {
	text := "\xef\xbb\xbf" + strings.ReplaceAll(firstStep+"# é\n-- 1.held -- \nc/p\tautoscaling.maxNodeCount\t= 3\n", "\n", "\r\n")
	if got, _ := run(t, Runner{}, text); got != "step 1: held c/p autoscaling.maxNodeCount: want 3 got 2" {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	for sections := range wrongScenarios {
		f.Add([]byte("-- 1.tf --\n" + sections))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		s, err := parse(text)
		if err != nil {
			return
		}
		outcomes := make([]*outcome, s.steps)
		for i := range outcomes {
			outcomes[i] = &outcome{planned: true}
			s.config(i + 1)
		}
		// Whatever Update writes must then pass.
		if (Runner{Provider: rig.Provider, Update: true, OverwriteEmpty: true}).judge(s, outcomes) == nil {
			if failures := (Runner{Provider: rig.Provider}).judge(s, outcomes); failures != nil {
				t.Errorf("%q after an update of:\n%s", failures, text)
			}
		}
	})
}
