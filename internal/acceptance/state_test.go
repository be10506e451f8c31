package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// Each folder here has a configuration, the state that a provider wrote for it
// through Terraform, and what the emulator held then.
const statesFolder = "../../testdata/states"

func frozenFile(folder, name string) []byte {
	return rig.Must(os.ReadFile(filepath.Join(statesFolder, folder, name)))
}

func frozen(t *testing.T, folder string) (r *rig.Rig, state []byte, config string) {
	t.Helper()
	r = rig.New(t)
	rig.Check(t, r.GKE.Seed(frozenFile(folder, "gke.json")))
	return r, frozenFile(folder, "state.json"), string(frozenFile(folder, "main.tf"))
}

// takeOver requires a state to plan nothing or, if it predates effective_taints,
// nothing but the declaring of taints, which sends no request.
func takeOver(t *testing.T, r *rig.Rig, state []byte, config string, legacy bool) {
	t.Helper()
	rig.Check(t, r.Load(t.Context(), state))
	pending := slices.DeleteFunc(r.Pending(config), func(line string) bool {
		return legacy && (line == "update "+rig.PoolAddress || strings.HasPrefix(line, "node_config.0.") && strings.Contains(line, "taint"))
	})
	if len(pending) > 0 {
		t.Errorf("the takeover plans %q", pending)
	}
	if _, sent := r.Converge(config); sent != nil {
		t.Errorf("the takeover sends %s", jsontree.Format(sent))
	}
}

func TestFrozenStateOpens(t *testing.T) {
	for _, entry := range rig.Must(os.ReadDir(statesFolder)) {
		t.Run(entry.Name(), func(t *testing.T) {
			r, state, config := frozen(t, entry.Name())
			takeOver(t, r, state, config, strings.HasPrefix(entry.Name(), "upstream-4."))
		})
	}
}

func TestOwnStateOpensWhole(t *testing.T) {
	// In the second sample, someone else has given both pools a tag and a sysctl.
	for folder, othersValues := range map[string]string{"gkeshim-1": "null null", "gkeshim-2": `["theirs"] {"vm.swappiness":"1"}`} {
		for _, refresh := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s/refresh=%t", folder, refresh), func(t *testing.T) {
				t.Parallel()
				r, state, config := frozen(t, folder)
				r.SkipRefresh = !refresh
				takeOverWhole(t, r, state, config)

				// The private state must still tell what was written.
				r.Configure(r.GKE.Endpoint, true)
				r.Converge(strings.ReplaceAll(config, "cpu_cfs_quota ", "# "))
				for _, pool := range []string{"k/p", "k/inline"} {
					if got := r.Held(pool, "config.kubeletConfig.cpuCfsQuota"); got != "null" {
						t.Errorf("%s: after its removal, cpuCfsQuota is %s", pool, got)
					}
					if got := r.Held(pool, "config.tags") + " " + r.Held(pool, "config.linuxNodeConfig.sysctls"); got != othersValues {
						t.Errorf("%s: the tags and sysctls are %s, want %s", pool, got, othersValues)
					}
				}
			})
		}
	}
}

// takeOverWhole requires a state to keep every value when it is opened, and to plan nothing.
func takeOverWhole(t *testing.T, r *rig.Rig, state []byte, config string) {
	t.Helper()
	rig.Check(t, r.Load(t.Context(), state))
	for _, resource := range jsontree.Get[jsontree.List](rig.Must(jsontree.Parse(state)), "resources") {
		address := jsontree.Get[string](resource, "type") + "." + jsontree.Get[string](resource, "name")
		opened := jsontree.Leaves(inspect.Tree(r.State[address].Value))
		for path, want := range jsontree.Leaves(jsontree.At(resource, "instances.0.attributes")) {
			if opened[path] != want {
				t.Errorf("%s %s was %s and opens as %s", address, path, want, opened[path])
			}
		}
	}
	if pending := r.Pending(config); pending != nil {
		t.Errorf("the state plans %q", pending)
	}
}

