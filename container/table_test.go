package container_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func TestBadPatchesAreNamed(t *testing.T) {
	edit := func(f func(*container.Field)) container.Patch {
		return container.Edit("kubelet_config.pod_pids_limit", f)
	}
	rule := container.Rule{Reads: []string{"pod_pid_limit"}, Check: func(container.Values) error { return nil }}
	for want, patch := range map[string]container.Patch{
		`"kubelet_config.pod_pid_limit": no such row`: container.Remove("kubelet_config.pod_pid_limit"),
		`"cluster_autoscaling": no such row`:          container.Remove("cluster_autoscaling"),
		`"labels.a": no such row`:                     container.Remove("labels.a"),
		"the top of a table cannot be removed":        container.Remove(""),
		"missing the other":                           container.Remove("effective_taints"),
		`pod_pids_limit": Default does not have`:      edit(func(f *container.Field) { f.Default = cty.True }),
		`pod_pids_limit": Check does not suit`:        edit(func(f *container.Field) { f.Check = container.PercentBetween(0, 1) }),
		`pod_pids_limit": Type is missing`:            edit(func(f *container.Field) { f.Type = 0 }),
		`kubelet_config": a row needs either`:         container.Edit("kubelet_config", func(f *container.Field) { f.ForceNew = true }),
		`two rows are named "cpu_cfs_quota"`:          edit(func(f *container.Field) { f.Name = "cpu_cfs_quota" }),
		"Name must be in snake_case":                  edit(func(f *container.Field) { f.Name = "podPids" }),
		`reads no such row: "pod_pid_limit"`:          container.Edit("kubelet_config", func(f *container.Field) { f.Rules = append(f.Rules, rule) }),
		`a function of a bool does not suit`: edit(func(f *container.Field) {
			f.Quirks = []container.Quirk{container.OnWrite(func(container.Message, bool) {})}
		}),
		`missing: "pod_pids_limit" "on"`:                   edit(func(f *container.Field) { f.Quirks = []container.Quirk{container.OnlyWith("on")} }),
		`pod_pids_limit": Call and Group would be ignored`: edit(func(f *container.Field) { f.Request.Call = "nodePools.setSize" }),
		`cannot be sent by "nonsense"`:                     edit(func(f *container.Field) { f.Update, f.Request.Call = "nodeCount", "nonsense" }),
		`Needs names no such row: "machine_type"`:          edit(func(f *container.Field) { f.Request.Needs = []container.Need{{Row: "machine_type"}} }),
		"Merged is for a Block":                            edit(func(f *container.Field) { f.Request.Omitted = container.Merged() }),
		"takes a repeated block whole":                     container.Edit("taint.value", func(f *container.Field) { f.Update = "taints" }),
		"ignored on an Output row":                         container.Edit("effective_taints", func(f *container.Field) { f.Update = "taints.taints" }),
		"Key must name string children":                    container.Remove("taint.effect"),
		`spot": a row needs either`:                        container.Add("node_config", container.Field{Name: "spot", API: "spot", Type: container.Bool}),
	} {
		_, err := container.NodePool().Patch(patch)
		wantError(t, err, want)
	}
	_, err := container.KubeletConfig().Patch(container.Remove("one"), container.Remove("two"))
	wantError(t, err, `"one"`, `"two"`)
	_, err = container.Table{}.Patch()
	wantError(t, err, "is empty")
}

func TestRemovingARowThatASiblingNames(t *testing.T) {
	for _, path := range []string{"kubelet_config.shutdown_grace_period_seconds", "upgrade_settings.strategy"} {
		if _, err := container.NodePool().Patch(container.AddPoolRows(), container.Remove(path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestRowsThatDoNotFitAreAllListed(t *testing.T) {
	table := rig.Must(container.KubeletConfig().Patch(
		container.Edit("pod_pids_limit", func(f *container.Field) { f.Type, f.Check = container.String, container.Check{} }),
		container.Add("topology_manager", container.Field{Name: "future", API: "future", Type: container.Bool}),
	))
	_, err := flatten.Block(table, &gke.NodeKubeletConfig{})
	wantError(t, err, "kubelet_config.pod_pids_limit: the row's type cannot hold int64", `container.Remove("kubelet_config.topology_manager.future")`)
}

func attribute(r *schema.Resource, path string) *schema.Schema {
	name, rest, deeper := strings.Cut(path, ".")
	if !deeper || r.Schema[name] == nil {
		return r.Schema[name]
	}
	block, _ := r.Schema[name].Elem.(*schema.Resource)
	return attribute(block, rest)
}

func TestPatchAppliesEverywhereAndLeavesTheOriginal(t *testing.T) {
	patched, original := &schema.Resource{}, &schema.Resource{}
	table := rig.Must(container.Cluster().Patch(container.Remove("kubelet_config.image_gc_low_threshold_percent"), container.Remove("labels")))
	rig.Check(t, errors.Join(table.Install(patched), container.Cluster().Install(original)))
	for _, path := range []string{
		"node_config.kubelet_config.image_gc_low_threshold_percent", "node_pool.node_config.kubelet_config.image_gc_low_threshold_percent",
		"node_config.labels", "node_pool.node_config.labels",
	} {
		if attribute(patched, path) != nil || attribute(original, path) == nil {
			t.Errorf("%s: patched %v, original %v", path, attribute(patched, path), attribute(original, path))
		}
	}
}

func TestInstall(t *testing.T) {
	own := func(name string, s schema.Schema) *schema.Resource {
		s.Elem = &schema.Resource{Schema: map[string]*schema.Schema{"mine": {Type: schema.TypeBool, Optional: true}}}
		return &schema.Resource{Schema: map[string]*schema.Schema{name: &s}}
	}
	list := schema.Schema{Type: schema.TypeList, Optional: true, Computed: true}
	for _, c := range []struct {
		table    container.Table
		resource *schema.Resource
		parents  []string
		has      []string
		err      string
	}{
		{table: container.NodePool(), resource: own("node_config", list), has: []string{"node_config.mine", "node_config.taint", "autoscaling"}},
		{table: container.KubeletConfig(), resource: own("spec", list), parents: []string{"spec"}, has: []string{"spec.mine", "spec.kubelet_config"}},
		{table: container.Autoscaling(), resource: &schema.Resource{}, has: []string{"autoscaling.max_node_count"}},
		{table: container.KubeletConfig(), resource: own("spec", list), parents: []string{"spek"}, err: "spek: the resource has no such block"},
		{table: container.NodePool(), resource: own("spec", list), parents: []string{"spec"}, err: "goes at the top"},
		{table: container.NodePool(), resource: own("node_config", schema.Schema{Type: schema.TypeList, Optional: true}), err: "node_config: must be Computed"},
		{table: container.NodePool(), resource: own("node_config", schema.Schema{Type: schema.TypeSet}), err: "node_config: must be a TypeList"},
		{table: container.NodePool(), err: "needs a resource"},
	} {
		err := c.table.Install(c.resource, c.parents...)
		if c.err != "" {
			wantError(t, err, c.err)
			continue
		}
		rig.Check(t, errors.Join(err, schema.InternalMap(c.resource.Schema).InternalValidate(nil)))
		var found []string
		for _, path := range c.has {
			if attribute(c.resource, path) != nil {
				found = append(found, path)
			}
		}
		if diff := cmp.Diff(c.has, found); diff != "" {
			t.Errorf("attributes (-want +got):\n%s", diff)
		}
	}
}
