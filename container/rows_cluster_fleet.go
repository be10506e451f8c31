package container

import (
	"fmt"
	"regexp"
)

func fleetRows() []Field {
	const retired = "GKE no longer has editions, so this has no effect."
	return []Field{fleet(), {
		Name: "enterprise_config", API: "enterpriseConfig", Type: Block, Mode: Computed, Deprecated: retired,
		Description: "The cluster's edition.",
		Fields: []Field{
			{
				Name: "desired_tier", API: "desiredTier", Type: String, Mode: Computed, Deprecated: retired,
				Check: Enum("STANDARD", "ENTERPRISE"), Spelling: Spelling{Unset: "CLUSTER_TIER_UNSPECIFIED"}, Update: "desiredEnterpriseConfig.desiredTier",
				Description: "The edition to have.",
			},
			{
				Name: "cluster_tier", API: "clusterTier", Type: String, Mode: Output, Deprecated: retired, Follows: []string{"desired_tier"},
				Description: "The edition that it has.",
			},
		},
	}}
}

var membershipName = regexp.MustCompile(`/locations/([^/]+)/memberships/([^/]+)$`)

func fleet() Field {
	follows := []string{"project"}
	part := func(name string, group int, description string) Field {
		return Field{
			Name: name, API: ".", Type: String, Mode: Output, Follows: follows, Description: description,
			Quirks: []Quirk{OnRead(func(fleet Message) (string, bool) {
				if match := membershipName.FindStringSubmatch(fleet.Text("membership")); match != nil {
					return match[group], true
				}
				return "", false
			})},
		}
	}
	return Field{
		// Resettable, so that importing a cluster which the fleet API registered does not unregister it.
		Name: "fleet", API: "fleet", Type: Block, Mode: Resettable, Update: "desiredFleet",
		Description: "The fleet that the cluster is a member of.",
		Rules:       []Rule{fleetCannotMove()},
		Fields: []Field{
			{Name: "project", API: "project", Type: String, Mode: Resettable, Description: "The fleet's host project."},
			{
				Name: "membership_type", API: "membershipType", Type: String, Mode: Resettable,
				Check: Enum("LIGHTWEIGHT"), Spelling: Spelling{Unset: "MEMBERSHIP_TYPE_UNSPECIFIED"},
				Description: "Set for a membership with only the fleet's basic features.",
			},
			{Name: "membership", API: "membership", Type: String, Mode: Output, Follows: follows, Description: "The membership's full name."},
			part("membership_location", 1, "Its location."),
			part("membership_id", 2, "Its short name."),
			{Name: "pre_registered", API: "preRegistered", Type: Bool, Mode: Output, Follows: follows, Description: "Whether the fleet API made it."},
		},
	}
}

func fleetCannotMove() Rule {
	isNumber := func(project string) bool { return digits.FindString(project) == project }
	return Rule{
		Description: "A member cannot move to another `project` in one apply.",
		Reads:       []string{"project"},
		AtPlan:      true,
		Check: func(v Values) error {
			// An ID and a number may well be of one project.
			if before, after := v.Prior().Text("project"), v.Text("project"); before != "" && after != "" && before != after && isNumber(before) == isNumber(after) {
				return fmt.Errorf("project is %q, but the cluster is in the fleet of %q, and changing existing fleet host project is not supported: "+
					"leave it first, by an apply without the fleet block", after, before)
			}
			return nil
		},
	}
}
