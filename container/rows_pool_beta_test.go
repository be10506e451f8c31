package container_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

func TestTheBetaProvidersAttributes(t *testing.T) {
	type step struct {
		body   string
		action driver.Action
		held   string
	}
	const gvisor = `{"type":"GVISOR"}`
	sandbox := []step{
		{`sandbox_type = "gvisor"`, driver.Create, gvisor}, {`type = "GVISOR"`, driver.NoOp, gvisor}, {`sandbox_type = "gvisor"`, driver.NoOp, gvisor},
		{"", driver.Replace, "null"},
	}
	for _, c := range []struct {
		version    rig.Version
		patch      container.Patch
		block, api string
		steps      []step
	}{
		{rig.V1, container.AddPoolRows("sandbox_config"), "sandbox_config", "sandboxConfig", sandbox},
		{rig.V1Beta1, container.AddPoolRows("sandbox_config"), "sandbox_config", "sandboxConfig", sandbox},
		{rig.V1Beta1, container.AddBetaRows(), "host_maintenance_policy", "hostMaintenancePolicy", []step{
			{`maintenance_interval = "PERIODIC"`, driver.Create, `{"maintenanceInterval":"PERIODIC"}`},
			{`maintenance_interval = "AS_NEEDED"`, driver.Replace, `{"maintenanceInterval":"AS_NEEDED"}`},
			{"", driver.Replace, "null"},
		}},
	} {
		r := rig.For(t, rig.Least(c.version, provider.NodePoolType, rig.Must(container.NodePool().Patch(c.patch))))
		for _, want := range c.steps {
			config := rig.Block("node_config."+c.block, want.body)
			if want.body == "" {
				config = rig.Block("node_config", "")
			}
			plan, _ := r.Converge(rig.Pool(config))
			if diff := cmp.Diff(want, step{want.body, plan.Changes[0].Action, r.Held("c/p", "config."+c.api)}, cmp.AllowUnexported(step{})); diff != "" {
				t.Errorf("%s %s (-want +got):\n%s", c.version, c.block, diff)
			}
		}
	}
}
