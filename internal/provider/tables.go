package provider

import (
	"errors"
	"sync"

	"github.com/gkeshim/gkeshim/container"
)

// Tables returns the table of each resource type.
var Tables = sync.OnceValues(func() (map[string]container.Table, error) {
	// Release 1 served these two as Optional, so that removing one replaces the pool.
	optional := func(f *container.Field) { f.Mode = container.Optional }
	patches := []container.Patch{container.AddPoolRows(), container.Edit("spot", optional), container.Edit("preemptible", optional)}
	pool, poolErr := container.NodePool().Patch(patches...)
	cluster, clusterErr := container.Cluster().Patch(append(patches, container.AddClusterRows())...)
	return map[string]container.Table{NodePoolType: pool, ClusterType: cluster}, errors.Join(poolErr, clusterErr)
})
