package container

import (
	"sync"

	"github.com/gkeshim/gkeshim/internal/model"
)

// NodePool returns the table of a node pool resource: autoscaling, and
// node_config's kubelet_config, taint, effective_taints and labels.
func NodePool() Table { return nodePoolTable() }

// Cluster returns the table of a cluster resource: cluster_autoscaling, the
// read-only port under node_pool_defaults and node_pool_auto_config, the
// default pool's node_config, and inline node_pool blocks.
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

// shared is a block of the provider's in which some rows are ours.
func shared(name, api, description string, fields ...Field) Field {
	return Field{
		Name: name, API: api, Type: Block, Mode: Computed, Description: description, Fields: fields,
		traits: model.Traits{Shared: true},
	}
}

func nodePool() Field { return shared("", "", "", autoscaling(), nodeConfig("config")) }

func nodeConfig(api string) Field {
	block := shared("node_config", api, "Settings of the nodes.", labels(), taint(), effectiveTaints(), kubeletConfig())
	block.Rules = []Rule{labelsFit()}
	return block
}

func cluster() Field {
	defaultPool := nodeConfig("nodeConfig")
	defaultPool.traits.Pool = "default-pool"

	name := Field{
		Name: "name", API: "name", Type: String, Mode: Required, Description: "The pool's name.",
		Check:  Satisfying("made of letters, digits, '-' and '_'", model.IsResourceName),
		traits: model.Traits{Shared: true},
	}
	pools := shared("node_pool", "nodePools", "Node pools that the cluster manages, matched by name.",
		name, autoscaling(), nodeConfig("config"))
	pools.Type, pools.Key = Blocks, []string{"name"}

	newPoolPort := clusterPort("nodeKubeletConfig.insecureKubeletReadonlyPortEnabled")
	newPoolPort.Update = "desiredNodeKubeletConfig"
	newPools := shared("node_config_defaults", "nodeConfigDefaults", "Node settings that new pools start from.", newPoolPort)

	automaticPools := Field{
		Name: "node_kubelet_config", API: "nodeKubeletConfig", Type: Block, Mode: Computed,
		Update:      "desiredNodePoolAutoConfigKubeletConfig",
		Description: "Kubelet settings of those pools. On Autopilot a change re-creates nodes.",
		Fields:      []Field{clusterPort("insecureKubeletReadonlyPortEnabled")},
		traits:      model.Traits{Recreates: true},
	}

	root := shared("", "", "",
		clusterAutoscaling(),
		shared("node_pool_defaults", "nodePoolDefaults", "Defaults for new pools. Not for Autopilot.", newPools),
		shared("node_pool_auto_config", "nodePoolAutoConfig", "Settings of the pools that GKE makes, on Autopilot too.", automaticPools),
		defaultPool,
		pools,
	)
	root.Rules = []Rule{
		autopilotDecides("node_pool_defaults.node_config_defaults.insecure_kubelet_readonly_port_enabled", nil),
		autopilotDecides("node_config", Values.creating),
		autopilotDecides("node_pool", nil),
	}
	return root
}

// clusterPort is the read-only port where GKE may keep an omitted value.
func clusterPort(api string) Field {
	port := readOnlyPort(api)
	port.traits.Omit = model.OmitUnchanged
	return port
}
