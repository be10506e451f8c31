package benchmark

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// BenchmarkPlan is the provider's part of a plan, with its state upgrade and refresh, for one edit among 100 inline pools.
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
	applied := r.State[rig.ClusterAddress]
	state := fmt.Appendf(nil, `{"resources": [{"type": %q, "name": "k", "instances": [{"schema_version": 2, "attributes": %s, "private": %q}]}]}`,
		applied.Type, jsontree.Format(inspect.Tree(applied.Value)), base64.StdEncoding.EncodeToString(applied.Private))
	for b.Loop() {
		rig.Check(b, r.Load(b.Context(), state))
		rig.Must(r.TryPlan(config(4096)))
	}
}
