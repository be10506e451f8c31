package containertest_test

import (
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest"
)

func TestTaintsAndLabels(t *testing.T) {
	const (
		gpus    = `"accelerators": [{"acceleratorType": "nvidia-l4", "acceleratorCount": "1"}]`
		present = `{"effect":"NO_SCHEDULE","key":"nvidia.com/gpu","value":"present"}`
		mine    = `{"effect":"NO_SCHEDULE","key":"nvidia.com/gpu","value":"mine"}`
		other   = `{"effect":"NO_EXECUTE","key":"a"}`
		gpuOnly = "DELETE " + pool
		untaint = `PUT clusters/k/nodePools/g {"taints": {}}`
	)
	taints := func(list string) string { return updateQ(`"taints": {"taints": [` + list + `]}`) }
	label := func(key string) steps { return steps{newConfig(`"labels": {"` + key + `": "x"}`)} }
	seed := func(taint, pools string) string {
		return `SEED {"name": "k", "nodePools": [{"name": "g", "config": {` + gpus + `, "taints": [` + taint + `]}}` + pools + `]}`
	}
	runExchanges(t, []exchange{
		{name: "GKE's GPU taint survives", steps: steps{newConfig(gpus), gpuOnly, taints(other)}, holds: holds{"c/q config.taints": "[" + other + "," + present + "]"}},
		{name: "GKE's GPU taint collides", steps: steps{newConfig(gpus), taints(present)}, refused: "more than one taint"},
		{name: "GKE's GPU taint is repeated", dialect: containertest.ResentTaints, steps: steps{newConfig(gpus), taints(present), taints("")},
			holds: holds{"c/q config.taints": "[" + present + "]"}},
		{name: "another value collides", dialect: containertest.ResentTaints, steps: steps{newConfig(gpus), taints(mine)}, refused: "more than one taint"},
		{name: "a GPU-only cluster has no taint", steps: steps{gpuOnly, newConfig(gpus)}, holds: holds{"c/q config.taints": "null"}},
		{name: "a user's GPU taint is replaced", steps: steps{
			gpuOnly, newConfig(gpus + `, "taints": [` + present + `]`), `POST clusters/c/nodePools {"nodePool": {"name": "plain"}}`, taints(present), taints(other),
		}, holds: holds{"c/q config.taints": "[" + other + "]"}},
		{name: "seeded beside a plain pool", steps: steps{seed(present, `, {"name": "a"}`), untaint}, holds: holds{"k/g config.taints": "[" + present + "]"}},
		{name: "seeded with another value", steps: steps{seed(mine, `, {"name": "a"}`), untaint}, holds: holds{"k/g config.taints": "null"}},
		{name: "seeded alone", steps: steps{seed(present, ""), untaint}, holds: holds{"k/g config.taints": "[" + present + "]", "k/g status": `"RUNNING"`}},
		{name: "set to another value", steps: steps{newConfig(gpus), "SET c/q config.taints [" + mine + "]", taints("")}, holds: holds{"c/q config.taints": "null"}},
		{name: "TPU", steps: steps{newConfig(`"machineType": "ct5lp-hightpu-1t"`), taints("")},
			holds: holds{"c/q config.taints": `[{"effect":"NO_SCHEDULE","key":"google.com/tpu","value":"present"}]`}},

		{name: "the node namespace", steps: label("x.node.kubernetes.io/role"), holds: holds{"c/q config.labels": `{"x.node.kubernetes.io/role":"x"}`}},
		{name: "the kubelet's list", steps: label("topology.kubernetes.io/zone"), holds: holds{"c/q config.labels": `{"topology.kubernetes.io/zone":"x"}`}},
		{name: "another Kubernetes label", steps: label("kubernetes.io/role"), refused: "not allowed"},
		{name: "a k8s.io label", steps: label("node.k8s.io/role"), refused: "not allowed"},
	})
}
