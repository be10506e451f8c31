package container

import (
	"errors"
	"fmt"

	"github.com/hashicorp/go-cty/cty"
)

func autoscaling() Field {
	nodes := func(name, api, rival, description string) Field {
		return Field{Name: name, API: api, Type: Int, Default: cty.Zero, Check: count(0), Quirks: []Quirk{RemovedBy(rival)}, Description: description}
	}
	return Field{
		Name: "autoscaling", API: "autoscaling", Type: Block, Send: SendZero, Update: "autoscaling",
		Description: "Lets the cluster autoscaler resize the pool. Without this block it does not.",
		Request:     Request{Call: "nodePools.setAutoscaling"},
		Quirks:      []Quirk{Switch("enabled")},
		Docs: Docs{
			Absent:  "autoscaling is off",
			Excused: map[string]string{"autoprovisioned": "GKE sets it on the pools that it makes. Updates keep it."},
		},
		Rules: []Rule{
			{
				Description: "Exactly one pair of limits is used, per zone or total. Its maximum is above zero, unless the pool has a placement policy.",
				Reads:       []string{"max_node_count", "min_node_count", "total_min_node_count", "total_max_node_count"},
				Check:       onePairOfLimits,
			},
			ordered("min_node_count", "max_node_count", false),
			ordered("total_min_node_count", "total_max_node_count", false),
		},
		Fields: []Field{
			nodes("min_node_count", "minNodeCount", "total_max_node_count", "The fewest nodes in each zone."),
			nodes("max_node_count", "maxNodeCount", "total_max_node_count", "The most nodes in each zone."),
			nodes("total_min_node_count", "totalMinNodeCount", "max_node_count", "The fewest nodes in the whole pool."),
			nodes("total_max_node_count", "totalMaxNodeCount", "max_node_count", "The most nodes in the whole pool."),
			{
				Name: "location_policy", API: "locationPolicy", Type: String, Mode: Computed, Check: Enum("BALANCED", "ANY"),
				Follows:     []string{"."},
				Description: "Whether new nodes are spread evenly over zones or go wherever there is capacity.",
				Spelling:    Spelling{Unset: "LOCATION_POLICY_UNSPECIFIED"},
				Docs:        Docs{Absent: "ANY for Spot and queued pools, else BALANCED; none before 1.24"},
			},
		},
	}
}

// placed pools can have their size from a TPU topology, and then need no limits.
var placed = Place{Name: "pools with a placement policy", Flags: map[string]string{"placement_policy": "placementPolicy"}}

func onePairOfLimits(v Values) error {
	low, high := v.Int("min_node_count"), v.Int("max_node_count")
	totalLow, totalHigh := v.Int("total_min_node_count"), v.Int("total_max_node_count")
	switch {
	case (low != 0 || high != 0) && (totalLow != 0 || totalHigh != 0):
		return fmt.Errorf("min_node_count (%d) and max_node_count (%d) cannot be mixed with "+
			"total_min_node_count (%d) and total_max_node_count (%d): leave one pair out or at zero",
			low, high, totalLow, totalHigh)
	case high == 0 && totalHigh == 0 && !v.In(placed):
		return errors.New("max_node_count or total_max_node_count must be 1 or more; to turn autoscaling off, remove the block")
	default:
		return nil
	}
}
