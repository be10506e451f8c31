package container

import "slices"

// restOfPool has the rows, rules and excuses of a pool that NodePool lacks.
func restOfPool() Field {
	const volatile = "It is GKE's report on the pool, and changes without any edit."
	return Field{
		Fields: slices.Concat(sizeRows(), upgradeRows(), []Field{networkConfig()}, placementRows()),
		Rules:  []Rule{downgradeRule("version"), queueRule()},
		Docs: Docs{Excused: map[string]string{
			"name":            "The provider names a pool resource. An inline pool has `name`.",
			"autopilotConfig": "GKE sets it on the pools that Autopilot makes.",
			"etag":            "Updates send it, so that GKE refuses one that is based on an old read.",
			"selfLink":        "It is read-only, and follows from the pool's name.",
			"podIpv4CidrSize": "It is read-only, and follows from `max_pods_per_node`.",
			"conditions":      volatile,
			"kubeletCertInfo": volatile,
			"status":          volatile,
			"statusMessage":   volatile,
			"updateInfo":      volatile,
		}},
	}
}

func sizeRows() []Field {
	return []Field{
		{
			Name: "initial_node_count", API: "initialNodeCount", Type: Int, Mode: Computed, Check: count(0), Request: Request{InputOnly: true},
			Description: "The nodes in each zone when the pool is created. A later change does nothing.",
		},
		{
			Name: "best_effort_provisioning", API: "bestEffortProvisioning.enabled", Type: Bool, Mode: Computed, Request: Request{InputOnly: true},
			Description: "Whether creating the pool succeeds though a zone is short of machines. GKE adds the rest later.",
		},
		{
			Name: "min_provision_nodes", API: "bestEffortProvisioning.minProvisionNodes", Type: Int, Mode: Computed,
			Check: count(0), Request: Request{InputOnly: true},
			Description: "How many nodes a best-effort creation needs in order to succeed.",
		},
		fixed(Field{
			Name: "max_pods_per_node", API: "maxPodsConstraint.maxPodsPerNode", Type: Int, Check: count(1),
			Description: "The most pods that one node runs.",
			Docs:        Docs{Absent: "the cluster's default"},
		}),
		{
			Name: "instance_group_urls", API: "instanceGroupUrls", Type: Strings, Mode: Output,
			Follows:     []string{"node_locations", "/node_locations"},
			Description: "The managed instance groups that hold the nodes.",
		},
	}
}

// replacing is fixed for a row whose removal replaces the pool too, as it does
// upstream. It is Resettable, so only a value that a configuration wrote can do that.
func replacing(row Field) Field { return fixed(withMode(Resettable, row)) }

// withMode gives a mode to a row and to those in it, where they are Optional.
func withMode(mode Mode, row Field) Field {
	if row.Mode == Optional {
		row.Mode = mode
	}
	for i, child := range row.Fields {
		row.Fields[i] = withMode(mode, child)
	}
	return row
}

// fixed makes a row one that no request can change. The row and its optional
// children become Computed, so that leaving one out never replaces a pool.
func fixed(row Field) Field {
	row.ForceNew = true
	if row.Mode == Optional {
		row.Mode = Computed
	}
	for i, child := range row.Fields {
		if child.Update == "" {
			row.Fields[i] = fixed(child)
		}
	}
	return row
}

// enabled is the flag of a block that turns one feature on or off.
func enabled(description string) Field {
	return Field{Name: "enabled", API: "enabled", Type: Bool, Mode: Required, Description: description}
}

// betaOnly excuses a field that the v1 client does not have.
const betaOnly = "Only v1beta1 has it."
