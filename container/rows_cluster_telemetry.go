package container

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"
)

const systemComponents = "SYSTEM_COMPONENTS"

// telemetryRows has each list of components before its service, which is an older
// name for whether the list is empty. If both change, the service then needs no request.
func telemetryRows() []Field {
	return []Field{
		{
			Name: "logging_config", API: "loggingConfig", Type: Block, Mode: Computed, Removal: Removal{Stays: true}, Follows: []string{"logging_service"},
			Update: "desiredLoggingConfig", Effect: RestartsControlPlane,
			Description: "What sends logs to Cloud Logging.",
			Docs:        Docs{Absent: "system components and workloads"},
			Rules:       []Rule{needsSystemComponents()},
			Fields: []Field{{
				Name: "enable_components", API: "componentConfig.enableComponents", Type: Strings, Mode: Required, Send: SendEmpty,
				Check: Enum(systemComponents, "WORKLOADS", "APISERVER", "SCHEDULER", "CONTROLLER_MANAGER",
					"KCP_SSHD", "KCP_CONNECTION", "KCP_HPA", "KCP_VPA"),
				Description: "The components. [] turns logging off.",
			}},
		},
		telemetryService("logging", "desiredLoggingService", "logs"),
		telemetryService("monitoring", "desiredMonitoringService", "metrics"),
	}
}

func telemetryService(kind, update, what string) Field {
	legacy := kind + ".googleapis.com"
	return Field{
		Name: kind + "_service", API: kind + "Service", Type: String, Mode: Computed,
		Default: cty.StringVal(legacy + "/kubernetes"), Check: Enum(legacy+"/kubernetes", legacy, "none"), Follows: []string{kind + "_config"},
		Update: update, Request: Request{Group: "services"},
		Quirks: []Quirk{OnCreate(servicesAsComponents), OnUpdate(func(o Outgoing) {
			// Removing the service must not undo a list that is still written.
			if o.Config.Written(kind+"_config.enable_components") && !o.Config.Written(kind+"_service") {
				o.Request.Delete(update)
			}
		})},
		Description: "Where " + what + ` go. "none" turns them off.`,
	}
}

// servicesAsComponents rewrites a new cluster that has both a service and a config, which GKE refuses.
func servicesAsComponents(cluster Message) {
	if !cluster.Has("loggingConfig") && !cluster.Has("monitoringConfig") {
		return
	}
	for _, kind := range []string{"logging", "monitoring"} {
		if components := kind + "Config.componentConfig"; cluster.Text(kind+"Service") == "none" && !cluster.Has(components) {
			cluster.Set(components, struct{}{})
		}
		cluster.Delete(kind + "Service")
	}
}

func needsSystemComponents() Rule {
	return Rule{
		Description: "Unless it is empty, `enable_components` needs `" + systemComponents + "`.",
		Reads:       []string{"enable_components"},
		AtPlan:      true,
		Check: func(v Values) error {
			if list := v.Strings("enable_components"); len(list) > 0 && !slices.Contains(list, systemComponents) && v.Changed("enable_components") {
				return fmt.Errorf("enable_components is %q; add %q, or leave the list empty", list, systemComponents)
			}
			return nil
		},
	}
}

func telemetryRules() []Rule { return []Rule{serviceAgrees("logging")} }

// serviceAgrees refuses two names for one thing that would undo each other in every apply.
func serviceAgrees(kind string) Rule {
	service, components := kind+"_service", kind+"_config.enable_components"
	return Rule{
		Description: fmt.Sprintf("If both are written, `%s` is \"none\" exactly when `%s` is empty.", service, components),
		Reads:       []string{service, components},
		Check: func(v Values) error {
			if list := v.Strings(components); v.Written(service) && v.Written(components) && (v.Text(service) == "none") != (len(list) == 0) {
				return fmt.Errorf("%s (%q) and %s (%q) disagree on whether %s is on: write only the list", service, v.Text(service), components, list, kind)
			}
			return nil
		},
	}
}
