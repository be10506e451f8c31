package container

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// clusterVersionRows has the channel first, since it decides which versions are on offer.
func clusterVersionRows() []Field {
	return slices.Concat(channelRows(), twoStepUpgradeRows(), []Field{
		{
			Name: "min_master_version", API: "initialClusterVersion", Type: String,
			Update: "desiredMasterVersion", Request: Request{InputOnly: true}, Effect: RestartsControlPlane,
			Quirks:      []Quirk{OnUpdate(upgradeOnlyIfOlder)},
			Description: "The oldest version that the control plane may have. One that is older is upgraded, and none is downgraded.",
			Docs:        Docs{Absent: "the release channel's default"},
		},
		{
			Name: "master_version", API: "currentMasterVersion", Type: String, Mode: Output, Follows: []string{"min_master_version"},
			Description: "The version that the control plane has.",
		},
		nodeVersion(),
	})
}

func channelRows() []Field {
	const channel = "releaseChannel.channel"
	return []Field{
		{
			Name: "release_channel", API: ".", Type: Block, Mode: Computed, Removal: Stays(),
			Description: "How soon GKE brings new versions.",
			Docs:        Docs{Absent: "the most mature channel that has the version, or else REGULAR"},
			Fields: []Field{{
				Name: "channel", API: channel, Type: String, Mode: Required, Default: cty.StringVal("UNSPECIFIED"),
				Check: Enum("UNSPECIFIED", "RAPID", "REGULAR", "STABLE", "EXTENDED"), Update: "desiredReleaseChannel",
				Quirks:      []Quirk{OnRead(func(cluster Message) (string, bool) { return cmp.Or(cluster.Text(channel), "UNSPECIFIED"), true })},
				Description: `The channel. "UNSPECIFIED" is none.`,
			}},
		},
		{
			Name: "gke_auto_upgrade_config", API: "gkeAutoUpgradeConfig", Type: Block, Mode: Computed, Update: "gkeAutoUpgradeConfig",
			Description: "How automatic upgrades choose a patch.",
			Fields: []Field{{
				Name: "patch_mode", API: "patchMode", Type: String, Mode: Required,
				Check: Enum("ACCELERATED"), Spelling: Spelling{Unset: "PATCH_MODE_UNSPECIFIED"},
				Description: "Set to get each patch as soon as the channel has it.",
			}},
		},
	}
}

func autopilotNeedsChannel() Rule {
	const channel = "release_channel.channel"
	return Rule{
		Description: "Autopilot without a release channel gives a warning.",
		Reads:       []string{channel, "enable_autopilot"},
		Warn:        true,
		Check: func(v Values) error {
			if v.Bool("enable_autopilot") && v.Text(channel) == "UNSPECIFIED" {
				return errors.New("GKE may refuse " + channel + ` = "UNSPECIFIED", since an Autopilot cluster is always in a channel`)
			}
			return nil
		},
	}
}

const (
	soakDuration        = "rollback_safe_upgrade.control_plane_soak_duration"
	desiredSoakDuration = "desiredRollbackSafeUpgrade.controlPlaneSoakDuration"
)

