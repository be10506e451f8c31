package container

import (
	"slices"
	"strings"
)

const scopePrefix = "https://www.googleapis.com/auth/"

// addedScopes lists the scopes that GKE may add to those that it is sent.
func addedScopes() []string {
	return []string{scopePrefix + "monitoring", scopePrefix + "monitoring.write", scopePrefix + "logging.write"}
}

// shortScopes maps the short names that gcloud and upstream take to the ends of their URLs.
var shortScopes = map[string]string{
	"bigquery":              "bigquery",
	"cloud-platform":        "cloud-platform",
	"cloud-source-repos":    "source.full_control",
	"cloud-source-repos-ro": "source.read_only",
	"compute-ro":            "compute.readonly",
	"compute-rw":            "compute",
	"datastore":             "datastore",
	"logging-write":         "logging.write",
	"monitoring":            "monitoring",
	"monitoring-read":       "monitoring.read",
	"monitoring-write":      "monitoring.write",
	"pubsub":                "pubsub",
	"service-control":       "servicecontrol",
	"service-management":    "service.management.readonly",
	"sql":                   "sqlservice",
	"sql-admin":             "sqlservice.admin",
	"storage-full":          "devstorage.full_control",
	"storage-ro":            "devstorage.read_only",
	"storage-rw":            "devstorage.read_write",
	"taskqueue":             "taskqueue",
	"trace":                 "trace.append",
	"useraccounts-ro":       "cloud.useraccounts.readonly",
	"useraccounts-rw":       "cloud.useraccounts",
	"userinfo-email":        "userinfo.email",
}

func scopeURL(scope string) string {
	if end, short := shortScopes[scope]; short {
		return scopePrefix + end
	}
	return scope
}

// isScope also takes the three scopes of OpenID Connect, which are no URLs.
func isScope(scope string) bool {
	return strings.Contains(scopeURL(scope), "://") || slices.Contains([]string{"", "openid", "email", "profile"}, scope)
}
