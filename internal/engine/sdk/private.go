package sdk

import "encoding/json"

// privateKey is part of the stored format: released state holds it.
const privateKey = "gkeshim_written"

// memory is what the wrapper keeps in private state.
type memory struct {
	// Written lists what the last successful apply had in its configuration.
	Written []string `json:"written,omitempty"`
	// Deferred goes from plan to apply: removals that must wait for the next plan.
	Deferred []string `json:"deferred,omitempty"`
}

// recall reads our entry. Private state that has none, or an unreadable one,
// remembers nothing, so nothing is reset.
func recall(private []byte) memory {
	var entries map[string]json.RawMessage
	var m memory
	if json.Unmarshal(private, &entries) != nil || json.Unmarshal(entries[privateKey], &m) != nil {
		return memory{}
	}
	return m
}

// remember stores our entry beside the SDK's.
func remember(private []byte, m memory) []byte {
	var entries map[string]json.RawMessage
	if len(private) > 0 && json.Unmarshal(private, &entries) != nil {
		return private
	}
	if entries == nil {
		entries = map[string]json.RawMessage{}
	}
	entries[privateKey], _ = json.Marshal(m) // lists of strings always encode
	updated, _ := json.Marshal(entries)
	return updated
}