func TestLegacyTaintsAreNeverDeleted(t *testing.T) {
	for name, c := range map[string]struct {
		edit        *strings.Replacer
		skipRefresh bool
		want        []string
	}{
		"no longer written":          {strings.NewReplacer(`taint {`, "dynamic \"taint\" {\nfor_each = []\ncontent {", `"NO_SCHEDULE"`, "\"NO_SCHEDULE\"\n}"), false, []string{"team"}},
		"no longer written, unread":  {strings.NewReplacer(`taint {`, "dynamic \"taint\" {\nfor_each = []\ncontent {", `"NO_SCHEDULE"`, "\"NO_SCHEDULE\"\n}"), true, []string{"team"}},
		"another is written":         {strings.NewReplacer(`key    = "team"`, `key = "new"`), false, []string{"new", "team"}},
		"another is written, unread": {strings.NewReplacer(`key    = "team"`, `key = "new"`), true, []string{"new", "team"}},
	} {
		t.Run(name, func(t *testing.T) {
			r, state, config := frozen(t, "upstream-4.81.0")
			rig.Check(t, r.Load(t.Context(), state))
			r.SkipRefresh = c.skipRefresh
			r.Converge(c.edit.Replace(config))
			var keys []string
			for _, taint := range jsontree.Get[jsontree.List](inspect.Held(r.GKE.Emulator)["k/p"], "config.taints") {
				keys = append(keys, jsontree.Get[string](taint, "key"))
			}
			if diff := cmp.Diff(c.want, keys); diff != "" {
				t.Errorf("taints at GKE (-want +got):\n%s", diff)
			}
		})
	}
}

// Upstream's node_config shows whichever pool is first once the default pool is gone.
func TestUnreadUpstreamStateWithoutDefaultPoolReplacesNothing(t *testing.T) {
	r := rig.New(t)
	rig.Check(t, r.Load(t.Context(), []byte(`{"resources": [{"type": "google_container_cluster", "name": "k", "instances": [{
		"schema_version": 2, "attributes": {
			"id": "projects/p/locations/us-central1-a/clusters/k", "project": "p", "location": "us-central1-a", "name": "k",
			"deletion_protection": false, "node_config": [{"service_account": "work"}], "node_pool": [{"name": "work"}]}}]}]}`)))
	r.SkipRefresh = true
	if diff := cmp.Diff([]string(nil), r.Pending(rig.Cluster("deletion_protection = false\n"+rig.Block("node_config", `service_account = "boot"`)))); diff != "" {
		t.Errorf("the plan (-want +got):\n%s", diff)
	}
}

// The SDK stores a set as it was planned, so the written scopes never reach this state.
func TestUpstreamStateWithoutDefaultPoolConvergesWithScopes(t *testing.T) {
	r := rig.New(t)
	rig.Check(t, r.GKE.Seed([]byte(`{"name": "k", "nodePools": [{"name": "work", "config": {"oauthScopes": ["work"]}}]}`)))
	rig.Check(t, r.Load(t.Context(), []byte(`{"resources": [{"type": "google_container_cluster", "name": "k", "instances": [{
		"schema_version": 2, "attributes": {
			"id": "projects/p/locations/us-central1-a/clusters/k", "project": "p", "location": "us-central1-a", "name": "k",
			"node_config": [{"oauth_scopes": ["work"]}], "node_pool": [{"name": "work"}]}}]}]}`)))
	if _, sent := r.Converge(rig.Cluster("deletion_protection = false\n" + rig.Block("node_config", `oauth_scopes = ["https://example.com/boot"]`))); sent != nil {
		t.Errorf("the takeover sends %s", jsontree.Format(sent))
	}
}

func TestQuotaLeftOffByUpstreamWarnsUntilWritten(t *testing.T) {
	r, state, config := frozen(t, "upstream-4.81.0")
	rig.Check(t, r.Load(t.Context(), state))
	for _, step := range []struct {
		kubelet, held string
		warns         bool
	}{
		{"pod_pids_limit = 3000", "false", true},
		{"pod_pids_limit = 4000", "false", true},
		{"pod_pids_limit = 5000\ncpu_cfs_quota = false", "false", false},
		{"cpu_cfs_quota = true", "true", false},
	} {
		plan, _ := r.Converge(strings.Replace(config, "kubelet_config {", "kubelet_config {\n"+step.kubelet, 1))
		warns := strings.Contains(strings.Join(plan.Warnings, ""), "Write cpu_cfs_quota = true")
		if held := r.Held("k/p", "config.kubeletConfig.cpuCfsQuota"); held != step.held || warns != step.warns {
			t.Errorf("%q: GKE holds %s and the warnings are %q", step.kubelet, held, plan.Warnings)
		}
	}
}
