package expand_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// exchange is an update against a GKE that is played by a script.
type exchange struct {
	name  string
	table container.Table
	// held has what GKE holds at first, and after each request. The last one stays.
	held []string
	// refusals has GKE's answer to each request, where "" accepts it.
	refusals []string
	written  string
	want     []string
}

func play[T any](t *testing.T, exchanges []exchange) {
	for _, e := range exchanges {
		var got []string
		held := func() *T { return decoded[T](e.held[min(len(got), len(e.held)-1)]) }
		d := updating(installed(e.table), func(d *schema.ResourceData) error { return flatten.Resource(e.table, d, held()) }, e.written)
		diags := expand.Update(t.Context(), e.table, d, func() (*T, error) { return held(), nil }, func(r expand.Request) error {
			if got = append(got, string(r.Body)); len(got) <= len(e.refusals) && e.refusals[len(got)-1] != "" {
				return &googleapi.Error{Code: http.StatusBadRequest, Message: e.refusals[len(got)-1]}
			}
			return nil
		})
		for _, d := range diags {
			got = append(got, d.Summary)
		}
		if diff := cmp.Diff(e.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", e.name, diff)
		}
	}
}

func TestPoolRequests(t *testing.T) {
	taint := func(key string) string { return `{"effect":"NO_SCHEDULE","key":"` + key + `","value":"present"}` }
	taints := func(entries ...string) string { return `{"taints":{"taints":[` + strings.Join(entries, ",") + `]}}` }
	mine, gpu, quick := taint("mine"), taint("nvidia.com/gpu"), taint("cloud.google.com/gke-quick-remove")
	tainted := []string{`{"name": "p", "config": {"machineType": "g2-standard-4", "taints": [` + gpu + `,` + quick + `]}}`}
	owner := container.Edit("taint", func(f *container.Field) {
		f.Quirks = append(f.Quirks, container.OwnedBy(func(e container.Entry) container.Owner {
			if e.Key == "nvidia.com/gpu" && e.Held.Text("name") == "p" {
				return container.OwnerGKE
			}
			return container.OwnerUser
		}))
	})
	play[gke.NodePool](t, []exchange{
		{
			name: "storage pools without a row", table: rig.Must(container.NodePool().Patch(container.AddPoolRows("machine_type"))),
			held:    []string{`{"name": "p", "config": {"machineType": "c3-standard-4", "storagePools": ["s"]}}`},
			written: `{"node_config": [{"machine_type": "c3-standard-8"}]}`,
			want:    []string{`{"machineType":"c3-standard-8","storagePools":["s"]}`},
		},
		{
			name: "only the taint that GKE names is left out", table: container.NodePool(), held: tainted,
			refusals: []string{`Node taints with key "cloud.google.com/gke-quick-remove" are managed by GKE and must not be manually specified.`},
			written:  `{"node_config": [{"taint": [` + mine + `]}]}`,
			want:     []string{taints(mine, gpu, quick), taints(mine, gpu)},
		},
		{
			name: "a fork says whose a taint is", table: rig.Must(container.NodePool().Patch(owner)),
			held:    []string{`{"name": "p", "config": {"taints": [` + gpu + `]}}`},
			written: `{"node_config": [{"taint": [` + mine + `]}]}`,
			want:    []string{taints(mine)},
		},
	})
}

