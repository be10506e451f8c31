package containertest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// createAndWatch creates a pool as a patient client does, and lists what it sees.
func createAndWatch(e *containertest.Emulator) string {
	status, op := call(e, "POST", "clusters/c/nodePools", `{"nodePool": {"name": "q"}}`)
	if status != http.StatusOK {
		return fmt.Sprint(status, " ", jsontree.At(op, "error.errors.0.reason"), ": ", jsontree.At(op, "error.message"))
	}
	var seen []string
	for name := jsontree.Get[string](op, "name"); jsontree.At(op, "status") != "DONE" && len(seen) < 20; {
		status, op = call(e, "GET", "operations/"+name, "")
		seen = append(seen, fmt.Sprint(status))
	}
	if jsontree.At(op, "error") != nil {
		seen = append(seen, "failed")
	}
	for range 2 {
		status, held := call(e, "GET", "clusters/c/nodePools/q", "")
		seen = append(seen, strings.TrimSpace(fmt.Sprint(status, " ", jsontree.Get[string](held, "status"))))
	}
	return strings.Join(seen, ", ")
}

func TestFaults(t *testing.T) {
	for fault, want := range map[containertest.Fault]string{
		containertest.NoFault:       "200 RUNNING, 200 RUNNING",
		containertest.BusyRepairing: "400 failedPrecondition: Cluster is currently being created, deleted, updated or repaired and cannot be updated.",
		containertest.QuotaExceeded: "403 rateLimitExceeded: Quota exceeded for quota metric 'Write requests' and limit 'Write requests per minute' " +
			"of service 'container.googleapis.com' for consumer 'project_number:123456789012'.",
		containertest.OperationFails:       "200, failed, 404, 404",
		containertest.PoolInError:          "200, failed, 200 ERROR, 200 ERROR",
		containertest.PoolRunningWithError: "200 RUNNING_WITH_ERROR, 200 RUNNING_WITH_ERROR",
		containertest.PollOutage:           strings.Repeat("503, ", 8) + "200, 200 RUNNING, 200 RUNNING",
		containertest.PollNotFound:         "404, 200, 200 RUNNING, 200 RUNNING",
		containertest.PollUnauthenticated:  "401, 200, 200 RUNNING, 200 RUNNING",
		containertest.ServerError:          "503 backendError: The service is currently unavailable.",
		containertest.ClusterDegraded:      "200 RUNNING, 200 RUNNING",
		containertest.ReadFails:            "403, 200 RUNNING",
	} {
		e := started()
		rig.Check(t, e.Inject(fault))
		if diff := cmp.Diff(want, createAndWatch(e)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", fault, diff)
		}
	}
}

func TestFaultsOfACluster(t *testing.T) {
	for fault, want := range map[containertest.Fault]string{containertest.ServerError: "503 409 RUNNING", containertest.ClusterDegraded: "200 409 DEGRADED"} {
		e := started()
		rig.Check(t, e.Inject(fault))
		first, _ := call(e, "POST", "clusters", `{"cluster": {"name": "k"}}`)
		second, _ := call(e, "POST", "clusters", `{"cluster": {"name": "k"}}`)
		_, held := call(e, "GET", "clusters/k", "")
		if got := fmt.Sprint(first, second, " ", jsontree.At(held, "status")); got != want {
			t.Errorf("%s: got %q, want %q", fault, got, want)
		}
	}
}
