package containertest

import (
	"cmp"
	"maps"
	"reflect"
	"regexp"
	"slices"

	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const (
	newPoolDefaults = "nodePoolDefaults.nodeConfigDefaults"
	newPoolKubelet  = newPoolDefaults + ".nodeKubeletConfig"
	autoKubelet     = "nodePoolAutoConfig.nodeKubeletConfig"
	readOnlyPort    = "insecureKubeletReadonlyPortEnabled"

	noPoolDefaults = "Setting node_pool_defaults.node_config_defaults.node_kubelet_config is not allowed on GKE Autopilot clusters."
)

var validName = regexp.MustCompile(`^[A-Za-z0-9][\w-]*$`)

type cluster struct {
	// project is empty for a seeded cluster, which is in every project.
	project string
	body    object
	// hidden has the facts of each pool, by its name.
	hidden map[string]poolFacts
	// dormant has the settings of the IP endpoints while those are off.
	dormant object
	running *operation
}

// draft returns a copy for a write to change. It shares the pools, so that a
// write costs little in a large cluster; editPool copies the one that changes.
func (c *cluster) draft() *cluster {
	body := maps.Clone(c.body)
	delete(body, "nodePools")
	draft := &cluster{project: c.project, body: jsontree.Copy(body), hidden: map[string]poolFacts{}, dormant: c.dormant}
	put(draft.body, "nodePools", slices.Clone(c.pools()))
	maps.Copy(draft.hidden, c.hidden)
	return draft
}

func (c *cluster) in(at *call) bool {
	location := c.body["location"]
	return c.inProject(at.project) && (location == nil || location == at.location || at.location == "-")
}

func (c *cluster) inProject(project string) bool {
	return c.project == "" || c.project == project || project == projectNumber
}

func (c *cluster) busy() bool      { return c.running != nil && !c.running.done() }
func (c *cluster) autopilot() bool { return jsontree.Get[bool](c.body, "autopilot.enabled") }
func (c *cluster) version() string { return jsontree.Get[string](c.body, "currentMasterVersion") }
func (c *cluster) pools() list     { return jsontree.Get[list](c.body, "nodePools") }

// view returns the cluster as a reply shows it.
func (c *cluster) view() object {
	view := maps.Clone(c.body)
	delete(view, "nodeConfig")
	fill(view, object{"nodeConfig": jsontree.At(c.pools(), "0.config")})
	if c.project != "" {
		c.summarisePools(view)
	}
	if c.busy() {
		status := map[node]string{"CREATE_CLUSTER": "PROVISIONING", "DELETE_CLUSTER": "STOPPING"}
		view["status"] = cmp.Or(status[c.running.body["operationType"]], "RECONCILING")
	}
	return view
}

// summarisePools adds the cluster's number of nodes, their instance groups and the oldest of their versions.
func (c *cluster) summarisePools(view object) {
	var nodes int64
	var groups list
	oldest := c.version()
	for _, pool := range c.pools() {
		groups = append(groups, jsontree.Get[list](pool, "instanceGroupUrls")...)
		nodes += c.facts(pool).size * int64(len(jsontree.Get[list](pool, "locations")))
		if version := jsontree.Get[string](pool, "version"); version != "" && olderThan(version, oldest) {
			oldest = version
		}
	}
	put(view, "instanceGroupUrls", groups)
	if view["currentNodeVersion"] = oldest; nodes > 0 {
		view["currentNodeCount"] = nodes
	}
}

func (e *Emulator) createCluster(at *call, c *cluster) error {
	if !validName.MatchString(at.name) {
		return invalid("Cluster.name %q is not a valid name.", at.name)
	}
	c.body = jsontree.Ensure(at.body, "cluster")
	if c.autopilot() && zone.MatchString(at.location) && e.speaks(RegionalAutopilot) {
		return invalid("Autopilot clusters must be regional clusters.")
	}
	dropOutputs(reflect.TypeFor[beta.Cluster](), c.body)
	if err := e.describe(at, c); err != nil {
		return err
	}
	if c.autopilot() && jsontree.At(c.body, newPoolKubelet) != nil {
		return invalid(noPoolDefaults)
	}
	for _, holder := range []string{newPoolKubelet, autoKubelet} {
		if err := e.setClusterKubelet(c, holder, jsontree.Get[object](c.body, holder)); err != nil {
			return err
		}
	}
	sent := jsontree.Get[object](c.body, "autoscaling")
	delete(c.body, "autoscaling")
	if err := e.setClusterAutoscaling(c, sent); err != nil {
		return err
	}
	return e.createFirstPools(at, c)
}

func (e *Emulator) createFirstPools(at *call, c *cluster) error {
	pools := c.pools()
	if len(pools) > 0 && len(jsontree.Get[object](c.body, "nodeConfig")) > 0 {
		return invalid("It's invalid to specify both cluster.node_config and a node pool. Please only provide a node pool.")
	}
	if len(pools) == 0 && (c.autopilot() || c.body["initialNodeCount"] != nil || !e.speaks(PoollessClusters)) {
		pool := object{"name": "default-pool"}
		fill(pool, object{"config": c.body["nodeConfig"], "initialNodeCount": c.body["initialNodeCount"]})
		if c.autopilot() {
			pool["autoscaling"] = object{"enabled": true, "autoprovisioned": true, "maxNodeCount": 1000}
			// Autopilot ignores the account and scopes of nodeConfig.
			for _, name := range []string{"serviceAccount", "oauthScopes"} {
				assign(pool, "config."+name, jsontree.Copy(jsontree.At(c.body, "autoscaling."+poolDefaults+"."+name)))
			}
		}
		pools = list{pool}
	}
	delete(c.body, "nodePools")
	delete(c.body, "nodeConfig")
	besidePlain := false
	for _, pool := range pools {
		if err := e.addPool(at, c, jsontree.Get[object](pool, ""), besidePlain); err != nil {
			return err
		}
		besidePlain = besidePlain || !hasGPUs(pool)
	}
	return nil
}

func (e *Emulator) setClusterKubelet(c *cluster, holder string, sent object) error {
	for key := range sent {
		if hasField[beta.NodeKubeletConfig](key) && key != readOnlyPort {
			return invalid("Only insecure_kubelet_readonly_port_enabled can be set in %s.", holder)
		}
	}
	if len(sent) > 0 || !e.speaks(BareKubelet) {
		held := jsontree.Ensure(c.body, holder)
		maps.DeleteFunc(held, func(key string, _ node) bool { return key != readOnlyPort })
		maps.Copy(held, sent)
		fill(held, object{readOnlyPort: e.speaks(OpenReadOnlyPort)})
	}
	return nil
}

func (*Emulator) deleteCluster(_ *call, c *cluster) error {
	c.body = nil
	return nil
}
