package container

import (
	"cmp"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Request is the rest of a row's route, beside the path in [Field.Update]. The
// rows below it that have an Update of their own inherit Call, Group and Needs.
type Request struct {
	// Call is the call whose request has that path, if it is not the plain update:
	// "nodePools.setAutoscaling", "nodePools.setManagement", "nodePools.setSize",
	// "clusters.setResourceLabels", "clusters.setMaintenancePolicy",
	// "clusters.setNetworkPolicy" or "clusters.setLegacyAbac".
	Call string
	// Group is any name. The rows that share it go in one request, so that the nodes
	// are re-created once. So do rows whose paths start with the same field.
	Group string
	// Omitted says what GKE does when a request leaves the row out.
	Omitted Omission
	// Needs lists the rows, in other requests, that this one rests on.
	Needs []Need
	// InputOnly is for a scalar that GKE does not report faithfully. State keeps the
	// value that it has. Unless the row has an Update, it counts at creation only.
	InputOnly bool
}

// Omission is what leaving a row out of a request means.
type Omission struct {
	kept, unrepeated, merged bool
	sentinel                 string
}

// By default GKE resets a row that a request leaves out, so each request repeats
// what GKE holds. These are the other ways.

// Kept is for a row that GKE keeps. Requests still repeat it, and a reset sends its Default.
func Kept() Omission { return Omission{kept: true} }

// Unrepeated is [Kept] for a row that is in a request only if it changes.
func Unrepeated() Omission { return Omission{kept: true, unrepeated: true} }

// Merged is for a Block with an Update, whose children GKE keeps. Each child gets
// a route below the block's, and a request has only those that change.
func Merged() Omission { return Omission{merged: true} }

// ClearedBy is for a row that GKE keeps until it is sent a sentinel: some text for
// a string, or "{}" for a Block.
func ClearedBy(sentinel string) Omission { return Omission{sentinel: sentinel} }

// Need orders two requests by direction. If both rows change, the one that has
// the Need goes second when it is turned on or grows, and first otherwise.
type Need struct {
	// Row is the path from the pool or cluster, such as "node_config.machine_type".
	Row string
	// For, if set, lists the values of this row that need the other.
	For []cty.Value
}

// Effect is what an update in place does to what is running. Effects can be
// combined with |, and the rows in a block have the block's.
type Effect uint8

// The effects.
const (
	InPlace              Effect = 0
	RestartsControlPlane        = Effect(meaning.RestartsControlPlane)
	// Resizes adds or deletes nodes.
	Resizes = Effect(meaning.Resizes)
	// MayRecreateNodes is for a change of which Google does not say.
	MayRecreateNodes = Effect(meaning.MayRecreateNodes)
	RecreatesNodes   = Effect(meaning.RecreatesNodes)
)

// String says what the effect is, as the field reference does.
func (e Effect) String() string {
	var parts []string
	for i, text := range []string{"restarts the control plane", "adds or deletes nodes", "may re-create nodes", "re-creates nodes"} {
		if effect := Effect(1) << i; e&effect != 0 && (effect != MayRecreateNodes || e&RecreatesNodes == 0) {
			parts = append(parts, text)
		}
	}
	return cmp.Or(strings.Join(parts, " and "), "in place")
}
