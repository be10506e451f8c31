package container

import "errors"

// AddBetaRows adds the rows of a pool that only container/v1beta1 can hold:
// node_config's host_maintenance_policy. A row that the table has already stays as it is.
func AddBetaRows() Patch {
	return Patch{whole: func(top *Field) error {
		added := map[string]bool{}
		top.eachSection(func(section *Field) {
			if section.Name == "node_config" {
				section.adopt(Field{Fields: []Field{hostMaintenancePolicy()}, Docs: section.Docs}, nil, added)
			}
		})
		if len(added) == 0 {
			return errors.New("AddBetaRows is for a table that has a node_config")
		}
		return nil
	}}
}

func hostMaintenancePolicy() Field {
	return replacing(Field{
		Name: "host_maintenance_policy", API: "hostMaintenancePolicy", Type: Block,
		Description: "How the machines that host the nodes are maintained.",
		Fields: []Field{{
			Name: "maintenance_interval", API: "maintenanceInterval", Type: String, Mode: Required,
			Check: Enum("AS_NEEDED", "PERIODIC"), Spelling: Spelling{Unset: "MAINTENANCE_INTERVAL_UNSPECIFIED"},
			Description: "Whether maintenance comes as it is needed, or is gathered into periods.",
		}},
	})
}
