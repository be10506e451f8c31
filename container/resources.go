package container

import (
	"sync"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// NodePool returns the table of a node pool resource: autoscaling, and
// node_config's kubelet_config, taint, effective_taints and labels.
// [AddPoolRows] adds the rest of a pool.
func NodePool() Table { return nodePoolTable() }

// Cluster returns the table of a cluster resource: cluster_autoscaling, the
// read-only port under node_pool_defaults and node_pool_auto_config, the
// default pool's node_config, and inline node_pool blocks, which the library
// creates and deletes by name unless the table is patched with [KeepPools].
func Cluster() Table { return clusterTable() }

// KubeletConfig returns the table of the kubelet_config block alone.
func KubeletConfig() Table { return kubeletTable() }

// Autoscaling returns the table of a node pool's autoscaling block alone.
func Autoscaling() Table { return autoscalingTable() }

// ClusterAutoscaling returns the table of the cluster_autoscaling block alone.
func ClusterAutoscaling() Table { return clusterAutoscalingTable() }

var (
	nodePoolTable           = builtIn(nodePool)
	clusterTable            = builtIn(cluster)
	kubeletTable            = builtIn(kubeletConfig)
	autoscalingTable        = builtIn(autoscaling)
	clusterAutoscalingTable = builtIn(clusterAutoscaling)
)

// builtIn compiles a table on first use. A test makes sure that each compiles,
// and one that did not would be empty, which every call reports.
func builtIn(rows func() Field) func() Table {
	return sync.OnceValue(func() Table {
		table, _ := compile(rows())
		return table
	})
}

// The API of a resource's top is the field that takes it in a create request.
const (
	clusterAPI  = "cluster"
	nodePoolAPI = "nodePool"
)

// section is a block of the provider's in which some attributes are rows.
func section(role topology.Role, name, api, description string, fields ...Field) Field {
	return Field{Name: name, API: api, Type: Block, Mode: Computed, Description: description, Fields: fields, role: role}
}

func nodePool() Field {
	return section(topology.Top, "", nodePoolAPI, "", autoscaling(), nodeConfig(topology.Nested, "config"))
}

func nodeConfig(role topology.Role, api string) Field {
	block := section(role, "node_config", api, "Settings of the nodes.", labels(), taint(), effectiveTaints(), kubeletConfig())
	block.Rules = labelRules()
	return block
}

func cluster() Field {
	defaultPool := nodeConfig(topology.DefaultPool, "nodeConfig")
	defaultPool.Variants = []Variant{{Place: Autopilot(), Settable: AtCreation}}
	return section(topology.Top, "", clusterAPI, "", clusterAutoscaling(), poolDefaults(), automaticPools(), defaultPool, inlinePools())
}

func inlinePools() Field {
	name := Field{
		Name: "name", API: "name", Type: String, Mode: Required, Description: "The pool's name.",
		Check: Satisfying("made of letters, digits, '-' and '_'", calls.IsResourceName),
	}
	pools := section(topology.Pools, "node_pool", "nodePools", "Node pools that the cluster manages, matched by name.",
		name, autoscaling(), nodeConfig(topology.Nested, "config"))
	pools.Type, pools.Key = Blocks, []string{"name"}
	pools.Variants = []Variant{{Place: Autopilot(), Settable: Never}}
	return pools
}

func poolDefaults() Field {
	port := clusterPort("nodeKubeletConfig.insecureKubeletReadonlyPortEnabled")
	port.Update = "desiredNodeKubeletConfig"
	port.Variants = []Variant{{Place: Autopilot(), Settable: Never, Ignored: []cty.Value{cty.StringVal("FALSE")}}}
	return section(topology.Nested, "node_pool_defaults", "nodePoolDefaults", "Defaults for new pools. Not for Autopilot.",
		section(topology.Nested, "node_config_defaults", "nodeConfigDefaults", "Node settings that new pools start from.", port))
}

func automaticPools() Field {
	return section(topology.Nested, "node_pool_auto_config", "nodePoolAutoConfig", "Settings of the pools that GKE makes, on Autopilot too.", Field{
		Name: "node_kubelet_config", API: "nodeKubeletConfig", Type: Block, Mode: Computed,
		Update: "desiredNodePoolAutoConfigKubeletConfig", Effect: RecreatesNodes,
		Description: "Kubelet settings of those pools. On Autopilot a change re-creates nodes.",
		Fields:      []Field{clusterPort("insecureKubeletReadonlyPortEnabled")},
	})
}

// clusterPort is the read-only port where GKE may keep an omitted value.
func clusterPort(api string) Field {
	port := readOnlyPort(api)
	port.Request.Omitted = Unrepeated()
	return port
}
