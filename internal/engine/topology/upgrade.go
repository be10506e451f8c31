package topology

import (
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// This file works out a record for a state that has none of today's format.

// UndeclaredAttribute is where format 2 listed the inline pools and the values
// that no configuration wrote. It is read once, and emptied.
const UndeclaredAttribute = "undeclared"

// Stored is what a prior state has beside its rows.
type Stored struct {
	Record     Record
	Undeclared []string
	// Text gives one of the state's strings, and whether the schema has that attribute.
	Text func(path string) (string, bool)
	// Recorded means that RecordAttribute is set, whether or not the record could be found.
	Recorded bool
}

// ownMarkers tell the library's older states from upstream's. Ours hold GKE's
// default in each, where upstream's hold "" or have no such attribute.
var ownMarkers = []string{
	"node_config.0.kubelet_config.0.container_log_max_size",
	"node_config.0.kubelet_config.0.container_log_monitor_interval",
	"node_config.0.kubelet_config.0.cpu_cfs_quota_period",
	"node_config.0.kubelet_config.0.image_minimum_gc_age",
	"cluster_autoscaling.0.autopilot_general_profile",
	"cluster_autoscaling.0.auto_provisioning_defaults.0.disk_type",
}

// keptByOlderFormats names the Optional rows that were Computed in formats 1 and 2.
// A value in such a state is no sign that one was written.
var keptByOlderFormats = strings.Fields(`auto_repair auto_upgrade autoscaling_profile batch_soak_duration confidential_instance_type
	default_compute_class_enabled disk_size disk_type enable_integrity_monitoring enable_secure_boot image_type osversion
	service_account shielded_instance_config single_process_oom_kill strategy`)

func (s Stored) isUpstreams() bool {
	status, _ := s.Text(DefaultPoolAttribute)
	return status == "" && !s.Recorded && slices.ContainsFunc(ownMarkers, func(path string) bool {
		value, exists := s.Text(path)
		return exists && value == ""
	})
}

// wasWritten returns the test for a stored value that has no record. It counts as
// written if the provider that stored it would otherwise have planned to remove it.
func (s Stored) wasWritten() func(row *meaning.Row, id string) bool {
	upstreams := s.isUpstreams()
	return func(row *meaning.Row, id string) bool {
		switch {
		case row.ForceNew:
			// Guessing wrong would replace the pool.
			return row.Mode == meaning.Optional
		case s.Record.Written[id] && row.Mode != meaning.Required && row.Removal.To.State != meaning.Known:
			return true
		default:
			return (row.Mode == meaning.Optional || row.Mode == meaning.Resettable) &&
				!slices.Contains(s.Undeclared, id) && (upstreams || !slices.Contains(keptByOlderFormats, row.Name))
		}
	}
}

// Open returns the record of a prior state whose rows are at path.
func (r *Resource) Open(stored Stored, prior meaning.Value, path string) Record {
	if stored.Record.Current() {
		return stored.Record
	}
	record, wasWritten := Record{Began: Upgraded}.Clone(), stored.wasWritten()
	// Upstream and format 1 list pools that no block declared, and cannot tell them from the others.
	status, _ := stored.Text(DefaultPoolAttribute)
	tellsPools := status != "" && !stored.Recorded && !slices.Contains(stored.Undeclared, PoolsAttribute)
	record.Unsure = r.Kind == Cluster && (status == "" || slices.Contains(stored.Undeclared, NodeConfigAttribute))
	for site := range (Site{Section: r.Top, Change: meaning.Change{Planned: prior}, ID: MountID(path)}).All() {
		if site.Role == Pools && tellsPools && !slices.Contains(stored.Undeclared, site.ID) || site.Role != Pools && stored.Record.Written[site.ID] {
			record.Written[site.ID] = true
		}
		for i, row := range site.Row.Fields {
			if !site.IsSection(i) && !isBeforeEffectiveTaints(site.Row, site.Planned, i) {
				record.Written.claim(row, site.Planned.At(i), meaning.Join(site.ID, row.Name), wasWritten)
			}
		}
	}
	return record
}

// claim adds the rows at or below one that have a value of their own and pass a test.
func (ids IDs) claim(row *meaning.Row, v meaning.Value, id string, test func(row *meaning.Row, id string) bool) {
	if v.State != meaning.Known {
		return
	}
	if (row.Type == meaning.Block || !v.Zero() || len(v.Items) > 0 || !row.Default.Zero()) && !row.IsDefault(v) && test(row, id) {
		ids[id] = true
	}
	if row.Type == meaning.Block {
		for i, f := range row.Fields {
			ids.claim(f, v.At(i), meaning.Join(id, f.Name), test)
		}
	}
}

// isBeforeEffectiveTaints reports whether child i of a stored block is a taint list from
// before upstream 5.0, which has every taint in it and no effective_taints beside it.
func isBeforeEffectiveTaints(block *meaning.Row, stored meaning.Value, i int) bool {
	all := block.Fields[i].Entries.AllIn
	return all != "" && len(stored.At(i).Items) > 0 && len(stored.At(block.Index(all)).Items) == 0
}

// ForgetLegacyEntries takes such taints for undeclared, so that none can be deleted.
func (in *Intent) ForgetLegacyEntries() {
	if in.Record.Began != Upgraded {
		return
	}
	for site := range in.Root().All() {
		if site.Role == DefaultPool && in.DefaultPoolGone() {
			continue // no pool was read, so an empty effective_taints says nothing of the state's age
		}
		for i, row := range site.Row.Fields {
			if !isBeforeEffectiveTaints(site.Row, site.Prior, i) {
				continue
			}
			if c := site.At(i); !row.IsSet(c.Config) && row.Same(c.Prior, c.Planned) {
				site.Planned.Items[i] = meaning.Value{}
			}
			site.Prior.Items[i] = meaning.Value{}
		}
	}
}