func TestClusterRequests(t *testing.T) {
	labels := rig.Must(container.Cluster().Patch(container.AddClusterRows("resource_labels")))
	zones := func(edit func(container.Outgoing)) container.Table {
		return rig.Must(container.Cluster().Patch(container.Add("", container.Field{
			Name: "zones", API: "locations", Type: container.Strings, Mode: container.Computed, Update: "desiredLocations",
			Quirks: []container.Quirk{container.OnUpdate(edit)},
		})))
	}
	addFirst := zones(func(o container.Outgoing) {
		held, wanted := o.Held.Strings("locations"), o.Request.Strings("desiredLocations")
		if !slices.Contains(held, wanted[0]) {
			o.Request.Set("desiredLocations", append(held, wanted[0]))
			o.Again()
		}
	})
	const both = `{"update":{"desiredLocations":["a","b"]}}`
	play[gke.Cluster](t, []exchange{
		{
			name: "a stale fingerprint", table: labels, refusals: []string{"Labels could not be set."},
			held:    []string{`{"name": "c", "labelFingerprint": "1"}`, `{"name": "c", "labelFingerprint": "2", "resourceLabels": {"x": "y"}}`},
			written: `{"resource_labels": {"a": "b"}}`,
			want:    []string{`{"labelFingerprint":"1","resourceLabels":{"a":"b"}}`, `{"labelFingerprint":"2","resourceLabels":{"a":"b","x":"y"}}`},
		},
		{
			name: "a refusal with a good fingerprint", table: labels, refusals: []string{"No."},
			held: []string{`{"name": "c", "labelFingerprint": "1"}`}, written: `{"resource_labels": {"a": "b"}}`,
			want: []string{`{"labelFingerprint":"1","resourceLabels":{"a":"b"}}`, "resource_labels: googleapi: Error 400: No."},
		},
		{
			name: "a change in two requests", table: addFirst, written: `{"zones": ["b"]}`,
			held: []string{`{"name": "c", "locations": ["a"]}`, `{"name": "c", "locations": ["a", "b"]}`},
			want: []string{both, `{"update":{"desiredLocations":["b"]}}`},
		},
		{
			name: "a change that never ends", table: addFirst, written: `{"zones": ["b"]}`, held: []string{`{"name": "c", "locations": ["a"]}`},
			want: []string{both, both, both, both, "zones: GKE took 4 requests, and still does not hold the planned value"},
		},
		{
			name: "a misspelt path", table: zones(func(o container.Outgoing) { o.Request.Set("desiredZones", "a") }),
			written: `{"zones": ["b"]}`, held: []string{`{"name": "c"}`},
			want: []string{`zones: setting "desiredZones": container.ClusterUpdate has no such field`},
		},
	})
}

func TestAFailedFinishIsAWarning(t *testing.T) {
	table := rig.Must(container.Cluster().Patch(container.AddClusterRows()))
	d := schema.TestResourceDataRaw(t, installed(table).Schema, config(`{"enable_shielded_nodes": true,
		"ip_allocation_policy": [{"additional_pod_ranges_config": [{"pod_range_names": ["a"]}]}]}`))
	var got []string
	diags := expand.Finish(t.Context(), table, d, func() (*gke.Cluster, error) { return decoded[gke.Cluster](`{"name": "c"}`), nil },
		func(r expand.Request) error {
			got = append(got, string(r.Body))
			return &googleapi.Error{Code: http.StatusForbidden}
		})
	if diff := cmp.Diff([]string{`{"update":{"additionalPodRangesConfig":{"podRangeNames":["a"]}}}`}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if len(diags) != 1 || diags[0].Severity != diag.Warning {
		t.Errorf("got %v, want one warning", diags)
	}
}

func TestBlockUpdateFailsOnAFieldThatItWouldLose(t *testing.T) {
	table, held := container.KubeletConfig(), decoded[gke.NodeKubeletConfig](`{"evictionSoft": {"futureSignal": "1%"}}`)
	r := table.MustInstall(new(schema.Resource))
	d := updating(r, func(d *schema.ResourceData) error {
		return d.Set("kubelet_config", rig.Must(flatten.Block(table, held)))
	}, `{"kubelet_config": [{"pod_pids_limit": 2000}]}`)
	if update, diags := expand.BlockUpdate(table, d, "kubelet_config", held); update != nil || !strings.Contains(fmt.Sprint(diags), "GKE holds futureSignal") {
		t.Errorf("got %v and %v, want an error that names the field", update, diags)
	}
}
