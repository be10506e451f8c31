package container_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
)

// .ci/versions runs the tests that start with TestFit on an older client too, so
// they must not assume that it has every built-in row.

func attributesOf(table container.Table) []string {
	return outline(table.MustInstall(&schema.Resource{}).Schema, "")
}

// dropped lists the attributes that one table has and a narrower one lacks.
func dropped(wide, narrow container.Table) (names []string) {
	kept := attributesOf(narrow)
	for _, line := range attributesOf(wide) {
		if name, _, _ := strings.Cut(line, " "); !slices.Contains(kept, line) {
			names = append(names, name)
		}
	}
	return names
}

func TestFitAfterNarrow(t *testing.T) {
	t.Run("v1 pool", func(t *testing.T) { narrowsToFit[gke.NodePool](t, container.NodePool(), "nodePool") })
	t.Run("v1 cluster", func(t *testing.T) { narrowsToFit[gke.Cluster](t, container.Cluster(), "cluster") })
	t.Run("v1beta1 pool", func(t *testing.T) { narrowsToFit[beta.NodePool](t, container.NodePool(), "nodePool") })
	t.Run("v1beta1 cluster", func(t *testing.T) { narrowsToFit[beta.Cluster](t, container.Cluster(), "cluster") })
}

func narrowsToFit[T any](t *testing.T, base container.Table, kind string) {
	whole := container.Must(base.Patch(container.AddPoolRows()))
	// No client has this row, so there is always one to drop.
	wide := container.Must(whole.Patch(container.Add("kubelet_config", container.Field{Name: "future", API: "future", Type: container.Int, Description: "A newer row."})))
	if err := container.Fit[T](wide); err == nil || !strings.Contains(err.Error(), "kubelet_config.future") {
		t.Fatalf("Fit gave %v", err)
	}
	table, err := container.Narrow[T](wide)
	if err == nil {
		err = container.Fit[T](table)
	}
	if err != nil {
		t.Fatal(err)
	}
	lost := dropped(whole, table)
	t.Logf("this client lacks %v", lost)
	if misfit := container.Fit[T](whole); (misfit == nil) != (lost == nil) {
		t.Errorf("Narrow dropped %v, and Fit gave %v", lost, misfit)
	}

	// The narrowed table works in both directions.
	r, object := table.MustInstall(&schema.Resource{}), new(T)
	written := map[string]any{"node_config": []any{map[string]any{"kubelet_config": []any{map[string]any{"cpu_cfs_quota": false}}}}}
	if err := expand.Create(table, schema.TestResourceDataRaw(t, r.Schema, written), "", object); err != nil {
		t.Fatal(err)
	}
	sent := container.Must(json.Marshal(object))
	want := map[string]string{"nodePool": `{"config":`, "cluster": `{"nodeConfig":`}[kind] + `{"kubeletConfig":{"cpuCfsQuota":false}}}`
	if diff := cmp.Diff(want, string(sent)); diff != "" {
		t.Errorf("request (-want +got):\n%s", diff)
	}
	d, held := r.Data(nil), new(T)
	if err = container.Decode(sent, held); err == nil {
		err = flatten.Resource(table, d, held)
	}
	kubelet := "node_config.0.kubelet_config.0."
	if got := []any{err, d.Get(kubelet + "cpu_cfs_quota"), d.Get(kubelet + "container_log_max_size")}; !cmp.Equal(got, []any{nil, false, "10Mi"}) {
		t.Errorf("flattening gave %v", got)
	}
}

func TestFitOfUpstreamsAttributes(t *testing.T) {
	pool := container.Must(container.NodePool().Patch(container.AddPoolRows(), container.Upstream("7.33.0")))
	cluster := container.Must(container.Cluster().Patch(container.AddPoolRows(), container.Upstream("7.33.0")))
	for _, err := range []error{container.Fit[gke.NodePool](pool), container.Fit[gke.Cluster](cluster)} {
		if err != nil {
			t.Error(err)
		}
	}
}

func TestUpstreamDropsARowWhereverItIs(t *testing.T) {
	lost := dropped(container.Cluster(), container.Must(container.Cluster().Patch(container.Upstream("7.33.0"))))
	for name, want := range map[string]bool{
		"node_config.kubelet_config.reserved_system_cpus":           true,
		"node_pool.node_config.kubelet_config.reserved_system_cpus": true,
		"cluster_autoscaling.scale_to_zero_config":                  true,
		"node_config.kubelet_config.cpu_cfs_quota":                  false,
	} {
		if got := slices.Contains(lost, name); got != want {
			t.Errorf("%s: dropped is %v", name, got)
		}
	}
}

func TestNarrowingRefusesWhatItCannotMend(t *testing.T) {
	mistyped := container.Add("kubelet_config", container.Field{Name: "text", API: "imageGcLowThresholdPercent", Type: container.Strings, Description: "A number."})
	_, narrowErr := container.Narrow[gke.NodePool](container.Must(container.NodePool().Patch(container.Remove("kubelet_config.image_gc_low_threshold_percent"), mistyped)))
	_, releaseErr := container.NodePool().Patch(container.Upstream("1.0.0"))
	_, keepErr := container.NodePool().Patch(container.KeepPools())
	for want, err := range map[string]error{"kubelet_config.text": narrowErr, `"1.0.0"`: releaseErr, "a cluster's table": keepErr} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}
