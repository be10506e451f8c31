package containertest

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const maintenanceVersion = "maintenancePolicy.resourceVersion"

func (e *Emulator) setMaintenancePolicy(at *call, c *cluster) error {
	const stale = "The maintenance policy's resource version is not the current one."
	switch sent, held := jsontree.At(at.body, maintenanceVersion), jsontree.At(c.body, maintenanceVersion); {
	case held == nil, sent == held:
	case sent == nil && e.speaks(StrictMaintenance):
		return invalid("The maintenance policy must have its resource version.")
	case e.speaks(StrictMaintenance):
		return aborted(stale)
	case sent != nil:
		return failedPrecondition(stale)
	}
	touch(c.body)
	return setClusterMaintenance(c, jsontree.Get[object](at.body, "maintenancePolicy"))
}

// setClusterMaintenance replaces the policy whole, exclusions and budget included.
func setClusterMaintenance(c *cluster, sent object) error {
	policy := object{}
	fill(policy, sent)
	for _, output := range []string{"disruptionBudget.lastDisruptionTime", "disruptionBudget.lastMinorVersionDisruptionTime"} {
		assign(policy, output, jsontree.At(c.body, "maintenancePolicy."+output))
	}
	window := jsontree.Get[object](policy, "window")
	if daily := jsontree.Get[object](window, "dailyMaintenanceWindow"); daily != nil {
		start, err := time.Parse("15:04", jsontree.Get[string](daily, "startTime"))
		if err != nil {
			return invalid("The start time of a daily maintenance window must have the format HH:MM.")
		}
		daily["startTime"], daily["duration"] = start.Format("15:04"), "PT4H0M0S"
	}
	if recurring := window["recurringWindow"]; recurring != nil && (jsontree.At(recurring, "recurrence") == nil || !endsAfterStart(jsontree.At(recurring, "window"))) {
		return invalid("A recurring maintenance window needs a recurrence, and an end time after its start time.")
	}
	exclusions := jsontree.Get[object](window, "maintenanceExclusions")
	for _, name := range slices.Sorted(maps.Keys(exclusions)) {
		exclusion := jsontree.Get[object](exclusions[name], "")
		if jsontree.At(exclusion, "maintenanceExclusionOptions.endTimeBehavior") == "UNTIL_END_OF_SUPPORT" {
			// The date is made up. It is that of the version at this moment, so an upgrade must come first.
			exclusion["endTime"] = timestamp(time.Date(2030, time.Month(4*minor(c.version())), 1, 0, 0, 0, 0, time.UTC))
		} else if !endsAfterStart(exclusion) {
			return invalid("The maintenance exclusion %q needs an end time after its start time.", name)
		}
	}
	put(policy, "window", window)
	versionMaintenance(policy)
	c.body["maintenancePolicy"] = policy
	return nil
}

func endsAfterStart(window node) bool {
	start, startErr := time.Parse(time.RFC3339Nano, jsontree.Get[string](window, "startTime"))
	end, endErr := time.Parse(time.RFC3339Nano, jsontree.Get[string](window, "endTime"))
	return startErr == nil && endErr == nil && end.After(start)
}

// versionMaintenance gives a policy its token, which follows from its content, as recorded.
func versionMaintenance(policy object) {
	delete(policy, "resourceVersion")
	policy["resourceVersion"] = fmt.Sprintf("%08x", checksum(jsontree.Format(policy)))
}
