package acceptance

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/option"
	"google.golang.org/grpc"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// Each test here puts a provider together wrongly, and requires an error that names the remedy.

const seededCluster = "projects/p/locations/us-central1-a/clusters/c"

// handmade is a pool resource with callbacks of its own, which use a table.
type handmade struct {
	*schema.Resource
	api *gke.Service
}

func newHandmade(t *testing.T, table container.Table) handmade {
	api := rig.Must(gke.NewService(t.Context(), option.WithHTTPClient(&http.Client{Transport: container.Transport(nil)})))
	pools, text := api.Projects.Locations.Clusters.NodePools, &schema.Schema{Type: schema.TypeString, Optional: true}
	get := func() (*gke.NodePool, error) { return pools.Get(seededCluster + "/nodePools/p").Do() }
	read := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		return diag.FromErr(flatten.Resource(table, d, rig.Must(get())))
	}
	return handmade{&schema.Resource{
		Schema: map[string]*schema.Schema{"name": text, "cluster": text, "location": text},
		CreateContext: func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			pool := &gke.NodePool{Name: "p"}
			err := expand.Create(table, d, "", pool)
			if err == nil {
				_, err = pools.Create(seededCluster, &gke.CreateNodePoolRequest{NodePool: pool}).Do()
			}
			if err != nil {
				return diag.FromErr(err)
			}
			d.SetId("p")
			return read(ctx, d, nil)
		},
		ReadContext: read,
		UpdateContext: func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return expand.Update(ctx, table, d, get, func(r expand.Request) error { return r.Send(ctx, api, seededCluster) })
		},
		DeleteContext: schema.NoopContext,
	}, api}
}

func (h handmade) server() *schema.GRPCProviderServer {
	return schema.NewGRPCProviderServer(&schema.Provider{ResourcesMap: map[string]*schema.Resource{provider.NodePoolType: h.Resource}})
}

func (h handmade) start(t *testing.T, server tfprotov5.ProviderServer) *rig.Rig {
	r := rig.For(t, server)
	h.api.BasePath = r.GKE.URL
	return r
}

func wrapPool(server tfprotov5.ProviderServer, table container.Table) (tfprotov5.ProviderServer, error) {
	return container.Wrap(server, map[string]container.Table{provider.NodePoolType: table}, container.ServerOptions{})
}

func planAndApply(ctx context.Context, r *rig.Rig, config string) (warnings string, err error) {
	plan, err := r.TryPlan(config)
	if err == nil {
		err = r.Apply(ctx, plan)
	}
	return strings.Join(plan.Warnings, "\n"), err
}

func requireRemedy(t *testing.T, err error, remedy string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), remedy) {
		t.Errorf("got the error %v, want %q", err, remedy)
	}
}

func withRows(names ...string) container.Table {
	return rig.Must(container.NodePool().Patch(container.AddPoolRows(names...)))
}

func TestTwoTablesForOneResource(t *testing.T) {
	small, wide := container.NodePool(), withRows("service_account")
	for name, c := range map[string]struct {
		installed, used container.Table
		wrapped         *container.Table
	}{
		"a smaller one is expanded": {wide, small, nil},
		"a wider one is expanded":   {small, wide, nil},
		"a smaller one is wrapped":  {wide, wide, &small},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHandmade(t, c.used)
			c.installed.MustInstall(h.Resource)
			var server tfprotov5.ProviderServer = h.server()
			if c.wrapped != nil {
				server = rig.Must(wrapPool(server, *c.wrapped))
			}
			r := h.start(t, server)
			_, err := planAndApply(t.Context(), r, rig.Pool(""))
			requireRemedy(t, err, "name one table")
			if sent := r.Sent(); sent != nil {
				t.Errorf("sent %v", sent)
			}
		})
	}
	// A table that is built twice is one table.
	h := newHandmade(t, withRows("tags", "spot"))
	withRows("spot", "tags").MustInstall(h.Resource)
	h.start(t, h.server()).Converge(rig.Pool(""))
}

func TestCustomizeDiffAssignedAfterInstall(t *testing.T) {
	tagged := func(name string) string { return rig.Pool(rig.Block("node_config", `metadata = {team = "`+name+`"}`)) }
	table := withRows("metadata")
	h := newHandmade(t, table)
	table.MustInstall(h.Resource).CustomizeDiff = func(context.Context, *schema.ResourceDiff, any) error { return nil }

	r := h.start(t, h.server())
	r.Converge(tagged("a"))
	_, err := planAndApply(t.Context(), r, tagged("b"))
	requireRemedy(t, err, "set CustomizeDiff before Install")

	r = h.start(t, rig.Must(wrapPool(h.server(), table)))
	r.Converge(tagged("a"))
	if pending := r.Pending(tagged("b")); !strings.HasPrefix(pending[0], "replace") {
		t.Errorf("behind the wrapper the plan is %q", pending)
	}
}

