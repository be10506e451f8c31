package containertest_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

const base = "/v1/projects/p/locations/us-central1-a/"

func call(e *containertest.Emulator, method, path, body string) (int, jsontree.Node) {
	if !strings.HasPrefix(path, "/") {
		path = base + path
	}
	w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(context.Background(), method, "/", strings.NewReader(body))
	r.URL.Path = path
	e.ServeHTTP(w, r)
	return w.Code, rig.Must(jsontree.Parse(w.Body.Bytes()))
}

// started returns an emulator with the cluster "c" and its pool "p".
func started(dialects ...containertest.Dialect) *containertest.Emulator {
	e := rig.Must(containertest.New(dialects...))
	call(e, "POST", "clusters", `{"cluster": {"name": "c", "nodePools": [{"name": "p", "autoscaling": {"enabled": true, "maxNodeCount": 1}}]}}`)
	return e
}

const (
	pool     = "clusters/c/nodePools/p"
	defaults = "autoscaling.autoprovisioningNodePoolDefaults"
)

func nap(body string) string { return `{"update": {"desiredClusterAutoscaling": {` + body + `}}}` }

type refusal struct {
	method, path, body string
	status             int
	message            string
}

var refusals = []refusal{
	{"GET", "clusters/none", ``, 404, "Not found: projects/p/zones/us-central1-a/clusters/none."},
	{"GET", "/v1/projects/other/locations/us-central1-a/clusters/c", ``, 404, "Not found"},
	{"GET", "clusters/c/nodePools/none", ``, 404, `Not found: node pool "none" not found.`},
	{"GET", "operations/none", ``, 404, "operation none"},
	{"POST", pool + ":rollback", `{}`, 404, "no route"},
	{"PATCH", pool, `{}`, 404, "no route"},
	{"GET", "/v2/projects/p/locations/l/clusters", ``, 404, "no route"},
	{"POST", "clusters", `{"cluster": {"name": "c"}}`, 409, "Already exists"},
	{"POST", "clusters", `{}`, 400, "not a valid name"},
	{"POST", "clusters/c/nodePools", `{"nodePool": {"name": "p"}}`, 409, "Already exists"},
	{"PUT", pool, `{"kubeletConfig": {"cpuCFSQuota": true}}`, 400, `Unknown name "cpuCFSQuota" at 'kubeletConfig'`},
	{"PUT", pool, `{"kubeletConfig": {"cpuCfsQuota": "no"}}`, 400, "Invalid value at 'kubeletConfig.cpuCfsQuota'"},
	{"PUT", pool, `{"kubeletConfig": {"containerLogMonitorInterval": "1m"}}`, 400, "Duration"},
	{"PUT", pool, `{"kubeletConfig": {"podPidsLimit": 5}}`, 400, "podPidsLimit"},
	{"PUT", pool, `{"taints": {"taints": [null]}}`, 400, "taints.taints[0]"},
	{"PUT", pool, `{"taints": {"taints": [{"key": "a", "effect": "NEVER"}]}}`, 400, "NEVER"},
	{"PUT", pool, `{"taints": {"taints": [{"key": "a", "effect": "NO_EXECUTE"}, {"key": "a", "effect": "NO_EXECUTE"}]}}`, 400, "more than one taint"},
	{"PUT", pool, `{"labels": {"labels": {"node-role.kubernetes.io/x": ""}}}`, 400, "Applying kubernetes label is not allowed"},
	{"PUT", pool, `{"etag": "stale", "labels": {}}`, 409, "etag"},
	{"PUT", "clusters/c", `{"update": {"desiredLoggingConfig": {"componentConfig": {"enableComponents": ["ALL"]}}}}`, 400, "enableComponents[0]"},
	{"PUT", pool, `{}`, 400, "At least one of"},
	{"PUT", pool, `{"labels":`, 400, "Invalid JSON payload"},
	{"PUT", pool, `[]`, 400, "Invalid value"},
	{"PUT", "clusters/c", `{"update": {}}`, 400, "Must specify a field to update."},
	{"PUT", "clusters/c", `{"update": {"desiredClusterAutoscaling": {}, "desiredNodeKubeletConfig": {}}}`, 400, "Only one field"},
	{"PUT", "clusters/c", nap(`"enableNodeAutoprovisioning": true`), 400, "Resource limits for cpu, memory"},
	{"PUT", "clusters/c", nap(`"managedAutoscalingDisabled": true`), 400, "Unknown name"},
	{"POST", pool + ":setAutoscaling", `{"autoscaling": {"enabled": true}}`, 400, "cannot be both set to zero"},
}

