package container

import (
	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Field is one row of a table: a Terraform attribute or block, and the API
// field behind it. Schema, validation, diff suppression, requests, state and
// the field reference all come from it.
//
// Most rows need only the first few fields. What is particular to one row is
// a [Quirk].
type Field struct {
	// Name is the Terraform name.
	Name string
	// API is the JSON name. Dots reach through messages that have no block. It is "."
	// for a Block whose children's paths start where its own would, for the Key of
	// Blocks that are a map in the API, and for a value that [OnRead] derives.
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
	// Check limits a scalar, the entries of a list, the values of a map, or the
	// number of Blocks.
	Check Check
	// OneOf names a group of siblings of which GKE holds at most one. Writing
	// a member clears the others.
	OneOf string
	// Owned lists the entries that GKE adds to a collection by itself: list
	// items, map keys, and taints as "key" or "key:EFFECT". They are no drift.
	Owned []string
	// Sensitive keeps the value out of plans and messages, for the rows in a block too.
	Sensitive bool
	// Deprecated is the warning that writing the row gives.
	Deprecated string

	// Update is the JSON path that takes the row in a nodePools.update request, in
	// the "update" of a clusters.update request, or in the request of Request.Call.
	// The path may be that of a message around the row's field, or "." for the request
	// itself. A row at any depth can have one, and the others go with their block.
	Update  string
	Request Request
	Effect  Effect
	// ForceNew takes the place of Update for a row that cannot change, and for the rows
	// in it that have no Update. On a child in Key, it means that no entry can be added or removed.
	ForceNew bool

	// Fields are the children of a Block or Blocks.
	Fields []Field
	// Key names the string children that identify an entry of Blocks. Without
	// one, an entry is known by all that it writes.
	Key []string
	// Rules check a Block's children against each other.
	Rules []Rule
	// Literal marks a Block whose children GKE reads as zero when the block is
	// sent without them. Unwritten children are then sent with their Default.
	Literal bool

	// Follows lists the rows from which GKE works this one out, as dotted names from
	// any enclosing block. A plan that changes one shows this row as unknown, unless it is written.
	// A path with a leading "/" starts at the resource, and a top-level row may name an attribute of the provider's.
	// "." stands for the row's own request, in which GKE fills it in if it has no value.
	Follows []string

	Removal  Removal
	Spelling Spelling
	Entries  Entries
	Docs     Docs
	// Variants say how the row differs on some pools or clusters. The first whose
	// Place fits applies.
	Variants []Variant
	Quirks   []Quirk

	// role is set on a block of the provider's, in which only some attributes are rows.
	role topology.Role
}

// Type is a row's type. The string types differ in which spellings are equal.
type Type uint8

// The types of a row.
const (
	Bool = Type(meaning.Bool)
	Int  = Type(meaning.Int)
	// Float is compared as a float32, which is how GKE stores it.
	Float  = Type(meaning.Float)
	String = Type(meaning.String)
	// Caseless is a string in which case makes no difference.
	Caseless = Type(meaning.Caseless)
	// Toggle is "TRUE" or "FALSE" in Terraform and a bool in the API.
	Toggle = Type(meaning.Toggle)
	// Duration is a string such as "1m30s", sent as written.
	Duration = Type(meaning.Duration)
	// ProtoDuration is written like a Duration and sent in seconds.
	ProtoDuration = Type(meaning.ProtoDuration)
	// Quantity is a string such as "1.5Gi".
	Quantity = Type(meaning.Quantity)
	// Percent is a string such as "10%".
	Percent = Type(meaning.Percent)
	// CPUSet is a string such as "0-3,8".
	CPUSet = Type(meaning.CPUSet)
	// Strings is a list of strings. Entries.Order says whether its order matters.
	Strings = Type(meaning.Strings)
	// Map is a map of strings.
	Map = Type(meaning.Map)
	// Block is a nested block that appears at most once.
	Block = Type(meaning.Block)
	// Blocks is a repeated block. Entries.Order says whether its order matters.
	Blocks = Type(meaning.Blocks)
)

// Mode says who decides a row's value.
type Mode uint8

// The modes of a row.
const (
	// Optional rows return to GKE's default when a written value is removed, and keep
	// one that no configuration wrote. An import counts what it finds as written.
	Optional = Mode(meaning.Optional)
	// Computed rows are Computed in the schema, so only [Wrap] can plan their return to the default.
	Computed = Mode(meaning.Computed)
	// Required rows must be written.
	Required = Mode(meaning.Required)
	// Output rows are read and never sent.
	Output = Mode(meaning.Output)
	// Resettable rows are Optional, but an import does not count them as written.
	// With ForceNew, removing a written value replaces a pool.
	Resettable = Mode(meaning.Resettable)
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
	// SendEmpty is for a string or a list whose "" or [] means something, such as
	// "off", and so does not count as unwritten.
	SendEmpty
)
