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

// coverage has the JSON paths of which a table's rows speak.
type coverage struct{ mapped, excused map[string]bool }

func cover(top Field) coverage {
	c := coverage{map[string]bool{}, map[string]bool{}}
	var add func(block Field, path string)
	add = func(block Field, path string) {
		for api := range block.Docs.Excused {
			c.excused[meaning.Join(path, api)] = true
		}
		if api := switchOf(block); api != "" {
			c.mapped[meaning.Join(path, api)] = true
		}
		for _, f := range block.Fields {
			switch api := strings.Trim(f.API, meaning.Inline); {
			case f.Fields != nil:
				add(f, meaning.Join(path, api))
			case api != "":
				c.mapped[meaning.Join(path, api)] = true
			}
		}
	}
	add(top, "")
	return c
}

// unmapped lists the leaves of a message that no row maps or excuses, and notes the excuses that it needed.
func (c coverage) unmapped(message reflect.Type, path string, needed map[string]bool) (missing []string) {
	fields := wire.LayoutOf(message).Fields
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		api, inner := meaning.Join(path, name), fields[name].Type
		for inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice || inner.Kind() == reflect.Map {
			inner = inner.Elem()
		}
		switch {
		case c.mapped[api]:
		case c.excused[api]:
			needed[api] = true
		case c.excused[path+".*"] && !c.reaches(api):
			needed[path+".*"] = true
		case inner.Kind() == reflect.Struct && len(wire.LayoutOf(inner).Fields) > 0:
			missing = append(missing, c.unmapped(inner, api, needed)...)
		default:
			missing = append(missing, api)
		}
	}
	return missing
}

func (c coverage) reaches(message string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(c.mapped)), func(path string) bool { return strings.HasPrefix(path, message+".") })
}

func TestEveryAPIFieldIsMappedOrExcused(t *testing.T) {
	pool, cluster := patched(t, NodePool(), AddPoolRows()), patched(t, Cluster(), AddPoolRows(), AddClusterRows())
	for rows, messages := range map[*Field][]reflect.Type{
		pool.rows:    {reflect.TypeFor[gke.NodePool](), reflect.TypeFor[beta.NodePool]()},
		cluster.rows: {reflect.TypeFor[gke.Cluster](), reflect.TypeFor[beta.Cluster]()},
	} {
		c, needed := cover(*rows), map[string]bool{}
		for _, message := range messages {
			if missing := c.unmapped(message, "", needed); missing != nil {
				t.Errorf("%s: add a row for %q, or excuse them; see CONTRIBUTING.md", message.PkgPath(), missing)
			}
		}
		for path := range c.excused {
			// An inline pool has a row for its name.
			if !needed[path] && path != "nodePools.name" {
				t.Errorf("%s: %s is excused, but has a row or does not exist", rows.API, path)
			}
		}
	}
}

func TestAFieldWithoutARowIsNoticed(t *testing.T) {
	table := patched(t, Cluster(), AddPoolRows(), AddClusterRows(), Remove("min_provision_nodes"), Remove("monitoring_config.advanced_datapath_observability_config.enable_relay"))
	want := []string{"monitoringConfig.advancedDatapathObservabilityConfig.enableRelay", "nodePools.bestEffortProvisioning.minProvisionNodes"}
	if diff := cmp.Diff(want, cover(*table.rows).unmapped(reflect.TypeFor[gke.Cluster](), "", map[string]bool{})); diff != "" {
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