func TestRefusalsChangeNothing(t *testing.T) {
	e := started()
	before := rig.Must(e.Get("c"))
	for _, c := range append(slices.Clip(refusals),
		refusal{"PUT", pool, strings.Repeat(" ", 4<<20+1), 413, "exceeds the limit"},
		refusal{"PUT", pool, strings.Repeat("[", 1<<20), 400, "max depth"},
	) {
		status, reply := call(e, c.method, c.path, c.body)
		message := jsontree.Get[string](reply, "error.message")
		if status != c.status || jsontree.Int(reply, "error.code") != int64(status) || !strings.Contains(message, c.message) {
			t.Errorf("%s %s %.80s: got %d %q, want %d %q", c.method, c.path, c.body, status, message, c.status, c.message)
		}
	}
	if diff := cmp.Diff(string(before), string(rig.Must(e.Get("c")))); diff != "" {
		t.Errorf("the cluster changed:\n%s", diff)
	}
}

func TestWrites(t *testing.T) {
	const blueGreen = `"autoprovisioningNodePoolDefaults": {"upgradeSettings": {"blueGreenSettings": {"nodePoolSoakDuration": "1.5s", "standardRolloutPolicy": {"batchPercentage": 0.123456789}}}}`
	for _, c := range []struct {
		dialect          containertest.Dialect
		path             string
		bodies           []string
		field, want, was string
	}{
		{"", pool, []string{`{"kubeletConfig": {"cpuCfsQuota": false, "cpuManagerPolicy": "", "podPidsLimit": 2048, "singleProcessOomKill": false}}`},
			"config.kubeletConfig", `{"cpuCfsQuota":false,"insecureKubeletReadonlyPortEnabled":false,"maxParallelImagePulls":3,"podPidsLimit":"2048","singleProcessOomKill":false}`, ""},
		{"", "clusters/c", []string{nap(blueGreen)}, defaults + ".upgradeSettings",
			`{"blueGreenSettings":{"nodePoolSoakDuration":"1.500s","standardRolloutPolicy":{"batchPercentage":0.12345679}},"strategy":"SURGE"}`, ""},
		{"", pool, []string{`{"diskSizeGb": "60"}`}, "config.diskSizeGb", "60", ""},
		{"", pool, []string{`{"machineType": "t2a-standard-1"}`, `{"taints": {}}`}, "config.taints.0.key", `"kubernetes.io/arch"`, ""},
		{"", "/v1beta1/projects/p/zones/us-central1-a/clusters/c", []string{nap(`"managedAutoscalingDisabled": true`)}, "autoscaling.managedAutoscalingDisabled", "true", ""},
		{containertest.BareKubelet, pool, []string{`{"kubeletConfig": {}}`}, "config.kubeletConfig.maxParallelImagePulls", "null", "3"},
		{containertest.NoImagePulls, pool, nil, "config.kubeletConfig.maxParallelImagePulls", "null", "2"},
		{containertest.OpenReadOnlyPort, pool, nil, "config.kubeletConfig.insecureKubeletReadonlyPortEnabled", "true", "false"},
		{containertest.NoLocationPolicy, pool, nil, "autoscaling.locationPolicy", "null", `"BALANCED"`},
		{containertest.NoIdleDefaults, "clusters/c", nil, defaults + ".serviceAccount", "null", `"default"`},
		{containertest.ExtraScopes, "clusters/c", nil, defaults + ".oauthScopes.6", `"https://www.googleapis.com/auth/monitoring.write"`, "null"},
		{containertest.SortedLists, "clusters/c", []string{nap(`"autoprovisioningLocations": ["b", "a"]`)}, "autoscaling.autoprovisioningLocations", `["a","b"]`, `["b","a"]`},
		{containertest.KeptSettings, "clusters/c", []string{nap(`"defaultComputeClassConfig": {"enabled": true}`), nap(``)}, "autoscaling.defaultComputeClassConfig.enabled", "true", "null"},
		{containertest.MergedDefaults, "clusters/c", []string{nap(`"autoprovisioningNodePoolDefaults": {"diskSizeGb": 20}`), nap(`"autoprovisioningNodePoolDefaults": {}`)},
			defaults + ".diskSizeGb", "20", "null"},
	} {
		outcome := func(dialects ...containertest.Dialect) string {
			e := started(dialects...)
			for _, body := range c.bodies {
				if status, reply := call(e, "PUT", c.path, body); status != http.StatusOK {
					t.Fatalf("%s: %v", body, reply)
				}
			}
			_, reply := call(e, "GET", c.path, "")
			return jsontree.Format(jsontree.At(reply, c.field))
		}
		want, got := []string{c.want}, []string{outcome()}
		if c.dialect != "" {
			want, got = []string{c.was, c.want}, append(got, outcome(c.dialect))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s %s (-want +got):\n%s", c.dialect, c.field, diff)
		}
	}
}

