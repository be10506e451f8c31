package sdk

import (
	"encoding/json"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Host is what drives the provider. It decides which of the SDK's accessors can be believed.
type Host uint8

// The hosts.
const (
	// Bridge sets no raw state, may pass the old state as the raw plan, and may pass a short
	// configuration or none. A create or a refresh has no more than that under Terraform either.
	Bridge Host = iota
	// Upjet is a Bridge that copies the state into the configuration.
	Upjet
	// Terraform is the plain protocol, whose plan goes by position.
	Terraform
	// Wrapped is the protocol behind the server wrapper, whose plan is true.
	Wrapped
)

// hostOf tells the host from a callback's raw values.
func hostOf(config, plan, state cty.Value) Host {
	switch {
	case IsMessage(recordText(plan)), IsMessage(recordText(state)):
		return Wrapped
	case IsObject(state) && IsObject(plan):
		return Terraform
	case IsObject(config) && Usable(child(config, "id")):
		// Terraform refuses an id in a configuration.
		return Upjet
	default:
		return Bridge
	}
}

// Message is what the wrapper tells the callbacks. It takes the place of the record in
// topology.RecordAttribute, since nothing but ResourceData reaches expand and flatten.
type Message struct {
	// Told comes first, so that the text of a Message can be recognised by its start.
	Told *Told `json:"told,omitempty"`
	topology.Record
	// Reread is a callback's answer, and asks the wrapper for a refresh after this apply.
	Reread bool `json:"reread,omitempty"`
}

// Told is the part of a Message that is not stored.
type Told struct {
	// Refresh comes first, so that it too shows at the start of the text.
	Refresh bool `json:"refresh,omitempty"`
	// Resets is the answer of container.ServerOptions.ResetOnRemoval.
	Resets bool `json:"resets,omitempty"`
	// Table is the Fingerprint of the wrapper's table for the whole resource.
	Table string `json:"table,omitempty"`
	// Moved has the pools that were elsewhere in the state before the wrapper lined them up.
	Moved topology.IDs `json:"moved,omitempty"`
	// Ignored has the pools whose blocks are their prior state, as ignore_changes made them for the plan.
	Ignored topology.IDs `json:"ignored,omitempty"`
	// Removed is what topology.Intent.Removals was in the plan.
	Removed topology.IDs `json:"removed,omitempty"`
	// DeletesDefaultPool says that the provider's attribute for that is being turned on, and will.
	DeletesDefaultPool bool `json:"deletes_default_pool,omitempty"`
	// Aside is the ticket of a refresh's [Aside].
	Aside int64 `json:"aside,omitempty"`
}

// String returns the message as the attribute holds it.
func (m Message) String() string {
	text, _ := json.Marshal(m) // strings and numbers always encode
	return string(text)
}

// IsMessage reports whether a text is the wrapper's, and so has not been replaced by a callback.
func IsMessage(text string) bool { return strings.HasPrefix(text, `{"told":`) }

func isRefresh(text string) bool { return strings.HasPrefix(text, `{"told":{"refresh":true`) }

// ParseMessage reads a message or a plain record. A text that is neither remembers nothing.
func ParseMessage(text string) Message {
	var m Message
	if json.Unmarshal([]byte(text), &m) != nil {
		return Message{}
	}
	return m
}

func recordText(resource cty.Value) string {
	return ScalarFromCty(meaning.String, Descend(resource, topology.RecordAttribute)).Str
}
