package expand_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

const (
	clusterName = "/projects/p/locations/us-central1-a/clusters/c"
	// The client has no futureSetting, and its structs cannot tell this false from absence.
	seededCluster = `{"name": "c", "nodePools": [{"name": "a", "config": {"kubeletConfig": {"cpuCfsQuota": false, "futureSetting": "7"}}}]}`
	poolEdit      = `"autoscaling": [{"max_node_count": 3}], "node_config": [{"kubelet_config": [{"pod_pids_limit": 2048}]}]`
)

// calls is a transport that notes each call, with the header that it carried.
type calls []string

func (c *calls) RoundTrip(req *http.Request) (*http.Response, error) {
	*c = append(*c, req.Method+" "+strings.Replace(req.URL.Path, clusterName, "", 1)+" "+req.Header.Get("X-Goog-User-Project"))
	return http.DefaultTransport.RoundTrip(req)
}

// calling seeds an emulator, and returns a Caller on a resource of it and the ResourceData of an edit.
func calling[T, Op any](t *testing.T, table container.Table, version, resource, edit string) (
	expand.Caller[T, Op], *schema.ResourceData, *containertest.Server, *calls,
) {
	server := rig.Must(containertest.NewServer(containertest.NewerAPI))
	t.Cleanup(server.Close)
	rig.Check(t, server.Seed([]byte(seededCluster)))
	held := decoded[T](string(rig.Must(server.Get(resource))))
	d := updating(installed(table), func(d *schema.ResourceData) error { return flatten.Resource(table, d, held) }, edit)
	made := new(calls)
	return expand.Caller[T, Op]{
		Client: &http.Client{Transport: made},
		URL:    strings.TrimSuffix(server.URL, "/") + "/" + version + clusterName + strings.Replace(resource[1:], "/", "/nodePools/", 1),
		Header: http.Header{"X-Goog-User-Project": {"payer"}},
		Wait:   func(*Op) error { *made = append(*made, "wait"); return nil },
	}, d, server, made
}

func TestCallerOnBothVersions(t *testing.T) {
	t.Run("v1", func(t *testing.T) { callerUpdatesAPool[gke.NodePool, gke.Operation](t, "v1") })
	t.Run("v1beta1", func(t *testing.T) { callerUpdatesAPool[beta.NodePool, beta.Operation](t, "v1beta1") })
}

func callerUpdatesAPool[T, Op any](t *testing.T, version string) {
	caller, d, server, made := calling[T, Op](t, container.NodePool(), version, "c/a", `{`+poolEdit+`}`)
	rig.Check(t, server.Inject(containertest.Busy))
	rig.Check(t, expand.AsError(d, caller.Update(t.Context(), container.NodePool(), d)))

	pool := " /" + version + "/nodePools/a"
	get, scale := "GET"+pool+" payer", "POST"+pool+":setAutoscaling payer"
	if diff := cmp.Diff(calls{get, scale, get, scale, "wait", get, "PUT" + pool + " payer", "wait"}, *made); diff != "" {
		t.Errorf("calls (-want +got):\n%s", diff)
	}
	held := jsontree.Format(config(string(rig.Must(server.Get("c/a")))))
	for _, want := range []string{`"cpuCfsQuota":false`, `"futureSetting":"7"`, `"podPidsLimit":"2048"`, `"maxNodeCount":3`} {
		if !strings.Contains(held, want) {
			t.Errorf("GKE lacks %s in %s", want, held)
		}
	}
}

func TestCallerUpdatesABlockFirstAndOnlyOnce(t *testing.T) {
	table := container.Must(container.Cluster().Patch(container.KeepPools()))
	r := `{"cluster_autoscaling": [{"autoscaling_profile": "OPTIMIZE_UTILIZATION"}]}`
	caller, d, _, made := calling[gke.Cluster, gke.Operation](t, table, "v1", "c", r)
	for _, step := range []struct {
		blocks []string
		want   calls
	}{
		{[]string{"node_pool_defaults"}, nil},
		{[]string{"cluster_autoscaling"}, calls{"GET /v1 payer", "PUT /v1 payer", "wait"}},
		{nil, calls{"GET /v1 payer"}},
	} {
		*made = nil
		rig.Check(t, expand.AsError(d, caller.Update(t.Context(), table, d, step.blocks...)))
		if diff := cmp.Diff(step.want, *made); diff != "" {
			t.Errorf("%v (-want +got):\n%s", step.blocks, diff)
		}
	}
}

func TestCallerReportsWhatGoesWrongAndKeepsTheState(t *testing.T) {
	type poolCaller = expand.Caller[gke.NodePool, gke.Operation]
	for _, c := range []struct {
		want   string
		fault  containertest.Fault
		blocks []string
		spoil  func(*poolCaller)
	}{
		{want: "needs both Client and Wait", spoil: func(c *poolCaller) { c.Client = nil }},
		{want: "needs both Client and Wait", spoil: func(c *poolCaller) { c.Wait = nil }},
		{want: "404", spoil: func(c *poolCaller) { c.URL += "-gone" }},
		{want: "autoscaling: EOF", spoil: func(c *poolCaller) { c.Wait = func(*gke.Operation) error { return io.EOF } }},
		{want: "autoscaling: EOF", spoil: func(c *poolCaller) {
			c.Edit = func(r expand.Request) (expand.Request, error) { return r, io.EOF }
		}},
		{want: "403", fault: containertest.Denied},
		{want: `"kubelet_config": the table has no such top-level block`, blocks: []string{"kubelet_config"}},
	} {
		caller, d, server, _ := calling[gke.NodePool, gke.Operation](t, container.NodePool(), "v1", "c/a", `{`+poolEdit+`}`)
		if c.spoil != nil {
			c.spoil(&caller)
		}
		if c.fault != "" {
			rig.Check(t, server.Inject(c.fault))
		}
		err := expand.AsError(d, caller.Update(t.Context(), container.NodePool(), d, c.blocks...))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
		if got := d.State().Attributes["autoscaling.#"]; got != "0" {
			t.Errorf("%s: the state has %s autoscaling blocks", c.want, got)
		}
	}
}

func TestWithWarningsShowsEachWarningOnce(t *testing.T) {
	warning := diag.Diagnostic{Severity: diag.Warning, Summary: "Look", Detail: "here"}
	d, other := new(schema.ResourceData), new(schema.ResourceData)
	got := expand.WithWarnings(func(d *schema.ResourceData, _ any) error {
		return errors.Join(
			expand.AsError(d, diag.Diagnostics{warning}),
			expand.AsError(other, diag.Diagnostics{{Severity: diag.Warning, Summary: "Another resource's"}}),
			expand.AsError(d, diag.Diagnostics{warning, {Summary: "Failed", Detail: "badly"}}))
	})(t.Context(), d, nil)
	if diff := cmp.Diff(diag.Diagnostics{warning, {Summary: "Failed: badly"}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
