package container

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/model"
)

func clusterAutoscaling() Field {
	amount := ranged("0 or more", 0, math.Inf(1), model.Int)
	return Field{
		Name: "cluster_autoscaling", API: "autoscaling", Type: Block, Mode: Computed, Update: "desiredClusterAutoscaling",
		Description: "Cluster-wide autoscaling and node auto-provisioning.",
		traits: model.Traits{
			Excused: map[string]string{"managedAutoscalingDisabled": "Only v1beta1 has it. Updates keep it, and a fork can add a row."},
		},
		Rules: []Rule{
			{
				description: "`enabled = true` needs `resource_limits` for cpu and memory, written now or held already.",
				Reads:       []string{"enabled", "resource_limits"},
				Check:       provisioningHasLimits,
				planned:     true,
			},
			autopilotDecides("enabled", func(v Values) bool { return v.Bool("enabled") }),
			autopilotDecides("autoscaling_profile", func(v Values) bool { return v.Text("autoscaling_profile") != "BALANCED" }),
			autopilotDecides("resource_limits", nil),
			autopilotDecides("auto_provisioning_defaults", Values.creating),
		},
		Fields: []Field{
			{
				Name: "enabled", API: "enableNodeAutoprovisioning", Type: Bool, Mode: Computed, Default: cty.False,
				Description: "Whether GKE creates and deletes node pools by itself.",
				traits:      model.Traits{Omit: model.OmitOnAutopilot},
			},
			{
				Name: "resource_limits", API: "resourceLimits", Type: Blocks, Mode: Computed, Key: []string{"resource_type"},
				Description: "Bounds on the cluster's total resources. GKE has no known way to remove the last one.",
				traits:      model.Traits{Omit: model.OmitOnAutopilot},
				Rules:       []Rule{ordered("minimum", "maximum", false)},
				Fields: []Field{
					{
						Name: "resource_type", API: "resourceType", Type: String, Mode: Required,
						Check:       Satisfying("cpu, memory or the name of an accelerator", func(s string) bool { return s != "" }),
						Description: "What is limited.",
					},
					{Name: "minimum", API: "minimum", Type: Int, Default: cty.Zero, Check: amount, Description: "The least, in cores, GB or devices."},
					{Name: "maximum", API: "maximum", Type: Int, Mode: Required, Check: amount, Description: "The most, in cores, GB or devices."},
				},
			},
			{
				Name: "autoscaling_profile", API: "autoscalingProfile", Type: String, Mode: Computed,
				Default: cty.StringVal("BALANCED"), Check: Enum("BALANCED", "OPTIMIZE_UTILIZATION"),
				Description: "How eagerly idle nodes are removed.",
				traits:      model.Traits{Omit: model.OmitOnAutopilot, Unspecified: "PROFILE_UNSPECIFIED"},
			},
			{
				Name: "auto_provisioning_locations", API: "autoprovisioningLocations", Type: Strings, Mode: Computed,
				Description: "The zones for new pools. GKE has no known way to clear the list, so [] counts as unset.",
				traits:      model.Traits{Omit: model.OmitOnAutopilot, Absent: "the cluster's zones"},
			},
			provisioningDefaults(),
			{
				Name: "default_compute_class_enabled", API: "defaultComputeClassConfig.enabled", Type: Bool,
				Mode: Computed, Default: cty.False,
				Description: "Whether pods that select no compute class get the default one.",
			},
			{
				Name: "compute_class", API: "defaultComputeClassConfig.computeClass", Type: String,
				Description: "The name of the default compute class.",
			},
			{
				Name: "autopilot_general_profile", API: "autopilotGeneralProfile", Type: String,
				Default: cty.StringVal("NONE"), Check: Enum("NONE", "NO_PERFORMANCE"),
				Description: "The profile for general-purpose Autopilot workloads. NO_PERFORMANCE uses fewer IP addresses.",
				traits:      model.Traits{Unspecified: "AUTOPILOT_GENERAL_PROFILE_UNSPECIFIED"},
			},
			{
				Name: "autoprovisioning_restriction_config", API: "autoprovisioningRestrictionConfig", Type: Block, Clear: "{}",
				Description: "Limits on the service accounts of the pools that GKE makes.",
				Fields: []Field{
					{
						Name: "authorized_service_accounts", API: "authorizedServiceAccounts", Type: Strings,
						Description: "The accounts that those pools may use.",
					},
					{
						Name: "service_account_permission_check", API: "serviceAccountPermissionCheck", Type: String,
						Check:       Enum("ENABLED", "DISABLED"),
						Description: "Whether GKE verifies the right to use an account.",
						traits:      model.Traits{Unspecified: "PERMISSION_CHECK_MODE_UNSPECIFIED"},
					},
				},
			},
			{
				Name: "scale_to_zero_config", API: "scaleToZeroConfig", Type: Block, Mode: Computed,
				Description: "Removing the last nodes of an idle cluster.",
				Fields: []Field{
					{
						Name: "enabled", API: "enabled", Type: Bool, Mode: Computed, Default: cty.False,
						Description: "Whether a cluster that runs only system pods drops to no nodes. Autopilot always does.",
					},
					{
						Name: "delay", API: "delay", Type: ProtoDuration,
						Default: cty.StringVal("10800s"), Check: DurationBetween(0, 3*time.Hour),
						Description: "How long the cluster must be idle first.",
					},
				},
			},
		},
	}
}

func provisioningHasLimits(v Values) error {
	if !v.Bool("enabled") || v.scope.Autopilot || !v.changes("enabled") && !v.changes("resource_limits") {
		return nil
	}
	s := v.scope.At("resource_limits")
	limits := s.Node.Entries(s.Node.Propose(s.Config, s.Prior))
	missing := slices.DeleteFunc([]string{"cpu", "memory"}, func(resource string) bool {
		_, ok := limits[resource]
		return ok
	})
	if len(missing) > 0 {
		return fmt.Errorf("enabled = true needs resource_limits for cpu and memory; missing: %q", missing)
	}
	return nil
}

// autopilotDecides refuses, on Autopilot, any change to a row that allowed
// does not let through. Writing what the cluster already has is no change.
func autopilotDecides(path string, allowed func(Values) bool) Rule {
	return Rule{
		description: fmt.Sprintf("Autopilot does not let `%s` be overridden.", path),
		Reads:       []string{path},
		planned:     true,
		Check: func(v Values) error {
			if !v.scope.Autopilot || !v.changes(path) || allowed != nil && allowed(v) {
				return nil
			}
			what := path
			if s := v.scope.At(path); s.Node.Kind.Scalar() {
				what += " = " + s.Node.Format(s.Config)
			}
			return fmt.Errorf("overriding %s is not allowed on Autopilot clusters", what)
		},
	}
}
