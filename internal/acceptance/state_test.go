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

// Each folder here has a configuration, the state that a provider wrote for it,
// and what the emulator held then.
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

func TestFrozenStateOpensThroughTheCLI(t *testing.T) {
	binary := buildProvider(t)
	for _, entry := range rig.Must(os.ReadDir(statesFolder)) {
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			r, state, config := frozen(t, entry.Name())
			cli := newCLI(t, r, binary, fmt.Sprintf("compute_custom_endpoint = %q", r.GKE.URL+"/compute/v1/"))
			cli.write("main.tf", config)
			cli.write("terraform.tfstate", strings.ReplaceAll(string(state), `"instances":`, `"provider": "provider[\"hashicorp/google\"]", "instances":`))
			for _, refresh := range []string{"-refresh=false", "-refresh=true"} {
				plan, changes := cli.terraform("plan", "-detailed-exitcode", "-no-color", refresh)
				// State from before effective_taints plans the declaring of its pool's taint, which takeOver looks into.
				declares := strings.HasPrefix(entry.Name(), "upstream-4.") && strings.Contains(plan, "0 to add, 1 to change, 0 to destroy")
				if changes && !declares {
					t.Errorf("%s: %s", refresh, plan)
				}
			}
		})
	}
}

func TestOwnStateOpensWhole(t *testing.T) {
	// In all but the first sample, someone else has given both pools a tag and a sysctl.
	const theirs = `["theirs"] {"vm.swappiness":"1"}`
	for folder, othersValues := range map[string]string{"gkeshim-1": "null null", "gkeshim-2": theirs, "gkeshim-3": theirs, "gkeshim-3-unwrapped": theirs} {
		for _, refresh := range []bool{true, false} {
			t.Run(fmt.Sprintf("%s/refresh=%t", folder, refresh), func(t *testing.T) {
				t.Parallel()
				r, state, config := frozen(t, folder)
				r.SkipRefresh = !refresh
				takeOverWhole(t, r, state, config)

				// The record must still tell what was written.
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

func TestFrozenRecordStillDecides(t *testing.T) {
	const mine = "\nnode_pool { name = \"mine\" }"
	for _, folder := range []string{"gkeshim-3", "gkeshim-3-unwrapped"} {
		for name, c := range map[string]struct{ from, to, resource, path, want string }{
			"a written false is reset":   {"auto_upgrade = false", "", "k/inline", "management.autoUpgrade", "true"},
			"a cluster's row is reset":   {"autoscaling_profile = ", "# ", "k", "autoscaling.autoscalingProfile", `"BALANCED"`},
			"a declared pool is deleted": {`node_pool { name = "declared" }`, "", "k/declared", "name", "null"},
			"an undeclared pool stays":   {"initial_node_count = 1", "initial_node_count = 1" + mine, "plain/default-pool", "name", `"default-pool"`},
		} {
			t.Run(folder+"/"+name, func(t *testing.T) {
				t.Parallel()
				r, state, config := frozen(t, folder)
				rig.Check(t, r.Load(t.Context(), state))
				if _, sent := r.Converge(strings.Replace(config, c.from, c.to, 1)); sent == nil {
					t.Error("nothing was sent")
				}
				if got := r.Held(c.resource, c.path); got != c.want {
					t.Errorf("GKE holds %s at %s %s, want %s", got, c.resource, c.path, c.want)
				}
			})
		}
	}
}

// An older state takes any alias for the one that was sent, and this one must know which it was.
func TestFrozenRecordKnowsItsAlias(t *testing.T) {
	r, state, config := frozen(t, "gkeshim-3")
	rig.Check(t, r.Load(t.Context(), state))
	if pending := r.Pending(strings.Replace(config, `version  = "latest"`, `version = "-"`, 1)); !slices.Contains(pending, "update "+rig.PoolAddress) {
		t.Errorf("another alias plans %q", pending)
	}
}

func TestFrozenRecordKnowsWhatItAssumed(t *testing.T) {
	r, state, config := frozen(t, "gkeshim-3-assumed")
	takeOverWhole(t, r, state, config)
	if plan, _ := r.Converge(config); !strings.Contains(strings.Join(plan.Warnings, ""), "network_config.enable_private_nodes is no change") {
		t.Errorf("the warnings are %q", plan.Warnings)
	}
}

func TestFrozenStateOpensWithoutTheWrapper(t *testing.T) {
	r := rig.For(t, rig.Provider().GRPCProvider())
	const folder = "gkeshim-3-unwrapped"
	rig.Check(t, r.GKE.Seed(frozenFile(folder, "gke.json")))
	config := string(frozenFile(folder, "main.tf"))
	takeOverWhole(t, r, frozenFile(folder, "state.json"), config)
	r.Converge(strings.Replace(config, `node_pool { name = "declared" }`, "", 1))
	if got := r.Held("k/declared", "name") + " " + r.Held("k/p", "config.tags"); got != `null ["theirs"]` {
		t.Errorf("the declared pool and another's tags are %s", got)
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

func TestAFalseThatGKELacksWarnsUntilItIsSettled(t *testing.T) {
	const (
		written = "network_config {\nenable_private_nodes = false\n}\n"
		labels  = "node_config {\nlabels = { a = \"1\" }\n}\n"
		tier    = "network_config {\nenable_private_nodes = false\nnetwork_performance_config {\ntotal_egress_bandwidth_tier = \"TIER_UNSPECIFIED\"\n}\n}\n"
		warning = "enable_private_nodes = false is written, and GKE does not report it"
	)
	type step struct {
		body, held string
		warns      bool
	}
	for name, steps := range map[string][]step{
		"nobody writes it":          {{"", "null", false}},
		"another block changes":     {{written, "null", true}, {written + labels, "null", true}, {written + labels, "null", true}},
		"its own block changes":     {{written, "null", true}, {tier, "false", false}, {tier, "false", false}},
		"an apply comes without it": {{labels, "null", false}, {written + labels, "false", false}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			rig.Check(t, r.GKE.Seed([]byte(`{"name": "k", "nodePools": [{"name": "p"}]}`)))
			rig.Check(t, r.Load(t.Context(), []byte(`{"resources": [{"type": "google_container_node_pool", "name": "p", "instances": [{
				"schema_version": 1, "attributes": {
					"id": "projects/p/locations/us-central1-a/clusters/k/nodePools/p", "project": "p", "location": "us-central1-a",
					"cluster": "k", "name": "p", "network_config": [{"enable_private_nodes": false}]}}]}]}`)))
			for i, want := range steps {
				plan, _ := r.Converge(strings.Replace(rig.Pool(want.body), `"c"`, `"k"`, 1))
				got := step{want.body, r.Held("k/p", "networkConfig.enablePrivateNodes"), strings.Contains(strings.Join(plan.Warnings, ""), warning)}
				if diff := cmp.Diff(want, got, cmp.AllowUnexported(step{})); diff != "" {
					t.Errorf("step %d (-want +got):\n%s", i+1, diff)
				}
			}
		})
	}
}
