package container

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

func upgradeRows() []Field {
	manage := management(Optional)
	manage.Update, manage.Request.Call = "management", "nodePools.setManagement"
	return []Field{
		manage,
		poolUpgradeSettings(),
		{
			Name: "node_drain_config", API: "nodeDrainConfig", Type: Block, Mode: Computed, Update: "nodeDrainConfig", Effect: MayRecreateNodes,
			Description: "How pods are moved off a node that is going away.",
			Fields: []Field{
				{
					Name: "respect_pdb_during_node_pool_deletion", API: "respectPdbDuringNodePoolDeletion", Type: Bool,
					Send: SendZero, Default: cty.False, Request: Request{Omitted: Kept()},
					Description: "Whether deleting the pool waits for PodDisruptionBudgets.",
				},
				{
					Name: "pdb_timeout_duration", API: "pdbTimeoutDuration", Type: ProtoDuration, Check: anyDuration(),
					Description: "The longest that a drain waits for a PodDisruptionBudget.",
				},
				{
					Name: "grace_termination_duration", API: "graceTerminationDuration", Type: ProtoDuration, Check: anyDuration(),
					Description: "The longest that a drain waits for a pod to stop.",
				},
			},
		},
		{
			Name: "maintenance_policy", API: "maintenancePolicy", Type: Block, Update: "maintenancePolicy", Effect: MayRecreateNodes,
			Description: "When GKE may not upgrade the pool.",
			Fields: []Field{{
				Name: "exclusion_until_end_of_support", API: "exclusionUntilEndOfSupport", Type: Block,
				Description: "Holds upgrades back for as long as the version is supported.",
				Fields: []Field{
					{Name: "enabled", API: "enabled", Type: Bool, Default: cty.False, Description: "Whether they are held back."},
					{Name: "start_time", API: "startTime", Type: String, Mode: Output, Follows: []string{"enabled"}, Description: "When the exclusion was made."},
					{Name: "end_time", API: "endTime", Type: String, Mode: Output, Follows: []string{"enabled"}, Description: "When support ends."},
				},
			}},
		},
		{
			Name: "version", API: "version", Type: String, Mode: Computed, Update: "nodeVersion", Follows: []string{"/node_version"},
			Spelling: Spelling{Same: versionSatisfies}, Quirks: []Quirk{Inexact(isVersionPrefix), ResolvedByGKE("latest", "-")}, Effect: RecreatesNodes,
			Description: `The nodes' GKE version. A prefix such as "1.33" is no change while the pool is within it, and "latest" and "-" are sent once, when they are written.`,
			Docs:        Docs{Absent: "the control plane's version"},
		},
	}
}

func versionSatisfies(held, written string) bool {
	return strings.HasPrefix(held, written+".") || strings.HasPrefix(held, written+"-")
}

func isVersionPrefix(version string) bool { return !strings.Contains(version, "-gke.") }

func downgradeRule(name string) Rule {
	return Rule{
		Description: "A `" + name + "` that is older than the pool's gives a warning.",
		Reads:       []string{name},
		AtPlan:      true,
		Warn:        true,
		Check: func(v Values) error {
			written, held := v.Text(name), v.Prior().Text(name)
			if numbers := versionNumbers(written); numbers == nil || !v.Changed(name) || slices.Compare(numbers, versionNumbers(held)) >= 0 {
				return nil
			}
			return fmt.Errorf("%s (%q) is older than the pool's %q, so this is a downgrade, which re-creates every node. "+
				"If GKE upgraded the pool, it will again: write the newer version, or leave %[1]s out", name, written, held)
		},
	}
}

func management(flags Mode) Field {
	return Field{
		Name: "management", API: "management", Type: Block, Mode: Computed, Literal: true,
		Description: "What GKE maintains by itself.",
		Fields: []Field{
			{
				Name: "auto_upgrade", API: "autoUpgrade", Type: Bool, Mode: flags, Default: cty.True,
				Description: "Whether nodes follow the control plane's version.",
			},
			{
				Name: "auto_repair", API: "autoRepair", Type: Bool, Mode: flags, Default: cty.True,
				Description: "Whether unhealthy nodes are replaced.",
			},
			{
				Name: "upgrade_options", API: "upgradeOptions", Type: Block, Mode: Output,
				Description: "The upgrade that is about to start.",
				Fields: []Field{
					{Name: "auto_upgrade_start_time", API: "autoUpgradeStartTime", Type: String, Mode: Output, Description: "Roughly when."},
					{Name: "description", API: "description", Type: String, Mode: Output, Description: "What it does."},
				},
			},
		},
	}
}

func poolUpgradeSettings() Field {
	settings := upgradeSettings()
	settings.Update = "upgradeSettings"
	settings.Description = "How the nodes are replaced in an upgrade. A pool that is created without this block gets a surge of one node."
	overridden := []Variant{{Place: shortLived, Settable: Overridden}}
	strategy := &settings.Fields[settings.index("strategy")]
	strategy.Mode, strategy.Variants, strategy.Request.Omitted = Optional, overridden, Kept()
	setVariants(&settings.Fields[settings.index("blue_green_settings")], overridden)
	settings.Rules = append(settings.Rules, shortLivedRule())
	for name, filled := range map[string]int64{"max_surge": 1, "max_unavailable": 0} {
		// GKE fills in a surge, so the counts are Computed, and yet a written 0 must count.
		limit := &settings.Fields[settings.index(name)]
		limit.Mode, limit.Send, limit.Docs.Absent, limit.Variants = Computed, SendZero, "none", overridden
		limit.Removal = ResetsTo(cty.NumberIntVal(filled))
		limit.Request, limit.Quirks = Request{Omitted: Kept()}, []Quirk{OnlyWith("strategy", cty.StringVal("SURGE"))}
	}
	return settings
}

