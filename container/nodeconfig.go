package container

// restOfNodeConfig has the rows, rules and excuses of node_config that NodePool lacks.
func restOfNodeConfig() Field {
	return Field{Fields: []Field{
		{
			Name: "machine_type", API: "machineType", Type: String, Mode: Computed,
			Update: "machineType", Request: Request{Group: "machine", Recreates: true},
			Description: "The Compute Engine machine type.",
		},
		{Name: "spot", API: "spot", Type: Bool, Mode: Computed, ForceNew: true, Description: "Whether the nodes are Spot VMs."},
		{Name: "preemptible", API: "preemptible", Type: Bool, Mode: Computed, ForceNew: true, Description: "Whether the nodes are preemptible VMs."},
	}}
}