func TestSlowOperations(t *testing.T) {
	e := rig.Must(containertest.New(containertest.SlowOperations))
	rig.Check(t, e.Seed([]byte(`{"name": "c", "etag": "same", "nodePools": [{"name": "p", "etag": "old"}]}`)))
	_, op := call(e, "PUT", pool, `{"labels": {"labels": {"a": "1"}}}`)
	var got []string
	for range 2 {
		_, op = call(e, "GET", "operations/"+jsontree.Get[string](op, "name"), "")
		_, cluster := call(e, "GET", "clusters/c", "")
		got = append(got, fmt.Sprintln(jsontree.At(op, "status"), jsontree.At(cluster, "status"), jsontree.At(cluster, "etag"),
			jsontree.At(cluster, "nodePools.p.etag") == "old", jsontree.At(cluster, "nodePools.p.config.labels.a")))
	}
	call(e, "DELETE", pool, "")
	_, reply := call(e, "PUT", pool, `{"labels": {}}`)
	got = append(got, jsontree.Get[string](reply, "error.details.0.reason"))
	want := []string{"RUNNING RECONCILING same true <nil>\n", "DONE RUNNING same false 1\n", "CLUSTER_ALREADY_HAS_OPERATION"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestConcurrentRequests(t *testing.T) {
	e := started()
	var wg sync.WaitGroup
	for i := range 50 {
		wg.Go(func() {
			call(e, "POST", "clusters/c/nodePools", fmt.Sprintf(`{"nodePool": {"name": "n%d"}}`, i))
			call(e, "GET", "/v1/projects/p/locations/-/clusters", "")
		})
	}
	wg.Wait()
	if resources, requests := len(e.Resources()), len(e.TakeRequests()); resources != 52 || requests != 101 {
		t.Errorf("%d resources and %d requests", resources, requests)
	}
}

func clusterWithPools(n int) string {
	pools := make([]string, n)
	for i := range pools {
		pools[i] = fmt.Sprintf(`{"name": "p%d", "config": {"accelerators": [{"acceleratorType": "nvidia-l4", "acceleratorCount": 1}]}}`, i)
	}
	return `{"cluster": {"name": "k", "nodePools": [` + strings.Join(pools, ",") + `]}}`
}

func TestPoolLimit(t *testing.T) {
	_, reply := call(started(), "POST", "clusters", clusterWithPools(1001))
	if got := jsontree.Get[string](reply, "error.message"); !strings.Contains(got, "at most 1000 node pools") {
		t.Errorf("got the error %q", got)
	}
}

func BenchmarkCreateCluster(b *testing.B) {
	for _, pools := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(pools, " pools"), func(b *testing.B) {
			body := clusterWithPools(pools)
			for b.Loop() {
				if status, reply := call(rig.Must(containertest.New()), "POST", "clusters", body); status != http.StatusOK {
					b.Fatal(reply)
				}
			}
		})
	}
}

