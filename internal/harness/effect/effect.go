// Package effect names what a change does to running nodes, for every command.
package effect

import (
	"cmp"
	"slices"
)

// Kind is what a change does to a cluster or a pool. Its values are in the commands' JSON.
type Kind string

// The kinds, worst first.
const (
	Deletes   Kind = "deletes"
	Replaces  Kind = "replaces"
	Recreates Kind = "recreates-nodes"
	// MayRecreate is for a known field whose effect on nodes Google does not document.
	MayRecreate Kind = "may-recreate-nodes"
	// Unknown is for a change that the tables have no row for, or that was not run.
	Unknown  Kind = "unknown"
	Restarts Kind = "restarts-control-plane"
	Resizes  Kind = "resizes"
	InPlace  Kind = "in-place"
	Creates  Kind = "creates"
	// StateOnly is for a change that sends GKE nothing.
	StateOnly Kind = "state-only"
)

var worstFirst = []Kind{Deletes, Replaces, Recreates, MayRecreate, Unknown, Restarts, Resizes, InPlace, Creates, StateOnly}

// Levels lists the kinds that a gate can be set at, worst first.
func Levels() []Kind { return []Kind{Deletes, Replaces, Recreates, Restarts, Resizes, InPlace} }

// Compare sorts the worse kind first.
func Compare(a, b Kind) int {
	return cmp.Compare(slices.Index(worstFirst, a), slices.Index(worstFirst, b))
}

// Reaches reports whether k may be as bad as level. What is not known can at
// worst re-create nodes, since a plan never hides a deletion.
func (k Kind) Reaches(level Kind) bool {
	if k == MayRecreate || k == Unknown {
		k = Recreates
	}
	return Compare(k, level) <= 0
}

// Phrase returns the words that a report uses.
func (k Kind) Phrase() string {
	return cmp.Or(map[Kind]string{
		Recreates: "re-creates nodes", MayRecreate: "may re-create nodes", Restarts: "restarts the control plane",
		Resizes: "adds or removes nodes", InPlace: "in place", StateOnly: "changes only the state",
	}[k], string(k))
}
