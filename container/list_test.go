package container_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func TestRowsAreDescribedWithWhatTheyInherit(t *testing.T) {
	table := rig.Must(container.Cluster().Patch(container.AddPoolRows(), container.AddClusterRows()))
	rig.Check(t, container.Fit[gke.Cluster](table))
	rig.Check(t, container.Fit[beta.Cluster](table))
	want := map[string]string{
		"node_pool.node_config.kubelet_config.cpu_cfs_quota": "nodePools.config.kubeletConfig.cpuCfsQuota nodePools.update kubeletConfig: re-creates nodes false",
		"node_pool.management.auto_repair":                   "nodePools.management.autoRepair nodePools.setManagement management: in place false",
		"enable_shielded_nodes":                              "shieldedNodes.enabled clusters.update desiredShieldedNodes: restarts the control plane and re-creates nodes false",
		"ip_allocation_policy.stack_type":                    "ipAllocationPolicy.stackType clusters.update desiredStackType: may re-create nodes false",
		"ip_allocation_policy.cluster_ipv4_cidr_block":       "ipAllocationPolicy.clusterIpv4CidrBlock  : in place true",
		"addons_config.network_policy_config.disabled":       "addonsConfig.networkPolicyConfig.disabled clusters.update desiredAddonsConfig.networkPolicyConfig: in place false",
		"private_cluster_config.enable_private_nodes":        "networkConfig.defaultEnablePrivateNodes clusters.update desiredDefaultEnablePrivateNodes: in place false",
	}
	got := map[string]string{}
	var visit func(container.Row)
	visit = func(r container.Row) {
		if want[r.Path] != "" {
			got[r.Path] = fmt.Sprintf("%s %s %s: %s %t", r.APIPath, r.Call, r.Update, r.Effect, r.ForceNew)
		}
		for _, child := range r.Rows {
			visit(child)
		}
	}
	visit(rig.Must(table.Describe()))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSensitiveAndDeprecatedRows(t *testing.T) {
	table := rig.Must(container.KubeletConfig().Patch(container.Edit("topology_manager", func(f *container.Field) {
		f.Sensitive, f.Deprecated = true, "Use something else."
	})))
	child := func(s *schema.Schema, name string) *schema.Schema {
		block, _ := s.Elem.(*schema.Resource)
		return block.Schema[name]
	}
	block := child(table.MustInstall(new(schema.Resource)).Schema["kubelet_config"], "topology_manager")
	policy := child(block, "policy")
	if block.Deprecated != "Use something else." || !policy.Sensitive {
		t.Errorf("the block is deprecated with %q, and its child is sensitive: %t", block.Deprecated, policy.Sensitive)
	}
	if diags := policy.ValidateDiagFunc("hunter2", cty.GetAttrPath("policy")); !diags.HasError() || strings.Contains(fmt.Sprint(diags), "hunter2") {
		t.Errorf("got %v, want an error without the value", diags)
	}
}
