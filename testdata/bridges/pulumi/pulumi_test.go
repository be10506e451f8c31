// Package pulumi drives the reference provider through Pulumi's Terraform bridge.
package pulumi

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	sdkv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
	"github.com/gkeshim/gkeshim/testdata/bridges/suite"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestPulumi(t *testing.T) {
	for name, refreshes := range map[string]bool{"up": false, "up --refresh": true} {
		t.Run(name, func(t *testing.T) {
			var except []string
			if refreshes {
				except = []string{"a removed false is reset"} // see TestARefreshTurnsAValueIntoTheDefault
			}
			suite.Run(t, func(t *testing.T, resourceType, endpoint string) suite.Bridge {
				e := open(t, resourceType, endpoint)
				e.refreshes = refreshes
				return e
			}, except...)
		})
	}
}

// A refresh drops Pulumi's note of which inputs were defaults. It then fills in the old value
// of any removed attribute that has a Default in the schema, so the provider sees it as written.
func TestARefreshTurnsAValueIntoTheDefault(t *testing.T) {
	pool := open(t, provider.NodePoolType, rig.New(t).GKE.Endpoint)
	pool.refreshes = true
	for _, body := range []string{"auto_upgrade = false", ""} {
		rig.Check(t, suite.Converge(t, pool, rig.Pool(rig.Block("management", "auto_repair = true\n"+body))))
	}
	if got := jsontree.At(pool.inputs.AsMap(), "management.autoUpgrade"); got != false {
		t.Errorf("Pulumi passes %v for the removed attribute; if that is true, the suite needs no exception", got)
	}
}

func TestEmptyLabelsClear(t *testing.T) {
	gke := rig.New(t)
	pool := open(t, provider.NodePoolType, gke.GKE.Endpoint)
	rig.Check(t, suite.Converge(t, pool, rig.Pool(rig.Block("node_config", `labels = { a = "1" }`))))
	rig.Check(t, suite.Converge(t, pool, rig.Pool(rig.Block("node_config", `labels = {}`))))
	if got := gke.Held("c/p", "config.labels"); got != "null" {
		t.Errorf("GKE still holds the labels %s", got)
	}
}

// After a creation the SDK stores null for any unwritten map that is not Computed.
// The block's first update plans {} instead, which Pulumi shows as an addition.
// A refresh or that update ends it.
func TestAPreviewShowsOnlyTheChange(t *testing.T) {
	for name, c := range map[string]struct {
		refreshes bool
		limits    []int
	}{
		"after a refresh": {true, []int{2000, 3000}},
		"after an update": {false, []int{2000, 3000, 4000}},
	} {
		t.Run(name, func(t *testing.T) {
			pool := open(t, provider.NodePoolType, rig.New(t).GKE.Endpoint)
			pool.refreshes = c.refreshes
			for _, limit := range c.limits {
				rig.Check(t, suite.Converge(t, pool, rig.Pool(rig.Block("node_config.kubelet_config", fmt.Sprint("pod_pids_limit = ", limit)))))
			}
			if diff := cmp.Diff([]string{"nodeConfig.kubeletConfig.podPidsLimit"}, slices.Sorted(maps.Keys(pool.shown))); diff != "" {
				t.Errorf("the preview (-want +got):\n%s", diff)
			}
		})
	}
}

const (
	token = "gkeshim:index:Resource"
	urn   = "urn:pulumi:test::test::" + token + "::it"
)

// engine calls the bridge in the order that Pulumi's engine does. The bridge
// runs in this process and has no host, so no CLI or plugin is involved.
type engine struct {
	t         *testing.T
	server    rpc.ResourceProviderServer
	bridged   shim.Provider
	schema    shim.SchemaMap
	refreshes bool

	id              string
	inputs, outputs *structpb.Struct
	// shown is the detailed diff of the last preview that had changes.
	shown map[string]*rpc.PropertyDiff
}

func open(t *testing.T, resourceType, endpoint string) *engine {
	p := sdkv2.NewProvider(rig.Provider())
	info := tfbridge.ProviderInfo{P: p, Name: "google", Resources: map[string]*tfbridge.ResourceInfo{resourceType: {Tok: token}}}
	e := &engine{
		t: t, bridged: p, schema: p.ResourcesMap().Get(resourceType).Schema(),
		server: tfbridge.NewProvider(t.Context(), nil, "gkeshim", "0.0.0", p, info, nil),
	}
	_, err := e.server.Configure(t.Context(), &rpc.ConfigureRequest{Args: e.properties(p.Schema(), suite.Arguments(endpoint))})
	rig.Check(t, err)
	return e
}

// properties gives attributes the names and shapes that a Pulumi program uses.
func (e *engine) properties(schema shim.SchemaMap, attributes jsontree.Object) *structpb.Struct {
	properties := tfbridge.MakeTerraformOutputs(e.t.Context(), e.bridged, attributes, schema, nil, nil, false)
	return rig.Must(plugin.MarshalProperties(properties, plugin.MarshalOptions{}))
}

// Apply returns the errors of the preview. A later error fails the test.
func (e *engine) Apply(config jsontree.Object) (bool, error) {
	if e.refreshes {
		rig.Check(e.t, e.Refresh())
	}
	checked, err := e.server.Check(e.t.Context(), &rpc.CheckRequest{Urn: urn, Olds: e.inputs, News: e.properties(e.schema, config)})
	for _, failure := range checked.GetFailures() {
		err = errors.Join(err, fmt.Errorf("%s: %s", failure.Property, failure.Reason))
	}
	if err != nil {
		return false, err
	}
	if e.id != "" {
		diff, err := e.server.Diff(e.t.Context(), &rpc.DiffRequest{Urn: urn, Id: e.id, Olds: e.outputs, OldInputs: e.inputs, News: checked.Inputs})
		if err != nil {
			return false, err
		}
		if diff.Changes == rpc.DiffResponse_DIFF_NONE {
			e.inputs = checked.Inputs
			return false, nil
		}
		if e.shown = diff.DetailedDiff; len(diff.Replaces) > 0 {
			e.t.Fatalf("the preview replaces the resource: %v", e.shown)
		}
	}
	if _, _, err := e.write(checked.Inputs, true); err != nil {
		return false, err
	}
	if e.id, e.outputs, err = e.write(checked.Inputs, false); err != nil {
		e.t.Fatalf("the preview passed, and then: %v", err)
	}
	e.inputs = checked.Inputs
	return true, nil
}

func (e *engine) write(inputs *structpb.Struct, preview bool) (id string, outputs *structpb.Struct, err error) {
	if e.id == "" {
		created, err := e.server.Create(e.t.Context(), &rpc.CreateRequest{Urn: urn, Properties: inputs, Preview: preview})
		return created.GetId(), created.GetProperties(), err
	}
	updated, err := e.server.Update(e.t.Context(), &rpc.UpdateRequest{
		Urn: urn, Id: e.id, Olds: e.outputs, OldInputs: e.inputs, News: inputs, Preview: preview,
	})
	return e.id, updated.GetProperties(), err
}

func (e *engine) Refresh() error {
	if e.id == "" {
		return nil
	}
	read, err := e.server.Read(e.t.Context(), &rpc.ReadRequest{Urn: urn, Id: e.id, Properties: e.outputs, Inputs: e.inputs})
	e.id, e.inputs, e.outputs = read.GetId(), read.GetInputs(), read.GetProperties()
	return err
}

func (e *engine) Destroy() error {
	_, err := e.server.Delete(e.t.Context(), &rpc.DeleteRequest{Urn: urn, Id: e.id, Properties: e.outputs, OldInputs: e.inputs})
	return err
}
