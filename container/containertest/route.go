package containertest

import (
	"net/http"
	"reflect"
	"regexp"
	"slices"

	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// Providers before 5.0 repeat the version when the endpoint is plain HTTP.
var apiPath = regexp.MustCompile(`^(?:/(v1|v1beta1))+/projects/([^/]+)/(?:locations|zones)/([^/]+)/` +
	`(clusters|operations|server[cC]onfig)(?:/([^/:]+)(?:/(nodePools)(?:/([^/:]+))?)?)?(:\w+)?$`)

// call is one request, taken apart.
type call struct {
	method, version, project, location, name, pool string

	raw   []byte
	body  object
	fault Fault
}

// write is an API method that changes something and returns an operation.
type write struct {
	operationType string
	v1, v1beta1   reflect.Type
	apply         func(*Emulator, *call, *cluster) error
}

func method[V1, Beta any](operationType string, apply func(*Emulator, *call, *cluster) error) write {
	return write{operationType, reflect.TypeFor[V1](), reflect.TypeFor[Beta](), apply}
}

var writes = map[string]write{
	"POST clusters":     method[gke.CreateClusterRequest, beta.CreateClusterRequest]("CREATE_CLUSTER", (*Emulator).createCluster),
	"PUT clusters/*":    method[gke.UpdateClusterRequest, beta.UpdateClusterRequest]("UPDATE_CLUSTER", (*Emulator).updateCluster),
	"DELETE clusters/*": method[gke.Empty, beta.Empty]("DELETE_CLUSTER", (*Emulator).deleteCluster),

	"POST clusters/*:setAddons": method[gke.SetAddonsConfigRequest, beta.SetAddonsConfigRequest](
		"UPDATE_CLUSTER", asUpdate("addonsConfig", "desiredAddonsConfig")),
	"POST clusters/*:setLocations": method[gke.SetLocationsRequest, beta.SetLocationsRequest](
		"UPDATE_CLUSTER", asUpdate("locations", "desiredLocations")),
	"POST clusters/*:setLogging": method[gke.SetLoggingServiceRequest, beta.SetLoggingServiceRequest](
		"UPDATE_CLUSTER", asUpdate("loggingService", "desiredLoggingService")),
	"POST clusters/*:setMonitoring": method[gke.SetMonitoringServiceRequest, beta.SetMonitoringServiceRequest](
		"UPDATE_CLUSTER", asUpdate("monitoringService", "desiredMonitoringService")),
	"POST clusters/*:updateMaster": method[gke.UpdateMasterRequest, beta.UpdateMasterRequest](
		"UPGRADE_MASTER", asUpdate("masterVersion", "desiredMasterVersion")),
	"POST clusters/*:setLegacyAbac": method[gke.SetLegacyAbacRequest, beta.SetLegacyAbacRequest](
		"UPDATE_CLUSTER", (*Emulator).setLegacyAbac),
	"POST clusters/*:setMaintenancePolicy": method[gke.SetMaintenancePolicyRequest, beta.SetMaintenancePolicyRequest](
		"UPDATE_CLUSTER", (*Emulator).setMaintenancePolicy),
	"POST clusters/*:setMasterAuth": method[gke.SetMasterAuthRequest, beta.SetMasterAuthRequest](
		"SET_MASTER_AUTH", (*Emulator).setMasterAuth),
	"POST clusters/*:setNetworkPolicy": method[gke.SetNetworkPolicyRequest, beta.SetNetworkPolicyRequest](
		"SET_NETWORK_POLICY", (*Emulator).setNetworkPolicy),
	"POST clusters/*:setResourceLabels": method[gke.SetLabelsRequest, beta.SetLabelsRequest](
		"UPDATE_CLUSTER", (*Emulator).setResourceLabels),

	"POST clusters/*/nodePools":     method[gke.CreateNodePoolRequest, beta.CreateNodePoolRequest]("CREATE_NODE_POOL", (*Emulator).createPool),
	"PUT clusters/*/nodePools/*":    method[gke.UpdateNodePoolRequest, beta.UpdateNodePoolRequest]("UPGRADE_NODES", (*Emulator).updatePool),
	"DELETE clusters/*/nodePools/*": method[gke.Empty, beta.Empty]("DELETE_NODE_POOL", (*Emulator).deletePool),

	"POST clusters/*/nodePools/*:setAutoscaling": method[gke.SetNodePoolAutoscalingRequest, beta.SetNodePoolAutoscalingRequest](
		"UPDATE_CLUSTER", (*Emulator).setAutoscaling),
	"POST clusters/*/nodePools/*:setManagement": method[gke.SetNodePoolManagementRequest, beta.SetNodePoolManagementRequest](
		"SET_NODE_POOL_MANAGEMENT", (*Emulator).setManagement),
	"POST clusters/*/nodePools/*:setSize": method[gke.SetNodePoolSizeRequest, beta.SetNodePoolSizeRequest](
		"SET_NODE_POOL_SIZE", (*Emulator).setSize),
}

func (e *Emulator) route(c *call, path string) (object, error) {
	noRoute := notFound("the emulator has no route for " + c.method + " " + path)
	if m := computePath.FindStringSubmatch(path); m != nil && c.method == http.MethodGet {
		return e.instanceGroupManagers(m[1], m[2], m[3])
	}
	m := apiPath.FindStringSubmatch(path)
	if m == nil {
		return nil, noRoute
	}
	c.version, c.project, c.location, c.name, c.pool = m[1], m[2], m[3], m[5], m[7]
	pattern := m[4]
	for i, step := range []string{"/*", "/nodePools", "/*"} {
		if m[5+i] != "" {
			pattern += step
		}
	}
	pattern += m[8]
	if w, ok := writes[c.method+" "+pattern]; ok {
		return e.begin(c, w)
	}
	if c.method != http.MethodGet {
		return nil, noRoute
	}
	switch pattern {
	case "serverConfig", "serverconfig":
		return serverConfig(), nil
	case "operations":
		return e.listOperations(c), nil
	case "operations/*":
		return e.poll(c)
	case "clusters":
		return e.listClusters(c), nil
	case "clusters/*", "clusters/*/nodePools", "clusters/*/nodePools/*":
		return e.get(c, m[6] != "")
	default:
		return nil, noRoute
	}
}

func (c *call) parse(p parser, w write) error {
	body := node(object{})
	var err error
	if len(c.raw) > 0 {
		if body, err = jsontree.Parse(c.raw); err != nil {
			return invalid("Invalid JSON payload received. %v", err)
		}
	}
	message := w.v1
	if c.version == "v1beta1" {
		message = w.v1beta1
	}
	c.body, err = p.message(message, body, "")
	return err
}

func (e *Emulator) find(c *call) (*cluster, error) {
	i := slices.IndexFunc(e.clusters, func(held *cluster) bool { return held.in(c) && held.body["name"] == c.name })
	if i < 0 {
		return nil, notFound(c.clusterName())
	}
	return e.clusters[i], nil
}

var zone = regexp.MustCompile(`-[a-z]$`)

func (c *call) region() string { return zone.ReplaceAllString(c.location, "") }

// zones returns the zones of a cluster that names none.
func (c *call) zones() list {
	if zone.MatchString(c.location) {
		return list{c.location}
	}
	return list{c.location + "-a", c.location + "-b", c.location + "-c"}
}

// place spells the location as GKE's links do.
func (c *call) place() string {
	if zone.MatchString(c.location) {
		return "zones/" + c.location
	}
	return "locations/" + c.location
}

func (c *call) clusterName() string {
	return "projects/" + c.project + "/" + c.place() + "/clusters/" + c.name
}

func (c *call) link(project, rest string) string {
	return "https://container.googleapis.com/" + c.version + "/projects/" + project + "/" + c.place() + "/" + rest
}

func (e *Emulator) get(c *call, pools bool) (object, error) {
	if err := e.outages.read(); err != nil {
		return nil, err
	}
	held, err := e.find(c)
	switch {
	case err != nil:
		return nil, err
	case !pools:
		return c.showCluster(held), nil
	case c.pool != "":
		pool, err := held.pool(c.pool)
		return c.showPool(pool), err
	default:
		return listing("nodePools", c.showPools(held.pools())), held.allowPoolCalls()
	}
}

func (e *Emulator) listClusters(c *call) object {
	var views list
	for _, held := range e.clusters {
		if held.in(c) {
			views = append(views, c.showCluster(held))
		}
	}
	return listing("clusters", views)
}

func listing(key string, items list) object {
	reply := object{}
	put(reply, key, items)
	return reply
}
