package topology

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// The names and values here are part of the stored format.
const (
	// UndeclaredAttribute lists the IDs of what the state shows though no
	// configuration has declared it: inline pools, and values of Resettable rows.
	UndeclaredAttribute = "undeclared"
	// DefaultPoolAttribute says whether a cluster's node_config stands for any pool.
	DefaultPoolAttribute = "default_pool_status"

	defaultPoolPresent = "PRESENT"
	defaultPoolAbsent  = "ABSENT"

	// PoolsAttribute is a cluster's list of pools. As an ID, it stands for every pool.
	PoolsAttribute = "node_pool"
)

// Record is what the library keeps in a resource's state beside the rows.
type Record struct {
	Undeclared map[string]bool
	// DefaultPool is empty until the library has read the cluster.
	DefaultPool string
	// unlisted stands in until then: the state is upstream's, and lists no default pool.
	unlisted bool
}

// RecordsUndeclared reports whether the resource needs UndeclaredAttribute.
func (r *Resource) RecordsUndeclared() bool {
	return r.Kind == Cluster || r.Kind == NodePool && r.Top.Row.Any(func(row *meaning.Row) bool { return row.Mode == meaning.Resettable })
}

// formatOneMarkers tell the library's first state format, which has no Record, from
// upstream's state. Format 1 holds GKE's default in each, where upstream holds "" or
// has no such attribute.
var formatOneMarkers = []string{
	"node_config.0.kubelet_config.0.container_log_max_size",
	"node_config.0.kubelet_config.0.container_log_monitor_interval",
	"node_config.0.kubelet_config.0.cpu_cfs_quota_period",
	"node_config.0.kubelet_config.0.image_minimum_gc_age",
	"cluster_autoscaling.0.autopilot_general_profile",
	"cluster_autoscaling.0.auto_provisioning_defaults.0.disk_type",
}

// ReadRecord returns the record of a prior state. Stored gives one of its
// strings, and whether the schema has that attribute.
//
// Without a record, a cluster's pools are declared only in format 1. Upstream
// lists every pool, those that have a resource of their own too.
func (r *Resource) ReadRecord(undeclared []string, stored func(path string) (string, bool)) Record {
	record := Record{Undeclared: make(map[string]bool, len(undeclared))}
	for _, id := range undeclared {
		record.Undeclared[id] = true
	}
	if r.Kind != Cluster {
		return record
	}
	var installed bool
	if record.DefaultPool, installed = stored(DefaultPoolAttribute); !installed || record.DefaultPool == "" && !isFormatOne(stored) {
		record.Undeclared[PoolsAttribute] = true
		record.unlisted = installed && lacksDefaultPool(stored)
	}
	return record
}

// lacksDefaultPool is for a state that lists every pool. Its node_config then
// shows some other pool, which is no reason to replace the cluster. An empty list
// says nothing: a create, an import and skip_node_pool_refresh all have one.
func lacksDefaultPool(stored func(path string) (string, bool)) bool {
	for i := 0; ; i++ {
		if name, _ := stored(PoolsAttribute + "." + strconv.Itoa(i) + ".name"); name == "" || name == DefaultPoolName {
			return name == "" && i > 0
		}
	}
}

func isFormatOne(stored func(path string) (string, bool)) (found bool) {
	for _, path := range formatOneMarkers {
		value, exists := stored(path)
		if exists && value == "" {
			return false
		}
		found = found || exists
	}
	return found
}

// List returns the value of UndeclaredAttribute.
func (r Record) List() []string { return slices.Sorted(maps.Keys(r.Undeclared)) }

// DefaultPoolGone reports whether a read has found the default pool gone.
func (r Record) DefaultPoolGone() bool { return r.DefaultPool == defaultPoolAbsent || r.unlisted }

func (r Record) declaresPool(name string) bool {
	return !r.Undeclared[PoolsAttribute] && !r.Undeclared[PoolID(name)]
}

// MarkUndeclared sets Undeclared on the prior values that the record lists.
func (in *Intent) MarkUndeclared() {
	if len(in.Record.Undeclared) == 0 {
		return
	}
	for site := range (Site{Section: in.Top, Change: meaning.Change{Planned: in.Prior}}).All() {
		in.Record.mark(site.Row, site.Planned, site.ID, site.IsSection)
	}
}

func (r Record) mark(block *meaning.Row, prior meaning.Value, id string, skip func(int) bool) {
	for i := range prior.Items {
		row, at := block.Fields[i], meaning.Join(id, block.Fields[i].Name)
		if skip != nil && skip(i) {
			continue
		}
		prior.Items[i].Undeclared = row.Mode == meaning.Resettable && r.Undeclared[at]
		if row.Type == meaning.Block {
			r.mark(row, prior.Items[i], at, nil)
		}
	}
}

// NextRecord starts the record of the state that a read is about to write.
func (in *Intent) NextRecord(held *Held) Record {
	next := Record{Undeclared: map[string]bool{}}
	if in.Kind != Cluster {
		return next
	}
	if next.DefaultPool = defaultPoolAbsent; in.hasDefaultPool(held) {
		next.DefaultPool = defaultPoolPresent
	}
	if in.child(Pools) < 0 {
		// The provider lists whichever pools it likes, which a later table must not take for declared.
		next.Undeclared[PoolsAttribute] = true
	}
	return next
}

// RecordPool records whether a pool that the state will list is declared.
func (in *Intent) RecordPool(next Record, pool Site) {
	// Without a raw configuration, only a change to the list shows that it is written.
	written := pool.Config.State == meaning.Known ||
		pool.Config.State == meaning.Unknown && pool.Planned.State == meaning.Known && (len(in.Moved) > 0 || len(in.leaving()) > 0)
	if pool.Role == Pools && !written && (pool.Prior.State != meaning.Known || !in.Record.declaresPool(pool.Pool)) {
		next.Undeclared[pool.ID] = true
	}
}

// KeepUndeclared copies a site's undeclared rows from the prior record to the next,
// for a site whose state stays as it is.
func (in *Intent) KeepUndeclared(next Record, site Site) {
	for id := range in.Record.Undeclared {
		if strings.HasPrefix(id, site.ID+".") {
			next.Undeclared[id] = true
		}
	}
}

// RecordValues records the Resettable rows, at or below row, for which GKE holds
// a value that no configuration has written.
func (r Record) RecordValues(row *meaning.Row, held meaning.Value, c meaning.Change, id string) {
	if held.State != meaning.Known {
		return
	}
	if row.Mode == meaning.Resettable && !row.IsDefault(held) {
		written := row.IsSet(c.Config) || c.Config.State == meaning.Unknown && row.IsSet(c.Planned) && row.Changed(c)
		if !written && (c.Prior.Undeclared || row.IsDefault(c.Planned)) {
			r.Undeclared[id] = true
		}
	}
	if row.Type == meaning.Block {
		for i, f := range row.Fields {
			r.RecordValues(f, held.At(i), c.At(i), meaning.Join(id, f.Name))
		}
	}
}
