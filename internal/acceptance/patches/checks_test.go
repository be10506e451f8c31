package patches

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	. "github.com/gkeshim/gkeshim/container" //nolint:revive,staticcheck // The rows then read as the library's own do.
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// refuse returns a Rule's Check that fails with the message when wrong is true.
func refuse(message string, wrong func(Values) bool) func(Values) error {
	return func(v Values) error {
		if wrong(v) {
			return errors.New(message)
		}
		return nil
	}
}

func flexStart() (Field, Place) {
	return Field{Name: "flex_start", API: "flexStart", Type: Bool, ForceNew: true},
		Place{Name: "flex-start pools", Flags: map[string]string{"flex_start": "flexStart"}}
}

func TestChecksAndRules(t *testing.T) {
	tags := Field{Name: "tags", API: "tags", Type: Strings, Update: "tags.tags"}
	disk := Field{Name: "disk", API: "diskSizeGb", Type: Int, Mode: Computed, Update: "diskSizeGb"}
	flex, onFlex := flexStart()
	run(t, []sequence{
		{
			name: "map keys", block: "node_config",
			rows: []Field{{Name: "sysctls", API: "linuxNodeConfig.sysctls", Type: Map, Update: "linuxNodeConfig", Check: Check{}.WithKeys(Enum("a"))}},
			steps: []step{
				{write: `sysctls = { b = 1 }`, refused: `sysctls is "b"; it must be one of "a"`},
				{write: `sysctls = { a = 1 }`, want: `create {"config":{"linuxNodeConfig":{"sysctls":{"a":"1"}}}}`},
			},
		},
		{
			name: "entries of a set", block: "node_config",
			rows:  []Field{{Name: "tags", API: "tags", Type: Strings, Update: "tags.tags", Entries: Entries{Order: AsSet}, Check: Enum("a")}},
			steps: []step{{write: `tags = ["a", "b"]`, refused: `is "b"; it must be one of "a"`}},
		},
		{
			name: "a list", block: "node_config", rows: []Field{tags},
			rules: []Rule{{Reads: []string{"tags"}, Warn: true, Check: refuse("ssh is open", func(v Values) bool { return slices.Contains(v.Strings("tags"), "ssh") })}},
			steps: []step{
				{write: `tags = ["web"]`, want: `create {"config":{"tags":["web"]}}`},
				{write: `tags = ["web", "ssh"]`, warns: "ssh is open", want: `{"tags":{"tags":["web","ssh"]}}`},
			},
		},
		{
			name: "repeated blocks", block: "node_config", rows: gpuRow(AnyOrder),
			rules: []Rule{{Reads: []string{"gpu"}, Check: refuse("no b", func(v Values) bool {
				return slices.ContainsFunc(v.Blocks("gpu"), func(gpu Values) bool { return gpu.Text("type") == "b" })
			})}},
			steps: []step{
				{write: gpus("a", "b"), refused: "node_config.0: no b"},
				{write: gpus("a"), want: `create {"config":` + accelerators("a") + `}`},
			},
		},
		{
			name:  "a float",
			rows:  []Field{{Name: "batch", API: "upgradeSettings.blueGreenSettings.standardRolloutPolicy.batchPercentage", Type: Float, Update: "upgradeSettings"}},
			rules: []Rule{{Reads: []string{"batch"}, Check: refuse("over half", func(v Values) bool { return v.Float("batch") > 0.5 })}},
			steps: []step{{write: `batch = 0.51`, refused: "over half"}, {want: `create {}`}},
		},
		{
			name: "the prior value", block: "node_config", rows: []Field{disk},
			rules: []Rule{
				{Reads: []string{"disk"}, AtPlan: true, Check: refuse("cannot shrink", func(v Values) bool { return v.Changed("disk") && v.Int("disk") < v.Prior().Int("disk") })},
				{Reads: []string{"disk"}, AtPlan: true, Check: refuse("starts small", func(v Values) bool { return v.Creating() && v.Int("disk") > 50 })},
			},
			steps: []step{
				{write: `disk = 60`, refused: "starts small"},
				{write: `disk = 50`, want: `create {"config":{"diskSizeGb":50}}`},
				{write: `disk = 40`, refused: "cannot shrink"},
				{write: `disk = 60`, want: `{"diskSizeGb":"60"}`},
				{write: `labels = { a = 1 }`, want: `{"labels":{"labels":{"a":"1"}}}`},
			},
		},
		{
			name: "the place", block: "node_config", rows: []Field{flex, tags},
			rules: []Rule{{Reads: []string{"tags"}, Check: refuse("no tags here", func(v Values) bool { return v.In(onFlex) && v.Written("tags") })}},
			steps: []step{
				{write: "flex_start = true\ntags = [\"a\"]", refused: "no tags here"},
				{write: `tags = ["a"]`, want: `create {"config":{"tags":["a"]}}`},
			},
		},
	})
}

