package container

import (
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

const scopePrefix = "https://www.googleapis.com/auth/"

func provisioningDefaults() Field {
	return Field{
		Name: "auto_provisioning_defaults", API: "autoprovisioningNodePoolDefaults", Type: Block, Mode: Computed,
		Description: "Settings of the pools that GKE makes. On Autopilot they can be set at creation only.",
		Request:     Request{OmitUnchanged: true},
		Variants:    []Variant{{Place: Autopilot(), Settable: AtCreation}},
		Docs: Docs{
			Excused: map[string]string{
				"insecureKubeletReadonlyPortEnabled": "Deprecated in favour of `node_pool_auto_config`. Updates keep it.",
			},
		},
		Fields: []Field{
			{
				Name: "service_account", API: "serviceAccount", Type: String, Mode: Computed, Default: cty.StringVal("default"),
				Description: "The account that the nodes run as.",
			},
			{
				Name: "oauth_scopes", API: "oauthScopes", Type: Strings, Mode: Computed,
				Owned:       []string{scopePrefix + "monitoring", scopePrefix + "monitoring.write", scopePrefix + "logging.write"},
				Description: "The nodes' OAuth scopes. [] counts as unset.",
				Entries:     Entries{OwnedUnless: scopePrefix + "cloud-platform"},
				Docs:        Docs{Absent: "GKE fills in a list"},
			},
			{
				Name: "disk_size", API: "diskSizeGb", Type: Int, Mode: Computed, Default: cty.NumberIntVal(100), Check: count(10),
				Description: "The size of the boot disk, in GB.",
			},
			{
				Name: "disk_type", API: "diskType", Type: String, Mode: Computed, Default: cty.StringVal("pd-standard"),
				Description: "The type of the boot disk.",
				Variants:    autopilotDefault(cty.StringVal("pd-balanced"), cty.StringVal("pd-standard"), Always),
			},
			{
				Name: "image_type", API: "imageType", Type: Caseless, Mode: Computed, Default: cty.StringVal("COS_CONTAINERD"),
				Description: "The node image.",
			},
			{
				Name: "boot_disk_kms_key", API: "bootDiskKmsKey", Type: String,
				Description: "The Cloud KMS key that encrypts the boot disk.",
			},
			{
				Name: "min_cpu_platform", API: "minCpuPlatform", Type: String, Clear: "automatic",
				Description: "The oldest CPU platform that the nodes may get. GKE has deprecated it.",
			},
			{
				Name: "management", API: "management", Type: Block, Mode: Computed, Literal: true,
				Description: "What GKE maintains by itself.",
				Fields: []Field{
					{
						Name: "auto_upgrade", API: "autoUpgrade", Type: Bool, Mode: Computed, Default: cty.True,
						Description: "Whether nodes follow the control plane's version.",
					},
					{
						Name: "auto_repair", API: "autoRepair", Type: Bool, Mode: Computed, Default: cty.True,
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
			},
			{
				Name: "shielded_instance_config", API: "shieldedInstanceConfig", Type: Block, Mode: Computed, Literal: true,
				Description: "Shielded VM features.",
				Fields: []Field{
					{
						Name: "enable_secure_boot", API: "enableSecureBoot", Type: Bool, Mode: Computed, Default: cty.False,
						Description: "Whether nodes boot signed software only.",
						Variants:    autopilotDefault(cty.True, cty.False, Always),
					},
					{
						Name: "enable_integrity_monitoring", API: "enableIntegrityMonitoring", Type: Bool, Mode: Computed, Default: cty.True,
						Description: "Whether each boot is compared with a trusted baseline.",
					},
				},
			},
			upgradeSettings(),
		},
	}
}

func upgradeSettings() Field {
	return Field{
		Name: "upgrade_settings", API: "upgradeSettings", Type: Block, Mode: Computed,
		Description: "How the pools are upgraded.",
		Rules: []Rule{{
			Description: "`max_surge` and `max_unavailable` do not go with `strategy = \"BLUE_GREEN\"`.",
			Reads:       []string{"strategy", "max_surge", "max_unavailable"},
			Check: func(v Values) error {
				surge, unavailable := v.Int("max_surge"), v.Int("max_unavailable")
				if v.Text("strategy") == "BLUE_GREEN" && (surge != 0 || unavailable != 0) {
					return fmt.Errorf(`max_surge (%d) and max_unavailable (%d) need strategy = "SURGE", not "BLUE_GREEN"`, surge, unavailable)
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
			{Name: "max_surge", API: "maxSurge", Type: Int, Check: count(0), Description: "How many extra nodes a surge upgrade may add."},
			{Name: "max_unavailable", API: "maxUnavailable", Type: Int, Check: count(0), Description: "How many nodes a surge upgrade may take away."},
			{
				Name: "blue_green_settings", API: "blueGreenSettings", Type: Block, Mode: Computed,
				Description: "Settings of blue-green upgrades.",
				Rules: []Rule{{
					Description: "Google's guide says that auto-provisioned pools do not support `autoscaled_rollout_policy`, so writing it gives a warning.",
					Reads:       []string{"autoscaled_rollout_policy"},
					Warn:        true,
					Check: func(v Values) error {
						if v.Written("autoscaled_rollout_policy") {
							return errors.New("autoscaled_rollout_policy is unsupported for auto-provisioned pools, by Google's guide, so GKE may refuse or ignore it")
						}
						return nil
					},
				}},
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
				Name: "batch_soak_duration", API: "batchSoakDuration", Type: ProtoDuration, Mode: Computed,
				Default: cty.StringVal("0s"), Check: anyDuration(),
				Description: "The pause after each batch.",
			},
		},
	}
}
