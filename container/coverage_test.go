package container

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

func patched(t *testing.T, table Table, patches ...Patch) Table {
	t.Helper()
	table, err := table.Patch(patches...)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func switchOf(block Field) string {
	row := meaning.Row{Type: meaning.Type(block.Type)}
	for _, q := range block.Quirks {
		_ = q.apply(&row)
	}
	return row.Request.Switch
}

// unmapped lists the fields of a message that no row of the block maps or excuses.
func unmapped(block Field, message reflect.Type, prefix string) []string {
	var missing []string
	fields := wire.LayoutOf(message).Fields
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		api, inner := prefix+name, fields[name].Type
		for inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice {
			inner = inner.Elem()
		}
		found := switchOf(block) == api || block.Docs.Excused[api] != ""
		for _, f := range block.Fields {
			switch {
			case f.API == api && f.Fields != nil:
				missing = append(missing, unmapped(f, inner, "")...)
			case strings.HasPrefix(f.API, api+".") && !found:
				missing = append(missing, unmapped(block, inner, api+".")...)
			case f.API != api && !strings.HasPrefix(f.API, api+"."):
				continue
			}
			found = true
		}
		if !found {
			missing = append(missing, message.Name()+"."+name)
		}
	}
	return missing
}

func TestEveryAPIFieldIsMappedOrExcused(t *testing.T) {
	for _, c := range []struct {
		rows     Field
		messages []reflect.Type
	}{
		{*patched(t, NodePool(), AddPoolRows()).rows, []reflect.Type{reflect.TypeFor[gke.NodePool](), reflect.TypeFor[beta.NodePool]()}},
		{clusterAutoscaling(), []reflect.Type{reflect.TypeFor[gke.ClusterAutoscaling](), reflect.TypeFor[beta.ClusterAutoscaling]()}},
	} {
		for _, message := range c.messages {
			if missing := unmapped(c.rows, message, ""); missing != nil {
				t.Errorf("%s: add a row for %q, or excuse them; see CONTRIBUTING.md", message.PkgPath(), missing)
			}
		}
	}
}

func TestAFieldWithoutARowIsNoticed(t *testing.T) {
	table := patched(t, NodePool(), AddPoolRows(), Remove("min_provision_nodes"), Remove("tags"), Remove("guest_accelerator.gpu_partition_size"))
	want := []string{"BestEffortProvisioning.minProvisionNodes", "AcceleratorConfig.gpuPartitionSize", "NodeConfig.tags"}
	if diff := cmp.Diff(want, unmapped(*table.rows, reflect.TypeFor[gke.NodePool](), "")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestBuiltInTablesCompile(t *testing.T) {
	for _, rows := range []func() Field{nodePool, cluster, kubeletConfig, autoscaling, clusterAutoscaling} {
		if _, err := compile(rows()); err != nil {
			t.Error(err)
		}
	}
}
