package sequences

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// A cluster's own rows constrain each other too much to be drawn, so each has a few bodies to choose from.

func networks(flags string, blocks ...string) string {
	for _, block := range blocks {
		flags += "\n" + rig.Block("cidr_blocks", fmt.Sprintf("cidr_block = %q", block))
	}
	return flags
}

// accessBlocks is in every sequence.
var accessBlocks = map[string][]string{
	"private_cluster_config": {
		"", "enable_private_nodes = true", "enable_private_nodes = false", "enable_private_endpoint = false",
		"enable_private_nodes = true\nenable_private_endpoint = true",
		rig.Block("master_global_access_config", "enabled = true"), rig.Block("master_global_access_config", "enabled = false"),
	},
	"master_authorized_networks_config": {
		"", networks("", "10.0.0.0/8"), networks("", "10.0.0.0/8", "172.16.0.0/12"),
		networks("gcp_public_cidrs_access_enabled = false", "192.168.0.0/16"), networks("gcp_public_cidrs_access_enabled = true"),
		networks("private_endpoint_enforcement_enabled = true", "10.0.0.0/8"), networks("private_endpoint_enforcement_enabled = false"),
	},
	"control_plane_endpoints_config": {
		"", rig.Block("dns_endpoint_config", ""), rig.Block("dns_endpoint_config", "allow_external_traffic = true"),
		rig.Block("dns_endpoint_config", "allow_external_traffic = false"), rig.Block("ip_endpoints_config", "enabled = true"),
		rig.Block("dns_endpoint_config", "allow_external_traffic = true") + rig.Block("ip_endpoints_config", "enabled = false"),
	},
}

// otherBlocks are dealt out, a few to each table. One that starts with "=" is an attribute.
var otherBlocks = map[string][]string{
	"addons_config":               {rig.Block("http_load_balancing", "disabled = true"), rig.Block("dns_cache_config", "enabled = true"), ""},
	"binary_authorization":        {`evaluation_mode = "PROJECT_SINGLETON_POLICY_ENFORCE"`, `evaluation_mode = "DISABLED"`},
	"cost_management_config":      {"enabled = true", "enabled = false"},
	"database_encryption":         {"state = \"ENCRYPTED\"\nkey_name = \"key\"", `state = "DECRYPTED"`},
	"default_snat_status":         {"disabled = true", "disabled = false"},
	"enable_intranode_visibility": {"= true", "= false"},
	"enable_legacy_abac":          {"= true", "= false"},
	"enable_shielded_nodes":       {"= true", "= false"},
	"gateway_api_config":          {`channel = "CHANNEL_STANDARD"`, `channel = "CHANNEL_DISABLED"`},
	"logging_config":              {`enable_components = ["SYSTEM_COMPONENTS"]`, `enable_components = ["WORKLOADS", "SYSTEM_COMPONENTS"]`},
	"maintenance_policy":          {rig.Block("daily_maintenance_window", `start_time = "03:00"`), rig.Block("daily_maintenance_window", `start_time = "22:30"`)},
	"monitoring_config":           {`enable_components = ["SYSTEM_COMPONENTS"]`, rig.Block("managed_prometheus", "enabled = false"), ""},
	"node_locations":              {`= ["us-central1-b"]`, `= ["us-central1-c", "us-central1-b"]`},
	"notification_config":         {rig.Block("pubsub", "enabled = true\ntopic = \"projects/p/topics/t\""), rig.Block("pubsub", "enabled = false")},
	"rbac_binding_config":         {"enable_insecure_binding_system_authenticated = false", "enable_insecure_binding_system_unauthenticated = false"},
	"release_channel":             {`channel = "STABLE"`, `channel = "RAPID"`},
	"resource_labels":             {`= { a = "1" }`, `= { a = "2", b = "1" }`, "= {}"},
	"secret_manager_config":       {"enabled = true", "enabled = false"},
	"security_posture_config":     {`mode = "DISABLED"`, `vulnerability_mode = "VULNERABILITY_BASIC"`},
	"vertical_pod_autoscaling":    {"enabled = true", "enabled = false"},
	"workload_identity_config":    {`workload_pool = "p.svc.id.goog"`},
}

const blocksEach = 3

// clusterLife is one random life of a cluster's own rows.
type clusterLife struct {
	*rig.Rig
	dice
	t       *testing.T
	network *network
	options map[string][]string
	written map[string]string
}

// TestAccessNeverWidensByAccident runs a fifth as many sequences as the pools get.
func TestAccessNeverWidensByAccident(t *testing.T) {
	defer func(original http.RoundTripper) { http.DefaultTransport = original }(http.DefaultTransport)
	hands, providers := slices.Collect(slices.Chunk(slices.Sorted(maps.Keys(otherBlocks)), blocksEach)), map[int]*driver.Provider{}
	for seed := *firstSeed; seed < *firstSeed+max(*howMany/5, 1); seed++ {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			c := &clusterLife{dice: dice{rand.New(rand.NewPCG(seed, 1))}, options: maps.Clone(accessBlocks), written: map[string]string{}}
			hand := c.IntN(len(hands))
			for _, name := range hands[hand] {
				c.options[name] = otherBlocks[name]
			}
			if providers[hand] == nil {
				table := rig.Must(container.Cluster().Patch(container.Remove("kubelet_config"), container.Remove("cluster_autoscaling"),
					container.AddClusterRows(slices.Collect(maps.Keys(c.options))...)))
				providers[hand] = rig.Must(driver.Open(t.Context(), rig.Least(rig.V1, provider.ClusterType, table)))
				(&rig.Rig{}).With(t, driver.NewWorkspace(providers[hand])).Configure(endpoint, true)
			}
			synctest.Test(t, func(t *testing.T) { c.run(t, providers[hand]) })
		})
	}
}

