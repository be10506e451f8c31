package containertest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

var systemComponents node = "SYSTEM_COMPONENTS"

// signal is logging or monitoring. Each has two names, a service and a list of
// components, and a change of one changes the other.
type signal struct {
	service, config string
	// name is the service while the signal is on.
	name  string
	usual list
	// lingering are components that are all listed once the service is "none", if one of them was.
	lingering list
}

var (
	logging = signal{
		service: "loggingService", config: "loggingConfig", name: "logging.googleapis.com/kubernetes", usual: list{systemComponents, "WORKLOADS"},
	}
	monitoring = signal{
		service: "monitoringService", config: "monitoringConfig", name: "monitoring.googleapis.com/kubernetes",
		usual:     list{systemComponents, "DAEMONSET", "DEPLOYMENT", "STATEFULSET", "JOBSET", "STORAGE", "HPA", "POD", "CADVISOR", "KUBELET", "DCGM"},
		lingering: list{"APISERVER", "SCHEDULER", "CONTROLLER_MANAGER"},
	}
)

func (s signal) components() string  { return s.config + ".componentConfig.enableComponents" }
func (s signal) on(body object) bool { return body[s.service] != "none" }

func (s signal) setService(body object, service string) error {
	if service != s.name && service != "none" {
		return invalid("The %s must be %q or \"none\", but is %q.", s.service, s.name, service)
	}
	body[s.service] = service
	s.followService(body)
	return nil
}

func (s signal) followService(body object) {
	held := jsontree.Get[list](body, s.components())
	switch {
	case s.on(body) && !slices.Contains(held, systemComponents):
		held = s.usual
	case s.on(body):
	case slices.ContainsFunc(held, func(component node) bool { return slices.Contains(s.lingering, component) }):
		held = s.lingering
	default:
		held = nil
	}
	put(jsontree.Ensure(body, s.config+".componentConfig"), "enableComponents", slices.Clone(held))
}

func (s signal) followComponents(body object) {
	if body[s.service] = s.name; !slices.Contains(jsontree.Get[list](body, s.components()), systemComponents) {
		body[s.service] = "none"
	}
}

// setTelemetry replaces each child of a signal's config that is sent, and keeps the others.
func (e *Emulator) setTelemetry(body object, s signal, sent object) error {
	components := e.ordered(jsontree.Get[list](sent, "componentConfig.enableComponents"), "")
	if len(components) > 0 && !slices.Contains(components, systemComponents) {
		return invalid("The components of %s must include SYSTEM_COMPONENTS if they include any other.", s.config)
	}
	maps.Copy(jsontree.Ensure(body, s.config), sent)
	if sent["componentConfig"] != nil {
		s.followComponents(body)
	}
	return nil
}

// updateMonitoring is setTelemetry, but for one recording: with both signals off,
// turning metrics on brought logging back. withLogging is whether the request settles that itself.
func (e *Emulator) updateMonitoring(body, sent object, withLogging bool) error {
	bothOff := !logging.on(body) && !monitoring.on(body)
	if err := e.setTelemetry(body, monitoring, sent); err != nil || !bothOff || !monitoring.on(body) || withLogging {
		return err
	}
	return logging.setService(body, logging.name)
}

func (e *Emulator) describeTelemetry(c *cluster) error {
	body := c.body
	if countSet(body, logging.service, monitoring.service) > 0 && countSet(body, logging.config, monitoring.config) > 0 {
		return invalid("Cannot specify logging_config or monitoring_config together with logging_service or monitoring_service.")
	}
	for _, s := range []signal{logging, monitoring} {
		sent := jsontree.Get[object](body, s.config)
		delete(body, s.config)
		if err := cmp.Or(s.setService(body, cmp.Or(jsontree.Get[string](body, s.service), s.name)), e.setTelemetry(body, s, sent)); err != nil {
			return err
		}
	}
	observability := object{}
	setFlag(observability, "enableMetrics", c.autopilot())
	fill(jsontree.Ensure(body, monitoring.config), object{
		"managedPrometheusConfig": object{"enabled": true}, "advancedDatapathObservabilityConfig": observability,
	})
	return nil
}
