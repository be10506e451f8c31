package acceptance

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// upstream runs a release of terraform-provider-google against the emulator.
type upstream struct {
	*rig.Rig
	t   *testing.T
	dir string
	// env has more variables for Terraform.
	env []string
}

func newUpstream(t *testing.T, version string, dialects ...containertest.Dialect) upstream {
	t.Helper()
	root := os.Getenv("GKESHIM_UPSTREAM")
	if root == "" {
		t.Skip("GKESHIM_UPSTREAM does not name a folder of terraform-provider-google releases; see docs/testing.md")
	}
	t.Parallel()
	if strings.HasPrefix(version, "4.") {
		// These releases predate GKE's own resource labels, and plan to remove them forever.
		dialects = append(dialects, containertest.BarePools)
	}
	r, binary := rig.New(t, dialects...), rig.Must(filepath.Abs(filepath.Join(root, "terraform-provider-google_v"+version)))
	return newCLI(t, r, binary, fmt.Sprintf("compute_custom_endpoint = %q", r.GKE.URL+"/compute/v1/"))
}

// newCLI installs any provider binary in upstream's place, with more arguments for its block.
func newCLI(t *testing.T, r *rig.Rig, binary, arguments string) upstream {
	t.Helper()
	u := upstream{Rig: r, t: t, dir: t.TempDir()}
	rig.Must(os.Stat(binary))
	rig.Check(t, os.Symlink(binary, filepath.Join(u.dir, "terraform-provider-google")))
	u.write("cli.tfrc", fmt.Sprintf("provider_installation {\ndev_overrides {\n\"hashicorp/google\" = %q\n}\n}\n", u.dir))
	u.write("provider.tf", fmt.Sprintf("provider \"google\" {\nproject = \"p\"\naccess_token = \"none\"\ncontainer_custom_endpoint = %q\n%s\n}\n",
		u.GKE.Endpoint, arguments))
	return u
}

func (u upstream) write(name, text string) {
	rig.Check(u.t, os.WriteFile(filepath.Join(u.dir, name), []byte(text), 0o600))
}

// terraform returns the command's output, and whether it exited with 2.
func (u upstream) terraform(args ...string) (output string, changes bool) {
	u.t.Helper()
	cmd := exec.CommandContext(u.t.Context(), os.Getenv("TF_ACC_TERRAFORM_PATH"), args...)
	// The emulator doubles as a proxy that refuses everything, so nothing leaves the machine.
	cmd.Dir, cmd.Env = u.dir, []string{
		"HOME=" + u.dir, "CHECKPOINT_DISABLE=1", "TF_CLI_CONFIG_FILE=" + filepath.Join(u.dir, "cli.tfrc"),
		"HTTPS_PROXY=" + u.GKE.URL, "HTTP_PROXY=" + u.GKE.URL, "GCE_METADATA_HOST=" + strings.TrimPrefix(u.GKE.URL, "http://"),
	}
	cmd.Env = append(cmd.Env, u.env...)
	out, err := cmd.CombinedOutput()
	if exit := new(exec.ExitError); errors.As(err, &exit) && exit.ExitCode() == 2 {
		return string(out), true
	} else if err != nil {
		u.t.Fatalf("terraform %s (from TF_ACC_TERRAFORM_PATH): %v\n%s", args[0], err, out)
	}
	return string(out), false
}

// apply returns the plan that follows the apply, or "" if it is empty.
func (u upstream) apply(config string) string {
	u.t.Helper()
	u.write("main.tf", config)
	u.terraform("apply", "-auto-approve", "-no-color")
	if plan, changes := u.terraform("plan", "-detailed-exitcode", "-no-color"); changes {
		return strings.Join(strings.Fields(plan), " ")
	}
	return ""
}

func TestUpstream4_81SendsAnUnwrittenQuota(t *testing.T) {
	u := newUpstream(t, "4.81.0")
	u.apply(rig.Pool(rig.Block("node_config.kubelet_config", `cpu_manager_policy = "static"`)))
	var sent []jsontree.Node
	for _, body := range u.Sent() {
		if quota := jsontree.At(body, "nodePool.config.kubeletConfig.cpuCfsQuota"); quota != nil {
			sent = append(sent, quota)
		}
	}
	if diff := cmp.Diff([]jsontree.Node{false}, sent); diff != "" {
		t.Errorf("cpuCfsQuota in requests (-want +got):\n%s", diff)
	}
}

