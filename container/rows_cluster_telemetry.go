package container

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"
)

const systemComponents = "SYSTEM_COMPONENTS"

// withTelemetry puts logs and metrics in one request, since GKE may take neither's change alone.
const withTelemetry = "telemetry"

// telemetryRows has each list of components before its service, which is an older name for
// whether the list has the system's. If both change, the service then needs no request.
func telemetryRows() []Field {
	return []Field{
		loggingConfig(), monitoringConfig(),
		telemetryService("logging", "desiredLoggingService", "logs"),
		telemetryService("monitoring", "desiredMonitoringService", "metrics"),
	}
}

func loggingConfig() Field {
	list := components("logging", []string{"WORKLOADS"},
		"APISERVER", "SCHEDULER", "CONTROLLER_MANAGER", "KCP_SSHD", "KCP_CONNECTION", "KCP_HPA", "KCP_VPA")
	list.Mode = Required
	return Field{
		Name: "logging_config", API: "loggingConfig", Type: Block, Mode: Computed,
		Update: "desiredLoggingConfig", Request: Request{Group: withTelemetry},
		Description: "What sends logs to Cloud Logging.",
		Rules:       []Rule{needsSystemComponents()},
		Fields:      []Field{list},
	}
}

func monitoringConfig() Field {
	list := components("monitoring",
		[]string{"STORAGE", "HPA", "POD", "DAEMONSET", "DEPLOYMENT", "STATEFULSET", "JOBSET", "CADVISOR", "KUBELET", "DCGM"},
		"APISERVER", "SCHEDULER", "CONTROLLER_MANAGER", "WORKLOADS")
	list.Quirks = append(list.Quirks, OnUpdate(keepLoggingOff))
	return Field{
		Name: "monitoring_config", API: "monitoringConfig", Type: Block, Mode: Computed,
		Update: "desiredMonitoringConfig", Request: Request{Group: withTelemetry, Omitted: Merged()},
		Description: "What sends metrics to Cloud Monitoring.",
		Rules:       []Rule{needsSystemComponents()},
		Fields:      []Field{list, managedPrometheus(), datapathObservability()},
	}
}

// components is the list for logging or monitoring. A new cluster has the system's and the usual ones.
func components(kind string, usual []string, others ...string) Field {
	filled := []cty.Value{cty.StringVal(systemComponents)}
	for _, name := range usual {
		filled = append(filled, cty.StringVal(name))
	}
	service := []string{kind + "_service"}
	return Field{
		Name: "enable_components", API: "componentConfig.enableComponents", Type: Strings, Mode: Computed, Send: SendEmpty,
		Check:   Enum(slices.Concat([]string{systemComponents}, usual, others)...),
		Removal: ResetsTo(cty.ListVal(filled)), Quirks: []Quirk{StaysBeside(service...)}, Follows: service, Effect: RestartsControlPlane,
		Description: "The components. [] turns " + kind + " off.",
		Docs:        Docs{Absent: "GKE fills in a list"},
	}
}

// keepLoggingOff names the logs too, since turning metrics on alone was seen to bring them back.
func keepLoggingOff(o Outgoing) {
	off := o.Held.Text("loggingService") == "none" && o.Held.Text("monitoringService") == "none"
	if off && !o.Request.Has("desiredLoggingConfig") && o.Request.Has("desiredMonitoringConfig.componentConfig") {
		o.Request.Set("desiredLoggingConfig.componentConfig", struct{}{})
	}
}

func managedPrometheus() Field {
	return wrapped("managed_prometheus", "managedPrometheusConfig", "Managed Service for Prometheus.",
		onWhenNew(enabled("Whether GKE runs its collectors.")),
		Field{
			Name: "auto_monitoring_config", API: "autoMonitoringConfig", Type: Block, Mode: Computed,
			Description: "Collection from well-known applications, without being told of each.",
			Fields: []Field{{
				Name: "scope", API: "scope", Type: String, Mode: Required, Default: cty.StringVal("NONE"),
				Check: Enum("ALL", "NONE"), Spelling: Spelling{Unset: "SCOPE_UNSPECIFIED"},
				Description: "Which of them.",
			}},
		})
}

func datapathObservability() Field {
	const api = "advancedDatapathObservabilityConfig"
	block := wrapped("advanced_datapath_observability_config", api, "What Dataplane V2 tells of the traffic.",
		onForAutopilot(Field{Name: "enable_metrics", API: "enableMetrics", Type: Bool, Mode: Required, Description: "Whether the nodes expose metrics of flows."}),
		Field{Name: "enable_relay", API: "enableRelay", Type: Bool, Mode: Required, Description: "Whether the Hubble relay runs."})
	block.Quirks = []Quirk{OnUpdate(func(o Outgoing) {
		// The old mode says whether the relay is on too, so it would contradict a change.
		if sent := "desiredMonitoringConfig." + api; o.Request.Bool(sent+".enableRelay") != o.Held.Bool("monitoringConfig."+api+".enableRelay") {
			o.Request.Delete(sent + ".relayMode")
		}
	})}
	return block
}

func telemetryService(kind, update, what string) Field {
	legacy, list := kind+".googleapis.com", []string{kind + "_config.enable_components"}
	return Field{
		Name: kind + "_service", API: kind + "Service", Type: String, Mode: Computed,
		Default: cty.StringVal(legacy + "/kubernetes"), Check: Enum(legacy+"/kubernetes", legacy, "none"),
		Follows: list,
		Update:  update, Request: Request{Group: "services"}, Quirks: []Quirk{OnCreate(servicesAsComponents), StaysBeside(list...)},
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

func telemetryRules() []Rule { return []Rule{serviceAgrees("logging"), serviceAgrees("monitoring")} }

// serviceAgrees refuses two names for one thing that would undo each other in every apply.
func serviceAgrees(kind string) Rule {
	service, components := kind+"_service", kind+"_config.enable_components"
	return Rule{
		Description: fmt.Sprintf("If both are written, `%s` is \"none\" exactly when `%s` lacks `%s`.", service, components, systemComponents),
		Reads:       []string{service, components},
		AtPlan:      true,
		Check: func(v Values) error {
			// State has [] for a list that a reply lacks, and a configuration that repeats the state changes nothing.
			list, changed := v.Strings(components), v.Changed(service) || v.Changed(components)
			if changed && v.Written(service) && v.Written(components) && (v.Text(service) == "none") == slices.Contains(list, systemComponents) {
				return fmt.Errorf("%s (%q) and %s (%q) disagree on whether %s is on: write only the list", service, v.Text(service), components, list, kind)
			}
			return nil
		},
	}
}
