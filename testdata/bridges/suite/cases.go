package suite

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

type held = map[string]string

// place is somewhere that a pool's blocks can be written.
type place struct {
	name     string
	resource func(body string) string
	// pool is the emulator's name for the pool, and owner its name for the resource.
	pool, owner string
}

var places = []place{
	{"pool", rig.Pool, "c/p", "c/p"},
	{"inline pool", func(body string) string { return cluster(inline("a", body) + inline("b", "")) }, "k/a", "k"},
}

func cases() []testCase {
	all := slices.Concat(inlineCases(), autopilotCases())
	for _, p := range places {
		all = append(all, p.cases()...)
	}
	return all
}

func (p place) cases() []testCase {
	quota, pids := p.pool+" config.kubeletConfig.cpuCfsQuota", p.pool+" config.kubeletConfig.podPidsLimit"
	taints, labels := p.pool+" config.taints", p.pool+" config.labels"
	tags, sysctls, management := p.pool+" config.tags", p.pool+" config.linuxNodeConfig.sysctls", p.pool+" management"
	const machine = "machine_type = \"e2-small\"\n"
	const mixedLimits = "autoscaling {\nmax_node_count = 2\ntotal_max_node_count = 4\n}"
	named := func(name string, steps ...step) testCase { return testCase{p.name + "/" + name, p.resource, steps} }
	return []testCase{
		named("an unwritten quota is not sent",
			step{body: kubelet("pod_pids_limit = 2000"), unsent: "cpuCfsQuota", held: held{pids: `"2000"`}},
			step{body: kubelet("pod_pids_limit = 3000"), unsent: "cpuCfsQuota", held: held{pids: `"3000"`}},
			step{body: kubelet("pod_pids_limit = 3000\ncpu_cfs_quota = true"), unsent: "kubeletConfig"},
			step{body: kubelet("pod_pids_limit = 3000\ncpu_cfs_quota = false"), held: held{quota: "false"}},
		),
		named("a written false is sent and its drift repaired",
			step{body: kubelet("cpu_cfs_quota = false"), held: held{quota: "false"}},
			step{body: kubelet("cpu_cfs_quota = false\npod_pids_limit = 2000"), held: held{quota: "false", pids: `"2000"`}},
			step{
				outside: set(p.pool, "config.kubeletConfig.cpuCfsQuota", "null"),
				body:    kubelet("cpu_cfs_quota = false\npod_pids_limit = 2000"), held: held{quota: "false"},
			},
		),
		named("autoscaling",
			step{body: "autoscaling {\nmin_node_count = 0\nmax_node_count = 2\n}", unsent: "locationPolicy"},
			step{body: "autoscaling {\ntotal_min_node_count = 0\ntotal_max_node_count = 4\n}", held: held{
				p.pool + " autoscaling.maxNodeCount": "null", p.pool + " autoscaling.totalMaxNodeCount": "4",
			}},
		),
		named("taints",
			step{body: nodes(machine), unsent: "taints"},
			step{body: nodes(machine + taint("a", "1") + taint("b", "1")), held: held{taints + ".0.key": `"a"`, taints + ".1.key": `"b"`}},
			step{body: nodes(machine + taint("a", "2") + taint("b", "1")), held: held{taints + ".0.value": `"2"`}},
			step{body: nodes(machine + taint("b", "1") + taint("a", "2")), unsent: "taints"},
			step{body: nodes(machine + taint("b", "1")), held: held{taints + ".0.key": `"b"`, taints + ".1": "null"}},
			step{body: nodes(machine), held: held{taints: "null"}},
		),
		named("a lost taint returns and another's stays",
			step{body: nodes(machine + taint("a", "1"))},
			step{
				outside: set(p.pool, "config.taints", `[{"key": "theirs", "value": "1", "effect": "NO_SCHEDULE"}]`),
				body:    nodes(machine + taint("a", "1")),
			},
			step{body: nodes(machine), held: held{taints: `[{"effect":"NO_SCHEDULE","key":"theirs","value":"1"}]`}},
		),
		named("labels",
			step{body: nodes(`labels = { a = "1", b = "1" }`), held: held{labels: `{"a":"1","b":"1"}`}},
			step{body: nodes(`labels = { a = "2" }`), held: held{labels: `{"a":"2"}`}},
		),
		named("a removed limit is reset",
			step{body: kubelet("cpu_manager_policy = \"static\"\npod_pids_limit = 2000")},
			step{body: kubelet(`cpu_manager_policy = "static"`), held: held{pids: "null", p.pool + " config.kubeletConfig.cpuManagerPolicy": `"static"`}},
		),
		named("removed tags are cleared",
			step{body: nodes(machine + `tags = ["ssh"]`), held: held{tags: `["ssh"]`}},
			step{body: nodes(machine), held: held{tags: "null"}},
		),
		named("a removed false is reset",
			step{body: "management {\nauto_repair = true\nauto_upgrade = false\n}", held: held{management: `{"autoRepair":true}`}},
			step{body: "management {\nauto_repair = true\n}", held: held{management: `{"autoRepair":true,"autoUpgrade":true}`}},
		),
		named("removed sysctls are cleared",
			step{body: linux(`sysctls = { "vm.swappiness" = "1", "net.core.somaxconn" = "1024" }`)},
			step{body: linux(`sysctls = { "vm.swappiness" = "1" }`), held: held{sysctls: `{"vm.swappiness":"1"}`}},
			step{body: linux(""), held: held{sysctls: "null"}},
		),
		named("a value that nobody wrote stays",
			step{body: kubelet("container_log_max_files = 3")},
			step{outside: set(p.pool, "config.tags", `["theirs"]`), body: kubelet("container_log_max_files = 3")},
			step{outside: set(p.pool, "config.kubeletConfig.podPidsLimit", `"3000"`), body: kubelet("container_log_max_files = 3")},
			step{body: kubelet("container_log_max_files = 4"), held: held{tags: `["theirs"]`, pids: `"3000"`}},
			step{body: kubelet("container_log_max_files = 5"), held: held{tags: `["theirs"]`, pids: `"3000"`}},
		),
		named("a value out of range is refused",
			step{body: kubelet("pod_pids_limit = 12"), refused: "pod_pids_limit|podPidsLimit"},
			step{body: kubelet("pod_pids_limit = 2000")},
			step{body: kubelet("pod_pids_limit = 12"), refused: "pod_pids_limit|podPidsLimit"},
			step{body: kubelet("pod_pids_limit = 2000"), unsent: "kubeletConfig"},
		),
		named("mixed limits are refused",
			step{body: mixedLimits, refused: "total_max_node_count"},
			step{body: "autoscaling {\nmax_node_count = 2\n}"},
			step{body: mixedLimits, refused: "total_max_node_count"},
			step{body: "autoscaling {\nmax_node_count = 2\n}", unsent: "autoscaling"},
		),
		named("an update leaves GKE's defaults unsent",
			step{unsent: "kubeletConfig"},
			step{body: kubelet("pod_pids_limit = 2000"), unsent: "cpuCfsQuota", held: held{pids: `"2000"`}},
		),
		named("it is created again after a deletion outside",
			step{},
			step{outside: remove(p.owner), recreates: true, held: held{p.pool + " status": `"RUNNING"`}},
		),
	}
}

