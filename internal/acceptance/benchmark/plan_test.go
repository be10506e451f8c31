package benchmark

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// BenchmarkPlan is the provider's part of a plan, with its refresh, for one edit among 100 inline pools.
func BenchmarkPlan(b *testing.B) {
	config := func(firstLimit int) string {
		var pools strings.Builder
		for i := range 100 {
			nodes := "labels = { team = \"a\" }\n" + rig.Block("taint", "key = \"k\"\nvalue = \"v\"\neffect = \"NO_SCHEDULE\"") +
				rig.Block("kubelet_config", fmt.Sprintf("cpu_cfs_quota = true\ncpu_manager_policy = \"static\"\npod_pids_limit = %d", firstLimit))
			pools.WriteString(rig.Block("node_pool",
				fmt.Sprintf("name = \"p%d\"\n", i)+rig.Block("autoscaling", "min_node_count = 0\nmax_node_count = 5")+rig.Block("node_config", nodes)))
			firstLimit = 2048
		}
		return rig.Cluster(pools.String())
	}
	r := rig.New(b)
	rig.Check(b, r.Apply(b.Context(), rig.Must(r.TryPlan(config(2048)))))
	for b.Loop() {
		rig.Must(r.TryPlan(config(4096)))
	}
}
