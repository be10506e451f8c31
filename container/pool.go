package container

// restOfPool has the rows, rules and excuses of a pool that NodePool lacks.
func restOfPool() Field {
	return Field{Fields: []Field{
		{
			Name: "initial_node_count", API: "initialNodeCount", Type: Int, Mode: Computed, ForceNew: true, Check: count(0),
			Request:     Request{InputOnly: true},
			Description: "The nodes in each zone when the pool is created.",
		},
	}}
}
