package managed_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

func TestAResizeElsewhereIsDrift(t *testing.T) {
	const twoZones = `node_count = 2;node_locations = ["us-central1-a", "us-central1-b"]`
	for name, c := range map[string]struct {
		config, cluster string
		want            []string
	}{
		"pool":            {rig.Pool(strings.ReplaceAll(twoZones, ";", "\n")), "c", []string{"p:setSize 2"}},
		"inline":          {rig.Cluster(block("other", "node_count = 5") + block("p", twoZones)), "k", []string{"p:setSize 2"}},
		"unwritten":       {rig.Pool("initial_node_count = 2"), "c", nil},
		"ignored":         {rig.Pool("node_count = 2\nignore_node_count_changes = true"), "c", nil},
		"ignored inline":  {rig.Cluster(block("p", "node_count = 2;ignore_node_count_changes = true")), "k", nil},
		"ignored for all": {rig.Cluster("ignore_node_count_changes = true\n" + block("p", "node_count = 2")), "k", nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			r.Converge(c.config)
			resizeElsewhere(t, r, c.cluster, "p", 5)
			rig.Check(t, try(t, r, c.config))
			expect(t, "the writes", c.want, writes(r))
			expect(t, "the next plan", nil, r.Pending(c.config))
		})
	}
}

func TestAnUnreadCountIsKeptWithAWarning(t *testing.T) {
	denying := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no role", http.StatusForbidden) }))
	defer denying.Close()
	for want, endpoint := range map[string]cty.Value{"no role": cty.StringVal(denying.URL), "none for Compute Engine": cty.NullVal(cty.String)} {
		r, config := start(t), rig.Pool("node_count = 2")
		r.Converge(config)
		resizeElsewhere(t, r, "c", "p", 5)
		rig.Check(t, r.Provider.Configure(t.Context(), r.Provider.Schema.Object(map[string]cty.Value{
			"project": cty.StringVal("p"), "access_token": cty.StringVal("none"),
			"container_custom_endpoint": cty.StringVal(r.GKE.Endpoint), "compute_custom_endpoint": endpoint,
		})))
		plan := rig.Must(r.TryPlan(config))
		if len(plan.Pending()) > 0 || len(plan.Warnings) != 1 || !strings.Contains(plan.Warnings[0], want) {
			t.Errorf("got %d changes and the warnings %q, want none and %q", len(plan.Pending()), plan.Warnings, want)
		}
		if slices.ContainsFunc(r.GKE.TakeRequests(), func(r containertest.Request) bool { return strings.Contains(r.Path, "compute") }) {
			t.Error("GKE's endpoint was asked for Compute Engine")
		}
	}
}

func TestNewZonesMeanNewGroups(t *testing.T) {
	r := rig.For(t, rig.Least(rig.V1, provider.NodePoolType, pools))
	r.Converge(rig.Pool(""))
	plan, _ := r.Converge(rig.Pool(`node_locations = ["us-central1-b"]`))
	expect(t, "whether the plan knows the groups", false, plan.Changes[0].Planned.GetAttr("managed_instance_group_urls").IsKnown())
}

func TestAnImportHasTheSizeAndTheGroups(t *testing.T) {
	r := start(t)
	r.Converge(rig.Cluster(block("p", "node_count = 1")))
	clear(r.State)
	resizeElsewhere(t, r, "k", "p", 4)
	r.Converge(rig.Cluster("") + "import {\nto = " + rig.ClusterAddress + "\nid = \"us-central1-a/k\"\n}\n")
	expect(t, "node_count", "4", r.Stored(rig.ClusterAddress, "node_pool.0.node_count"))
	expect(t, "the groups", strings.ReplaceAll(r.Held("k/p", "instanceGroupUrls"), "instanceGroupManagers", "instanceGroups"),
		r.Stored(rig.ClusterAddress, "node_pool.0.managed_instance_group_urls"))
}