func TestUpstream4_42NeverConvergesOnLocationPolicy(t *testing.T) {
	u := newUpstream(t, "4.42.0")
	for attempt := range 2 {
		plan := u.apply(rig.Pool(rig.Block("autoscaling", "min_node_count = 0\nmax_node_count = 3")))
		if want := `location_policy = "BALANCED" -> null`; !strings.Contains(plan, want) {
			t.Errorf("after apply %d the plan lacks %s: %s", attempt+1, want, plan)
		}
	}
}

// providerLine is where a state names the source of its provider, which is of no use here.
var providerLine = regexp.MustCompile(`(?m)^ *"provider": "provider\[.*\n`)

// TestUpstreamStateIsTakenOver also shows that the releases work against the
// emulator. With -update it refreshes the files that TestFrozenStateOpens reads.
func TestUpstreamStateIsTakenOver(t *testing.T) {
	for _, name := range []string{"4.81.0", "7.33.0", "7.33.0-whole-pool", "7.33.0-whole-cluster"} {
		t.Run(name, func(t *testing.T) {
			version, _, _ := strings.Cut(name, "-")
			u, folder := newUpstream(t, version), filepath.Join(statesFolder, "upstream-"+name)
			config := string(rig.Must(os.ReadFile(filepath.Join(folder, "main.tf"))))
			if plan := u.apply(config); plan != "" {
				t.Fatalf("upstream's second plan is not empty: %s", plan)
			}
			state := rig.Must(os.ReadFile(filepath.Join(u.dir, "terraform.tfstate")))
			if *rewrite {
				rig.Check(t, os.WriteFile(filepath.Join(folder, "state.json"), providerLine.ReplaceAll(state, nil), 0o600))
				rig.Check(t, os.WriteFile(filepath.Join(folder, "gke.json"), append(rig.Must(u.GKE.Get("k")), '\n'), 0o600))
			}
			u.Sent()
			takeOver(t, u.Rig, state, config, version == "4.81.0")
		})
	}
}

func TestNamesAndTypesAreUpstreams(t *testing.T) {
	u := newUpstream(t, "7.33.0")
	output, _ := u.terraform("providers", "schema", "-json")
	_, output, _ = strings.Cut(output, "{") // past the warning about overrides
	var theirs jsontree.Node
	for _, p := range jsontree.Get[jsontree.Object](rig.Must(jsontree.Parse([]byte("{"+output))), "provider_schemas") {
		theirs = jsontree.At(p, "resource_schemas")
	}
	for resource, table := range map[string]container.Table{provider.NodePoolType: container.NodePool(), provider.ClusterType: container.Cluster()} {
		r := &schema.Resource{}
		rig.Check(t, rig.Must(table.Patch(container.AddPoolRows(), container.Upstream("7.33.0"))).Install(r))
		// The library's record is not upstream's.
		ours := maps.Clone(r.SchemaMap())
		delete(ours, topology.RecordAttribute)
		delete(ours, topology.UndeclaredAttribute)
		delete(ours, topology.DefaultPoolAttribute)
		compareSchemas(t, resource, &schema.Resource{Schema: ours}, jsontree.At(theirs, resource+".block"))
	}
}

// compareSchemas requires upstream's block to have each of our attributes and blocks, with the same type.
func compareSchemas(t *testing.T, path string, ours *schema.Resource, theirs jsontree.Node) {
	t.Helper()
	attributes := ours.CoreConfigSchema().Attributes
	for name, s := range ours.SchemaMap() {
		want, got := jsontree.At(theirs, "block_types."+name+".nesting_mode"), map[schema.ValueType]string{schema.TypeList: `"list"`, schema.TypeSet: `"set"`}[s.Type]
		if attribute := attributes[name]; attribute != nil {
			want, got = jsontree.At(theirs, "attributes."+name+".type"), string(rig.Must(attribute.Type.MarshalJSON()))
		} else if block, ok := s.Elem.(*schema.Resource); ok && want != nil {
			compareSchemas(t, path+"."+name, block, jsontree.At(theirs, "block_types."+name+".block"))
		}
		if jsontree.Format(want) != got {
			t.Errorf("%s.%s has the type %s, upstream %s", path, name, got, jsontree.Format(want))
		}
	}
}