func inlineCases() []testCase {
	a, b := inline("a", kubelet("cpu_cfs_quota = false")), inline("b", kubelet("pod_pids_limit = 2000"))
	const quota = " config.kubeletConfig.cpuCfsQuota"
	return []testCase{
		{"cluster/a pool is added and removed", cluster, []step{
			{body: a},
			{body: b + a, held: held{"k/a" + quota: "false", "k/b" + quota: "null", "k/b name": `"b"`}},
			{body: a, held: held{"k/a" + quota: "false", "k/b": "null"}},
		}},
		{"cluster/another's pool stays", cluster, []step{
			{body: a},
			{outside: addPool("theirs"), body: a},
			{body: a + b},
			{body: b, held: held{"k/a": "null", "k/theirs name": `"theirs"`}},
		}},
		{"cluster/another's pool stays beside the default pool", cluster, []step{
			{body: "initial_node_count = 1"},
			{outside: addPool("theirs"), body: "initial_node_count = 1"},
			{body: "initial_node_count = 1\n" + kubelet("pod_pids_limit = 2000"), unsent: "cpuCfsQuota", held: held{
				"k/default-pool config.kubeletConfig.podPidsLimit": `"2000"`, "k/theirs name": `"theirs"`,
			}},
		}},
		{"cluster/it is created again with its default pool", cluster, []step{
			{body: "initial_node_count = 1"},
			{outside: remove("k"), body: "initial_node_count = 1", recreates: true, held: held{"k/default-pool initialNodeCount": "1"}},
		}},
	}
}

