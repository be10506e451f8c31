package expand_test

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
)

// poolData stands in for the ResourceData that the SDK passes to a pool's
// callbacks: its state is of held, if any, and its configuration is in JSON.
func poolData(held *gke.NodePool, configuration string) *schema.ResourceData {
	return updating(installed(container.NodePool()), func(d *schema.ResourceData) error {
		if held == nil {
			return nil
		}
		return flatten.Resource(container.NodePool(), d, held)
	}, configuration)
}

func ExampleCreate() {
	d := poolData(nil, `{"autoscaling": [{"max_node_count": 3}], "node_config": [{"kubelet_config": [{"pod_pids_limit": 2048}]}]}`)

	pool := &gke.NodePool{Name: "workers"}
	if err := expand.Create(container.NodePool(), d, "", pool); err != nil {
		panic(err)
	}
	fmt.Println(encoded(pool))
	// Output: {"autoscaling":{"enabled":true,"maxNodeCount":3},"config":{"kubeletConfig":{"podPidsLimit":"2048"}},"name":"workers"}
}

func ExampleUpdate() {
	held := decoded[gke.NodePool](`{"name": "workers", "config": {"kubeletConfig": {"maxParallelImagePulls": 2}}}`)
	d := poolData(held, `{"autoscaling": [{"max_node_count": 3}], "node_config": [{"kubelet_config": [{"cpu_cfs_quota": false}]}]}`)

	diags := expand.Update(context.Background(), container.NodePool(), d,
		func() (*gke.NodePool, error) { return held, nil },
		func(r expand.Request) error {
			// A provider returns r.Send(ctx, client, cluster) here.
			fmt.Printf("%s %s %s\n", r.Call, r.Pool, r.Body)
			return nil
		})
	fmt.Println(diags)
	// Output:
	// nodePools.setAutoscaling workers {"autoscaling":{"enabled":true,"maxNodeCount":3}}
	// nodePools.update workers {"kubeletConfig":{"cpuCfsQuota":false,"maxParallelImagePulls":2}}
	// []
}

// A provider adds its own attributes to a new inline pool, which it finds at r.Path.
func ExampleAmend() {
	r := expand.Request{Call: expand.CreateNodePool, Path: "node_pool.1", Body: []byte(`{"nodePool": {"name": "b"}}`)}

	r, err := expand.Amend(r, func(body *gke.CreateNodePoolRequest) { body.NodePool.Version = "1.35" })
	fmt.Printf("%s %v\n", r.Body, err)
	// Output: {"nodePool":{"name":"b","version":"1.35"}} <nil>
}

// The same table serves container/v1beta1.
func ExampleBlock() {
	d := poolData(nil, `{"node_config": [{"kubelet_config": [{"cpu_cfs_quota": false}]}]}`)

	kubelet, err := expand.Block[beta.NodeKubeletConfig](container.KubeletConfig(), d, "node_config.0.kubelet_config")
	fmt.Println(encoded(kubelet), err)
	// Output: {"cpuCfsQuota":false} <nil>
}

func ExampleBlockUpdate() {
	held := decoded[gke.NodePool](`{"autoscaling": {"enabled": true, "maxNodeCount": 3, "locationPolicy": "ANY"}}`)
	d := poolData(held, `{"autoscaling": [{"max_node_count": 5}]}`)

	if autoscaling, diags := expand.BlockUpdate(container.Autoscaling(), d, "autoscaling", held.Autoscaling); autoscaling != nil {
		fmt.Println(encoded(autoscaling), diags)
	}
	// Output: {"enabled":true,"locationPolicy":"ANY","maxNodeCount":5} []
}

func ExampleWritten() {
	d := poolData(nil, `{"autoscaling": [{"min_node_count": 0, "max_node_count": 3}]}`)

	fmt.Println(expand.Written[int](d, "autoscaling.0.min_node_count"))
	fmt.Println(expand.Written[int](d, "autoscaling.0.total_min_node_count"))
	// Output:
	// 0 true
	// 0 false
}
