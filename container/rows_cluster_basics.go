package container

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
)

// clusterBasicRows has what kind of cluster it is, and where its nodes are.
func clusterBasicRows() []Field {
	flag := func(name, api, description string) Field {
		return Field{Name: name, API: api, Type: Bool, Default: cty.False, ForceNew: true, Description: description}
	}
	return []Field{
		{Name: "description", API: "description", Type: String, ForceNew: true, Description: "What the cluster is for."},
		flag("enable_autopilot", "autopilot.enabled", "Whether GKE manages the nodes. It needs a region as the location."),
		flag("enable_kubernetes_alpha", "enableKubernetesAlpha", "Whether Kubernetes' alpha features are on. GKE deletes such a cluster after 30 days."),
		flag("enable_tpu", "enableTpu", "Whether the cluster can use the older kind of Cloud TPU, which has no node pool."),
		{
			Name: "initial_node_count", API: "initialNodeCount", Type: Int, Mode: Computed, Check: count(0), Request: Request{InputOnly: true},
			Description: "The nodes in each zone of the default pool when the cluster is created. A later change does nothing.",
		},
		clusterZones(),
		{Name: "self_link", API: "selfLink", Type: String, Mode: Output, Description: "The cluster's URL."},
	}
}

func clusterZones() Field {
	return Field{
		Name: "node_locations", API: "locations", Type: Strings, Mode: Computed, Entries: Entries{Order: AsSet},
		Update: "desiredLocations", Effect: Resizes,
		Quirks: []Quirk{
			OnRead(func(cluster Message) ([]string, bool) {
				zones := without(cluster.Strings("locations"), ownZone(cluster))
				return zones, len(zones) > 0
			}).Noted("`node_locations` leaves out a zonal cluster's own zone, which the API's list has."),
			OnWrite(func(cluster Message, zones []string) {
				cluster.Set("locations", append(ownZone(cluster), without(zones, ownZone(cluster))...))
			}),
			OnUpdate(addZonesFirst),
		},
		Description: "The zones that have nodes. A change moves every pool, and taking a zone out deletes its nodes.",
		Docs:        Docs{Absent: "the cluster's zone, or some of its region's"},
	}
}

// ownZone returns the location of a zonal cluster, and nothing for a regional one.
func ownZone(cluster Message) []string {
	if location := cluster.Text("location"); strings.Count(location, "-") == 2 {
		return []string{location}
	}
	return nil
}

// addZonesFirst keeps the old zones until the new ones have their nodes.
func addZonesFirst(o Outgoing) {
	held, wanted := o.Held.Strings("locations"), o.Request.Strings("desiredLocations")
	if added := without(wanted, held); len(added) > 0 && len(without(held, wanted)) > 0 {
		o.Request.Set("desiredLocations", slices.Concat(held, added))
		o.Again()
	}
}

func without(list, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(entry string) bool { return slices.Contains(unwanted, entry) })
}

func zonesMovePools() Rule {
	return Rule{
		Description: "A change of `node_locations` gives a warning.",
		Reads:       []string{"node_locations"},
		AtPlan:      true,
		Warn:        true,
		Check: func(v Values) error {
			if v.Creating() || !v.Changed("node_locations") {
				return nil
			}
			return errors.New("node_locations changes, and GKE then moves every pool of the cluster to these zones, even one that has zones of its own")
		},
	}
}
