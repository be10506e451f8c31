package expand_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-cty/cty"
	ctyjson "github.com/hashicorp/go-cty/cty/json"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
)

func valueOf(document string) cty.Value {
	return container.Must(ctyjson.Unmarshal([]byte(document), container.Must(ctyjson.ImpliedType([]byte(document)))))
}

func expanded[T any](table container.Table, value cty.Value) string {
	object := new(T)
	if err := expand.FromValue(container.Must(table.Patch(container.AddPoolRows())), value, object); err != nil {
		return err.Error()
	}
	return string(container.Must(json.Marshal(object)))
}

func TestFromValue(t *testing.T) {
	nodes := func(attributes map[string]cty.Value) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"node_config": cty.ListVal([]cty.Value{cty.ObjectVal(attributes)})})
	}
	for name, c := range map[string]struct {
		value cty.Value
		want  string
	}{
		"a plan's JSON": {
			valueOf(`{"name": "p", "node_locations": ["b", "a"], "autoscaling": [], "node_config": [{"machine_type": "e2-small", "disk_type": null,
				"labels": {"a": "b"}, "kubelet_config": [{"cpu_cfs_quota": false, "pod_pids_limit": null}]}]}`),
			`{"config":{"kubeletConfig":{"cpuCfsQuota":false},"labels":{"a":"b"},"machineType":"e2-small"},"locations":["a","b"]}`,
		},
		"an unwritten false": {valueOf(`{"node_config": [{"kubelet_config": [{"cpu_manager_policy": "static"}]}]}`), `{"config":{"kubeletConfig":{"cpuManagerPolicy":"static"}}}`},
		"unknown and marked": {
			nodes(map[string]cty.Value{"machine_type": cty.UnknownVal(cty.String), "service_account": cty.StringVal("a").Mark("sensitive")}),
			`{"config":{"serviceAccount":"a"}}`,
		},
		"a wrong type": {valueOf(`{"node_config": [{"disk_size_gb": "large"}]}`), "node_config.0.disk_size_gb: a number is required"},
		"no object":    {cty.NilVal, "the value must be"},
	} {
		if got := expanded[gke.NodePool](container.NodePool(), c.value); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
	cluster := valueOf(`{"node_pool": [{"name": "a", "autoscaling": [{"max_node_count": 2}]}, {"name": "b"}]}`)
	want := `{"nodePools":[{"autoscaling":{"enabled":true,"maxNodeCount":2},"name":"a"},{"name":"b"}]}`
	if diff := cmp.Diff(want, expanded[gke.Cluster](container.Cluster(), cluster)); diff != "" {
		t.Errorf("a cluster (-want +got):\n%s", diff)
	}
}
