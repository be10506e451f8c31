package container

import (
	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/model"
)

// Field is one row of a table: a Terraform attribute or block, and the API
// field behind it. Schema, validation, diff suppression, requests, state and
// the field reference all come from it.
type Field struct {
	// Name is the Terraform name.
	Name string
	// API is the JSON name. Dots reach through messages that have no block.
	API         string
	Type        Type
	Description string
	Mode        Mode
	// Default is what GKE does when the field is absent. State reads it then,
	// and writing it plans nothing. Unwritten, it is sent only to reset the field
	// or where GKE would misread its absence. Leave it unset where absence has no
	// fixed meaning.
	Default cty.Value
	Send    Send
	// Check limits a scalar, the entries of a list, or the values of a map.
	Check Check
	// Clear is what an update sends to remove the value where leaving it out
	// would keep it: a sentinel for a string, or "{}" for a block.
	Clear string
	// OneOf names a group of siblings of which GKE holds at most one. Writing
	// a member clears the others.
	OneOf string
	// Owned lists the entries that GKE adds to a collection by itself: list
	// items, map keys, and taints as "key" or "key:EFFECT". They are no drift.
	Owned []string
	// Warning is shown by every update while GKE holds another value than
	// Default and the attribute is not written.
	Warning string
	// Update is needed by a row that sits directly in a resource or in
	// node_config: the JSON path that takes it in a nodePools.update request,
	// or in the "update" of a clusters.update request.
	Update string
	// ForceNew takes the place of Update for a scalar that cannot change.
	ForceNew bool

	// Fields are the children of a Block or Blocks.
	Fields []Field
	// Key names the string children that identify an entry of Blocks.
	Key []string
	// Rules check a Block's children against each other.
	Rules []Rule
	// Literal marks a Block whose children GKE reads as zero when the block is
	// sent without them. Unwritten children are then sent with their Default.
	Literal bool

	traits model.Traits
}

// Type is a row's type. The string types differ in which spellings are equal.
type Type uint8

// The types of a row.
const (
	Bool = Type(model.Bool)
	Int  = Type(model.Int)
	// Float is compared as a float32, which is how GKE stores it.
	Float  = Type(model.Float)
	String = Type(model.String)
	// Caseless is a string in which case makes no difference.
	Caseless = Type(model.Caseless)
	// Toggle is "TRUE" or "FALSE" in Terraform and a bool in the API.
	Toggle = Type(model.Toggle)
	// Duration is a string such as "1m30s", sent as written.
	Duration = Type(model.Duration)
	// ProtoDuration is written like a Duration and sent in seconds.
	ProtoDuration = Type(model.ProtoDuration)
	// Quantity is a string such as "1.5Gi".
	Quantity = Type(model.Quantity)
	// Percent is a string such as "10%".
	Percent = Type(model.Percent)
	// CPUSet is a string such as "0-3,8".
	CPUSet = Type(model.CPUSet)
	// Strings is a list of strings whose order makes no difference.
	Strings = Type(model.Strings)
	// Map is a map of strings.
	Map = Type(model.Map)
	// Block is a nested block that appears at most once.
	Block = Type(model.Block)
	// Blocks is a repeated block whose order makes no difference.
	Blocks = Type(model.Blocks)
)

// Mode says who decides a row's value.
type Mode uint8

// The modes of a row.
const (
	// Optional rows return to GKE's default when they are not written.
	Optional = Mode(model.Optional)
	// Computed rows are optional, and keep what GKE holds when they are not written.
	Computed = Mode(model.Computed)
	// Required rows must be written.
	Required = Mode(model.Required)
	// Output rows are read and never sent.
	Output = Mode(model.Output)
)

// Send says what an explicit zero means to GKE, and so when a value is sent.
type Send uint8

// The send rules.
const (
	// SendPlain is for a field whose zero GKE cannot tell from absence.
	SendPlain Send = iota
	// SendZero is for a field with presence: GKE stores and echoes its false,
	// its 0 or, for a block, its {}.
	SendZero
	// SendAlways is SendZero for a field whose absence has no fixed meaning,
	// so that state cannot show whether GKE holds it. A written value goes
	// into every request for its block.
	SendAlways
)
