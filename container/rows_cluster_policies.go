package container

import (
	"strings"

	"github.com/hashicorp/go-cty/cty"
)

// autopilotPolicyRows has what Autopilot's workloads may do, and its limits for a Standard cluster.
func autopilotPolicyRows() []Field {
	forbids := func(name, api, what string) Field {
		return sentWhenOff(Field{Name: name, API: api, Type: Bool, Description: "Whether GKE refuses " + what + "."})
	}
	return []Field{
		sentWhenOff(Field{
			Name: "allow_net_admin", API: "autopilot.workloadPolicyConfig.allowNetAdmin", Type: Bool, Update: "desiredAutopilotWorkloadPolicyConfig",
			Description: "Whether Autopilot's pods may have the NET_ADMIN capability.",
		}),
		privilegedAdmission(),
		{
			Name: "autopilot_cluster_policy_config", API: "autopilot.clusterPolicyConfig", Type: Block, Mode: Computed,
			Update:      "desiredAutopilotClusterPolicyConfig",
			Description: "Limits of Autopilot's that a Standard cluster takes on.",
			Fields: []Field{
				forbids("no_standard_node_pools", "noStandardNodePools", "pools that are not Autopilot's"),
				forbids("no_system_impersonation", "noSystemImpersonation", "to let anyone act as one of its own users"),
				forbids("no_system_mutation", "noSystemMutation", "changes to the namespaces and objects that it manages"),
				forbids("no_unsafe_webhooks", "noUnsafeWebhooks", "webhooks that it deems unsafe"),
			},
		},
	}
}

// privilegedAdmission is InOrder because "" is an entry here, and not a filler.
func privilegedAdmission() Field {
	const api, partners = "autopilot.privilegedAdmissionConfig.allowlistPaths", "gke://*"
	return Field{
		Name: "autopilot_privileged_admission", API: api, Type: Strings, Mode: Computed, Entries: Entries{Order: InOrder},
		Check: Satisfying(`a path that starts with gke:// or gs://, or ""`, func(path string) bool {
			return path == "" || strings.HasPrefix(path, "gke://") || strings.HasPrefix(path, "gs://")
		}),
		Update: "desiredPrivilegedAdmissionConfig", Removal: ResetsTo(cty.ListVal([]cty.Value{cty.StringVal(partners)})),
		Quirks: []Quirk{OnRead(func(cluster Message) ([]string, bool) {
			if paths := cluster.Strings(api); len(paths) > 0 {
				return paths, true
			}
			return []string{partners}, true
		})},
		Description: `The allowlists by which privileged pods may run on Autopilot. [""] allows none.`,
		Docs:        Docs{Absent: "all of GKE's own, " + partners},
	}
}