func TestControlErrors(t *testing.T) {
	e := started()
	_, dialectErr := containertest.New("fast")
	for want, err := range map[string]error{
		`unknown dialect "fast"`:                 dialectErr,
		`unknown fault "boom"`:                   e.Inject("boom"),
		`Unknown name "kubeletConf"`:             e.Set("c/p", "config.kubeletConf.cpuCfsQuota", "false"),
		"is not JSON":                            e.Set("c/p", "config.machineType", "e2-small"),
		`holds no "c/q"`:                         e.Delete("c/q"),
		"--format=json":                          e.Seed([]byte("name: c\n")),
		"not a cluster":                          e.Seed([]byte(`{"name": "p", "config": {}}`)),
		"nodePools[0]":                           e.Seed([]byte(`{"name": "d", "nodePools": [3]}`)),
		`'nodePools[0].config.diskSizeGb': "50"`: e.Seed([]byte(`{"name": "d", "nodePools": [{"name": "p", "config": {"diskSizeGb": "50"}}]}`)),
		"maxPodsPerNode': 110. GKE gives this field as a number in quotes": e.Seed([]byte(`{"name": "d", "defaultMaxPodsConstraint": {"maxPodsPerNode": 110}}`)),
		"shieldedNodes.enabled":  e.Seed([]byte(`{"name": "d", "shieldedNodes": {"enabled": "true"}}`)),
		"such a cluster already": e.Seed([]byte(`[{"name": "d"}, {"name": "d"}]`)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
}

func TestSeedAsWindowsSavesIt(t *testing.T) {
	const seed = "{\r\n\t\"description\": \"é\",\r\n\t\"name\": \"c\", \"newField\": 1\r\n}"
	utf16 := []byte{0xff, 0xfe}
	for _, r := range seed {
		utf16 = append(utf16, byte(r), 0)
	}
	for _, saved := range [][]byte{[]byte("\xef\xbb\xbf" + seed), utf16} {
		e := rig.Must(containertest.New())
		rig.Check(t, e.Seed(saved))
		if got := rig.Must(e.Get("c")); !bytes.Equal(got, []byte(`{"description":"é","name":"c","newField":1,"status":"RUNNING"}`)) {
			t.Errorf("got %s", got)
		}
	}
}

func FuzzRequest(f *testing.F) {
	for _, c := range refusals {
		f.Add(c.method, c.path, c.body)
	}
	f.Add("POST", "clusters", `{"cluster": {"name": "d", "autopilot": {"enabled": true}, "nodeConfig": {"sandboxConfig": {}, "kubeletConfig": {"reservedResourcesConfig": {}}}}}`)
	f.Add("PUT", "clusters/c", `{"update": {"desiredNodePoolId": "p", "desiredNodePoolAutoscaling": {"enabled": true, "maxNodeCount": "2"}}}`)
	f.Add("PUT", "clusters/c", `{"update": {"desiredControlPlaneEndpointsConfig": {"ipEndpointsConfig": {"enabled": false, "authorizedNetworksConfig": {"cidrBlocks": [{}]}}}}}`)
	f.Add("POST", "clusters/c:setMaintenancePolicy", `{"maintenancePolicy": {"window": {"maintenanceExclusions": {"a": {"startTime": "2030-01-01T00:00:00Z"}}}}}`)
	f.Add("DELETE", pool, ``)
	f.Fuzz(func(t *testing.T, method, path, body string) {
		if !slices.Contains([]string{"GET", "POST", "PUT", "DELETE"}, method) {
			return
		}
		e := started()
		// The body doubles as a seed, on which the next request must not trip.
		if e.Seed([]byte(body)) == nil {
			for _, resource := range e.Resources() {
				call(e, "PUT", "clusters/"+strings.Replace(resource, "/", "/nodePools/", 1), `{"taints": {}, "kubeletConfig": {}}`)
				call(e, "PUT", "clusters/"+resource, nap(``))
			}
		}
		before := rig.Must(e.Get("c/p"))
		status, reply := call(e, method, path, body)
		if after, _ := e.Get("c/p"); status != http.StatusOK && (!bytes.Equal(before, after) || jsontree.At(reply, "error.status") == nil) {
			t.Errorf("status %d with the reply %v, and the pool went from %s to %s", status, reply, before, after)
		}
	})
}