// twoStepUpgradeRows go before min_master_version, so that one apply can finish an upgrade and start the next.
func twoStepUpgradeRows() []Field {
	return []Field{
		{
			Name: "rollback_safe_upgrade", API: "rollbackSafeUpgrade", Type: Block,
			Quirks: []Quirk{
				OnCreate(func(cluster Message) { cluster.Delete("rollbackSafeUpgrade") }),
				OnUpdate(func(o Outgoing) { o.Request.Delete("desiredRollbackSafeUpgrade") }).
					Noted("`rollback_safe_upgrade` is sent only with an upgrade to `min_master_version`."),
			},
			Description: "Makes the control plane's next minor upgrade one that can be rolled back.",
			Fields: []Field{{
				Name: "control_plane_soak_duration", API: "controlPlaneSoakDuration", Type: ProtoDuration, Check: anyDuration(),
				Update: desiredSoakDuration, Request: Request{InputOnly: true},
				Description: "How long the control plane goes on acting as the old version.",
			}},
		},
		{
			Name: "desired_emulated_version", API: "currentEmulatedVersion", Type: String,
			Check:  Satisfying(`a minor version such as "1.34"`, minorVersion.MatchString),
			Update: "desiredEmulatedVersion", Request: Request{InputOnly: true}, Effect: RestartsControlPlane,
			Quirks: []Quirk{
				OnCreate(func(cluster Message) { cluster.Delete("currentEmulatedVersion") }),
				OnUpdate(func(o Outgoing) {
					wanted, acting := o.Request.Text("desiredEmulatedVersion"), cmp.Or(o.Held.Text("currentEmulatedVersion"), o.Held.Text("currentMasterVersion"))
					if wanted == "" || wanted == acting || versionSatisfies(acting, wanted) {
						o.Request.Delete("desiredEmulatedVersion")
					}
				}),
			},
			Description: "The version that the control plane is to act as. Writing its own finishes such an upgrade.",
		},
		{
			Name: "emulated_version", API: "currentEmulatedVersion", Type: String, Mode: Output,
			Follows:     []string{"min_master_version", "desired_emulated_version"},
			Description: "The version that it acts as during one.",
		},
	}
}

func upgradeOnlyIfOlder(o Outgoing) {
	floor := o.Request.Text("desiredMasterVersion")
	numbers := versionNumbers(floor)
	// Only GKE knows what an alias such as "latest" stands for.
	if floor == "" || numbers != nil && slices.Compare(versionNumbers(o.Held.Text("currentMasterVersion")), numbers) >= 0 {
		o.Request.Delete("desiredMasterVersion")
	} else if seconds, err := meaning.Seconds(o.Config.Text(soakDuration)); err == nil {
		o.Request.Set(desiredSoakDuration, seconds)
	}
}

func nodeVersion() Field {
	const api, update = "currentNodeVersion", "desiredNodeVersion"
	return Field{
		Name: "node_version", API: api, Type: String, Mode: Computed, Update: update, Effect: RecreatesNodes,
		Spelling: Spelling{Same: versionSatisfies},
		Follows:  []string{"node_pool.version", topology.RemoveDefaultPoolAttribute},
		Quirks: []Quirk{
			Inexact(isVersionPrefix), ResolvedByGKE("latest", "-"),
			OnRead(func(cluster Message) (string, bool) {
				version := cmp.Or(defaultPoolVersion(cluster), cluster.Text(api))
				return version, version != ""
			}),
			OnCreate(func(cluster Message) {
				if !cluster.Has("initialClusterVersion") {
					cluster.Set("initialClusterVersion", cluster.Text(api))
				}
				cluster.Delete(api)
			}).Noted("A new cluster without `min_master_version` starts at `node_version`."),
			OnUpdate(func(o Outgoing) {
				// An alias stands for the control plane's version, which no pool can pass.
				if versionNumbers(o.Request.Text(update)) == nil && defaultPoolVersion(o.Held) == o.Held.Text("currentMasterVersion") {
					o.Request.Delete(update)
				} else {
					o.Request.Set("desiredNodePoolId", topology.DefaultPoolName)
				}
			}),
		},
		Description: "The version of the pool default-pool. Without that pool it is the oldest node's, and cannot be changed.",
		Docs:        Docs{Absent: "the control plane's version"},
	}
}

func defaultPoolVersion(cluster Message) string {
	var pools []struct{ Name, Version string }
	_ = json.Unmarshal(cluster.JSON("nodePools"), &pools) // it fails only for a cluster without pools
	for _, pool := range pools {
		if pool.Name == topology.DefaultPoolName {
			return pool.Version
		}
	}
	return ""
}

var (
	digits       = regexp.MustCompile(`[0-9]+`)
	minorVersion = regexp.MustCompile(`^[0-9]+\.[0-9]+$`)
)

// versionNumbers returns 1, 33, 5 and 100 for "1.33.5-gke.100".
func versionNumbers(version string) (numbers []int) {
	for _, text := range digits.FindAllString(version, -1) {
		n, _ := strconv.Atoi(text) // one that is too large reads as the largest
		numbers = append(numbers, n)
	}
	return numbers
}
