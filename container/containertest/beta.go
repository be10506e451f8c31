package containertest

import (
	"cmp"
	"maps"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// v1beta1 has older names for some settings. The emulator holds the newer ones,
// and adds the others to its replies.

// nodeMetadata is how the older field spells each workload metadata mode.
var nodeMetadata = map[string]string{"GCE_METADATA": "EXPOSE", "GKE_METADATA": "GKE_METADATA_SERVER"}

func (e *Emulator) setWorkloadMetadata(config, sent object) {
	for mode, older := range nodeMetadata {
		if sent["nodeMetadata"] == older && (sent["mode"] == nil || e.speaks(NodeMetadataWins)) {
			sent["mode"] = mode
		}
	}
	if sent["mode"] != nil {
		delete(sent, "nodeMetadata")
	}
	config["workloadMetadataConfig"] = sent
}

func (c *call) showPool(pool object) object {
	older := nodeMetadata[jsontree.Get[string](pool, "config.workloadMetadataConfig.mode")]
	if c.version == "v1beta1" && older != "" {
		pool = jsontree.Copy(pool)
		assign(pool, "config.workloadMetadataConfig.nodeMetadata", older)
	}
	return pool
}

func (c *call) showPools(pools list) list {
	shown := make(list, len(pools))
	for i, pool := range pools {
		shown[i] = c.showPool(jsontree.Get[object](pool, ""))
	}
	return shown
}

func (c *call) showCluster(held *cluster) object {
	view := held.view()
	if c.version != "v1beta1" {
		return view
	}
	put(view, "nodePools", c.showPools(held.pools()))
	assign(view, "nodeConfig", jsontree.At(view, "nodePools.0.config"))
	if held.project == "" {
		return view
	}
	telemetry := "ENABLED"
	if !logging.on(view) && !monitoring.on(view) {
		telemetry = "DISABLED"
	}
	fill(view, object{
		"master": object{}, "privateCluster": true, "clusterTelemetry": object{"type": telemetry},
		"protectConfig": object{
			"workloadConfig":            object{"auditMode": cmp.Or(map[node]string{"DISABLED": "DISABLED"}[jsontree.At(view, "securityPostureConfig.mode")], "BASIC")},
			"workloadVulnerabilityMode": "WORKLOAD_VULNERABILITY_MODE_UNSPECIFIED",
		},
	})
	if identity := maps.Clone(jsontree.Get[object](view, "workloadIdentityConfig")); identity["workloadPool"] != nil {
		identity["identityNamespace"] = identity["workloadPool"]
		identity["identityProvider"] = "https://container.googleapis.com/v1/projects/" + held.project +
			"/locations/" + jsontree.Get[string](view, "location") + "/clusters/" + jsontree.Get[string](view, "name")
		view["workloadIdentityConfig"] = identity
	}
	return view
}
