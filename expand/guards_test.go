package expand_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/option"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// A provider may keep a reply in a cache that other goroutines read.
func TestTheCallersReplyIsNotModified(t *testing.T) {
	emulator := rig.Must(containertest.NewServer())
	defer emulator.Close()
	rig.Check(t, emulator.Seed([]byte(`{"name": "c", "nodePools": [{"name": "p", "config": {"kubeletConfig": {"cpuCfsQuota": false}}}]}`)))
	api := rig.Must(gke.NewService(t.Context(), option.WithEndpoint(emulator.URL), option.WithHTTPClient(&http.Client{Transport: container.Transport(nil)})))
	get := api.Projects.Locations.Clusters.NodePools.Get("projects/p/locations/l/clusters/c/nodePools/p")
	table, reply, untouched := container.NodePool(), rig.Must(get.Do()), rig.Must(get.Do())

	d := updating(installed(table), func(d *schema.ResourceData) error { return flatten.Resource(table, d, reply) },
		`{"node_config": [{"kubelet_config": [{"cpu_cfs_quota": false, "pod_pids_limit": 2000}]}]}`)
	sent := requests(t, table, d, reply)

	if diff := cmp.Diff([]string{`nodePools.update p {"kubeletConfig":{"cpuCfsQuota":false,"podPidsLimit":"2000"}}`}, sent); diff != "" {
		t.Errorf("requests (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(untouched.Config, reply.Config); diff != "" {
		t.Errorf("the reply (-want +got):\n%s", diff)
	}
}

// requests returns what an update sends while GKE holds an object, and then its error, if any.
func requests[T any](t *testing.T, table container.Table, d *schema.ResourceData, held *T) (sent []string) {
	diags := expand.Update(t.Context(), table, d, func() (*T, error) { return held, nil }, func(r expand.Request) error {
		sent = append(sent, fmt.Sprintf("%s %s %s", r.Call, r.Pool, r.Body))
		return nil
	})
	if err := expand.AsError(d, diags); err != nil {
		sent = append(sent, err.Error())
	}
	return sent
}

func TestAOneOfThatGKESwitchedSinceThePlanGetsOneMember(t *testing.T) {
	const held = `{"autoprovisioningNodePoolDefaults":{"upgradeSettings":{"blueGreenSettings":{"standardRolloutPolicy":{%s}},"strategy":"BLUE_GREEN"}}}`
	holding := func(policy string) *gke.ClusterAutoscaling {
		return decoded[gke.ClusterAutoscaling](fmt.Sprintf(held, policy))
	}
	table := container.ClusterAutoscaling()
	d := updating(installed(table), func(d *schema.ResourceData) error {
		return d.Set("cluster_autoscaling", rig.Must(flatten.Block(table, holding(`"batchNodeCount":2`))))
	}, `{"cluster_autoscaling": [{"auto_provisioning_defaults": [{"upgrade_settings": [{"blue_green_settings": [
		{"standard_rollout_policy": [{"batch_node_count": 3}]}]}]}]}]}`)

	update, diags := expand.BlockUpdate(table, d, "cluster_autoscaling", holding(`"batchPercentage":0.5`))
	if diff := cmp.Diff(fmt.Sprintf(held, `"batchNodeCount":3`), encoded(update)); diff != "" || diags != nil {
		t.Errorf("%v (-want +got):\n%s", diags, diff)
	}
}

func TestAPoolIsDeletedOnlyWhileTheOthersRun(t *testing.T) {
	const held = `{"nodePools": [{"name": "old", "status": "RUNNING"}, {"name": "new", "status": %q}]}`
	const waiting = `node_pool: node pool "old" is not deleted until every planned pool works: node pool "new" is `
	table := container.Cluster()
	for status, want := range map[string]string{
		"RUNNING":      "nodePools.delete old ",
		"RECONCILING":  "nodePools.delete old ",
		"PROVISIONING": waiting + "PROVISIONING",
		"STOPPING":     waiting + "STOPPING",
	} {
		cluster := decoded[gke.Cluster](fmt.Sprintf(held, status))
		d := updating(installed(table), func(d *schema.ResourceData) error {
			return errors.Join(flatten.Resource(table, d, cluster), d.Set("written", `{"format": 3, "written": ["node_pool[old]", "node_pool[new]"]}`))
		}, `{"node_pool": [{"name": "new"}]}`)
		if diff := cmp.Diff([]string{want}, requests(t, table, d, cluster)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", status, diff)
		}
	}
}
