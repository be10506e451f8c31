// Package upjet drives the reference provider through upjet's connector for the plugin SDK.
package upjet

import (
	"context"
	"reflect"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpresource "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/crossplane/upjet/v2/pkg/terraform"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
	"github.com/gkeshim/gkeshim/testdata/bridges/suite"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestUpjet(t *testing.T) {
	for name, o := range map[string]options{
		"cached":                            {},
		"restarting":                        {restarts: true},
		"late-initialised with ignore list": {lateInitialises: true, ignores: true},
		"late-initialised":                  {lateInitialises: true},
		"late-initialised and restarting":   {lateInitialises: true, restarts: true},
	} {
		t.Run(name, func(t *testing.T) { suite.Run(t, o.open) })
	}
}

// Upjet's generated types omit an empty map, so the provider takes it for unwritten.
func TestEmptyLabelsClearNothing(t *testing.T) {
	gke := rig.New(t)
	pool := options{}.open(t, provider.NodePoolType, gke.GKE.Endpoint)
	for _, labels := range []string{`{ a = "1" }`, `{}`} {
		rig.Check(t, suite.Converge(t, pool, rig.Pool(rig.Block("node_config", "labels = "+labels))))
	}
	if got, want := gke.Held("c/p", "config.labels"), `{"a":"1"}`; got != want {
		t.Errorf("GKE holds the labels %s, want %s", got, want)
	}
}

// Upjet plans before it deletes, so a refusal at plan holds the resource until the spec is mended.
func TestARefusedSpecIsDeletedOnceMended(t *testing.T) {
	for name, c := range map[string]struct{ resourceType, valid, refused string }{
		"a range": {provider.NodePoolType, rig.Pool(""), rig.Pool(rig.Block("node_config.kubelet_config", "pod_pids_limit = 12"))},
		"a cross-field rule": {
			provider.NodePoolType, rig.Pool(""), rig.Pool(rig.Block("autoscaling", "max_node_count = 2\ntotal_max_node_count = 4")),
		},
		"a rule of Autopilot": {
			provider.ClusterType, rig.Cluster("deletion_protection = false\nenable_autopilot = true"),
			rig.Cluster("deletion_protection = false\nenable_autopilot = true\n" +
				rig.Block("cluster_autoscaling.resource_limits", "resource_type = \"cpu\"\nmaximum = 4")),
		},
	} {
		t.Run(name, func(t *testing.T) {
			gke := rig.New(t)
			bridge := options{}.open(t, c.resourceType, gke.GKE.Endpoint)
			rig.Check(t, suite.Converge(t, bridge, c.valid))
			if suite.Converge(t, bridge, c.refused) == nil {
				t.Fatal("the spec was accepted")
			}
			if bridge.Destroy() == nil {
				t.Fatal("the resource was deleted with a refused spec; update docs/bridges.md")
			}
			rig.Check(t, suite.Converge(t, bridge, c.valid))
			suite.Destroy(t, bridge, gke)
		})
	}
}

type options struct {
	// lateInitialises gives the resource Crossplane's default management policy.
	lateInitialises bool
	// ignores keeps the table's Computed paths out of late initialisation.
	ignores bool
	// restarts drops upjet's cached state before every reconcile.
	restarts bool
}

// reconciler calls upjet in the order that Crossplane's reconciler does.
type reconciler struct {
	options
	ctx      context.Context
	config   *config.Resource
	setup    terraform.SetupFn
	cache    *controller.OperationTrackerStore
	resource *managedResource
	applied  jsontree.Object
}

var ids = map[string]string{
	provider.ClusterType:  "projects/p/locations/{{ .parameters.location }}/clusters/{{ .external_name }}",
	provider.NodePoolType: "projects/p/locations/{{ .parameters.location }}/clusters/{{ .parameters.cluster }}/nodePools/{{ .external_name }}",
}

func (o options) open(t *testing.T, resourceType, endpoint string) suite.Bridge {
	p := rig.Provider()
	if diags := p.Configure(t.Context(), sdk.NewResourceConfigRaw(suite.Arguments(endpoint))); diags.HasError() {
		t.Fatal(diags)
	}
	r := &reconciler{
		options: o, ctx: t.Context(),
		config:   config.DefaultResource(resourceType, p.ResourcesMap[resourceType], nil, nil),
		resource: newManagedResource(p.ResourcesMap[resourceType]),
		setup: func(context.Context, client.Client, xpresource.Managed) (terraform.Setup, error) {
			return terraform.Setup{Meta: p.Meta()}, nil
		},
	}
	r.config.ExternalName = config.TemplatedStringAsIdentifier("name", ids[resourceType])
	r.config.ControllerReconcileVersion = r.config.Version //nolint:staticcheck // Upjet still reads it, and its generator sets it so.
	r.resource.Parameters = jsontree.Object{}
	if o.ignores {
		r.resource.ignored = rig.Must(provider.Tables())[resourceType].ComputedPaths()
	}
	policies := xpv2.ManagementPolicies{xpv2.ManagementActionAll}
	if !o.lateInitialises {
		policies = xpv2.ManagementPolicies{
			xpv2.ManagementActionObserve, xpv2.ManagementActionCreate, xpv2.ManagementActionUpdate, xpv2.ManagementActionDelete,
		}
	}
	r.resource.SetManagementPolicies(policies)
	return r
}

func (r *reconciler) observe() (managed.ExternalClient, managed.ExternalObservation, error) {
	if r.cache == nil || r.restarts {
		r.cache = controller.NewOperationStore(logging.NewNopLogger())
	}
	external, err := controller.NewTerraformPluginSDKConnector(nil, r.setup, r.config, r.cache,
		controller.WithTerraformPluginSDKLogger(logging.NewNopLogger()), controller.WithTerraformPluginSDKManagementPolicies(true),
	).Connect(r.ctx, r.resource)
	if err != nil {
		return nil, managed.ExternalObservation{}, err
	}
	seen, err := external.Observe(r.ctx, r.resource)
	return external, seen, err
}

func (r *reconciler) Apply(config jsontree.Object) (bool, error) {
	if !reflect.DeepEqual(config, r.applied) {
		meta.SetExternalName(r.resource, jsontree.Get[string](config, "name"))
		edit(r.config.TerraformResource, r.resource.Parameters, r.applied, config)
		r.applied = config
	}
	stored := r.resource.Observation
	external, seen, err := r.observe()
	switch {
	case err != nil:
	case !seen.ResourceExists:
		_, err = external.Create(r.ctx, r.resource)
		// Crossplane saves only the annotations after a creation.
		r.resource.Observation = stored
	case !seen.ResourceUpToDate:
		_, err = external.Update(r.ctx, r.resource)
	}
	return !seen.ResourceExists || !seen.ResourceUpToDate || seen.ResourceLateInitialized, err
}

// Refresh has nothing to do, since every reconcile reads the resource.
func (*reconciler) Refresh() error { return nil }

func (r *reconciler) Destroy() error {
	r.resource.SetDeletionTimestamp(new(metav1.Now()))
	external, _, err := r.observe()
	if err == nil {
		_, err = external.Delete(r.ctx, r.resource)
	}
	return err
}
