package tfconfig_test

import (
	"errors"
	"os"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

// FuzzConfiguration requires every complaint to have a file and a line.
func FuzzConfiguration(f *testing.F) {
	f.Add(rig.Must(os.ReadFile("../../../testdata/examples/cluster.tf")), false)
	f.Add([]byte(rig.Pool(`count = length(replace("ab", "/a/", lookup({a = null}, "a", coalesce("x"))))`)), false)
	f.Add([]byte(`{"resource": {"google_container_node_pool": {"p": {"for_each": {"a": 1}, "name": "${each.key}", "autoscaling": [{}]}}}}`), true)
	p := rig.Must(driver.Open(f.Context(), schema.NewGRPCProviderServer(rig.Provider())))
	f.Fuzz(func(t *testing.T, text []byte, isJSON bool) {
		check := func(err error) {
			if m := (tfconfig.Message{}); err != nil && (!errors.As(err, &m) || m.Where.Filename == "") {
				t.Errorf("the error has no place: %v", err)
			}
		}
		module, err := tfconfig.Parse(map[bool]string{false: "a.tf", true: "a.tf.json"}[isJSON], text)
		if check(err); err != nil {
			return
		}
		visit := func(i tfconfig.Instance) (cty.Value, error) { return i.Config, nil }
		check((&tfconfig.Evaluator{Module: module, Schemas: p.Resources, Visit: visit}).Walk())
	})
}
