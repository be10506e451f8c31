package container

import (
	"errors"

	"github.com/hashicorp/go-cty/cty"
)

// placementRows has the rows of a pool that say where its nodes go.
func placementRows() []Field {
	return []Field{
		{
			Name: "node_locations", API: "locations", Type: Strings, Mode: Computed, Update: "locations", Effect: Resizes, Entries: Entries{Order: AsSet},
			Follows:     []string{"/node_locations"},
			Description: "The zones that have nodes. Taking one out deletes its nodes.",
			Docs:        Docs{Absent: "the cluster's zones"},
		},
		replacing(Field{
			Name: "placement_policy", API: "placementPolicy", Type: Block,
			Follows:     []string{"node_config.machine_type"},
			Description: "How close to each other the nodes are.",
			Fields: []Field{
				{
					Name: "type", API: "type", Type: String, Check: Enum("COMPACT"), Spelling: Spelling{Unset: "TYPE_UNSPECIFIED"},
					Description: "Set to keep the nodes close together.",
					// GKE may report no type beside a named policy, though upstream requires one.
					Variants: []Variant{{
						Place:   Place{Name: "pools with a named policy", Flags: map[string]string{"placement_policy.policy_name": "placementPolicy.policyName"}},
						Ignored: []cty.Value{cty.StringVal("COMPACT")},
					}},
				},
				{Name: "policy_name", API: "policyName", Type: String, Spelling: Spelling{Same: sameResource}, Description: "A resource policy of your own."},
				{Name: "tpu_topology", API: "tpuTopology", Type: String, Description: `The shape of a TPU slice, such as "2x2x2".`},
			},
		}),
		replacing(Field{
			Name: "queued_provisioning", API: "queuedProvisioning", Type: Block,
			Description: "Gets nodes through a queue, all at once. GKE then adds a taint.",
			Fields:      []Field{enabled("Whether nodes come only by a ProvisioningRequest.")},
		}),
	}
}

// capacityRows has the rows of node_config that say on what terms it gets machines.
func capacityRows() []Field {
	return []Field{
		{Name: "spot", API: "spot", Type: Bool, Default: cty.False, ForceNew: true, Description: "Whether the nodes are Spot VMs."},
		{Name: "preemptible", API: "preemptible", Type: Bool, Default: cty.False, ForceNew: true, Description: "Whether the nodes are preemptible VMs."},
		replacing(Field{
			Name: "flex_start", API: "flexStart", Type: Bool, Send: SendZero, Default: cty.False,
			Description: "Whether the nodes are flex-start VMs, which wait for capacity and run for a limited time.",
		}),
		replacing(Field{
			Name: "max_run_duration", API: "maxRunDuration", Type: ProtoDuration, Check: anyDuration(),
			Description: "How long a node may exist.",
			Docs:        Docs{Absent: "no limit"},
		}),
		{
			// A request that leaves the field out changes nothing, so the row cannot be Resettable.
			Name: "consolidation_delay", API: "consolidationDelay", Type: ProtoDuration, Mode: Computed, Check: anyDuration(),
			Update: "consolidationDelay", Effect: MayRecreateNodes,
			Description: "How long the autoscaler leaves an underused node. No request is known to clear it.",
			Docs:        Docs{Absent: "depends on the autoscaling profile"},
		},
		replacing(Field{
			Name: "reservation_affinity", API: "reservationAffinity", Type: Block,
			Description: "Which Compute Engine reservations the nodes use.",
			Fields: []Field{
				{
					Name: "consume_reservation_type", API: "consumeReservationType", Type: String, Default: cty.StringVal("ANY_RESERVATION"),
					Check:       Enum("NO_RESERVATION", "ANY_RESERVATION", "SPECIFIC_RESERVATION", "ANY_RESERVATION_THEN_FAIL"),
					Spelling:    Spelling{Unset: "UNSPECIFIED"},
					Description: "Whether they use none, any that fits or a named one.",
				},
				{Name: "key", API: "key", Type: String, Description: "The label by which a reservation is named."},
				{Name: "values", API: "values", Type: Strings, Entries: Entries{Order: AsSet}, Description: "The values of that label."},
			},
		}),
		replacing(Field{Name: "node_group", API: "nodeGroup", Type: String, Description: "The sole-tenant node group that hosts the nodes."}),
		replacing(Field{
			Name: "sole_tenant_config", API: "soleTenantConfig", Type: Block,
			Description: "Which shared sole-tenant node groups host the nodes.",
			Fields: []Field{
				{Name: "min_node_cpus", API: "minNodeCpus", Type: Int, Check: count(1), Description: "The fewest vCPUs that a node gets on an overcommitted host."},
				{
					Name: "node_affinity", API: "nodeAffinities", Type: Blocks, Entries: Entries{Order: AsSet},
					Description: "A condition on the labels of a host.",
					Fields: []Field{
						{Name: "key", API: "key", Type: String, Mode: Required, Description: "The label's key."},
						{
							Name: "operator", API: "operator", Type: String, Mode: Required, Check: Enum("IN", "NOT_IN"),
							Description: "Whether the label must have one of the values, or none.",
						},
						{Name: "values", API: "values", Type: Strings, Mode: Required, Description: "The values."},
					},
				},
			},
		}),
	}
}

func queueRule() Rule {
	const queued, reservation = "queued_provisioning.enabled", "node_config.reservation_affinity.consume_reservation_type"
	return Rule{
		Description: "A queued pool gets a warning unless its `consume_reservation_type` is `NO_RESERVATION`.",
		Reads:       []string{queued, reservation},
		Warn:        true,
		Check: func(v Values) error {
			if v.Bool(queued) && v.Text(reservation) != "NO_RESERVATION" {
				return errors.New(`GKE is reported to refuse a new queued pool unless node_config.reservation_affinity has consume_reservation_type = "NO_RESERVATION"`)
			}
			return nil
		},
	}
}
