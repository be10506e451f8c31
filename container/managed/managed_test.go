package managed_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/managed"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

func TestRegisterRefusesAWrongAssembly(t *testing.T) {
	type pool = managed.Resource[gke.NodePool]
	type cluster = managed.Resource[gke.Cluster]
	text := &schema.Schema{Type: schema.TypeString, Optional: true}
	with := func(name string, s *schema.Schema) *schema.Resource {
		return &schema.Resource{Schema: map[string]*schema.Schema{name: s}}
	}
	inline := with("node_pool", &schema.Schema{Type: schema.TypeList, Optional: true, Computed: true, Elem: with("color", text)})
	client := provider.Client
	for want, resources := range map[string]managed.Resources{
		"needs a Client":                  {"x": pool{Table: pools}},
		"Table is empty":                  {"x": pool{Client: client}},
		"derives from container.Cluster":  {"x": cluster{Table: pools, Client: client}},
		"derives from container.NodePool": {"x": pool{Table: container.KubeletConfig(), Client: client}},
		"take container.KeepPools out":    {"x": cluster{Table: container.Must(clusters.Patch(container.KeepPools())), Client: client}},
		"which would never run":           {"x": pool{Table: pools, Client: client, Own: managed.Own[gke.NodePool]{Resource: &schema.Resource{ReadContext: schema.NoopContext}}}},
		"color would never be sent: give the resource Own.Create and Own.Update": {
			"x": pool{Table: pools, Client: client, Own: managed.Own[gke.NodePool]{Resource: with("color", text)}},
		},
		"node_pool.color is not a row": {"x": cluster{Table: clusters, Client: client, Own: managed.Own[gke.Cluster]{Resource: inline}}},
		"x: the resource is nil":       {"x": nil},
	} {
		p := new(schema.Provider)
		_, err := managed.Register(p, resources)
		expectError(t, want, err)
		expect(t, "the number of resources after an error", 0, len(p.ResourcesMap))
	}
}

// described is a cluster on v1beta1 whose description is the provider's own attribute.
func described(log *[]string, failUpdate *error) managed.Resource[beta.Cluster] {
	return managed.Resource[beta.Cluster]{Table: clusters, Client: provider.Client, Own: managed.Own[beta.Cluster]{
		Resource: &schema.Resource{Schema: map[string]*schema.Schema{"description": {Type: schema.TypeString, Optional: true}}},
		Create: func(_ context.Context, d *schema.ResourceData, _ any, create func(*beta.Cluster) error) error {
			description, _ := d.Get("description").(string)
			if description == "forgotten" {
				return nil
			}
			err := create(&beta.Cluster{Description: description})
			*log = append(*log, "created "+d.Id())
			return err
		},
		Update: func(context.Context, *schema.ResourceData, any) error { return *failUpdate },
		Read: func(_ context.Context, d *schema.ResourceData, _ any, held *beta.Cluster) error {
			return d.Set("description", held.Description)
		},
	}}
}

func TestOwnAttributes(t *testing.T) {
	var log []string
	failure := errors.New("no")
	r := rig.For(t, rig.Must(managed.Register(provider.Empty(), managed.Resources{provider.ClusterType: described(&log, &failure)})))
	expectError(t, "must call create", try(t, r, rig.Cluster(`description = "forgotten"`)))

	r.Converge(rig.Cluster("description = \"a\"\n" + block("p", "node_count = 1")))
	expect(t, "what GKE holds", `"a"`, r.Held("k", "description"))
	expect(t, "what followed the create", []string{"created " + zone + "/clusters/k"}, log)

	expectError(t, "no", try(t, r, rig.Cluster("description = \"b\"\n"+block("p", "node_count = 2"))))
	expect(t, "the writes after the provider's update failed", nil, writes(r))
	expect(t, "the state", `"a" 1`, r.Stored(rig.ClusterAddress, "description")+" "+r.Stored(rig.ClusterAddress, "node_pool.0.node_count"))
}

func TestAnInstalledResourceIsWrappedToo(t *testing.T) {
	p := rig.Provider()
	r := rig.For(t, rig.Must(managed.Register(p, managed.Resources{provider.NodePoolType: managed.Installed{Table: rig.Must(provider.Tables())[provider.NodePoolType]}})))
	r.Converge(rig.Pool(rig.Block("node_config.kubelet_config", "cpu_cfs_quota = false")))
	r.Converge(rig.Pool(""))
	expect(t, "the removed value, which only the wrapper resets", "null", r.Held("c/p", "config.kubeletConfig.cpuCfsQuota"))
}

