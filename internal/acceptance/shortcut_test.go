package acceptance

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/managed"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// reading is a provider of clusters with a Read of its own.
type reading struct {
	*rig.Rig
	server, sdk tfprotov5.ProviderServer
	// saw has the first pool's name and disk size, as the last Read saw them.
	saw string
}

func newReading(t *testing.T, ignoresPoolRows bool) *reading {
	t.Helper()
	r, p := new(reading), provider.Empty()
	r.server = rig.Must(managed.Register(p, managed.Resources{provider.ClusterType: managed.Resource[gke.Cluster]{
		Table: rig.Must(container.Cluster().Patch(container.AddPoolRows())), Client: provider.Client,
		Own: managed.Own[gke.Cluster]{IgnoresPoolRows: ignoresPoolRows, Read: func(_ context.Context, d *schema.ResourceData, _ any, _ *gke.Cluster) error {
			r.saw = fmt.Sprintln(d.Get("node_pool.0.name"), d.Get("node_pool.0.node_config.0.disk_size_gb"))
			return nil
		}},
	}}))
	r.Rig, r.sdk = rig.For(t, r.server), p.GRPCProvider()
	return r
}

// outcome is an answer of the provider's, to the byte, and in a form that makes a readable diff.
type outcome struct {
	Leaves           map[string]string
	Packed, Private  []byte
	DiagnosticsCount int
}

func (r *reading) outcome(state *tfprotov5.DynamicValue, private []byte, diagnostics []*tfprotov5.Diagnostic) outcome {
	o := outcome{Private: private, DiagnosticsCount: len(diagnostics)}
	if state != nil {
		o.Packed, o.Leaves = state.MsgPack, jsontree.Leaves(rig.Must(jsontree.Parse(r.stateJSON(state.MsgPack))))
	}
	return o
}

func (r *reading) stateType() cty.Type { return r.Provider.Resources[provider.ClusterType].Type }

func (r *reading) stateJSON(packed []byte) []byte {
	return rig.Must(ctyjson.Marshal(rig.Must(msgpack.Unmarshal(packed, r.stateType())), r.stateType()))
}

func (r *reading) upgrade(t *testing.T, server tfprotov5.ProviderServer, version int64, attributes string) outcome {
	resp := rig.Must(server.UpgradeResourceState(t.Context(), &tfprotov5.UpgradeResourceStateRequest{
		TypeName: provider.ClusterType, Version: version, RawState: &tfprotov5.RawState{JSON: []byte(attributes)},
	}))
	return r.outcome(resp.UpgradedState, nil, resp.Diagnostics)
}

func (r *reading) refresh(t *testing.T, prior outcome) outcome {
	resp := rig.Must(r.server.ReadResource(t.Context(), &tfprotov5.ReadResourceRequest{
		TypeName: provider.ClusterType, CurrentState: &tfprotov5.DynamicValue{MsgPack: prior.Packed}, Private: prior.Private,
	}))
	return r.outcome(resp.NewState, resp.Private, resp.Diagnostics)
}

// oddPools has a value of each type, with those that the SDK's flat state treats specially.
var oddPools = poolBlock("a", `node_count = 1
node_locations = ["us-central1-b", "us-central1-a"]
network_config { enable_private_nodes = false }
upgrade_settings {
  strategy = "BLUE_GREEN"
  blue_green_settings {
    standard_rollout_policy { batch_percentage = 0.1 }
  }
}
node_config {
  disk_size_gb = 30
  labels       = { "example.com/team" = "a", empty = "" }
  taint {
    key    = "k"
    value  = ""
    effect = "NO_SCHEDULE"
  }
  kubelet_config { cpu_cfs_quota = false }
  linux_node_config {}
}`) + poolBlock("b", "") + poolBlock("c", "")

