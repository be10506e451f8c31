package containertest_test

import (
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest"
)

func TestTelemetry(t *testing.T) {
	const logs = "c loggingConfig.componentConfig"
	components := func(signal, list string) string {
		return `"desired` + signal + `Config": {"componentConfig": {"enableComponents": [` + list + `]}}`
	}
	bothOff, metricsOn := updateC(`"desiredLoggingService": "none", "desiredMonitoringService": "none"`), components("Monitoring", `"SYSTEM_COMPONENTS"`)
	runExchanges(t, []exchange{
		{name: "the services reach the components", steps: steps{bothOff}, holds: holds{logs: "{}", "c monitoringConfig.componentConfig": "{}"}},
		{name: "the components reach the service", steps: steps{updateC(components("Logging", ""))}, holds: holds{"c loggingService": `"none"`}},
		{name: "logging off alone", dialect: containertest.MetricsNeedLogs, steps: steps{updateC(components("Logging", ""))}, refused: "Logging cannot be disabled"},
		{name: "a service that is on already", steps: steps{
			updateC(components("Logging", `"SYSTEM_COMPONENTS"`)), updateC(`"desiredLoggingService": "logging.googleapis.com/kubernetes"`),
		}, holds: holds{logs + ".enableComponents": `["SYSTEM_COMPONENTS"]`}},
		{name: "metrics bring logging back", steps: steps{bothOff, updateC(metricsOn)}, holds: holds{logs + ".enableComponents.1": `"WORKLOADS"`}},
		{name: "metrics without logging", steps: steps{bothOff, updateC(metricsOn + "," + components("Logging", ""))}, holds: holds{logs: "{}"}},
		{name: "one child of monitoring", steps: steps{updateC(`"desiredMonitoringConfig": {"managedPrometheusConfig": {}}`)},
			holds: holds{"c monitoringConfig.managedPrometheusConfig": "{}", "c monitoringConfig.componentConfig.enableComponents.0": `"SYSTEM_COMPONENTS"`}},
		{name: "no system components", steps: steps{updateC(components("Logging", `"WORKLOADS"`))}, refused: "must include"},
		{name: "the legacy service", steps: steps{updateC(`"desiredLoggingService": "logging.googleapis.com"`)}, refused: "must be"},
		{name: "both names in an update", steps: steps{updateC(`"desiredLoggingService": "none", ` + metricsOn)}, refused: "Only one field"},
		{name: "both names on create", steps: steps{newCluster(`"loggingService": "none", "monitoringConfig": {}`)}, refused: "together"},
		{name: "set under either name", steps: steps{`SET c loggingService "none"`, `SET c monitoringConfig.componentConfig {}`},
			holds: holds{logs: "{}", "c monitoringService": `"none"`}},
	})
}
