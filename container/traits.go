package container

import (
	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Removal says what taking a written value out of the configuration does, where
// that is not a return to the row's Default.
type Removal struct {
	stays bool
	guard string
	to    cty.Value
}

// Stays is for a row with no default to go back to, such as a disk's size.
func Stays() Removal { return Removal{stays: true} }

// Guards is [Stays] for a row that guards something, and the plan then warns. It
// takes what to write to turn the guard off, as in "enable_private_nodes = false".
func Guards(remedy string) Removal { return Removal{guard: remedy} }

// ResetsTo gives what a scalar or Strings go back to. With cty.DynamicVal a scalar
// is left out of the request, so that GKE chooses.
func ResetsTo(value cty.Value) Removal { return Removal{to: value} }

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
