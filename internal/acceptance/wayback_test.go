package acceptance

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// besideUpstream returns upstream 7.33.0, with the reference provider installed beside it as docs/managed.md says.
func besideUpstream(t *testing.T) upstream {
	t.Helper()
	u := newUpstream(t, "7.33.0")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", filepath.Join(u.dir, "terraform-provider-gkeshim"), "../../cmd/terraform-provider-gkeshim")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	u.write("cli.tfrc", fmt.Sprintf("provider_installation {\ndev_overrides {\n\"hashicorp/google\" = %q\n\"gkeshim/gkeshim\" = %[1]q\n}\n}\n", u.dir))
	u.write("gkeshim.tf", "terraform {\nrequired_providers {\ngkeshim = { source = \"gkeshim/gkeshim\" }\n}\n}\n"+
		strings.Replace(string(rig.Must(os.ReadFile(filepath.Join(u.dir, "provider.tf")))), `"google"`, `"gkeshim"`, 1))
	return u
}

// actions plans, and lists what would be done to each resource that changes.
func (u upstream) actions(flags ...string) (actions []string) {
	u.t.Helper()
	u.terraform(append([]string{"plan", "-out=plan"}, flags...)...)
	shown, _ := u.terraform("show", "-json", "plan")
	for _, change := range jsontree.Get[jsontree.List](rig.Must(jsontree.Parse([]byte(shown))), "resource_changes") {
		if action := jsontree.Format(jsontree.At(change, "change.actions")); action != `["no-op"]` {
			actions = append(actions, jsontree.Get[string](change, "address")+" "+action)
		}
	}
	return actions
}

func TestTheWayBackToUpstream(t *testing.T) {
	cluster := string(frozenFile("upstream-7.33.0-whole-cluster", "main.tf"))
	// Upstream plans to turn off a flag of this block that is not written, whoever made the cluster.
	bothFlags := strings.Replace(cluster, "rbac_binding_config {", "rbac_binding_config {\nenable_insecure_binding_system_authenticated = true", 1)
	for name, c := range map[string]struct {
		config string
		// moved is set if upstream makes the resources, and the reference provider takes them over.
		moved bool
	}{
		"made here":                 {wayBackConfig, false},
		"moved here":                {wayBackConfig, true},
		"whole, made here":          {string(frozenFile("upstream-7.33.0-whole-pool", "main.tf")), false},
		"whole cluster, made here":  {bothFlags, false},
		"whole cluster, moved here": {cluster, true},
	} {
		t.Run(name, func(t *testing.T) {
			u := besideUpstream(t)
			ours := resourceHead.ReplaceAllString(c.config, "$0\nprovider = gkeshim")
			if c.moved {
				u.apply(c.config)
				u.write("main.tf", ours)
				if diff := cmp.Diff([]string(nil), u.actions()); diff != "" {
					t.Errorf("the move plans (-want +got):\n%s", diff)
				}
			}
			if plan := u.apply(ours); plan != "" {
				t.Fatalf("the reference provider's second plan is not empty: %s", plan)
			}
			if state := rig.Must(os.ReadFile(filepath.Join(u.dir, "terraform.tfstate"))); strings.Contains(string(state), "hashicorp/google") {
				t.Fatal("the state still names upstream")
			}
			u.write("main.tf", c.config)
			for _, action := range u.actions("-refresh=false") {
				if !strings.HasSuffix(action, `["update"]`) {
					plan, _ := u.terraform("show", "-no-color", "plan")
					t.Fatalf("without a refresh upstream plans %s:\n%s", action, plan)
				}
			}
			if u.actions() != nil {
				plan, _ := u.terraform("show", "-no-color", "plan")
				t.Errorf("after a refresh upstream plans:\n%s", plan)
			}
		})
	}
}

var resourceHead = regexp.MustCompile(`(?m)^resource ".*\{$`)

const wayBackConfig = `
resource "google_container_cluster" "k" {
  name     = "k"
  location = "us-central1-a"
  node_pool {
    name_prefix = "inline-"
    node_count  = 1
  }
}

resource "google_container_cluster" "bare" {
  name                     = "bare"
  location                 = "us-central1-a"
  initial_node_count       = 1
  remove_default_node_pool = true
}

resource "google_container_cluster" "plain" {
  name               = "plain"
  location           = "us-central1-a"
  initial_node_count = 1
  node_config {
    machine_type = "e2-small"
  }
}

resource "google_container_node_pool" "p" {
  name_prefix     = "web-"
  cluster         = google_container_cluster.bare.id
  node_count      = 2
  deletion_policy = "ABANDON"
  node_config {
    machine_type = "e2-small"
    labels       = { team = "a" }
    kubelet_config {
      cpu_cfs_quota = false
    }
  }
}

resource "google_container_node_pool" "bare" {
  name               = "bare"
  cluster            = google_container_cluster.bare.name
  location           = "us-central1-a"
  initial_node_count = 1
  autoscaling {
    min_node_count = 1
    max_node_count = 3
  }
}
`