func (c *clusterLife) run(t *testing.T, p *driver.Provider) {
	dialects := drawDialects(c.dice)
	t.Logf("dialects %q", dialects)
	emulator := rig.Must(containertest.New(dialects...))
	c.t, c.network = t, &network{gke: emulator, taintsGPUs: map[string]bool{}}
	http.DefaultTransport = c.network
	c.Rig = (&rig.Rig{GKE: &containertest.Server{Emulator: emulator}}).With(t, driver.NewWorkspace(p))
	for range 3 + c.IntN(3) {
		before := maps.Clone(c.written)
		for range 1 + c.IntN(3) {
			name := pick(c.dice, slices.Sorted(maps.Keys(c.options))...)
			if c.written[name] = pick(c.dice, c.options[name]...); c.chance(4) {
				delete(c.written, name)
			}
		}
		if !c.apply() && c.chance(2) {
			c.written = before
		}
	}
}

func (c *clusterLife) config() (text string) {
	for _, name := range slices.Sorted(maps.Keys(c.written)) {
		if body := c.written[name]; strings.HasPrefix(body, "=") {
			text += name + " " + body + "\n"
		} else {
			text += rig.Block(name, body)
		}
	}
	return rig.Cluster(text)
}

// apply reports whether the configuration went through. The plan or GKE may refuse a combination.
func (c *clusterLife) apply() bool {
	exists := c.network.cluster() != nil
	if exists && c.chance(3) {
		c.othersChangeAccess()
	}
	c.SkipRefresh = c.chance(5)
	c.t.Logf("plan, with refresh %t:\n%s", !c.SkipRefresh, c.config())
	plan, err := c.TryPlan(c.config())
	stale := c.SkipRefresh
	if c.SkipRefresh = false; err != nil {
		c.t.Logf("refused: %v", err)
		return false
	}
	change := plan.Changes[0]
	if change.Action == driver.Replace && !c.State[rig.ClusterAddress].Tainted {
		c.t.Fatalf("rule 7: the cluster is replaced for %q", change.Forced)
	}
	stale = exists && c.chance(2) && c.othersChangeAccess() || stale
	if exists && c.chance(5) {
		rig.Check(c.t, c.GKE.Inject(pick(c.dice, containertest.NoFault, containertest.Busy), pick(c.dice, containertest.Denied, containertest.OperationFails)))
	}
	c.network.writes = nil
	err = c.Apply(c.t.Context(), plan)
	c.network.settle()
	var states []jsontree.Node
	for _, w := range c.network.writes {
		c.t.Logf("sent, accepted %t: %s", w.accepted, jsontree.Format(w.body))
		states = append(states, w.before)
	}
	prior, planned := inspect.Tree(change.Prior), inspect.Tree(change.Planned)
	if states = append(states, c.network.cluster()); change.Action == driver.Update {
		for i := range states[1:] {
			if unplanned := unplannedOpenings(states[i], states[i+1], prior, planned); unplanned != nil {
				c.t.Fatalf("access: request %d brings about %q, which the plan did not show", i+1, unplanned)
			}
		}
	}
	if err != nil || stale || strings.Contains(strings.Join(plan.Warnings, ""), "apply again") {
		c.t.Logf("stale %t, error %v", stale, err)
		return err == nil
	}
	if broken := brokenPromises("", planned, inspect.Tree(c.State[rig.ClusterAddress].Value)); broken != nil {
		c.t.Fatalf("rule 3: the plan was not true: %q", broken)
	}
	if pending := c.Pending(c.config()); pending != nil {
		c.t.Fatalf("the next plan is not empty: %q", pending)
	}
	return true
}

// othersChangeAccess sends one of the requests that gcloud would, and reports whether GKE took it.
func (c *clusterLife) othersChangeAccess() bool {
	const ip = `{"desiredControlPlaneEndpointsConfig": {"ipEndpointsConfig": %s}}`
	update := pick(c.dice,
		fmt.Sprintf(ip, `{"authorizedNetworksConfig": {"enabled": true, "cidrBlocks": [{"cidrBlock": "10.9.0.0/16"}], "gcpPublicCidrsAccessEnabled": false}}`),
		fmt.Sprintf(ip, `{"authorizedNetworksConfig": {"enabled": true, "privateEndpointEnforcementEnabled": true}}`),
		fmt.Sprintf(ip, `{"authorizedNetworksConfig": {"enabled": false}}`),
		fmt.Sprintf(ip, `{"enablePublicEndpoint": false, "authorizedNetworksConfig": {"enabled": true, "gcpPublicCidrsAccessEnabled": false}}`),
		fmt.Sprintf(ip, `{"enabled": false}`), fmt.Sprintf(ip, `{"globalAccess": false}`),
		`{"desiredControlPlaneEndpointsConfig": {"dnsEndpointConfig": {"allowExternalTraffic": false}}}`,
		`{"desiredDefaultEnablePrivateNodes": true}`)
	reply := c.network.serve(http.MethodPut, "/v1/"+location+"/clusters/k", []byte(`{"update": `+update+`}`))
	c.t.Logf("someone sends %s, and gets %d", update, reply.Code)
	c.network.settle()
	return reply.Code == http.StatusOK
}
