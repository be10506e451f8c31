package container

import (
	"errors"

	"github.com/hashicorp/go-cty/cty"
)

func provisioningDefaults() Field {
	return Field{
		Name: "auto_provisioning_defaults", API: "autoprovisioningNodePoolDefaults", Type: Block, Mode: Computed,
		Description: "Settings of the pools that GKE makes. On Autopilot they can be set at creation only.",
		Request:     Request{Omitted: Unrepeated()},
		Variants:    []Variant{{Place: Autopilot(), Settable: AtCreation}},
		Docs: Docs{
			Excused: map[string]string{
				"insecureKubeletReadonlyPortEnabled": "Deprecated in favour of `node_pool_auto_config`. Updates keep it.",
			},
		},
		Fields: []Field{
			{
				Name: "service_account", API: "serviceAccount", Type: String, Default: cty.StringVal("default"),
				Description: "The account that the nodes run as.",
			},
			{
				Name: "oauth_scopes", API: "oauthScopes", Type: Strings, Mode: Computed, Follows: []string{"."},
				Owned:       addedScopes(),
				Description: "The nodes' OAuth scopes. [] counts as unset.",
				Quirks:      []Quirk{OwnedUnless(scopePrefix + "cloud-platform")},
				Docs:        Docs{Absent: "GKE fills in a list"},
			},
			{
				Name: "disk_size", API: "diskSizeGb", Type: Int, Default: cty.NumberIntVal(100), Check: count(10),
				Description: "The size of the boot disk, in GB.",
			},
			{
				Name: "disk_type", API: "diskType", Type: String, Default: cty.StringVal("pd-standard"),
				// Newer machines cannot use the documented default, so a reset does not name it.
				Removal:     ResetsTo(cty.DynamicVal),
				Description: "The type of the boot disk.",
				Variants:    autopilotDefault(cty.StringVal("pd-balanced"), cty.StringVal("pd-standard"), Always),
			},
			{
				Name: "image_type", API: "imageType", Type: Caseless, Default: cty.StringVal("COS_CONTAINERD"),
				Description: "The node image.",
			},
			{
				Name: "boot_disk_kms_key", API: "bootDiskKmsKey", Type: String,
				Description: "The Cloud KMS key that encrypts the boot disk.",
			},
			{
				Name: "min_cpu_platform", API: "minCpuPlatform", Type: String, Request: Request{Omitted: ClearedBy("automatic")},
				Description: "The oldest CPU platform that the nodes may get. GKE has deprecated it.",
			},
			management(Computed),
			shieldedInstance(),
			upgradeSettings(noAutoscaledRollout()),
		},
	}
}

func noAutoscaledRollout() Rule {
	return Rule{
		Description: "Google's guide says that auto-provisioned pools do not support `autoscaled_rollout_policy`, so writing it gives a warning.",
		Reads:       []string{"autoscaled_rollout_policy"},
		Warn:        true,
		Check: func(v Values) error {
			if v.Written("autoscaled_rollout_policy") {
				return errors.New("autoscaled_rollout_policy is unsupported for auto-provisioned pools, by Google's guide, so GKE may refuse or ignore it")
			}
			return nil
		},
	}
}
