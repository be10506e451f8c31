// Package calls has the table of GKE's calls, and makes them: HTTP, retries and
// waiting. It knows nothing of rows.
package calls

import (
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"strings"

	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Scope is what a call's URL names.
type Scope uint8

// The scopes.
const (
	Location Scope = iota
	Cluster
	Pool
)

// Token makes GKE refuse a request if its subject has changed since it was read.
type Token struct {
	// Held is its JSON path in the pool or cluster, and Sent that in the request.
	Held, Sent string
}

// Companion is a field that a request must have beside some others, even if it does not change.
type Companion struct {
	// Held is its JSON path in the pool or cluster. Sent and Beside are paths in the request.
	Held, Sent string
	Beside     []string
}

// Call is a method of the GKE API that changes something.
type Call struct {
	wire.Method
	Scope Scope
	// Verb is the HTTP method, and Path what follows the scope's name in the URL.
	Verb, Path string
	Token      Token
	Companions []Companion
}

var byName = map[string]*Call{}

// define adds a call to the table. V1 and Beta are its requests.
func define[V1, Beta any](name string, scope Scope, verb, path, envelope string, token Token, companions ...Companion) *Call {
	method := wire.Method{Name: name, Envelope: envelope, V1: reflect.TypeFor[V1](), Beta: reflect.TypeFor[Beta]()}
	byName[name] = &Call{method, scope, verb, path, token, companions}
	return byName[name]
}

// The calls.
var (
	CreateCluster = define[gke.CreateClusterRequest, beta.CreateClusterRequest](
		"clusters.create", Location, http.MethodPost, "/clusters", "cluster", Token{})
	UpdateCluster = define[gke.UpdateClusterRequest, beta.UpdateClusterRequest](
		"clusters.update", Cluster, http.MethodPut, "", "update", Token{"etag", "update.etag"},
		Companion{"loggingService", "update.desiredLoggingService", []string{"update.desiredMonitoringService"}},
		Companion{"monitoringService", "update.desiredMonitoringService", []string{"update.desiredLoggingService"}})
	SetResourceLabels = define[gke.SetLabelsRequest, beta.SetLabelsRequest](
		"clusters.setResourceLabels", Cluster, http.MethodPost, ":setResourceLabels", "", Token{"labelFingerprint", "labelFingerprint"})
	SetMaintenancePolicy = define[gke.SetMaintenancePolicyRequest, beta.SetMaintenancePolicyRequest](
		"clusters.setMaintenancePolicy", Cluster, http.MethodPost, ":setMaintenancePolicy", "",
		Token{"maintenancePolicy.resourceVersion", "maintenancePolicy.resourceVersion"})
	SetNetworkPolicy = define[gke.SetNetworkPolicyRequest, beta.SetNetworkPolicyRequest](
		"clusters.setNetworkPolicy", Cluster, http.MethodPost, ":setNetworkPolicy", "", Token{})
	SetLegacyAbac = define[gke.SetLegacyAbacRequest, beta.SetLegacyAbacRequest](
		"clusters.setLegacyAbac", Cluster, http.MethodPost, ":setLegacyAbac", "", Token{})
	DeleteCluster = define[gke.Empty, beta.Empty](
		"clusters.delete", Cluster, http.MethodDelete, "", "", Token{})

	CreateNodePool = define[gke.CreateNodePoolRequest, beta.CreateNodePoolRequest](
		"nodePools.create", Cluster, http.MethodPost, "/nodePools", "nodePool", Token{})
	UpdateNodePool = define[gke.UpdateNodePoolRequest, beta.UpdateNodePoolRequest](
		"nodePools.update", Pool, http.MethodPut, "", "", Token{"etag", "etag"},
		// GKE can drop the storage pools that a change of the machine or disk leaves out.
		Companion{"config.storagePools", "storagePools", []string{"machineType", "diskType", "diskSizeGb", "bootDisk"}})
	SetAutoscaling = define[gke.SetNodePoolAutoscalingRequest, beta.SetNodePoolAutoscalingRequest](
		"nodePools.setAutoscaling", Pool, http.MethodPost, ":setAutoscaling", "", Token{})
	SetManagement = define[gke.SetNodePoolManagementRequest, beta.SetNodePoolManagementRequest](
		"nodePools.setManagement", Pool, http.MethodPost, ":setManagement", "", Token{})
	SetSize = define[gke.SetNodePoolSizeRequest, beta.SetNodePoolSizeRequest](
		"nodePools.setSize", Pool, http.MethodPost, ":setSize", "", Token{})
	DeleteNodePool = define[gke.Empty, beta.Empty](
		"nodePools.delete", Pool, http.MethodDelete, "", "", Token{})
)

// Named returns a call by its name, such as "nodePools.update", or nil.
func Named(name string) *Call { return byName[name] }

// TakesRows reports whether the call changes a pool or a cluster that stays.
func (c *Call) TakesRows() bool {
	return c.Verb != http.MethodDelete && !strings.HasPrefix(c.Path, "/")
}

// Target returns the call's URL below the API's version. The cluster is
// "projects/P/locations/L/clusters/C", and the pool counts only in the scope of one.
func (c *Call) Target(cluster, pool string) (string, error) {
	switch {
	case c.Scope == Location:
		return locationOf(cluster) + c.Path, nil
	case c.Scope == Cluster:
		return cluster + c.Path, nil
	case !IsResourceName(pool):
		return "", unsent{fmt.Errorf("%q is not the name of a node pool", pool)}
	default:
		return cluster + "/nodePools/" + pool + c.Path, nil
	}
}

func locationOf(cluster string) string {
	if i := strings.LastIndex(cluster, "/clusters/"); i >= 0 {
		return cluster[:i]
	}
	return cluster
}

var resourceName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

// IsResourceName reports whether a name is safe as one step of a URL. The
// generated client puts names there unescaped.
func IsResourceName(name string) bool { return resourceName.MatchString(name) }
