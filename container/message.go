package container

import (
	"encoding/json"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Message is a message of the API as a row's own functions see it, on v1 and
// v1beta1 alike. Paths are JSON names with dots. What is absent reads as zero.
type Message interface {
	// Has reports whether a field is there, even as a false or a {}.
	Has(path string) bool
	Bool(path string) bool
	Text(path string) string
	Strings(path string) []string
	// JSON returns a field as Set takes it, or nil.
	JSON(path string) json.RawMessage
	// Set stores whatever json.Marshal makes of a value, unless that is null. A zero
	// is sent. A path or a value that the API has no place for fails the request.
	Set(path string, value any)
	Delete(path string)
}

// Outgoing is an update request that is about to be sent.
type Outgoing struct {
	// Request has the paths that [Field.Update] has. One that is left empty is not sent.
	Request Message
	// Held is the pool or cluster as GKE has it now. It must not be modified.
	Held Message
	// Config is the pool, node_config or cluster that has the row.
	Config Values
	// Again says that the request does only a part of the change. Once it is done,
	// the next is built from what GKE then holds.
	Again func()
}

// Owner is who put an entry, such as a taint, into a collection.
type Owner uint8

// The owners.
const (
	// OwnerUser's entries are lost if an update leaves them out. An import adopts them.
	OwnerUser = Owner(meaning.User)
	// OwnerGKE's entries survive an update, and are never sent back.
	OwnerGKE = Owner(meaning.GKE)
	// OwnerUnsure's entries are sent, and left out only once GKE has refused them.
	OwnerUnsure = Owner(meaning.Unsure)
)

// Entry is an entry of a collection, whose owner is in question.
type Entry struct {
	// Key is a string of a list, a map's key, or the first child in a block's Key.
	// Value is a map's value, or the child named "value".
	Key, Value string
	// Listed says whether the row has it in Owned or OwnedPrefixes.
	Listed bool
	// Held is the message that has the collection. A path that it has no field for
	// is looked up in the pool or cluster.
	Held Message
}
