package containertest_test

import (
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest"
)

func TestLabelFingerprint(t *testing.T) {
	label := set("setResourceLabels", `"resourceLabels": {"a": "1"}, "labelFingerprint": $(labelFingerprint)`)
	runExchanges(t, []exchange{
		{name: "current", steps: steps{label}, holds: holds{"c resourceLabels": `{"a":"1"}`}},
		{name: "used", steps: steps{label, label}, refused: "fingerprint"},
		{name: "outdated by another client", steps: steps{`SET c resourceLabels.b "2"`, label}, refused: "fingerprint"},
		{name: "omitted", steps: steps{set("setResourceLabels", ``)}, refused: "fingerprint"},
	})
}

func TestMaintenancePolicy(t *testing.T) {
	const (
		daily  = `"dailyMaintenanceWindow": {"startTime": "3:00"}`
		freeze = "c maintenancePolicy.window.maintenanceExclusions.freeze"
		start  = `"startTime": "2030-01-01T09:00:00.5+09:00"`
	)
	window := func(fields string) string {
		return set("setMaintenancePolicy", `"maintenancePolicy": {"window": {`+fields+`}}`)
	}
	exclude := func(fields string) string { return window(`"maintenanceExclusions": {"freeze": {` + fields + `}}`) }
	guarded := set("setMaintenancePolicy", `"maintenancePolicy": {"window": {`+daily+`}, "resourceVersion": $(maintenancePolicy.resourceVersion)}`)
	holiday := exclude(start + `, "endTime": "2030-01-02T00:00:00Z", "maintenanceExclusionOptions": {"scope": "NO_UPGRADES"}`)
	runExchanges(t, []exchange{
		{name: "a daily window", steps: steps{guarded}, holds: holds{"c maintenancePolicy.window.dailyMaintenanceWindow": `{"duration":"PT4H0M0S","startTime":"03:00"}`}},
		{name: "a used version", steps: steps{guarded, guarded}, refused: "resource version", holds: holds{"reply error.code": "400"}},
		{name: "a used version", dialect: containertest.StrictMaintenance, steps: steps{guarded, guarded}, refused: "resource version", holds: holds{"reply error.code": "409"}},
		{name: "no version", dialect: containertest.StrictMaintenance, steps: steps{window(daily)}, refused: "must have"},
		{name: "outdated by another client", steps: steps{`SET c maintenancePolicy.window {` + daily + `}`, guarded}, refused: "resource version"},
		{name: "an exclusion", steps: steps{holiday},
			holds: holds{freeze: `{"endTime":"2030-01-02T00:00:00Z","maintenanceExclusionOptions":{},"startTime":"2030-01-01T00:00:00.500Z"}`}},
		{name: "an omitted exclusion", steps: steps{holiday, window(daily)}, holds: holds{freeze: "null"}},
		{name: "no end", steps: steps{exclude(start)}, refused: "needs an end time"},
		{name: "the end of support", steps: steps{exclude(start + `, "maintenanceExclusionOptions": {"endTimeBehavior": "UNTIL_END_OF_SUPPORT"}`)},
			holds: holds{freeze + ".endTime": `"2041-08-01T00:00:00Z"`}},
		{name: "a date for a time", steps: steps{exclude(`"startTime": "2030-01-01"`)}, refused: `maintenanceExclusions["freeze"].startTime`},
		{name: "the time of the last disruption", steps: steps{`SET c maintenancePolicy.disruptionBudget.lastDisruptionTime "2030-01-01T00:00:00Z"`, window(daily)},
			holds: holds{"c maintenancePolicy.disruptionBudget": `{"lastDisruptionTime":"2030-01-01T00:00:00Z"}`}},
		{name: "no recurrence", steps: steps{window(`"recurringWindow": {}`)}, refused: "needs a recurrence"},
		{name: "two windows", steps: steps{window(daily + `, "recurringWindow": {}`)}, refused: "oneof"},
	})
}
