package containertest

import (
	"slices"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// need is what one setting needs of another. Requests in the wrong order leave it unmet in between.
type need struct {
	unmet   func(resource object) bool
	message string
}

// checkNeeds refuses a write that leaves a need unmet. One that was unmet before,
// in a seed or through Set, blocks nothing. A create has no before, and a delete no after.
func checkNeeds(needs []need, before, after object) error {
	for _, n := range needs {
		if len(after) > 0 && n.unmet(after) && (len(before) == 0 || !n.unmet(before)) {
			return invalid("%s", n.message)
		}
	}
	return nil
}

var usualClusterNeeds = append(autopilotNeeds(), []need{
	{
		func(body object) bool {
			return jsontree.Get[bool](body, "networkPolicy.enabled") && jsontree.Get[bool](body, policyAddon+".disabled")
		},
		"The network policy addon must be enabled before updating the nodes, and cannot be disabled while they use it.",
	},
	{
		func(body object) bool {
			return jsontree.Get[bool](body, "meshCertificates.enableCertificates") && jsontree.At(body, "workloadIdentityConfig.workloadPool") == nil
		},
		"Mesh certificates require Workload Identity.",
	},
	{
		func(body object) bool {
			return jsontree.At(body, ipEndpoints+".enablePublicEndpoint") == false && !jsontree.Get[bool](body, authorizedNetworks+".enabled")
		},
		"'master_authorized_networks_config' should be enabled if private endpoint is enabled.",
	},
	{
		func(body object) bool {
			return jsontree.At(body, ipEndpoints+".enablePublicEndpoint") == false && jsontree.Get[bool](body, authorizedNetworks+"."+googleAccess)
		},
		"'gcp_public_cidrs_access_enabled' cannot be true if private endpoint is enabled.",
	},
}...)

func (e *Emulator) clusterNeeds() []need {
	if !e.speaks(MetricsNeedLogs) {
		return usualClusterNeeds
	}
	return append(slices.Clip(usualClusterNeeds), need{
		func(body object) bool { return !logging.on(body) && monitoring.on(body) },
		"Cloud Logging cannot be disabled while Cloud Monitoring is enabled.",
	})
}
