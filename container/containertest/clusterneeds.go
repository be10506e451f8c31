package containertest

import (
	"slices"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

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
