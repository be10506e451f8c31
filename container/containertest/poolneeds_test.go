package containertest_test

import (
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest"
)

func TestWhatAPoolTakesOrInherits(t *testing.T) {
	const (
		blueGreen = `"upgradeSettings": {"maxSurge": 1, "strategy": "BLUE_GREEN"}`
	)
	gpus := func(fields string) string {
		return `"accelerators": [{"acceleratorType": "nvidia-l4", ` + fields + `}]`
	}
	driver := steps{newConfig(gpus(`"acceleratorCount": 1`)), updateQ(gpus(`"acceleratorCount": 2, "gpuDriverInstallationConfig": {"gpuDriverVersion": "LATEST"},
		"gpuSharingConfig": {"gpuSharingStrategy": "MPS"}`))}
	resize := steps{"POST " + pool + `:setSize {"nodeCount": 3}`}
	runExchanges(t, []exchange{
		{name: "a label for isolation", steps: steps{newConfig(`"labels": {"node-restriction.kubernetes.io/tenant": "a"}`)},
			holds: holds{"c/q config.labels": `{"node-restriction.kubernetes.io/tenant":"a"}`}},
		{name: "the driver and sharing", dialect: containertest.IgnoredUpdates, steps: driver, holds: holds{"c/q config.accelerators.0": `{"acceleratorCount":"1",` +
			`"acceleratorType":"nvidia-l4","gpuDriverInstallationConfig":{"gpuDriverVersion":"LATEST"},"gpuSharingConfig":{"gpuSharingStrategy":"MPS"}}`}},
		{name: "a confidential type", dialect: containertest.IgnoredUpdates,
			steps: steps{newConfig(`"machineType": "c3-standard-4"`), updateQ(`"confidentialNodes": {"enabled": true, "confidentialInstanceType": "TDX"}`)},
			holds: holds{"c/q config.confidentialNodes.confidentialInstanceType": `"TDX"`}},
		{name: "surge beside blue-green", steps: steps{newPool(blueGreen)}, holds: holds{"c/q upgradeSettings.strategy": `"BLUE_GREEN"`}},
		{name: "surge without counts", dialect: containertest.StrictSurge, steps: steps{newPool(blueGreen), updateQ(`"upgradeSettings": {"strategy": "SURGE"}`)}, refused: "max_surge"},
		{name: "a size above the limit", steps: resize, holds: holds{"c currentNodeCount": "3"}},
		{name: "a size above the limit", dialect: containertest.EagerAutoscaler, steps: resize, holds: holds{"c currentNodeCount": "1"}},
	})
}
