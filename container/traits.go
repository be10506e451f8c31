package container

import (
	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Removal says what taking a written value out of the configuration does, where
// that is not a return to the row's Default.
type Removal struct {
	// Stays is for a row with no default to go back to, such as a disk's size.
	Stays bool
	// Guard is Stays for a row that guards something, and the plan then warns. It
	// says what to write to turn the guard off, as in "enable_private_nodes = false".
	Guard string
	// To is what a scalar or Strings go back to, if not the Default. With cty.DynamicVal
	// a scalar is left out of the request, so that GKE chooses.
	To cty.Value
	// By lists siblings that rule this row out. Writing one removes it, whoever set it.
	By []string
	// Unless lists rows that say the same in another way, by their paths from the pool,
	// node_config or cluster. While one of them is written, this row stays.
	Unless []string
}

// Spelling says which ways of writing a value mean the same, beyond those that
// the row's Type knows. For a list or a map, it applies to each entry.
type Spelling struct {
	// Unset is a value that means the same as none, such as an enum's UNSPECIFIED.
	Unset string
	// Canonical returns the spelling that GKE is sent, as the URL is for a scope's
	// short name. Two values are the same if it returns the same for both.
	Canonical func(string) string
	// Same reports whether what GKE holds satisfies what is written, as version
	// 1.33.5 satisfies "1.33". The written value is sent as it is.
	Same func(held, written string) bool
	// Inexact reports whether GKE will hold more than is written, as it does for
	// the version "1.33". A plan that sends such a value shows it as unknown.
	Inexact func(written string) bool
	// Aliases are values that only GKE can resolve, such as the version "latest".
	// One is sent when it is newly written, and is no change from then on.
	Aliases []string
}

// Entries describes the entries of a list or a map.
type Entries struct {
	Order Order
	// OwnedPrefixes is Field.Owned for every entry whose key starts with one of these.
	OwnedPrefixes []string
	// SkipIfZero names a child of Blocks. An entry in which it is zero is not sent
	// and is no change, as with an accelerator whose count is 0.
	SkipIfZero string
}

// Order says what the order of Strings or Blocks means.
type Order uint8

// The orders.
const (
	// AnyOrder is a Terraform list in which another order is no change.
	AnyOrder = Order(meaning.AnyOrder)
	// InOrder is a list whose order matters to GKE.
	InOrder = Order(meaning.InOrder)
	// AsSet is a Terraform set.
	AsSet = Order(meaning.AsSet)
)

// Docs is what the field reference and the coverage test need to know of a row.
type Docs struct {
	// Absent says what GKE does without a value, where there is no Default to tell.
	Absent string
	// Excused gives, by JSON path from a Block, why a field of its message has no row.
	// A path that ends in ".*" stands for those of a message's fields that have none.
	Excused map[string]string
}
