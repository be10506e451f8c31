package scenario

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func TestARecordedScenarioPasses(t *testing.T) {
	r := Runner{New: func() (tfprotov5.ProviderServer, error) { return schema.NewGRPCProviderServer(rig.Provider()), nil }}
	text := "-- provider --\nproject = \"mine\"\n" + firstStep + "-- 1.state --\ngoogle_container_node_pool.p project = \"mine\"\n" +
		"-- 2.tf --\n" + rig.Pool(rig.Block("node_config.kubelet_config", "pod_pids_limit = 5"))
	recorded, err := r.Record(t.Context(), []byte(text))
	rig.Check(t, err)
	for _, want := range []string{"  nodePool.autoscaling.maxNodeCount = 2\n", `project = "mine"` + "\n-- 2.tf", "-- 2.error --\nInvalid pod_pids_limit"} {
		if !strings.Contains(string(recorded), want) {
			t.Errorf("want %q in:\n%s", want, recorded)
		}
	}
	if failures, _ := run(t, r, string(recorded)); failures != "" {
		t.Error(failures)
	}
}