func TestARefreshAroundTheSDKGivesTheSameState(t *testing.T) {
	around, through := newReading(t, true), newReading(t, false)
	// same refreshes twice, since the first refresh of a foreign state changes what the second starts from.
	same := func(t *testing.T, state outcome) {
		t.Helper()
		for round := range 2 {
			got := around.refresh(t, state)
			if state = through.refresh(t, state); !cmp.Equal(state, got) {
				t.Fatalf("refresh %d (-through +around):\n%s", round+1, cmp.Diff(state, got))
			}
		}
	}
	use := func(held *rig.Rig) {
		around.Configure(held.GKE.Endpoint, true)
		through.Configure(held.GKE.Endpoint, true)
	}
	for _, entry := range rig.Must(os.ReadDir(statesFolder)) {
		t.Run(entry.Name(), func(t *testing.T) {
			held, state, _ := frozen(t, entry.Name())
			use(held)
			for _, resource := range jsontree.Get[jsontree.List](rig.Must(jsontree.Parse(state)), "resources") {
				if saved := jsontree.At(resource, "instances.0"); jsontree.Get[string](resource, "type") == provider.ClusterType {
					same(t, through.upgrade(t, through.sdk, jsontree.Int(saved, "schema_version"), jsontree.Format(jsontree.At(saved, "attributes"))))
					// An import takes in the pools that have resources of their own too.
					same(t, through.upgrade(t, through.sdk, 2, `{"id": `+jsontree.Format(jsontree.At(saved, "attributes.id"))+`}`))
				}
			}
		})
	}

	use(through.Rig)
	through.Converge(rig.Cluster(oddPools))
	const private = ".network_config.0.enable_private_nodes"
	if got := through.Stored(rig.ClusterAddress, "node_pool.0"+private) + " " + through.Stored(rig.ClusterAddress, "node_pool.1"+private); got != "false null" {
		t.Errorf("a written flag and an absent one are stored as %s, want false and null", got)
	}
	applied := through.State[rig.ClusterAddress]
	state := outcome{Packed: rig.Must(msgpack.Marshal(applied.Value, through.stateType())), Private: applied.Private}
	same(t, state)
	if want := "a 0\na 30\n"; around.saw+through.saw != want {
		t.Errorf("the provider's Read saw %q, want %q", around.saw+through.saw, want)
	}
	through.Converge(rig.Cluster(poolBlock("c", rig.Block("node_config", `tags = ["drift"]`)) + poolBlock("d", "")))
	same(t, state)
	use(rig.New(t)) // where the cluster is gone
	same(t, state)
}

func TestAnUpgradeAroundTheSDKGivesTheSameState(t *testing.T) {
	r := newReading(t, true)
	r.Converge(rig.Cluster(oddPools))
	current := string(rig.Must(ctyjson.Marshal(r.State[rig.ClusterAddress].Value, r.stateType())))
	const size, labels, taints = `"disk_size_gb":30`, `"labels":{}`, `"taint":[]`
	edits := map[string][2]string{
		"as it is":                {size, size},
		"a missing attribute":     {size + ",", ""},
		"an extra attribute":      {size, size + `,"gone":1`},
		"a renamed attribute":     {size, `"gone":30`},
		"a null":                  {size, `"disk_size_gb":null`},
		"a number as text":        {size, `"disk_size_gb":"30"`},
		"a number too large":      {size, `"disk_size_gb":9007199254740993`},
		"a large number":          {size, `"disk_size_gb":100000000000000000000000`},
		"a number out of range":   {size, `"disk_size_gb":1e999`},
		"an exponent":             {size, `"disk_size_gb":3e1`},
		"a long fraction":         {size, `"disk_size_gb":0.10000000000000000001`},
		"a negative zero":         {size, `"disk_size_gb":-0`},
		"a wrong type":            {size, `"disk_size_gb":[]`},
		"a null map":              {labels, `"labels":null`},
		"odd entries":             {labels, `"labels":{"a":null,"e\u0301":"e\u0301"}`},
		"an entry to convert":     {labels, `"labels":{"a":1,"b":true}`},
		"a null list of blocks":   {taints, `"taint":null`},
		"a null block":            {taints, `"taint":[null]`},
		"a repeat in a set":       {`"node_locations":[`, `"node_locations":["us-central1-a",`},
		"text after the document": {current, current + "}"},
		"no document":             {current, ""},
		"a null document":         {current, "null"},
	}
	for name, edit := range edits {
		if !strings.Contains(current, edit[0]) {
			t.Fatalf("%s: the state lacks %s", name, edit[0])
		}
		attributes := strings.Replace(current, edit[0], edit[1], 1)
		if diff := cmp.Diff(r.upgrade(t, r.sdk, 2, attributes), r.upgrade(t, r.server, 2, attributes)); diff != "" {
			t.Errorf("%s (-sdk +wrapper):\n%s", name, diff)
		}
	}
	older := strings.Replace(current, `"deletion_protection":true`, `"deletion_protection":null`, 1)
	want := r.upgrade(t, r.sdk, 1, older)
	if diff := cmp.Diff(want, r.upgrade(t, r.server, 1, older)); diff != "" || cmp.Equal(want, r.upgrade(t, r.sdk, 2, older)) {
		t.Errorf("an older version must go through the upgraders (-sdk +wrapper):\n%s", diff)
	}
}
