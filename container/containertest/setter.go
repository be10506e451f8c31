package containertest

import (
	"fmt"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// asUpdate returns a setter that does what one field of clusters.update does.
func asUpdate(field, updateField string) func(*Emulator, *call, *cluster) error {
	return func(e *Emulator, at *call, c *cluster) error {
		if at.body[field] == nil {
			return invalid("The request must have %s.", field)
		}
		touch(c.body)
		return e.updateClusterField(at, c, updateField, at.body[field])
	}
}

func (*Emulator) setLegacyAbac(at *call, c *cluster) error {
	touch(c.body)
	setFlag(jsontree.Ensure(c.body, "legacyAbac"), "enabled", at.body["enabled"] == true)
	return nil
}

func (*Emulator) setNetworkPolicy(at *call, c *cluster) error {
	touch(c.body)
	put(c.body, "networkPolicy", jsontree.Get[object](at.body, "networkPolicy"))
	return nil
}

func (*Emulator) setResourceLabels(at *call, c *cluster) error {
	if sent, held := at.body["labelFingerprint"], c.body["labelFingerprint"]; sent != nil && held != nil && sent != held {
		return failedPrecondition("The labels could not be set, since the fingerprint is not the current one.")
	}
	touch(c.body)
	setClusterLabels(c.body, jsontree.Get[object](at.body, "resourceLabels"))
	return nil
}

func setClusterLabels(body, labels object) {
	put(body, "resourceLabels", labels)
	body["labelFingerprint"] = fmt.Sprintf("%08x", checksum(jsontree.Format(labels)))
}

func (*Emulator) setMaintenancePolicy(at *call, c *cluster) error {
	const version = "maintenancePolicy.resourceVersion"
	if sent, held := jsontree.At(at.body, version), jsontree.At(c.body, version); sent != nil && held != nil && sent != held {
		return failedPrecondition("The maintenance policy's resource version is not the current one.")
	}
	touch(c.body)
	setClusterMaintenance(c.body, jsontree.Get[object](at.body, "maintenancePolicy"))
	return nil
}

func setClusterMaintenance(body, sent object) {
	policy := object{}
	fill(policy, sent)
	window := jsontree.Get[object](policy, "window")
	if daily := jsontree.Get[object](window, "dailyMaintenanceWindow"); daily != nil {
		daily["duration"] = "PT4H0M0S"
	}
	put(policy, "window", window)
	delete(policy, "resourceVersion")
	policy["resourceVersion"] = fmt.Sprintf("%08x", checksum(jsontree.Format(policy)))
	body["maintenancePolicy"] = policy
}

// setMasterAuth is refused, as it is by every version since 1.19.
func (*Emulator) setMasterAuth(*call, *cluster) error {
	return invalid("Basic authentication was removed for GKE cluster versions >= 1.19.")
}
