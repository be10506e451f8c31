package containertest_test

import (
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest"
)

func TestClusterAutoscaling(t *testing.T) {
	autopilot := newCluster(`"autopilot": {"enabled": true}`)
	update := func(fields string) string { return updateK(`"desiredClusterAutoscaling": {` + fields + `}`) }
	limit := func(resource string) string { return `{"resourceType": "` + resource + `", "maximum": 1000000000}` }
	limits := limit("memory") + "," + limit("cpu") + "," + limit("nvidia-tesla-t4")
	const rollout = "k " + defaults + ".upgradeSettings.blueGreenSettings.standardRolloutPolicy"
	batch := func(size string) steps {
		return steps{newCluster(`"autoscaling": {}`), update(`"autoprovisioningNodePoolDefaults": {"upgradeSettings": ` +
			`{"strategy": "BLUE_GREEN", "blueGreenSettings": {"standardRolloutPolicy": {"` + size + `": 0}}}}`)}
	}
	scoped := func(monitoring string) steps {
		return steps{newCluster(`"monitoringService": "` + monitoring + `", "autoscaling": {"autoprovisioningNodePoolDefaults": {"oauthScopes": ["https://a"]}}`)}
	}
	added := func(scope string) holds {
		return holds{"k " + defaults + ".oauthScopes": `["https://a","` + authURL + scope + `"]`}
	}
	runExchanges(t, []exchange{
		{name: "scopes with monitoring", steps: scoped("monitoring.googleapis.com/kubernetes"), holds: added("monitoring")},
		{name: "scopes with monitoring", dialect: containertest.MonitoringWriteScope, steps: scoped(""), holds: added("monitoring.write")},
		{name: "scopes without monitoring", steps: scoped("none"), holds: added("monitoring.write")},
		{name: "Autopilot takes its own limits", steps: steps{
			autopilot, update(`"defaultComputeClassConfig": {"enabled": true}, "resourceLimits": [` + limits + "," + limit("nvidia-tesla-a100") + `]`),
		}, holds: holds{"k autoscaling.defaultComputeClassConfig.enabled": "true"}},
		{name: "Autopilot refuses other limits", steps: steps{autopilot, update(`"resourceLimits": [` + limits + `]`)}, refused: "Overriding Autopilot"},
		{name: "Autopilot always scales to zero", steps: steps{autopilot, update(`"scaleToZeroConfig": {"enabled": false}`)}, refused: "Overriding Autopilot"},
		{name: "Autopilot takes a delay", steps: steps{autopilot, update(`"scaleToZeroConfig": {"delay": "60s"}`)},
			holds: holds{"k autoscaling.scaleToZeroConfig": `{"delay":"60s"}`}},
		{name: "a batch of no nodes", steps: batch("batchNodeCount"), holds: holds{rollout: `{"batchNodeCount":0}`}},
		{name: "a batch of 0%", steps: batch("batchPercentage"), holds: holds{rollout: `{"batchPercentage":0}`}},
	})
}
