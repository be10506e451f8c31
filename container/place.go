package container

import (
	"maps"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Variant is how a row differs in one kind of pool or cluster.
type Variant struct {
	Place Place
	// Default, if set, takes the place of the row's.
	Default cty.Value
	// Ignored lists values that are no change while GKE holds the default or
	// another of them. Where Settable is Never, they are not sent either, and
	// nor is an entry of Blocks that has one in a Required child.
	Ignored []cty.Value
	// Settable says when a plan may change the row. Writing what GKE has is no change.
	Settable Settable
	// Omitted may be Unrepeated.
	Omitted Omission
}

// Settable says when a row can be given a value.
type Settable uint8

// The times at which a row can be set.
const (
	Always     = Settable(meaning.Always)
	AtCreation = Settable(meaning.AtCreation)
	Never      = Settable(meaning.Never)
	// Overridden means that GKE takes any value and puts its own in place of it, so that none is a change.
	Overridden = Settable(meaning.Overridden)
)

// Place is a kind of pool or cluster: one in which any of some flags is set.
type Place struct {
	// Name identifies the place, and completes the sentence "It is not allowed on ...".
	Name string
	// Flags maps the Terraform name of a bool, a string or a block to its JSON path.
	// Each is looked for in the blocks around the row, from the nearest to the resource,
	// and need not be a row. Where none has it, the place is not known to fit.
	Flags map[string]string
	// Value, if set, is the text that a string must have to count as set. One that is empty tells nothing.
	// "false" is for a bool, which then counts as set if it is false and not just absent.
	Value string
	// Unless turns the place into that in which none of the flags is set.
	Unless bool
}

// Autopilot returns the place of everything in an Autopilot cluster.
func Autopilot() Place {
	return Place{Name: topology.Autopilot.Name, Flags: maps.Clone(topology.Autopilot.Flags)}
}

// OnDemand returns the place of a node_config that is neither Spot nor preemptible.
func OnDemand() Place {
	return Place{
		Name:  "pools that are neither Spot nor preemptible",
		Flags: map[string]string{"spot": "spot", "preemptible": "preemptible"}, Unless: true,
	}
}
