package container

import (
	"slices"

	"github.com/hashicorp/go-cty/cty"
)

// restOfNodeConfig has the rows, rules and excuses of node_config that NodePool lacks.
func restOfNodeConfig() Field {
	return Field{
		Fields: slices.Concat(tagRows(), machineRows(), bootDiskRows(), extraDiskRows(), acceleratorRows(), capacityRows(),
			securityRows(), imageRows(), []Field{linuxNodeConfig(), containerdConfig()}),
		Rules: []Rule{sandboxLabelRule(), managerTagsRule(), localSSDRule(), autopilotAccountRule(), customImageRule()},
		Docs: Docs{Excused: map[string]string{
			"secondaryBootDiskUpdateStrategy": "It is a message without fields.",
			"ephemeralStorageConfig":          betaOnly,
			"hostMaintenancePolicy":           betaOnly,
		}},
	}
}

// withMachine is for the rows that GKE takes in one request with the machine type.
var withMachine = Request{Group: "machine"}

// needsMachine is for a setting that only some machine types have.
var needsMachine = Need{Row: "node_config.machine_type"}

func machineRows() []Field {
	return []Field{
		{
			Name: "machine_type", API: "machineType", Type: String, Mode: Computed, Update: "machineType", Request: withMachine, Effect: RecreatesNodes,
			Description: "The Compute Engine machine type.",
			Docs:        Docs{Absent: "GKE fills in e2-medium"},
		},
		fixed(Field{Name: "min_cpu_platform", API: "minCpuPlatform", Type: String, Description: "The oldest CPU platform that the nodes may get."}),
		replacing(Field{
			Name: "advanced_machine_features", API: "advancedMachineFeatures", Type: Block,
			Description: "Features of the nodes' CPUs.",
			Fields: []Field{
				{
					Name: "threads_per_core", API: "threadsPerCore", Type: Int, Check: count(1),
					Description: "How many threads a core runs. 1 turns simultaneous multithreading off.",
					Docs:        Docs{Absent: "the most that the CPU has"},
				},
				{
					Name: "enable_nested_virtualization", API: "enableNestedVirtualization", Type: Bool, Send: SendZero, Default: cty.False,
					Description: "Whether the nodes can run virtual machines.",
				},
				{
					Name: "performance_monitoring_unit", API: "performanceMonitoringUnit", Type: String,
					Check: Enum("ARCHITECTURAL", "STANDARD", "ENHANCED"), Spelling: Spelling{Unset: "PERFORMANCE_MONITORING_UNIT_UNSPECIFIED"},
					Description: "Which of the CPU's performance counters the nodes can read.",
					Docs:        Docs{Absent: "none"},
					// Upstream takes an absent level for STANDARD, so its users may have written that on any pool.
					Variants: []Variant{{
						Place:   Place{Name: "pools with this block", Flags: map[string]string{"advanced_machine_features": "advancedMachineFeatures"}},
						Ignored: []cty.Value{cty.StringVal("STANDARD")},
					}},
				},
			},
		}),
		taintConfig(),
		gvnic(),
	}
}

func taintConfig() Field {
	// Unlike other enums' zeros, GKE keeps this one, so it is sent.
	const unspecified = "ARCHITECTURE_TAINT_BEHAVIOR_UNSPECIFIED"
	taints := func(behavior string) bool { return behavior == "ARM" || behavior == unspecified }
	return Field{
		Name: "taint_config", API: "taintConfig", Type: Block, Update: "taintConfig",
		Description: "Which taints GKE adds for the hardware.",
		Fields: []Field{{
			Name: "architecture_taint_behavior", API: "architectureTaintBehavior", Type: String, Mode: Required, Default: cty.StringVal("ARM"),
			Check: Enum("NONE", "ARM", unspecified), Spelling: Spelling{Same: func(held, written string) bool { return taints(held) && taints(written) }},
			Description: "Whether Arm nodes get the `kubernetes.io/arch` taint, as they do unless it is `NONE`.",
		}},
	}
}

func gvnic() Field {
	row := feature("gvnic", "gvnic", Optional, "The Google Virtual NIC.", "Whether the nodes use it in place of VirtIO.")
	row.Follows = []string{"machine_type", "network_config.network_performance_config"}
	return row
}

// feature is a block that only turns something on or off, which re-creates the nodes.
func feature(name, api string, mode Mode, description, flag string) Field {
	return Field{
		Name: name, API: api, Type: Block, Mode: mode, Update: api, Effect: RecreatesNodes,
		Description: description, Fields: []Field{enabled(flag)},
	}
}
