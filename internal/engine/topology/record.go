package topology

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// The names and values here are part of the stored format.
const (
	// RecordAttribute holds the Record as JSON, or InPrivateState under the server wrapper.
	RecordAttribute = "written"
	// InPrivateState is what RecordAttribute shows while the wrapper keeps the record.
	InPrivateState = "in private state"
	// PoolsAttribute is a cluster's list of pools.
	PoolsAttribute = "node_pool"

	recordFormat = 3
)

// Record is the one record of what was written for a resource. Its IDs are dotted
// names, such as "node_pool[web].node_config.tags". One may end in "[KEY]" for an
// entry of a collection, or in "=ALIAS" for an alias that was sent.
type Record struct {
	Format int `json:"format,omitempty"`
	// Written has the rows and inline pools that the last apply had in its configuration.
	Written IDs `json:"written,omitempty"`
	// Attempted has what a failed update was changing. Each joins Written once GKE is seen to have taken it.
	Attempted IDs `json:"attempted,omitempty"`
	// Absent has the rows that GKE lacks and the state shows as zero, so that a written zero is a change.
	Absent IDs `json:"absent,omitempty"`
	// Assumed has the rows that GKE lacks and an older state had as zero. A written
	// zero is no change there, so the plan says that it may never have been sent.
	Assumed IDs `json:"assumed,omitempty"`
	// Unproven has the pools that this resource made and has never seen working.
	// Broken has those of them that were in an error state when they were last seen.
	Unproven IDs `json:"unproven,omitempty"`
	Broken   IDs `json:"broken,omitempty"`
	// Began says how the record began, until an apply has written it anew.
	Began Beginning `json:"began,omitempty"`
	// MadeDefaultPool says that the pool named default-pool came with this resource's own create.
	MadeDefaultPool bool `json:"made_default_pool,omitempty"`
	// Unsure says that the cluster's node_config was never read from its default pool, and may show another.
	Unsure bool `json:"unsure,omitempty"`
	// Failures counts the updates that have failed since the last that did not.
	Failures int `json:"failures,omitempty"`
}

// Beginning is where a record came from that no apply has written.
type Beginning string

// The beginnings.
const (
	Imported Beginning = "import"
	Upgraded Beginning = "upgrade"
)

// Current reports whether the record is one of today's format, and not an older one or none.
func (r Record) Current() bool { return r.Format >= recordFormat }

// String returns the record as RecordAttribute holds it.
func (r Record) String() string {
	text, _ := json.Marshal(r) // strings and numbers always encode
	return string(text)
}

// Clone returns a copy of today's format that can be edited.
func (r Record) Clone() Record {
	r.Format = recordFormat
	for _, ids := range []*IDs{&r.Written, &r.Attempted, &r.Absent, &r.Assumed, &r.Unproven, &r.Broken} {
		copied := make(IDs, len(*ids))
		maps.Copy(copied, *ids)
		*ids = copied
	}
	return r
}

// KeepPools drops all that the record says of any inline pool but these.
func (r Record) KeepPools(names []string) {
	kept := make(IDs, len(names))
	for _, name := range names {
		kept[name] = true
	}
	for _, ids := range []IDs{r.Written, r.Attempted, r.Absent, r.Assumed} {
		maps.DeleteFunc(ids, func(id string, _ bool) bool {
			rest, inPool := strings.CutPrefix(id, PoolsAttribute+"[")
			name, _, _ := strings.Cut(rest, "]")
			return inPool && !kept[name]
		})
	}
	for _, pools := range []IDs{r.Unproven, r.Broken} {
		maps.DeleteFunc(pools, func(name string, _ bool) bool { return !kept[name] })
	}
}

// IDs is a set, which is stored as a sorted list.
type IDs map[string]bool

// MarshalJSON implements [json.Marshaler].
func (ids IDs) MarshalJSON() ([]byte, error) { return json.Marshal(slices.Sorted(maps.Keys(ids))) }

// UnmarshalJSON implements [json.Unmarshaler].
func (ids *IDs) UnmarshalJSON(text []byte) error {
	var list []string
	err := json.Unmarshal(text, &list)
	*ids = make(IDs, len(list))
	for _, id := range list {
		(*ids)[id] = true
	}
	return err
}

func (ids IDs) set(id string, member bool) {
	if member {
		ids[id] = true
	} else {
		delete(ids, id)
	}
}

// restore takes from an earlier set all that it had at or below an ID, and the blocks around that.
func (ids IDs) restore(earlier IDs, id string) {
	maps.DeleteFunc(ids, func(other string, _ bool) bool { return within(other, id) })
	had := false
	for other := range earlier {
		if within(other, id) {
			ids[other], had = true, true
		}
	}
	for other := range earlier {
		if had && within(id, other) {
			ids[other] = true
		}
	}
}

// within reports whether an ID is another, or that of a child, an entry or an alias of it.
func within(id, outer string) bool {
	rest, ok := strings.CutPrefix(id, outer)
	return ok && (rest == "" || strings.ContainsAny(rest[:1], ".[="))
}

func entryID(row, key string) string { return row + "[" + key + "]" }

func aliasID(row, alias string) string { return row + "=" + alias }
