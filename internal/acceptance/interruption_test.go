package acceptance

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// intercept puts a function in front of the emulator. It returns whether it has answered.
func intercept(t *testing.T, r *rig.Rig, f func(http.ResponseWriter, *http.Request) bool) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if !f(w, req) {
			r.GKE.ServeHTTP(w, req)
		}
	}))
	t.Cleanup(server.Close)
	r.Configure(server.URL+"/v1/", false)
}

func TestAnInterruptedOperationLosesNothing(t *testing.T) {
	before := rig.Pool(rig.Block("node_config.taint", "key = \"a\"\nvalue = \"\"\neffect = \"NO_EXECUTE\""))
	after := rig.Pool(rig.Block("node_config.kubelet_config", "cpu_cfs_quota = false"))
	for operation, configs := range map[string][2]string{"create": {"", after}, "update": {before, after}, "delete": {before, ""}} {
		for _, interruption := range []string{"cancelled", "cut"} {
			t.Run(operation+"/"+interruption, func(t *testing.T) {
				t.Parallel()
				r := rig.New(t, containertest.SlowOperations)
				r.Converge(configs[0])
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				var polls atomic.Int32
				intercept(t, r, func(_ http.ResponseWriter, req *http.Request) bool {
					if strings.Contains(req.URL.Path, "/operations/") {
						// Polling outlasts a cut connection, so that too ends only with the context.
						if interruption == "cancelled" || polls.Add(1) > 4 {
							cancel()
						}
						panic(http.ErrAbortHandler)
					}
					return false
				})
				if err := r.Apply(ctx, rig.Must(r.TryPlan(configs[1]))); err == nil {
					t.Fatal("the apply succeeded")
				}
				if _, kept := r.State[rig.PoolAddress]; !kept {
					t.Fatal("the pool is gone from the state")
				}
				r.Configure(r.GKE.Endpoint, false)
				r.Converge(configs[1])
				want := []string{"false", "null"}
				if operation == "delete" {
					want[0] = "null"
				}
				if diff := cmp.Diff(want, []string{r.Held("c/p", "config.kubeletConfig.cpuCfsQuota"), r.Held("c/p", "config.taints")}); diff != "" {
					t.Errorf("quota and taints (-want +got):\n%s", diff)
				}
			})
		}
	}
}

func TestTimeoutEndsRetries(t *testing.T) {
	r := rig.New(t)
	intercept(t, r, func(http.ResponseWriter, *http.Request) bool { return r.GKE.Inject(containertest.Busy) != nil })
	err := r.Apply(t.Context(), rig.Must(r.TryPlan(rig.Pool(rig.Block("timeouts", `create = "500ms"`)))))
	if err == nil || !strings.Contains(err.Error(), "deadline exceeded") {
		t.Errorf("got the error %v", err)
	}
}

// What made the cluster busy, or the etag stale, may be someone else's change to the same block.
func TestARetryKeepsWhatChangedMeanwhile(t *testing.T) {
	for _, fault := range []containertest.Fault{containertest.Busy, containertest.NoFault} {
		r := rig.New(t)
		r.Converge(rig.Pool(""))
		var hit atomic.Bool
		intercept(t, r, func(_ http.ResponseWriter, req *http.Request) bool {
			if req.Method == http.MethodPut && !hit.Swap(true) {
				rig.Must(0, r.GKE.Set("c/p", "config.kubeletConfig.maxParallelImagePulls", "5"))
				rig.Must(0, r.GKE.Inject(fault))
			}
			return false
		})
		r.Converge(rig.Pool(rig.Block("node_config.kubelet_config", "pod_pids_limit = 2000")))
		want := `{"insecureKubeletReadonlyPortEnabled":false,"maxParallelImagePulls":5,"podPidsLimit":"2000"}`
		if diff := cmp.Diff(want, r.Held("c/p", "config.kubeletConfig")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", fault, diff)
		}
	}
}

func TestAFailedUpdateIsPlannedAgainWithoutARefresh(t *testing.T) {
	const spotPool = "name = \"b\"\ninitial_node_count = 2\nnode_config {\nspot = true\n}"
	for name, config := range map[string]string{
		"settings": rig.Block("cluster_autoscaling", "default_compute_class_enabled = true") +
			rig.Block("node_pool", "name = \"a\"\n"+rig.Block("autoscaling", "max_node_count = 2")),
		"pools": rig.Block("node_pool", spotPool),
	} {
		r, config := rig.New(t), rig.Cluster("deletion_protection = false\n"+config)
		r.Converge(rig.Cluster(rig.Block("node_pool", `name = "a"`)))
		rig.Check(t, r.GKE.Inject(containertest.NoFault, containertest.Denied))
		if err := r.Apply(t.Context(), rig.Must(r.TryPlan(config))); err == nil {
			t.Fatalf("%s: the apply succeeded", name)
		}
		if protected := r.Stored(rig.ClusterAddress, "deletion_protection"); protected != "true" {
			t.Errorf("%s: the planned values were saved", name)
		}
		r.Sent()
		r.SkipRefresh = true
		if plan, sent := r.Converge(config); plan.Changes[0].Action != driver.Update || len(sent) != 1 {
			t.Errorf("%s: the plan is to %s, and sends %v; want the one request that failed", name, plan.Changes[0].Action, sent)
		}
	}
}

// Run it with -race.
func TestAHundredPoolsInParallel(t *testing.T) {
	r := rig.New(t)
	r.Configure(r.GKE.Endpoint, true)
	var wg sync.WaitGroup
	for i := range 100 {
		wg.Go(func() {
			t.Run(fmt.Sprint(i), func(t *testing.T) {
				own := r.With(t, driver.NewWorkspace(r.Provider))
				for _, quota := range []string{"cpu_cfs_quota = false", ""} {
					config := rig.Pool(rig.Block("node_config.kubelet_config", fmt.Sprintf("pod_pids_limit = %d\n%s", 2000+i, quota)))
					own.Converge(strings.Replace(config, `name = "p"`, fmt.Sprintf(`name = "p%d"`, i), 1))
				}
				want := fmt.Sprintf(`{"insecureKubeletReadonlyPortEnabled":false,"maxParallelImagePulls":2,"podPidsLimit":"%d"}`, 2000+i)
				if held := rig.Must(r.GKE.Get(fmt.Sprintf("c/p%d", i))); !strings.Contains(string(held), `"kubeletConfig":`+want) {
					t.Errorf("GKE holds %s", held)
				}
			})
		})
	}
	wg.Wait()
}