// shortLived pools get the strategy SHORT_LIVED and no surge, whatever they ask for.
var shortLived = Place{
	Name:  "flex-start and queued pools",
	Flags: map[string]string{"node_config.flex_start": "config.flexStart", "queued_provisioning.enabled": "queuedProvisioning.enabled"},
}

// setVariants gives variants to each value in a block, and to each block that counts though it is empty.
func setVariants(row *Field, variants []Variant) {
	if row.Fields == nil || row.Send == SendZero {
		row.Variants = variants
	}
	for i := range row.Fields {
		setVariants(&row.Fields[i], variants)
	}
}

func shortLivedRule() Rule {
	return Rule{
		Description: "On " + shortLived.Name + ", asking for a surge or another strategy than `SHORT_LIVED` gives a warning.",
		Reads:       []string{"strategy", "max_surge", "max_unavailable"},
		Warn:        true,
		Check: func(v Values) error {
			asks := v.Written("strategy") && v.Text("strategy") != "SHORT_LIVED" || v.Int("max_surge") != 0 || v.Int("max_unavailable") != 0
			if asks && v.In(shortLived) {
				return errors.New("GKE gives " + shortLived.Name + ` strategy = "SHORT_LIVED" and no surge, so these settings have no effect`)
			}
			return nil
		},
	}
}

func upgradeSettings(blueGreenRules ...Rule) Field {
	return Field{
		Name: "upgrade_settings", API: "upgradeSettings", Type: Block, Mode: Computed,
		Description: "How the pools are upgraded.",
		Rules: []Rule{{
			Description: "Writing `max_surge` or `max_unavailable` beside `strategy = \"BLUE_GREEN\"` gives a warning, since they have no effect then.",
			Warn:        true,
			Reads:       []string{"strategy", "max_surge", "max_unavailable"},
			Check: func(v Values) error {
				surge, unavailable := v.Int("max_surge"), v.Int("max_unavailable")
				if v.Text("strategy") == "BLUE_GREEN" && (surge != 0 || unavailable != 0) {
					return fmt.Errorf(`max_surge (%d) and max_unavailable (%d) count only under strategy = "SURGE", not "BLUE_GREEN"`, surge, unavailable)
				}
				return nil
			},
		}},
		Fields: []Field{
			{
				Name: "strategy", API: "strategy", Type: String, Mode: Computed,
				Default: cty.StringVal("SURGE"), Check: Enum("SURGE", "BLUE_GREEN", "SHORT_LIVED"),
				Description: "How old nodes give way to new ones.",
				Spelling:    Spelling{Unset: "NODE_POOL_UPDATE_STRATEGY_UNSPECIFIED"},
			},
			{
				Name: "max_surge", API: "maxSurge", Type: Int, Check: count(0), Description: "How many extra nodes a surge upgrade may add.",
				// Autopilot fills in a surge of 1, which no update can take away.
				Variants: []Variant{{Place: Autopilot(), Ignored: []cty.Value{cty.Zero, cty.NumberIntVal(1)}}},
			},
			{Name: "max_unavailable", API: "maxUnavailable", Type: Int, Check: count(0), Description: "How many nodes a surge upgrade may take away."},
			{
				Name: "blue_green_settings", API: "blueGreenSettings", Type: Block, Mode: Computed,
				Description: "Settings of blue-green upgrades.",
				Rules:       blueGreenRules,
				Fields: []Field{
					{
						Name: "node_pool_soak_duration", API: "nodePoolSoakDuration", Type: ProtoDuration, Mode: Computed, Check: anyDuration(),
						Description: "How long the drained old nodes are kept.",
					},
					standardRollout(),
					{
						Name: "autoscaled_rollout_policy", API: "autoscaledRolloutPolicy", Type: Block, Send: SendZero, OneOf: "rollout",
						Description: "Lets the autoscaler move pods to the new nodes.",
						Fields: []Field{{
							Name: "wait_for_drain_duration", API: "waitForDrainDuration", Type: ProtoDuration,
							Default: cty.StringVal("259200s"), Check: DurationBetween(0, 7*24*time.Hour),
							Description: "How long cordoned old nodes are left before they are drained.",
						}},
					},
				},
			},
		},
	}
}

func standardRollout() Field {
	return Field{
		Name: "standard_rollout_policy", API: "standardRolloutPolicy", Type: Block, Mode: Computed, OneOf: "rollout",
		Description: "Drains the old nodes in batches.",
		Fields: []Field{
			{
				Name: "batch_percentage", API: "batchPercentage", Type: Float, Mode: Computed, Send: SendZero, OneOf: "batch",
				Check:       ranged("from 0 to 1", 0, 1, meaning.Float),
				Description: "The size of a batch, as a fraction of the pool. 0 skips draining.",
			},
			{
				Name: "batch_node_count", API: "batchNodeCount", Type: Int, Mode: Computed, Send: SendZero, OneOf: "batch",
				Default: cty.NumberIntVal(1), Check: count(0),
				Description: "The size of a batch, in nodes. 0 skips draining.",
			},
			{
				Name: "batch_soak_duration", API: "batchSoakDuration", Type: ProtoDuration,
				Default: cty.StringVal("0s"), Check: anyDuration(),
				Description: "The pause after each batch.",
			},
		},
	}
}
