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
	// To is what a scalar goes back to, if not its Default. With cty.DynamicVal it
	// is left out of the request, so that GKE chooses.
	To cty.Value
	// By lists siblings that rule this row out. Writing one removes it, whoever set it.
	By []string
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
	// AliasOf is the path of a scalar that is another name for this one, from the
	// enclosing pool or node_config. Writing both with different values is refused.
	AliasOf string
}

// Entries describes the entries of a list or a map.
type Entries struct {
	Order Order
	// OwnedPrefixes is Field.Owned for every entry whose key starts with one of these.
	OwnedPrefixes []string
	// OwnedUnless is an entry that, when written, keeps GKE from adding its own.
	OwnedUnless string
	// AllIn names an Output sibling that shows every entry, as effective_taints
	// does. The row itself then holds only the declared entries, and leaves others alone.
	AllIn string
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

// Request says how GKE takes a row in an update.
type Request struct {
	// Call is the call whose request has the path in Field.Update, if that is not
	// the plain update: "nodePools.setAutoscaling", "nodePools.setManagement" or
	// "nodePools.setSize".
	Call string
	// Group is any name. The siblings that share it go in one request, so that the
	// nodes are re-created once.
	Group string
	// LostIfOmitted says that GKE clears the row when a request for its Group leaves
	// it out. Each such request then repeats it, and clearing it repeats the others.
	LostIfOmitted bool
	// Recreates says that a change re-creates the nodes, which plans and docs then tell.
	Recreates bool
	// Kept says that GKE keeps the value when a request leaves it out. A reset
	// then sends the Default.
	Kept bool
	// OmitUnchanged is Kept for a row that should be in a request only if it changes.
	OmitUnchanged bool
	// Needs names a sibling without which GKE refuses this row. If the sibling
	// has no value, its Default is sent.
	Needs string
	// OnlyWith is a sibling's name and a value, as in `strategy = "SURGE"`, without
	// which GKE refuses this row. A request that changes the sibling to another
	// value drops what GKE holds here.
	OnlyWith string
	// OlderName is the JSON name under which GKE also returns this row, in the same
	// message. An update leaves that field out, since its old value could win.
	OlderName string
	// Switch is the JSON name of a bool in a Block that is true when the block is
	// written, and false when it is removed.
	Switch string
	// InputOnly is for a scalar that counts at creation only, and that GKE does not
	// report faithfully afterwards. State keeps the value that it has.
	InputOnly bool
}

// Docs is what the field reference and the coverage test need to know of a row.
type Docs struct {
	// Absent says what GKE does without a value, where there is no Default to tell.
	Absent string
	// Excused gives, by JSON path from a Block, why a field of its message has no row.
	Excused map[string]string
}
