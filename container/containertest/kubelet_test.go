package containertest_test

import (
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest"
)

func TestShutdownPeriods(t *testing.T) {
	const off, held = `"kubeletConfig": {"shutdownGracePeriodSeconds": 0}`, "c/q config.kubeletConfig.shutdownGracePeriodSeconds"
	runExchanges(t, []exchange{
		{name: "Spot", steps: steps{newConfig(`"spot": true, ` + off)}, holds: holds{held: "0"}},
		{name: "preemptible", steps: steps{newConfig(`"preemptible": true`), updateQ(off)}, holds: holds{held: "0"}},
		{name: "a new plain pool", steps: steps{newConfig(off)}, refused: "only on Spot"},
		{name: "an old plain pool", steps: steps{newConfig(``), updateQ(off)}, refused: "only on Spot"},
	})
}

func TestFieldsNewerThanTheClient(t *testing.T) {
	const set, held = `SET c/p config.kubeletConfig.memoryManager.newKnob {"on": false}`, "c/p config.kubeletConfig.memoryManager"
	runExchanges(t, []exchange{
		{name: "refused", steps: steps{set}, refused: `Unknown name "newKnob"`},
		{name: "set", dialect: containertest.NewerAPI, steps: steps{set}, holds: holds{held: `{"newKnob":{"on":false}}`}},
		{name: "sent back", dialect: containertest.NewerAPI, steps: steps{"PUT " + pool + ` {"kubeletConfig": {"memoryManager": {"newKnob": 1}}}`},
			holds: holds{held: `{"newKnob":1}`}},
		{name: "replaced with its block", dialect: containertest.NewerAPI, steps: steps{set, "PUT " + pool + ` {"kubeletConfig": {}}`}, holds: holds{held: "null"}},
	})
}
