package container

import "slices"

// restOfCluster has the rows and rules of a cluster that Cluster lacks. Updates
// go in this order, unless a row's Needs say otherwise, and before any pool's.
func restOfCluster() Field {
	return Field{
		Fields: slices.Concat(clusterBasicRows(), clusterLabelRows(), accessRows(), clusterNetworkRows(), identityRows(), fleetRows(), addonRows(),
			telemetryRows(), usageRows(), clusterSecurityRows(), secretRows(), autopilotPolicyRows(), restOfPoolDefaults(), clusterVersionRows(),
			[]Field{maintenancePolicy()}),
		Rules: slices.Concat([]Rule{zonesMovePools(), autopilotNeedsChannel(), downgradeRule("node_version")}, accessRules(), clusterNetworkRules(), telemetryRules()),
		Docs:  Docs{Excused: clusterExcuses()},
	}
}
