// Package topology says where things are: where a block sits in Terraform and
// in the API, which request takes it, which pool a cluster's blocks stand for,
// and whose a pool or a taint is. It knows nothing of the SDK.
package topology

import (
	"errors"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Kind is what a table covers.
type Kind uint8

// The kinds.
const (
	// SingleBlock is a table of one block, which the provider places and sends.
	SingleBlock Kind = iota
	NodePool
	Cluster
)

// Role is what a section stands for.
type Role uint8

// The roles. A row that is no section has none.
const (
	// Top is the resource itself or, for a SingleBlock, the provider's block around it.
	Top Role = iota + 1
	// Nested is a message of the enclosing pool or cluster, such as a pool's node_config.
	Nested
	// DefaultPool is a cluster's node_config, which is the config of one of its pools.
	DefaultPool
	// Pools is a cluster's node_pool list, whose pools the library creates and deletes.
	Pools
	// ProviderPools is that list where the provider creates, deletes and lists the pools.
	ProviderPools
)

// Section is a block that belongs to the provider, in which some attributes are
// rows.
type Section struct {
	Row  *meaning.Row
	Role Role
	// Sections has an element for each child of Row, which is nil for a plain row.
	Sections []*Section
	// Requests has the routes at or below the plain rows, by the request that they share.
	Requests [][]Route

	aliases []alias
	// restated pairs each row with those in its Removal.Unless.
	restated []alias
}

// alias is a pair of rows that are two names for one value, as positions from the section.
type alias struct{ row, target []int }

// ListsPools reports whether the section is a cluster's node_pool list.
func (s *Section) ListsPools() bool { return s != nil && (s.Role == Pools || s.Role == ProviderPools) }

// IsSection reports whether child i is a section.
func (s *Section) IsSection(i int) bool { return s.Sections[i] != nil }

// Inner returns the section of child i. It is nil for a plain row, and below one.
func (s *Section) Inner(i int) *Section {
	if s == nil {
		return nil
	}
	return s.Sections[i]
}

// Resource is a compiled table.
type Resource struct {
	Kind Kind
	Top  *Section
}

// Block returns the row of a SingleBlock table.
func (r *Resource) Block() *meaning.Row { return r.Top.Row.Fields[0] }

// child returns the position of the top-level section that has one of the roles, or -1.
func (r *Resource) child(roles ...Role) int {
	for i, s := range r.Top.Sections {
		for _, role := range roles {
			if s != nil && s.Role == role {
				return i
			}
		}
	}
	return -1
}

// PoolsSection returns a cluster's node_pool list, or nil.
func (r *Resource) PoolsSection() *Section {
	if i := r.child(Pools, ProviderPools); i >= 0 {
		return r.Top.Sections[i]
	}
	return nil
}

// Handle is embedded in container.Table. It lets expand and flatten reach the
// compiled table while the public type shows nothing.
type Handle struct{ resource *Resource }

// NewHandle wraps a compiled table.
func NewHandle(r *Resource) Handle { return Handle{r} }

func (h Handle) compiled() *Resource { return h.resource }

// Table is container.Table.
type Table interface{ compiled() *Resource }

// Of returns the compiled form of a table.
func Of(table Table) (*Resource, error) {
	if table.compiled() == nil {
		return nil, errors.New("the container.Table is empty: start from container.NodePool or another constructor")
	}
	return table.compiled(), nil
}
