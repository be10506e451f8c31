package patches

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	. "github.com/gkeshim/gkeshim/container" //nolint:revive,staticcheck // The rows then read as the library's own do.
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func TestUnknownValues(t *testing.T) {
	// The cluster is new in the second plan, so its ID is not known.
	const unknown = rig.ClusterAddress + ".id"
	flex, onFlex := flexStart()
	flex.ForceNew, flex.Update = false, "flexStart"
	gpu := gpuRow(AnyOrder)[0]
	gpu.Entries.SkipIfZero = "count"
	gpu.Rules = []Rule{{Reads: []string{"type"}, Check: refuse("no b", func(v Values) bool { return v.Text("type") == "b" })}}
	s := sequence{
		block: "node_config", rows: []Field{flex, gpu, {Name: "tags", API: "tags", Type: Strings, Mode: Computed, ForceNew: true}},
		rules: []Rule{{Reads: []string{"labels"}, Check: refuse("labels need flex-start", func(v Values) bool { return v.Written("labels") && !v.In(onFlex) })}},
	}
	r := s.rig(t)
	r.Converge(rig.Pool(rig.Block(s.block, `tags = ["a"]`)))
	for write, want := range map[string]string{
		"labels = { a = 1 }\nflex_start = false":                      "labels need flex-start",
		"labels = { a = 1 }\nflex_start = " + unknown + ` != ""`:      "update",
		rig.Block("gpu", "type = \"b\"\ncount = 0"):                   "no-op",
		rig.Block("gpu", "type = \"b\"\ncount = length("+unknown+")"): "no b",
		"tags = [" + unknown + "]":                                    "replace",
		`tags = split(",", ` + unknown + ")":                          "replace",
	} {
		plan, err := r.TryPlan(rig.Cluster("") + rig.Pool(rig.Block(s.block, write+"\n")))
		got := fmt.Sprint(err)
		for _, c := range plan.Changes {
			if err == nil && c.Address == rig.PoolAddress {
				got = string(c.Action)
			}
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", write, got, want)
		}
	}
}

// A bridge passes no raw state, so the plan is read from ResourceData, which has no unknown values.
func TestAnUnknownListReplacesUnderABridge(t *testing.T) {
	r := &schema.Resource{}
	table := rig.Must(NodePool().Patch(Add("", Field{Name: "zones", API: "locations", Type: Strings, Mode: Computed, ForceNew: true})))
	rig.Check(t, table.Install(r))
	attributes := rig.Must(schema.JSONMapToStateValue(map[string]any{}, r.CoreConfigSchema())).AsValueMap()
	attributes["zones"] = cty.UnknownVal(cty.List(cty.String))
	config := cty.ObjectVal(attributes)
	state := &terraform.InstanceState{ID: "p", Attributes: map[string]string{"zones.#": "1", "zones.0": "a"}, RawConfig: config}

	diff := rig.Must(r.Diff(t.Context(), state, terraform.NewResourceConfigShimmed(config, r.CoreConfigSchema()), nil))
	if !diff.RequiresNew() {
		t.Errorf("want a replacement, got the diff %#v", diff)
	}
}

func TestAPlanShowsADefaultThatANewBlockWrites(t *testing.T) {
	s := sequence{block: "node_config", rows: []Field{{Name: "linux", API: "linuxNodeConfig", Type: Block, Update: "linuxNodeConfig", Fields: []Field{
		{Name: "time_zone", API: "timeZone", Type: String, Default: cty.StringVal("UTC")}, {Name: "sysctls", API: "sysctls", Type: Map},
	}}}}
	r := s.rig(t)
	r.Converge(rig.Pool(""))
	pending := r.Pending(rig.Pool(rig.Block("node_config.linux", "time_zone = \"UTC\"\nsysctls = { a = 1 }")))
	if want := `node_config.0.linux.0.time_zone: null -> "UTC"`; !slices.Contains(pending, want) {
		t.Errorf("the plan is %q, which lacks %q", pending, want)
	}
}
