package container

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

func clusterAutoscaling() Field {
	amount := ranged("0 or more", 0, math.Inf(1), meaning.Int)
	return Field{
		Name: "cluster_autoscaling", API: "autoscaling", Type: Block, Mode: Computed, Update: "desiredClusterAutoscaling",
		Description: "Cluster-wide autoscaling and node auto-provisioning.",
		Docs: Docs{
			Excused: map[string]string{"managedAutoscalingDisabled": "Only v1beta1 has it. Updates keep it, and a fork can add a row."},
		},
		Rules: []Rule{
			{
				Description: "`enabled = true` needs `resource_limits` for cpu and memory, written now or held already.",
				Reads:       []string{"enabled", "resource_limits"},
				Check:       provisioningHasLimits,
				AtPlan:      true,
			},
			onCreate(Rule{
				Description: "A new Autopilot cluster takes no `resource_limits` but those that Autopilot sets itself.",
				Reads:       []string{"resource_limits"},
				Check:       autopilotLimits,
			}),
		},
		Fields: []Field{
			{
				Name: "enabled", API: "enableNodeAutoprovisioning", Type: Bool, Mode: Computed, Default: cty.False,
				Description: "Whether GKE creates and deletes node pools by itself.",
				Variants:    onAutopilot(Never, cty.True),
			},
			{
				Name: "resource_limits", API: "resourceLimits", Type: Blocks, Mode: Computed, Key: []string{"resource_type"},
				Description: "Bounds on the cluster's total resources. GKE has no known way to remove the last one.",
				Variants:    onAutopilot(AtCreation, cty.NilVal),
				Rules:       []Rule{ordered("minimum", "maximum", false)},
				Fields: []Field{
					{
						Name: "resource_type", API: "resourceType", Type: String, Mode: Required,
						Check:       Satisfying(`cpu, memory or the model of an accelerator, such as "nvidia-l4"`, isResourceType),
						Description: "What is limited.",
					},
					{Name: "minimum", API: "minimum", Type: Int, Default: cty.Zero, Check: amount, Description: "The least, in cores, GB or devices."},
					{
						Name: "maximum", API: "maximum", Type: Int, Mode: Required, Check: amount, Description: "The most, in cores, GB or devices.",
						Variants: []Variant{{Place: Autopilot(), Settable: Never, Ignored: []cty.Value{cty.NumberIntVal(unlimited)}}},
					},
				},
			},
			{
				Name: "autoscaling_profile", API: "autoscalingProfile", Type: String,
				Default: cty.StringVal("BALANCED"), Check: Enum("BALANCED", "OPTIMIZE_UTILIZATION"),
				Description: "How eagerly idle nodes are removed.",
				Spelling:    Spelling{Unset: "PROFILE_UNSPECIFIED"},
				Variants:    onAutopilot(Never, cty.StringVal("OPTIMIZE_UTILIZATION")),
			},
			{
				Name: "auto_provisioning_locations", API: "autoprovisioningLocations", Type: Strings, Mode: Computed,
				Description: "The zones for new pools. GKE has no known way to clear the list, so [] counts as unset.",
				Docs:        Docs{Absent: "the cluster's zones"},
				Variants:    onAutopilot(Always, cty.NilVal),
			},
			provisioningDefaults(),
			{
				Name: "default_compute_class_enabled", API: "defaultComputeClassConfig.enabled", Type: Bool,
				Default:     cty.False,
				Description: "Whether pods that select no compute class get the default one.",
			},
			{
				Name: "compute_class", API: "defaultComputeClassConfig.computeClass", Type: String, Mode: Resettable,
				Description: "The name of the default compute class.",
			},
			{
				Name: "autopilot_general_profile", API: "autopilotGeneralProfile", Type: String, Mode: Resettable,
				Default: cty.StringVal("NONE"), Check: Enum("NONE", "NO_PERFORMANCE"),
				Description: "The profile for general-purpose Autopilot workloads. NO_PERFORMANCE uses fewer IP addresses.",
				Spelling:    Spelling{Unset: "AUTOPILOT_GENERAL_PROFILE_UNSPECIFIED"},
			},
			{
				Name: "autoprovisioning_restriction_config", API: "autoprovisioningRestrictionConfig", Type: Block, Request: Request{Omitted: ClearedBy("{}")},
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
						Spelling:    Spelling{Unset: "PERMISSION_CHECK_MODE_UNSPECIFIED"},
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
						Variants:    autopilotDefault(cty.True, cty.False, Never),
					},
					{
						Name: "delay", API: "delay", Type: ProtoDuration, Mode: Resettable,
						Default: cty.StringVal("10800s"), Check: DurationBetween(0, 3*time.Hour),
						Description: "How long the cluster must be idle first.",
					},
				},
			},
		},
	}
}

// isResourceType rules out Kubernetes' names, such as nvidia.com/gpu.
func isResourceType(name string) bool { return name != "" && !strings.Contains(name, "/") }

func provisioningHasLimits(v Values) error {
	if !v.Bool("enabled") || v.In(Autopilot()) || !v.Changed("enabled") && !v.Changed("resource_limits") {
		return nil
	}
	limits := v.Blocks("resource_limits")
	if len(limits) == 0 {
		limits = v.Prior().Blocks("resource_limits")
	}
	missing := slices.DeleteFunc([]string{"cpu", "memory"}, func(resource string) bool {
		return slices.ContainsFunc(limits, func(limit Values) bool { return limit.Text("resource_type") == resource })
	})
	if len(missing) > 0 {
		return fmt.Errorf("enabled = true needs resource_limits for cpu and memory; missing: %q", missing)
	}
	return nil
}

// unlimited is the maximum that Autopilot gives each of its own limits.
const unlimited = 1_000_000_000

// autopilotLimits lets through Autopilot's own limits, which are in any
// configuration that was made from a state.
func autopilotLimits(v Values) error {
	limited := func(limit Values) bool { return limit.Int("minimum") != 0 || limit.Int("maximum") != unlimited }
	if v.In(Autopilot()) && slices.ContainsFunc(v.Blocks("resource_limits"), limited) {
		return errors.New("overriding resource_limits is not allowed on Autopilot clusters")
	}
	return nil
}

// autopilotDefault is for a row whose absence means something else on Autopilot.
// State format 1 has the standard default there, and so have the configurations made from it.
func autopilotDefault(actual, standard cty.Value, settable Settable) []Variant {
	return []Variant{{Place: Autopilot(), Default: actual, Ignored: []cty.Value{standard}, Settable: settable}}
}

// onAutopilot is for a row that Autopilot refuses in an update, even unchanged.
func onAutopilot(settable Settable, value cty.Value) []Variant {
	return []Variant{{Place: Autopilot(), Default: value, Settable: settable, Omitted: Unrepeated()}}
}
