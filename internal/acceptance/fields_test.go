package acceptance

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

const (
	defaultsPath = "cluster_autoscaling.auto_provisioning_defaults"
	defaultsAPI  = "autoscaling.autoprovisioningNodePoolDefaults"
)

// site is a block of a resource, and the cases for its attributes.
type site struct {
	resource, path, api string
	cases               []fieldCase
}

var sites = []site{
	{"c/p", "node_config.kubelet_config", "config.kubeletConfig", kubeletCases},
	{"c/p", "autoscaling", "autoscaling", autoscalingCases},
	{"c/p", "node_config", "config", nodeConfigCases},
	{"k", "cluster_autoscaling", "autoscaling", clusterCases},
	{"k", defaultsPath, defaultsAPI, provisioningCases},
	{"k", defaultsPath + ".upgrade_settings.blue_green_settings", defaultsAPI + ".upgradeSettings.blueGreenSettings", blueGreenCases},
	{"k", "", "", portCases},
}

// elsewhere puts the kubelet's first cases at its other paths.
var elsewhere = []site{
	{"k/default-pool", "node_config.kubelet_config", "config.kubeletConfig", kubeletCases[:7]},
	{"k/inline", "node_pool.node_config.kubelet_config", "config.kubeletConfig", kubeletCases[:7]},
	{"k/inline", "node_pool.autoscaling", "autoscaling", autoscalingCases},
}

// config writes the attribute with a value, or without it if value is "".
func (s site) config(c fieldCase, value string) string {
	dot, beside := strings.LastIndexByte(c.path, '.'), c.beside
	if value == "" || value == "0" {
		beside += c.otherwise
	}
	if value != "" {
		value = c.path[dot+1:] + " = " + value
	}
	body := rig.Block(s.path, rig.Block(c.path[:max(dot, 0)], value)+"\n"+beside)
	if strings.HasPrefix(c.path, "shutdown_") {
		body = strings.Replace(body, "node_config {", "node_config {\nspot = true", 1)
	}
	if s.resource == "c/p" {
		return rig.Pool(body)
	}
	return rig.Cluster(strings.Replace(body, "node_pool {", "node_pool {\nname = \"inline\"", 1))
}

func TestFieldRoundTrips(t *testing.T) {
	for version, server := range map[string]func() tfprotov5.ProviderServer{
		"v1":      func() tfprotov5.ProviderServer { return schema.NewGRPCProviderServer(rig.Provider()) },
		"v1beta1": func() tfprotov5.ProviderServer { return schema.NewGRPCProviderServer(betaProvider()) },
	} {
		for _, s := range slices.Concat(sites, elsewhere) {
			for _, c := range s.cases {
				t.Run(version+"/"+meaning.Join(s.path, c.path), func(t *testing.T) {
					t.Parallel()
					roundTrip(t, server(), s, c)
				})
			}
		}
	}
}

func roundTrip(t *testing.T, server tfprotov5.ProviderServer, s site, c fieldCase) {
	r, api, held := rig.For(t, server), meaning.Join(s.api, c.api), cmp.Or(c.held, c.set)
	address := map[bool]string{true: rig.PoolAddress, false: rig.ClusterAddress}[s.resource == "c/p"]
	check := func(stage, want, got string) {
		t.Helper()
		if diff := gocmp.Diff(cmp.Or(want, "null"), got); diff != "" {
			t.Fatalf("%s (-want +got):\n%s", stage, diff)
		}
	}

	_, sent := r.Converge(s.config(c, ""))
	for path := range jsontree.Leaves(sent[0]) {
		if strings.HasSuffix(path, "."+c.api) {
			t.Errorf("unset: %s is sent", path)
		}
	}
	check("unset", c.filled, r.Held(s.resource, api))
	// An Optional block that GKE lacks is not in the state, and the SDK stores an empty collection as null.
	if reads := r.Stored(address, strings.ReplaceAll(meaning.Join(s.path, c.path), ".", ".0.")); reads != "null" || !strings.Contains(c.path, ".") && c.reads != "[]" && c.reads != "{}" {
		check("unset, in state", c.reads, reads)
	}

	r.Converge(s.config(c, c.set))
	check("set", held, r.Held(s.resource, api))

	rig.Check(t, r.GKE.Set(s.resource, api, c.drift))
	r.Converge(s.config(c, c.set))
	check("drifted", held, r.Held(s.resource, api))

	_, sent = r.Converge(s.config(c, ""))
	if c.keeps {
		check("removed", held, r.Held(s.resource, api))
		check("removed, requests", "null", jsontree.Format(sent))
	} else {
		check("removed", c.filled, r.Held(s.resource, api))
	}

	r = rig.For(t, server)
	r.Converge(s.config(c, c.zero))
	check("zero", c.zeroHeld, r.Held(s.resource, api))
}

func TestEveryFieldHasARoundTrip(t *testing.T) {
	// Lists of blocks have scenarios instead.
	covered := []string{"node_config.taint", "cluster_autoscaling.resource_limits"}
	for _, s := range sites {
		for _, c := range s.cases {
			covered = append(covered, meaning.Join(s.path, c.path))
		}
	}
	for _, l := range slices.Concat(leavesOf(container.NodePool()), leavesOf(container.Cluster())) {
		if !slices.Contains(covered, l.path) {
			t.Errorf("%s has no case in fieldcases_test.go", l.path)
		}
	}
}