func autopilotCases() []testCase {
	autopilot := func(body string) string { return cluster("enable_autopilot = true\n" + body) }
	port := func(value string) string {
		return rig.Block("node_pool_auto_config.node_kubelet_config", fmt.Sprintf("insecure_kubelet_readonly_port_enabled = %q", value))
	}
	const portAPI = "nodePoolAutoConfig.nodeKubeletConfig.insecureKubeletReadonlyPortEnabled"
	return []testCase{
		{"Autopilot/a written false is sent and its drift repaired", autopilot, []step{
			{body: port("FALSE"), unsent: "autoscaling", held: held{"k " + portAPI: "false"}},
			{outside: set("k", portAPI, "true"), body: port("FALSE"), held: held{"k " + portAPI: "false"}},
		}},
		{"Autopilot/an update leaves GKE's defaults unsent", autopilot, []step{
			{unsent: "nodePoolDefaults"},
			{body: port("TRUE"), unsent: "desiredClusterAutoscaling", held: held{"k " + portAPI: "true"}},
		}},
		{"Autopilot/a value that is not allowed is refused", autopilot, []step{
			{body: port("MAYBE"), refused: "MAYBE"},
			{body: port("FALSE")},
		}},
		{"Autopilot/it is created again after a deletion outside", autopilot, []step{
			{},
			{outside: remove("k"), recreates: true, held: held{"k autopilot.enabled": "true"}},
		}},
	}
}

func cluster(body string) string { return rig.Cluster("deletion_protection = false\n" + body) }
func nodes(body string) string   { return rig.Block("node_config", body) }
func kubelet(body string) string { return rig.Block("node_config.kubelet_config", body) }

func linux(body string) string {
	return rig.Block("node_config.linux_node_config", "cgroup_mode = \"CGROUP_MODE_V2\"\n"+body)
}

func inline(name, body string) string {
	return rig.Block("node_pool", fmt.Sprintf("name = %q\n%s", name, body))
}

func taint(key, value string) string {
	return rig.Block("taint", fmt.Sprintf("key = %q\nvalue = %q\neffect = \"NO_SCHEDULE\"", key, value))
}

func set(resource, path, value string) func(*containertest.Emulator) error {
	return func(e *containertest.Emulator) error { return e.Set(resource, path, value) }
}

func remove(resource string) func(*containertest.Emulator) error {
	return func(e *containertest.Emulator) error { return e.Delete(resource) }
}

// addPool creates a pool in the cluster "k", as another client would.
func addPool(name string) func(*containertest.Emulator) error {
	return func(e *containertest.Emulator) error {
		const url = "/v1/projects/p/locations/us-central1-a/clusters/k/nodePools"
		body, reply := fmt.Sprintf(`{"nodePool": {"name": %q}}`, name), httptest.NewRecorder()
		e.ServeHTTP(reply, httptest.NewRequestWithContext(context.Background(), http.MethodPost, url, strings.NewReader(body)))
		e.TakeRequests()
		if reply.Code != http.StatusOK {
			return errors.New(reply.Body.String())
		}
		return nil
	}
}
