package containertest

import (
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const scopePrefix = "https://www.googleapis.com/auth/"

func scopes(names ...string) list {
	urls := make(list, len(names))
	for i, name := range names {
		urls[i] = scopePrefix + name
	}
	return urls
}

func defaultScopes() list {
	return scopes("devstorage.read_only", "logging.write", "monitoring", "service.management.readonly", "servicecontrol", "trace.append")
}

// checkScopes refuses a short name. Those are the clients', which expand them.
func checkScopes(config object) error {
	for _, scope := range jsontree.Get[list](config, "oauthScopes") {
		if !strings.HasPrefix(jsontree.Get[string](scope, ""), "https://") {
			return invalid("The scope %q is not valid: a scope is a URL.", scope)
		}
	}
	return nil
}

// withScopes appends the scopes that are missing. GKE adds none beside cloud-platform.
func withScopes(granted list, names ...string) list {
	for _, scope := range scopes(names...) {
		if !slices.Contains(granted, scope) && !slices.Contains(granted, node(scopePrefix+"cloud-platform")) {
			granted = append(granted, scope)
		}
	}
	return granted
}

// withMonitoringWrite appends monitoring.write, unless the wider monitoring scope is there.
func withMonitoringWrite(granted list) list {
	if slices.Contains(granted, node(scopePrefix+"monitoring")) {
		return granted
	}
	return withScopes(granted, "monitoring.write")
}

// addScopes appends the logging and monitoring scopes that the dialects add.
func (e *Emulator) addScopes(granted list) list {
	switch {
	case e.speaks(ExtraScopes):
		return withScopes(granted, "monitoring.write", "logging.write")
	case e.speaks(MonitoringWriteScope):
		return withMonitoringWrite(granted)
	default:
		return granted
	}
}
