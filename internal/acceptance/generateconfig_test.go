package acceptance

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// buildProvider returns the reference provider's binary, or skips a test that has no CLI to run it.
func buildProvider(t *testing.T) string {
	t.Helper()
	if os.Getenv("TF_ACC_TERRAFORM_PATH") == "" {
		t.Skip("TF_ACC_TERRAFORM_PATH does not name Terraform or OpenTofu; see docs/testing.md")
	}
	binary := filepath.Join(t.TempDir(), "provider")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "github.com/gkeshim/gkeshim/cmd/terraform-provider-gkeshim")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return binary
}

// TestGeneratedConfigPlansNothing imports with -generate-config-out through a real CLI.
func TestGeneratedConfigPlansNothing(t *testing.T) {
	binary := buildProvider(t)
	const pool, cluster = "p/us-central1-a/c/p", "p/us-central1-a/k"
	nodes := rig.Block("node_config", "labels = { tier = \"gold\" }\n"+
		rig.Block("taint", "key = \"team\"\nvalue = \"a\"\neffect = \"NO_SCHEDULE\"")+
		rig.Block("kubelet_config", "cpu_cfs_quota = false"))
	limits := func(kind string) string {
		return rig.Block("resource_limits", fmt.Sprintf("resource_type = %q\nmaximum = 32", kind))
	}
	for _, c := range []struct{ name, address, id, config string }{
		{"plain pool", rig.PoolAddress, pool, rig.Pool("")},
		{"pool with zonal limits", rig.PoolAddress, pool, rig.Pool(nodes + rig.Block("autoscaling", "min_node_count = 0\nmax_node_count = 3"))},
		{"pool with total limits", rig.PoolAddress, pool, rig.Pool(rig.Block("autoscaling", "total_max_node_count = 3"))},
		{"plain cluster", rig.ClusterAddress, cluster, rig.Cluster("initial_node_count = 1")},
		{"cluster with an inline pool", rig.ClusterAddress, cluster, rig.Cluster(rig.Block("node_pool", "name = \"a\"\n"+nodes) +
			rig.Block("cluster_autoscaling", "enabled = true\n"+limits("cpu")+limits("memory")))},
		{"Autopilot", rig.ClusterAddress, cluster, rig.Cluster("enable_autopilot = true")},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			cli := newCLI(t, rig.New(t), binary, "")
			cli.Converge(c.config)
			cli.write("import.tf", fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", c.address, c.id))
			t.Cleanup(func() {
				if generated, err := os.ReadFile(filepath.Join(cli.dir, "generated.tf")); err == nil && t.Failed() {
					t.Logf("generated.tf:\n%s", generated)
				}
			})
			cli.terraform("plan", "-no-color", "-generate-config-out=generated.tf")
			if plan, _ := cli.terraform("plan", "-no-color"); !strings.Contains(plan, "1 to import, 0 to add, 0 to change, 0 to destroy") {
				t.Errorf("the generated file plans more than the import:\n%s", plan)
			}
		})
	}
}