func TestAProvidersHookSeesUnchangedPools(t *testing.T) {
	limited := func(count string) string { return "autoscaling {;max_node_count = " + count + ";}" }
	r := rig.For(t, rig.Must(managed.Register(provider.Empty(), managed.Resources{provider.ClusterType: managed.Resource[gke.Cluster]{
		Table: clusters, Client: provider.Client, Own: managed.Own[gke.Cluster]{Resource: &schema.Resource{
			CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
				first, _ := d.Get("node_pool.0.autoscaling.0.max_node_count").(int)
				if second, _ := d.Get("node_pool.1.autoscaling.0.max_node_count").(int); first+second > 10 {
					return errors.New("over the cap")
				}
				return nil
			},
		}},
	}})))
	r.Converge(rig.Cluster(block("a", limited("6")) + block("b", limited("4"))))
	expectError(t, "over the cap", try(t, r, rig.Cluster(block("a", limited("6"))+block("b", limited("8")))))
}

func TestEveryCallHasTheHeaderAndEveryWriteTheLock(t *testing.T) {
	var (
		mu     sync.Mutex
		locked string
		seen   []string
		r      *rig.Rig
	)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		mu.Lock()
		api, _, _ := strings.Cut(req.URL.Path, "/projects/")
		seen = append(seen, strings.TrimSpace(strings.Join([]string{req.Method, api, req.Header.Get("Project"), locked}, " ")))
		mu.Unlock()
		r.GKE.ServeHTTP(w, req)
	}))
	defer server.Close()
	hold := func(id string) {
		mu.Lock()
		defer mu.Unlock()
		locked = strings.TrimPrefix(id, zone)
	}
	r = rig.For(t, rig.Must(managed.Register(provider.Empty(), managed.Resources{
		provider.NodePoolType: managed.Resource[beta.NodePool]{Table: pools, Client: func(meta any) managed.Client {
			c := provider.Client(meta)
			c.Header = func(project string) http.Header { return http.Header{"Project": {project}} }
			c.Lock = func(id string) func() {
				hold(id)
				return func() { hold("") }
			}
			return c
		}},
	})))
	r.Configure(server.URL+"/v1/", true)
	for _, config := range []string{rig.Pool("node_count = 1"), rig.Pool("node_count = 2\n" + autoscaled), ""} {
		r.Converge(config)
	}
	slices.Sort(seen)
	expect(t, "the kinds of call", []string{
		"DELETE /v1beta1 p /clusters/c/nodePools/p", "GET /compute/v1 p", "GET /v1beta1 p", "POST /v1beta1 p /clusters/c/nodePools/p",
	}, slices.Compact(seen))
}

func TestOlderStatePlansNothingWithoutARefresh(t *testing.T) {
	r := start(t)
	rig.Check(t, r.Load(t.Context(), []byte(`{"resources": [{"type": "google_container_node_pool", "name": "p", "instances": [{
		"schema_version": 1, "attributes": {"id": "`+zone+`/clusters/c/nodePools/p", "project": "p", "location": "us-central1-a",
		"cluster": "c", "name": "p", "node_count": 1, "initial_node_count": 1, "node_locations": ["us-central1-a"], "node_config": [{}]}}]}]}`)))
	r.SkipRefresh = true
	expect(t, "the plan", nil, r.Pending(rig.Pool("")))
}

func TestARefreshWaitsForUpstreamsOperation(t *testing.T) {
	r := start(t)
	rig.Check(t, r.GKE.Seed([]byte(`{"name": "k", "nodePools": [{"name": "p"}]}`)))
	rig.Check(t, r.Load(t.Context(), []byte(`{"resources": [{"type": "google_container_cluster", "name": "k", "instances": [{
		"schema_version": 2, "attributes": {"id": "`+zone+`/clusters/k", "name": "k", "deletion_protection": true, "operation": "operation-1"}}]}]}`)))
	r.GKE.TakeRequests()
	rig.Check(t, try(t, r, rig.Cluster("")))
	expect(t, "the first call", "/v1/"+zone+"/operations/operation-1", r.GKE.TakeRequests()[0].Path)
	expect(t, "the operation afterwards", `""`, r.Stored(rig.ClusterAddress, "operation"))
}