func TestCreateInPlaceOfNew(t *testing.T) {
	table := withRows("guest_accelerator")
	h := newHandmade(t, table)
	table.MustInstall(h.Resource)
	r := h.start(t, h.server())
	// GKE taints a GPU pool only beside one without GPUs.
	rig.Must(h.api.Projects.Locations.Clusters.NodePools.Create(seededCluster, &gke.CreateNodePoolRequest{NodePool: &gke.NodePool{Name: "plain"}}).Do())
	_, err := planAndApply(t.Context(), r, rig.Pool(rig.Block("node_config",
		rig.Block("guest_accelerator", "type = \"nvidia-l4\"\ncount = 1")+
			rig.Block("taint", "key = \"nvidia.com/gpu\"\nvalue = \"present\"\neffect = \"NO_SCHEDULE\""))))
	requireRemedy(t, err, "creates with expand.New")
}

func TestCreateOutsideACallback(t *testing.T) {
	table := withRows("machine_type")
	resource := table.MustInstall(new(schema.Resource))
	filled := resource.Data(nil)
	rig.Check(t, filled.Set("node_config", []any{map[string]any{"machine_type": "e2-small"}}))
	stored := resource.Data(&terraform.InstanceState{ID: "p", Attributes: map[string]string{"node_config.#": "1", "node_config.0.machine_type": "e2-small"}})
	for _, d := range []*schema.ResourceData{filled, stored} {
		requireRemedy(t, expand.Create(table, d, "", new(gke.NodePool)), "use expand.FromValue")
	}
}

// byTerraform is a server whose calls look as they do when Terraform makes them over gRPC.
type byTerraform struct{ tfprotov5.ProviderServer }

type stream struct{ grpc.ServerTransportStream }

func (stream) Method() string { return "/tfplugin5.Provider/PlanResourceChange" }

func overGRPC(ctx context.Context) context.Context {
	return grpc.NewContextWithServerTransportStream(ctx, stream{})
}

func (s byTerraform) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	return s.ProviderServer.PlanResourceChange(overGRPC(ctx), req)
}

func TestTheWrapperIsLeftOut(t *testing.T) {
	t.Run("of managed resources", func(t *testing.T) {
		_, err := rig.For(t, byTerraform{rig.Provider().GRPCProvider()}).TryPlan(rig.Pool(""))
		requireRemedy(t, err, "the server that managed.Register returned")
		rig.For(t, byTerraform{rig.Must(provider.New())}).Converge(rig.Pool(""))
	})
	t.Run("when a pool is deleted", func(t *testing.T) {
		p := rig.Provider()
		cluster := p.ResourcesMap[provider.ClusterType]
		cluster.CustomizeDiff = nil // leaves what the table alone gives
		rig.Must(provider.Tables())[provider.ClusterType].MustInstall(cluster)
		r, a := rig.For(t, byTerraform{p.GRPCProvider()}), rig.Block("node_pool", `name = "a"`)
		r.Converge(rig.Cluster(a + rig.Block("node_pool", `name = "b"`)))
		_, err := r.TryPlan(rig.Cluster(a))
		requireRemedy(t, err, `node pool "b" would be deleted, and this provider cannot show that in a plan: it must serve the result of container.Wrap`)
	})
	t.Run("when an update fails", func(t *testing.T) {
		table := withRows("node_locations")
		h := newHandmade(t, table)
		table.MustInstall(h.Resource)
		r := h.start(t, h.server())
		r.Converge(rig.Pool(""))
		rig.Check(t, r.GKE.Inject(containertest.Denied))
		warnings, err := planAndApply(overGRPC(t.Context()), r, rig.Pool(`node_locations = ["us-central1-b"]`))
		if err == nil || !strings.Contains(warnings, "container.Wrap") {
			t.Errorf("got the error %v and the warnings %q", err, warnings)
		}
	})
}

func TestWrapIsGivenTheWrongThing(t *testing.T) {
	h := newHandmade(t, container.NodePool())
	container.NodePool().MustInstall(h.Resource)
	_, err := container.Wrap(h.server(), map[string]container.Table{"google_container_nodepool": container.NodePool()}, container.ServerOptions{})
	requireRemedy(t, err, "no such resource type")
	_, err = wrapPool(struct{ tfprotov5.ProviderServer }{h.server()}, container.NodePool())
	requireRemedy(t, err, "give that to any mux")
}

func TestARowReplacesABlockWithOtherAttributes(t *testing.T) {
	own := &schema.Resource{Schema: map[string]*schema.Schema{"cooldown": {Type: schema.TypeInt, Optional: true}}}
	err := container.NodePool().Install(&schema.Resource{Schema: map[string]*schema.Schema{"autoscaling": {Type: schema.TypeList, Optional: true, Elem: own}}})
	requireRemedy(t, err, "autoscaling.cooldown would be lost")
}

func TestANestedRouteThatDoesNotExist(t *testing.T) {
	for remedy, edit := range map[string]func(*container.Field){
		"noSuchField": func(f *container.Field) { f.Update = "noSuchField" },
		"nodePools.noSuchCall": func(f *container.Field) {
			f.Update, f.Request.Call = "kubeletConfig.podPidsLimit", "nodePools.noSuchCall"
		},
	} {
		table, err := container.NodePool().Patch(container.Edit("kubelet_config.pod_pids_limit", edit))
		if err == nil {
			err = container.Fit[gke.NodePool](table)
		}
		requireRemedy(t, err, remedy)
	}
}
