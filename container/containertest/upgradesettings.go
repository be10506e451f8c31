package containertest

import "github.com/gkeshim/gkeshim/internal/harness/jsontree"

// setUpgradeSettings replaces a pool's upgrade settings. gcloud sends the held
// surge counts beside BLUE_GREEN, so a pool takes those.
func (e *Emulator) setUpgradeSettings(pool, sent object) error {
	if fillStrategy(sent); sent["strategy"] == "SURGE" && !hasSurge(sent) && !shortLived(pool) && e.speaks(StrictSurge) {
		return invalid("At least one of max_surge and max_unavailable must be positive.")
	}
	pool["upgradeSettings"] = sent
	return nil
}

func fillStrategy(upgrade object) {
	if upgrade["strategy"] == nil || upgrade["strategy"] == "NODE_POOL_UPDATE_STRATEGY_UNSPECIFIED" {
		upgrade["strategy"] = "SURGE"
	}
	if upgrade["strategy"] == "SURGE" {
		put(upgrade, "blueGreenSettings", jsontree.Get[object](upgrade, "blueGreenSettings"))
	}
}

func hasSurge(upgrade object) bool { return countSet(upgrade, "maxSurge", "maxUnavailable") > 0 }

// shortLived reports whether a pool has the SHORT_LIVED strategy, whatever it asks for.
func shortLived(pool object) bool {
	return jsontree.Get[bool](pool, "config.flexStart") || jsontree.Get[bool](pool, "queuedProvisioning.enabled")
}
