package acceptance

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// TestOneBlockAtATimeOnBeta gives a v1beta1 provider one more block. Wherever
// that sits, it must send what the reference provider does with the whole pool on v1.
func TestOneBlockAtATimeOnBeta(t *testing.T) {
	for _, c := range []struct{ name, within, before, after string }{
		{"management", "management", `auto_upgrade = false`, `auto_repair = false`},
		{"upgrade_settings", "upgrade_settings", `max_surge = 2`, `strategy = "BLUE_GREEN"`},
		{"network_config", "network_config", `pod_range = "extra"`, `enable_private_nodes = true`},
		{"node_drain_config", "node_drain_config", `respect_pdb_during_node_pool_deletion = true`, `pdb_timeout_duration = "1m"`},
		{"node_locations", "", `node_locations = ["us-central1-a"]`, `node_locations = ["us-central1-b"]`},
		{"version", "", `version = "1.34"`, `version = "1.35"`},
		{"tags", "node_config", `tags = ["web"]`, ``},
		{"resource_labels", "node_config", `resource_labels = { team = "a" }`, `resource_labels = { env = "b" }`},
		{"disk_size_gb", "node_config", `disk_size_gb = 50`, `disk_size_gb = 60`},
		{"boot_disk", "node_config.boot_disk", `size_gb = 50`, `size_gb = 60`},
		{"logging_variant", "node_config", `logging_variant = "MAX_THROUGHPUT"`, `logging_variant = "DEFAULT"`},
		{"node_image_config", "node_config.node_image_config", ``, "image = \"mine\"\nimage_project = \"images\""},
		{"gcfs_config", "node_config.gcfs_config", `enabled = true`, `enabled = false`},
		{"linux_node_config", "node_config.linux_node_config", `time_zone = "UTC"`, `sysctls = { "net.core.somaxconn" = "4096" }`},
		{"containerd_config", "node_config.containerd_config", rig.Block("writable_cgroups", "enabled = true"), ``},
	} {
		places := map[string]func(string) string{
			"pool":   rig.Pool,
			"inline": func(body string) string { return rig.Cluster(rig.Block("node_pool", "name = \"a\"\n"+body)) },
		}
		if strings.HasPrefix(c.within, "node_config") {
			places["cluster"] = rig.Cluster
		}
		for place, resource := range places {
			t.Run(c.name+"/"+place, func(t *testing.T) {
				t.Parallel()
				update := func(r *rig.Rig) []jsontree.Node {
					r.Converge(resource(rig.Block(c.within, c.before)))
					_, sent := r.Converge(resource(rig.Block(c.within, c.after)))
					return sent
				}
				want := update(rig.New(t))
				resourceType, table := provider.ClusterType, container.Cluster()
				if place == "pool" {
					resourceType, table = provider.NodePoolType, container.NodePool()
				}
				got := update(rig.For(t, rig.Least(rig.V1Beta1, resourceType, rig.Must(table.Patch(container.AddPoolRows(c.name))))))
				if diff := cmp.Diff(want, got); diff != "" || len(got) != 1 {
					t.Errorf("want one request, got %s (-whole pool +one block):\n%s", jsontree.Format(got), diff)
				}
			})
		}
	}
}

func TestReleaseOneStateKeepsWhatItNeverWrote(t *testing.T) {
	theirs := map[string]string{
		"config.tags":                    `["theirs"]`,
		"config.resourceLabels.team":     `"a"`,
		"config.linuxNodeConfig.sysctls": `{"net.core.somaxconn":"4096"}`,
		"config.gvnic":                   `{"enabled":true}`,
	}
	for _, skipRefresh := range []bool{false, true} {
		r, state, config := frozen(t, "gkeshim-1")
		pools := []string{"k/p", "k/inline"}
		for _, pool := range pools {
			for path, value := range theirs {
				rig.Check(t, r.GKE.Set(pool, path, value))
			}
		}
		expect := func(step, tags string) {
			t.Helper()
			for _, pool := range pools {
				for path, want := range theirs {
					if path == "config.tags" {
						want = tags
					}
					if got := r.Held(pool, path); got != want {
						t.Errorf("refresh skipped: %t; %s: %s has %s = %s, want %s", skipRefresh, step, pool, path, got, want)
					}
				}
			}
		}
		r.SkipRefresh = skipRefresh
		takeOver(t, r, state, config, false)
		r.Converge(strings.ReplaceAll(config, "kubelet_config {", "kubelet_config {\npod_pids_limit = 2000"))
		expect("after another change", `["theirs"]`)
		r.Converge(strings.ReplaceAll(config, "node_config {", "node_config {\ntags = [\"web\"]"))
		expect("after writing tags", `["web"]`)
		r.Converge(config)
		expect("after removing them", "null")
	}
}
