package sdk

import "encoding/json"

// privateKey is part of the stored format: released state holds it.
const privateKey = "gkeshim_written"

// privateState is what the wrapper keeps in private state.
type privateState struct {
	// Written lists what the last successful apply had in its configuration.
	Written []string `json:"written,omitempty"`
	// Deferred goes from plan to apply: removals that must wait for the next plan.
	Deferred []string `json:"deferred,omitempty"`
}

// readPrivate reads our entry. Private state that has none, or an unreadable one,
// remembers nothing, so nothing is reset.
func readPrivate(private []byte) privateState {
	var entries map[string]json.RawMessage
	var m privateState
	if json.Unmarshal(private, &entries) != nil || json.Unmarshal(entries[privateKey], &m) != nil {
		return privateState{}
	}
	return m
}

// writePrivate stores our entry beside the SDK's.
func writePrivate(private []byte, m privateState) []byte {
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
