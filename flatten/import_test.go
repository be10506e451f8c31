package flatten_test

import (
	"fmt"
	"testing"

	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func TestAnImportTakesAnInputOnlyValueFromGKE(t *testing.T) {
	table := rig.Must(container.NodePool().Patch(container.AddPoolRows("initial_node_count")))
	d := data(table)
	for _, reported := range []int64{3, 5} {
		rig.Check(t, flatten.Resource(table, d, &gke.NodePool{InitialNodeCount: reported}))
		d.SetId("id")
		if d = resource(table).Data(d.State()); d.Get("initial_node_count") != 3 {
			t.Errorf("GKE reported %d, and the state has %v; want the first report, 3", reported, d.Get("initial_node_count"))
		}
	}
}

func TestAnImportShowsABlockThatWasSwitchedOff(t *testing.T) {
	table := rig.Must(container.NodePool().Patch(container.AddPoolRows("fast_socket", "gvnic")))
	for name, c := range map[string]struct {
		held gke.NodeConfig
		want int
	}{
		"fast_socket": {gke.NodeConfig{FastSocket: &gke.FastSocket{}}, 1},
		"gvnic":       {gke.NodeConfig{}, 0},
	} {
		d := data(table)
		rig.Check(t, flatten.Resource(table, d, &gke.NodePool{Config: &c.held}))
		if got := d.Get("node_config.0." + name + ".#"); got != c.want {
			t.Errorf("the state has %v blocks of %s, want %d", got, name, c.want)
		}
	}
}

func TestAnImportAdoptsOnlyAPersonsTaint(t *testing.T) {
	for _, c := range []struct {
		key, value, config string
		adopted            bool
	}{
		{"google.com/tpu", "present", `"machineType": "ct5lp-hightpu-4t"`, false},
		{"google.com/tpu", "present", `"machineType": "tpu7x-standard-4t"`, false},
		{"google.com/tpu", "present", `"machineType": "e2-medium"`, true},
		{"google.com/tpu", "mine", `"machineType": "ct5lp-hightpu-4t"`, true},
		{"kubernetes.io/arch", "arm64", `"machineType": "t2a-standard-1"`, false},
		{"kubernetes.io/arch", "arm64", `"machineType": "t2d-standard-1"`, true},
		{"kubernetes.io/arch", "arm64", `"machineType": "t2a-standard-1", "taintConfig": {"architectureTaintBehavior": "NONE"}`, true},
		{"nvidia.com/gpu", "present", `"accelerators": [{"acceleratorType": "nvidia-l4"}]`, false},
		{"nvidia.com/gpu", "present", `"machineType": "e2-medium"`, true},
		{"node.kubernetes.io/os", "windows", `"imageType": "windows_ltsc_containerd"`, false},
		{"node.kubernetes.io/os", "windows", `"imageType": "COS_CONTAINERD"`, true},
	} {
		var pool gke.NodePool
		reply := fmt.Sprintf(`{"config": {%s, "taints": [{"key": %q, "value": %q, "effect": "NO_SCHEDULE"}]}}`, c.config, c.key, c.value)
		d := data(container.NodePool())
		rig.Check(t, container.Decode([]byte(reply), &pool))
		rig.Check(t, flatten.Resource(container.NodePool(), d, &pool))
		if adopted := d.Get("node_config.0.taint.#") == 1; adopted != c.adopted {
			t.Errorf("%s: adopted is %t, want %t", reply, adopted, c.adopted)
		}
	}
}
