package provider

import (
	"errors"
	"sync"

	"github.com/gkeshim/gkeshim/container"
)

// Tables returns the table of each resource type.
var Tables = sync.OnceValues(func() (map[string]container.Table, error) {
	pool, poolErr := container.NodePool().Patch(container.AddPoolRows())
	cluster, clusterErr := container.Cluster().Patch(container.AddPoolRows(), container.AddClusterRows())
	return map[string]container.Table{NodePoolType: pool, ClusterType: cluster}, errors.Join(poolErr, clusterErr)
})
