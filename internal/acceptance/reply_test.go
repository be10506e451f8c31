package acceptance

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// Each call of a resource's life gets the odd reply in turn, in place of GKE's.
func TestAnOddReplyToAnyCallLosesNothing(t *testing.T) {
	kubelet := func(quota bool) string {
		return rig.Block("node_config.kubelet_config", fmt.Sprint("cpu_cfs_quota = ", quota))
	}
	cluster := func(quota bool) string {
		return rig.Cluster("deletion_protection = false\n" + rig.Block("node_pool", "name = \"a\"\n"+kubelet(quota)))
	}
	lives := map[string][]string{
		"pool":    {rig.Pool(kubelet(true)), rig.Pool(kubelet(false)), ""},
		"cluster": {cluster(true), cluster(false), ""},
	}
	for name, odd := range map[string]string{"null": "null", "empty": "{}", "no body": ""} {
		for resource, configs := range lives {
			t.Run(resource+"/"+name, func(t *testing.T) {
				t.Parallel()
				call := int64(1)
				for liveWith(t, configs, odd, call) {
					call++
				}
			})
		}
	}
}

// liveWith applies the configurations in turn, each a second time if it fails.
// It reports whether there were enough calls for the odd reply to be given.
func liveWith(t *testing.T, configs []string, odd string, call int64) bool {
	r := rig.New(t, containertest.SlowOperations)
	var calls atomic.Int64
	intercept(t, r, func(w http.ResponseWriter, _ *http.Request) bool {
		if calls.Add(1) != call {
			return false
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, odd)
		return true
	})
	for _, config := range configs {
		before := calls.Load()
		plan, err := r.TryPlan(config)
		if err == nil {
			if before > 0 && plan.Changes[0].Action == driver.Replace {
				t.Fatalf("call %d: the plan is a replacement", call)
			}
			err = r.Apply(t.Context(), plan)
		}
		if err != nil && (call <= before || call > calls.Load()) {
			t.Fatalf("call %d: %v", call, err)
		}
		if err != nil {
			r.Converge(config)
		}
	}
	if held := strings.Join(r.GKE.Resources(), " "); held != "c" {
		t.Fatalf("call %d: GKE is left with %s", call, held)
	}
	return calls.Load() >= call
}
