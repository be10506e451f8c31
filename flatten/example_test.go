package flatten_test

import (
	"fmt"

	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/flatten"
)

func ExampleResource() {
	var pool gke.NodePool
	err := container.Decode([]byte(`{"config": {
		"kubeletConfig": {"podPidsLimit": "2048"},
		"accelerators": [{"acceleratorType": "nvidia-l4", "acceleratorCount": "1"}],
		"taints": [{"key": "nvidia.com/gpu", "value": "present", "effect": "NO_SCHEDULE"}]
	}}`), &pool)
	if err != nil {
		panic(err)
	}

	d := data(container.NodePool())
	if err := flatten.Resource(container.NodePool(), d, &pool); err != nil {
		panic(err)
	}
	fmt.Println(d.Get("node_config.0.kubelet_config.0.cpu_cfs_quota"))
	fmt.Println(d.Get("node_config.0.taint.#"), d.Get("node_config.0.effective_taints.#"))
	// Output:
	// true
	// 0 1
}

func ExampleBlock() {
	held := &gke.NodePoolAutoscaling{Enabled: true, MaxNodeCount: 3, LocationPolicy: "ANY"}
	fmt.Println(flatten.Block(container.Autoscaling(), held))
	// Output: [map[location_policy:ANY max_node_count:3 min_node_count:0 total_max_node_count:0 total_min_node_count:0]] <nil>
}
