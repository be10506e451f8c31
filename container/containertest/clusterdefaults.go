package containertest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"time"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const alphaLifetime = 30 * 24 * time.Hour

// describe checks a new cluster, and adds what recorded replies have beyond their requests.
func (e *Emulator) describe(at *call, c *cluster) error {
	body, now := c.body, time.Now()
	if err := chooseVersion(body); err != nil {
		return err
	}
	maps.Copy(body, object{
		"status": "RUNNING", "location": at.location, "zone": at.location, "selfLink": at.link(at.project, "clusters/"+at.name),
		"createTime": timestamp(now), "id": fmt.Sprintf("%x", sha256.Sum256([]byte(at.clusterName()))),
	})
	if at.fault == ClusterDegraded {
		const cause = "The cluster's service account has been deleted."
		maps.Copy(body, object{
			"status": "DEGRADED", "statusMessage": cause,
			"conditions": list{object{"code": "GKE_SERVICE_ACCOUNT_DELETED", "canonicalCode": "FAILED_PRECONDITION", "message": cause}},
		})
	}
	if body["enableKubernetesAlpha"] == true {
		body["expireTime"] = timestamp(now.Add(alphaLifetime))
	}
	touch(body)
	if c.autopilot() {
		describeAutopilot(at, body)
	}
	fill(body, object{"locations": at.zones()})
	fillDefaults(c)
	setTier(body, jsontree.Get[string](body, "enterpriseConfig.desiredTier"))
	setClusterLabels(body, jsontree.Get[object](body, "resourceLabels"))
	describeAddons(c)
	return cmp.Or(
		e.setZones(at, body, jsontree.Get[list](body, "locations")),
		setFleet(at, body, jsontree.Get[object](body, "fleet")),
		setClusterMaintenance(c, jsontree.Get[object](body, "maintenancePolicy")),
		e.describeTelemetry(c),
		e.describeSecurity(c),
		e.describeNetwork(at, c),
		e.describeEndpoints(at, c),
	)
}

// fillDefaults adds the settings that depend on nothing but the version.
func fillDefaults(c *cluster) {
	since := func(version string, now, before node) node {
		if olderThan(c.version(), version) {
			return before
		}
		return now
	}
	// One of these that was sent is taken literally, since its false fields are absent.
	fill(c.body, object{
		"autopilot": object{}, "legacyAbac": object{}, "binaryAuthorization": object{}, "userManagedKeysConfig": object{},
		"shieldedNodes": object{"enabled": true}, "nodeCreationConfig": since("1.35", object{"nodeCreationMode": "VIA_KUBELET"}, nil),
	})
	fillDeep(c.body, object{
		"anonymousAuthenticationConfig": object{"mode": since("1.35", "LIMITED", "ENABLED")},
		"controlPlaneEgress":            object{"mode": "VIA_CONTROL_PLANE"},
		"defaultMaxPodsConstraint":      object{"maxPodsPerNode": "110"},
		"notificationConfig":            object{"pubsub": object{}},
		"podAutoscaling":                object{"hpaProfile": since("1.34", "PERFORMANCE", "HPA_PROFILE_UNSPECIFIED")},
		"rbacBindingConfig":             object{"enableInsecureBindingSystemAuthenticated": true, "enableInsecureBindingSystemUnauthenticated": true},
		"securityPostureConfig":         object{"mode": "BASIC", "vulnerabilityMode": "VULNERABILITY_MODE_UNSPECIFIED"},
		"nodePoolDefaults":              object{"nodeConfigDefaults": object{"loggingConfig": object{"variantConfig": object{"variant": "DEFAULT"}}}},
	})
}
