package sequences

import (
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// The SDK's cost grows with the schema, so most sequences run on the reference
// provider with a handful of its rows.
const (
	wholeOneIn = 200
	narrowings = 144
	// smallRowsEach is how many rows a narrowed table has beside one of the bundles.
	smallRowsEach = 3
)

var (
	// everywhere has the rows that rule 7 depends on.
	everywhere = []string{"taint", "effective_taints", "guest_accelerator"}
	// bundles has the large blocks, and the rows that act on each other.
	bundles = [][]string{
		{"kubelet_config", "spot", "preemptible"},
		{"linux_node_config", "version"},
		{"cluster_autoscaling", "node_pool_defaults", "node_pool_auto_config"},
		{"machine_type", "disk_size_gb", "disk_type", "boot_disk", "storage_pools", "taint_config", "ephemeral_storage_local_ssd_config"},
		{"upgrade_settings", "management", "autoscaling"},
		{"containerd_config"},
		{"network_config", "autoscaling"},
		{"image_type", "node_image_config", "version", "labels", "sandbox_config"},
		// These are cheap, and try rule 7 as hard as the others.
		{"labels"}, {"tags"}, {"node_locations"}, {"spot", "preemptible"},
	}
)

// schema is a provider, and the tables that it serves.
type schema struct {
	// rows is nil for the whole reference provider.
	rows          []string
	pool, cluster *meaning.Row
	provider      *driver.Provider
	// reset is the reset_on_removal that the provider has, once it is configured.
	reset *bool
}

// poolTables returns the reference provider's tables, without the rows of container.AddClusterRows,
// which have sequences of their own.
var poolTables = sync.OnceValue(func() map[string]container.Table {
	tables := maps.Clone(rig.Must(provider.Tables()))
	tables[provider.ClusterType] = rig.Must(tables[provider.ClusterType].Patch(container.Edit("", func(top *container.Field) {
		top.Fields = slices.DeleteFunc(top.Fields, func(f container.Field) bool { return rig.Rows(container.Cluster()).Index(f.Name) < 0 })
		top.Rules = nil
	})))
	return tables
})

var schemas = map[int]*schema{}

func drawSchema(t *testing.T, d dice) *schema {
	number := d.IntN(narrowings)
	if d.chance(wholeOneIn) {
		number = -1
	}
	if schemas[number] == nil {
		s, tables := &schema{}, maps.Clone(poolTables())
		if number >= 0 {
			s.rows = narrowing(number)
			tables = map[string]container.Table{
				provider.NodePoolType: narrow(container.NodePool(), s.rows), provider.ClusterType: narrow(container.Cluster(), s.rows),
			}
		}
		s.pool, s.cluster = rig.Rows(tables[provider.NodePoolType]), rig.Rows(tables[provider.ClusterType])
		// The shape of a sequence decides this row, so it is served and never drawn.
		tables[provider.ClusterType] = rig.Must(tables[provider.ClusterType].Patch(container.AddClusterRows("enable_autopilot")))
		s.provider = rig.Must(driver.Open(t.Context(), rig.Must(provider.Register(provider.Empty(), tables))))
		schemas[number] = s
	}
	return schemas[number]
}

func (s *schema) has(row string) bool { return s.rows == nil || slices.Contains(s.rows, row) }

func (s *schema) configure(t *testing.T, reset bool) {
	if s.reset == nil || *s.reset != reset {
		s.reset = &reset
		(&rig.Rig{}).With(t, driver.NewWorkspace(s.provider)).Configure(endpoint, reset)
	}
}

// topRows names the rows that sit directly in a table, in node_config or in an inline pool.
func topRows(table *meaning.Row) (names []string) {
	for _, f := range table.Fields {
		if f.Name == "node_config" || f.Name == "node_pool" {
			names = append(names, topRows(f)...)
		} else if f.Name != "name" {
			names = append(names, f.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// smallRows deals out every row that is in no bundle, in a new order each round.
var smallRows = sync.OnceValue(func() (dealt []string) {
	rows := slices.DeleteFunc(topRows(rig.Rows(poolTables()[provider.ClusterType])), func(name string) bool {
		return slices.Contains(everywhere, name) || slices.Contains(slices.Concat(bundles...), name)
	})
	for d := (dice{rand.New(rand.NewPCG(0, 0))}); len(dealt) < narrowings*smallRowsEach; {
		dealt = append(dealt, shuffled(d, rows)...)
	}
	return dealt
})

func narrowing(number int) []string {
	return slices.Concat(everywhere, bundles[number%len(bundles)], smallRows()[number*smallRowsEach:][:smallRowsEach])
}

func narrow(table container.Table, rows []string) container.Table {
	released := topRows(rig.Rows(table))
	added := slices.DeleteFunc(slices.Clone(rows), func(name string) bool { return slices.Contains(topRows(rig.Rows(container.Cluster())), name) })
	patches := []container.Patch{container.AddPoolRows(added...)}
	for _, name := range released {
		if !slices.Contains(rows, name) {
			patches = append(patches, container.Remove(name))
		}
	}
	return rig.Must(table.Patch(patches...))
}

func TestNarrowedTablesCoverEveryRow(t *testing.T) {
	var served []string
	for number := range narrowings {
		served = append(served, narrowing(number)...)
	}
	for _, name := range topRows(rig.Rows(poolTables()[provider.ClusterType])) {
		if !slices.Contains(served, name) {
			t.Errorf("no narrowed table has %s", name)
		}
	}
}
