package flatten_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func resource(table container.Table) *schema.Resource {
	r := &schema.Resource{}
	return rig.Must(r, table.Install(r))
}

func data(table container.Table) *schema.ResourceData { return resource(table).Data(nil) }

var oddReplies = []struct{ reply, path, want string }{
	{`{}`, "node_config.0.kubelet_config.0.cpu_cfs_quota", `true`},
	{`null`, "cluster_autoscaling.0.autoscaling_profile", `"BALANCED"`},
	{`{"autoscaling": null, "nodeConfig": {"kubeletConfig": {"cpuCfsQuota": null}}}`, "node_config.0.kubelet_config.0.cpu_cfs_quota", `true`},
	{`{"autoscaling": {"autoscalingProfile": "FUTURE", "future": {"x": false}}}`, "cluster_autoscaling.0.autoscaling_profile", `"FUTURE"`},
	{`{"autoscaling": {"autoscalingProfile": "PROFILE_UNSPECIFIED"}}`, "cluster_autoscaling.0.autoscaling_profile", `"BALANCED"`},
	{`{"autoscaling": {"resourceLimits": [null, {"resourceType": "cpu"}]}}`, "cluster_autoscaling.0.resource_limits.#", `1`},
	{`{"autoscaling": {"autoprovisioningLocations": [null, "a"]}}`, "cluster_autoscaling.0.auto_provisioning_locations", `["a"]`},
	{`{"autoscaling": {"autoprovisioningNodePoolDefaults": {"management": {}}}}`, "cluster_autoscaling.0.auto_provisioning_defaults.0.management.0.auto_repair", `false`},
	{`{"nodePools": [null, {"name": "a", "config": {"taints": [null, {"key": "k", "effect": "NEW"}]}}]}`, "node_pool.0.node_config.0.taint", `[{"effect":"NEW","key":"k","value":""}]`},
	{`{"nodePools": [{"name": "a", "autoscaling": {"maxNodeCount": 3}}]}`, "node_pool.0.autoscaling", `[]`},
	{`{"nodePools": [{"name": "nap", "autoscaling": {"enabled": true, "autoprovisioned": true}}, {"name": "a"}]}`, "node_pool.0.name", `"a"`},
	{`{"nodeConfig": {"labels": {"a": "1"}}, "nodePools": [{"name": "default-pool", "config": {"labels": {"a": "2"}}}]}`, "node_config.0.labels.a", `"2"`},
}

func TestOddReplies(t *testing.T) {
	for _, c := range oddReplies {
		var cluster gke.Cluster
		d := data(container.Cluster())
		rig.Check(t, container.Decode([]byte(c.reply), &cluster))
		rig.Check(t, flatten.Resource(container.Cluster(), d, &cluster))
		if diff := cmp.Diff(c.want, jsontree.Format(d.Get(c.path))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.reply, diff)
		}
	}
}

func FuzzReply(f *testing.F) {
	for _, c := range oddReplies {
		f.Add([]byte(c.reply))
	}
	r := &schema.Resource{}
	rig.Check(f, container.Cluster().Install(r))
	f.Fuzz(func(t *testing.T, reply []byte) {
		var cluster gke.Cluster
		if container.Decode(reply, &cluster) != nil {
			return
		}
		before := rig.Must(json.Marshal(cluster))
		rig.Check(t, flatten.Resource(container.Cluster(), r.Data(nil), &cluster))
		if after := rig.Must(json.Marshal(cluster)); string(before) != string(after) {
			t.Errorf("the reply changed from %s to %s", before, after)
		}
	})
}

func TestAnUntrackedReplyIsAnErrorWhereItIsAmbiguous(t *testing.T) {
	pool := &gke.NodePool{Autoscaling: &gke.NodePoolAutoscaling{Enabled: true}}
	rig.Check(t, flatten.Resource(container.NodePool(), data(container.NodePool()), pool))

	pool.Config = &gke.NodeConfig{KubeletConfig: &gke.NodeKubeletConfig{}}
	err := flatten.Resource(container.NodePool(), data(container.NodePool()), pool)
	if want := "node_config: kubelet_config: cpu_cfs_quota: cannot tell"; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func TestTheProvidersOwnAttributesStay(t *testing.T) {
	r := &schema.Resource{Schema: map[string]*schema.Schema{"node_config": {
		Type: schema.TypeList, Optional: true, Computed: true,
		Elem: &schema.Resource{Schema: map[string]*schema.Schema{
			"tags": {Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
		}},
	}}}
	rig.Check(t, container.NodePool().Install(r))
	d := r.Data(nil)
	rig.Check(t, d.Set("node_config", []any{map[string]any{"tags": []string{"web"}}}))
	rig.Check(t, flatten.Resource(container.NodePool(), d, &gke.NodePool{}))
	if got := fmt.Sprint(d.Get("node_config.0.tags.#"), d.Get("node_config.0.kubelet_config.0.cpu_cfs_quota")); got != "1 true" {
		t.Errorf("the number of tags and the quota are %s", got)
	}
}
