package container_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/option"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// getCluster returns a call whose reply is body, whatever it asks for.
func getCluster(t *testing.T, body string) *gke.ProjectsLocationsClustersGetCall {
	transport := container.Transport(roundTripFunc(func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(body))}, nil
	}))
	return rig.Must(gke.NewService(t.Context(), option.WithHTTPClient(&http.Client{Transport: transport}))).Projects.Locations.Clusters.Get(clusterName)
}

func flattenAs[T any](table container.Table, reply *T) error {
	r := &schema.Resource{}
	if err := table.Install(r); err != nil {
		return err
	}
	return flatten.Resource(table, r.Data(nil), reply)
}

func TestAReplyLimitedToSomeFieldsIsNotFlattened(t *testing.T) {
	const body = `{"name": "c", "nodePools": [{"name": "p"}]}`
	for name, limit := range map[string]func(*gke.ProjectsLocationsClustersGetCall){
		"parameter": func(call *gke.ProjectsLocationsClustersGetCall) { call.Fields("name", "nodePools/name") },
		"header": func(call *gke.ProjectsLocationsClustersGetCall) {
			call.Header().Set("X-Goog-FieldMask", "name,nodePools.name")
		},
	} {
		t.Run(name, func(t *testing.T) {
			call := getCluster(t, body)
			limit(call)
			wantError(t, flattenAs(container.Cluster(), rig.Must(call.Do())), "fields=")
			wantError(t, flattenAs(container.NodePool(), rig.Must(container.Fetch(t.Context(), call.Do)).NodePools[0]), "fields=")
		})
	}
	rig.Check(t, flattenAs(container.Cluster(), rig.Must(getCluster(t, body).Fields("*").Do())))
}

// A cache may keep a reply as JSON.
func TestAFetchedReplyKeepsItsZerosThroughMarshalAndDecode(t *testing.T) {
	call := getCluster(t, `{"nodePools": [{"config": {"kubeletConfig": {"cpuCfsQuota": false}}}, {"config": {"kubeletConfig": {}}}]}`)
	var cached gke.Cluster
	rig.Check(t, container.Decode(rig.Must(json.Marshal(rig.Must(container.Fetch(t.Context(), call.Do)))), &cached))
	for i, want := range []string{"false", "true"} {
		if got := quota(cached.NodePools[i].Config.KubeletConfig); got != want {
			t.Errorf("pool %d reads cpu_cfs_quota = %s, want %s", i, got, want)
		}
	}
	// Nothing can bring back the zeros of a reply that was never restored, so the error must not suggest that way.
	_, err := flatten.Block(container.KubeletConfig(), rig.Must(call.Do()).NodePools[0].Config.KubeletConfig)
	wantError(t, err, "container.Fetch", "json.Marshal of this struct has lost its zeros")
}
