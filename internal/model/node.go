// Package model holds the compiled form of a field table, and says what its
// values mean. Everything that both directions must agree on lives here.
package model

import (
	"slices"
	"sync"
)

// Kind is a row's type, including how its text is spelt.
type Kind uint8

// The kinds. container.Type documents them.
const (
	Bool Kind = iota + 1
	Int
	Float
	String
	Caseless
	Toggle
	Duration
	ProtoDuration
	Quantity
	Percent
	CPUSet
	Strings
	Map
	Block
	Blocks
)

// Scalar reports whether the kind holds a single value.
func (k Kind) Scalar() bool { return k < Strings }

// Text reports whether Terraform sees the kind as a string.
func (k Kind) Text() bool { return k >= String && k < Strings }

// Mode says who decides a row's value.
type Mode uint8

// The modes. container.Mode documents them.
const (
	Optional Mode = iota
	Computed
	Required
	Output
)

// Omit says when an unchanged row stays out of an update request. GKE keeps
// such a row when it is omitted, so omitting it cannot reset it.
type Omit uint8

// The omission rules.
const (
	OmitNever Omit = iota
	OmitOnAutopilot
	OmitUnchanged
)

// SetAutoscaling is the Route of the one row that has an API method to itself.
const SetAutoscaling = ":setAutoscaling"

// Node is one compiled row. It is never modified once its table is built.
// The fields that it shares with container.Field are documented there.
type Node struct {
	Name, API, Description string

	Kind     Kind
	Mode     Mode
	Default  Value
	Check    Check
	Presence bool
	Always   bool
	Literal  bool
	ForceNew bool
	Clear    string
	OneOf    string
	Route    string
	Warning  string
	Owned    []string
	Key      []int
	Fields   []*Node
	Rules    []Rule

	Traits

	// ZeroUnset means that zero is not a value of this row, so writing it says nothing.
	ZeroUnset bool
	// Merged means that GKE may keep this row when a request omits it.
	Merged bool
	// Inline means that the row sits in an inline node pool.
	Inline bool

	// Bindings caches package bind's plans by struct type.
	Bindings sync.Map
}

// Traits are the peculiarities of the built-in rows, which forks do not set.
type Traits struct {
	// Shared marks a row that belongs to the provider, which may keep
	// attributes of its own in it.
	Shared bool
	// Pool names the node pool that a cluster's block stands for.
	Pool string
	// Switch is the API's bool that mirrors the block's presence.
	Switch string
	// All names the sibling that lists every entry. The row itself then lists
	// only the declared ones.
	All string
	// OwnedUnless is the entry beside which GKE adds none of its own.
	OwnedUnless string
	// Needs names a sibling without which GKE refuses this row. An update that
	// would lack it gets its default.
	Needs string
	// Unspecified is the enum value that means unset.
	Unspecified string
	// Omit says when the row stays out of an update.
	Omit Omit
	// Recreates means that changing the row re-creates nodes.
	Recreates bool
	// Absent says what absence means where there is no fixed default.
	Absent string
	// Excused gives the reason for each API field of the block that no row maps.
	Excused map[string]string
}

// Index returns the position of the named child, or -1.
func (n *Node) Index(name string) int {
	return slices.IndexFunc(n.Fields, func(f *Node) bool { return f.Name == name })
}

// Pools reports whether the row is a cluster's list of inline node pools.
func (n *Node) Pools() bool { return n.Shared && n.Kind == Blocks }

// Resource reports whether the node is the root of a whole resource's table.
func (n *Node) Resource() bool { return n.Shared && n.Name == "" }

// Join extends an attribute path.
func Join(path, step string) string {
	if path == "" {
		return step
	}
	return path + "." + step
}