func TestVariants(t *testing.T) {
	flex, onFlex := flexStart()
	zone := func(v Variant) []Field {
		v.Place = onFlex
		return []Field{flex, {
			Name: "zone", API: "linuxNodeConfig.timeZone", Type: String, Default: cty.StringVal("UTC"), Update: "linuxNodeConfig", Variants: []Variant{v},
		}}
	}
	const on = "flex_start = true\n"
	run(t, []sequence{
		{name: "another default", block: "node_config", rows: zone(Variant{Default: cty.StringVal("CET")}), steps: []step{
			{want: `create {}`},
			{write: `zone = "UTC"`, want: idle},
			{write: on, want: `replace {"config":{"flexStart":true}}`},
			{write: on + `zone = "CET"`, want: idle},
			{write: on + `zone = "UTC"`, want: `{"linuxNodeConfig":{"timeZone":"UTC"}}`},
			{write: on, want: `{"linuxNodeConfig":{"timeZone":"CET"}}`},
		}},
		{name: "never settable", block: "node_config", rows: zone(Variant{Settable: Never, Ignored: []cty.Value{cty.StringVal("GMT")}}), steps: []step{
			{write: on + `zone = "CET"`, refused: `overriding zone = "CET" is not allowed on flex-start pools`},
			{write: on + `zone = "GMT"`, want: `create {"config":{"flexStart":true}}`},
			{write: on + `zone = "UTC"`, want: idle},
			{write: `zone = "CET"`, want: `replace {"config":{"linuxNodeConfig":{"timeZone":"CET"}}}`},
		}},
		{name: "settable at creation", block: "node_config", rows: zone(Variant{Settable: AtCreation}), steps: []step{
			{write: on + `zone = "CET"`, want: `create {"config":{"flexStart":true,"linuxNodeConfig":{"timeZone":"CET"}}}`},
			{write: on + `zone = "EET"`, refused: "is not allowed on flex-start pools"},
			{write: on, want: idle},
		}},
		{name: "a replacement is a creation", block: "node_config", rows: zone(Variant{Settable: AtCreation}), steps: []step{
			{want: `create {}`},
			{write: on + `zone = "CET"`, want: `replace {"config":{"flexStart":true,"linuxNodeConfig":{"timeZone":"CET"}}}`},
		}},
	})
}

func TestInstallRefusesAnotherType(t *testing.T) {
	block := func(attributes map[string]*schema.Schema) *schema.Schema {
		return &schema.Schema{Type: schema.TypeList, Optional: true, Computed: true, Elem: &schema.Resource{Schema: attributes}}
	}
	of := func(outer, inner schema.ValueType) *schema.Schema {
		return &schema.Schema{Type: outer, Optional: true, Elem: &schema.Schema{Type: inner}}
	}
	table := rig.Must(NodePool().Patch(Add("node_config", Field{Name: "tags", API: "tags", Type: Strings, Update: "tags.tags"})))
	for _, c := range []struct {
		name   string
		theirs *schema.Schema
		want   string
	}{
		{"tags", of(schema.TypeList, schema.TypeString), "<nil>"},
		{"labels", &schema.Schema{Type: schema.TypeMap}, "<nil>"},
		{"tags", &schema.Schema{Type: schema.TypeString}, "node_config.tags: the resource has it as a TypeString, and the table as a TypeList of TypeString"},
		{"tags", of(schema.TypeSet, schema.TypeString), "as a TypeSet of TypeString"},
		{"tags", of(schema.TypeList, schema.TypeInt), "as a TypeList of TypeInt"},
		{"tags", block(nil), "as a TypeList of blocks"},
		{"labels", of(schema.TypeMap, schema.TypeBool), "as a TypeMap of TypeBool"},
		{"kubelet_config", block(map[string]*schema.Schema{"cpu_cfs_quota": {Type: schema.TypeString}}), "node_config.kubelet_config.cpu_cfs_quota: the resource has it"},
	} {
		nodeConfig := block(map[string]*schema.Schema{c.name: c.theirs})
		r := &schema.Resource{Schema: map[string]*schema.Schema{"node_config": nodeConfig}}
		err := table.Install(r)
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got the error %v, want %q", c.name, err, c.want)
		}
		if untouched := len(r.Schema) == 1 && r.Schema["node_config"] == nodeConfig && r.CustomizeDiff == nil; untouched != (err != nil) {
			t.Errorf("%s: after the error %v, the resource is untouched: %t", c.name, err, untouched)
		}
	}
}
