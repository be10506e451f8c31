package container

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"
)

const sandboxLabel = "sandbox.gke.io/runtime"

func securityRows() []Field {
	return []Field{
		fixed(Field{
			Name: "service_account", API: "serviceAccount", Type: String, Default: cty.StringVal("default"),
			Description: "The account that the nodes run as.",
		}),
		fixed(Field{
			Name: "oauth_scopes", API: "oauthScopes", Type: Strings, Owned: addedScopes(),
			Entries: Entries{Order: AsSet}, Spelling: Spelling{Canonical: scopeURL},
			Check:       Satisfying(`a URL, or a short name such as "storage-ro"`, isScope),
			Description: `The nodes' OAuth scopes, as URLs or as short names such as "storage-ro".`,
			Docs:        Docs{Absent: "GKE fills in a list"},
		}),
		{
			Name: "workload_metadata_config", API: "workloadMetadataConfig", Type: Block, Mode: Computed, Update: "workloadMetadataConfig",
			Effect:      MayRecreateNodes,
			Description: "What pods see of the metadata server.",
			Docs:        Docs{Excused: map[string]string{"nodeMetadata": "It is v1beta1's older name for `mode`."}},
			Fields: []Field{{
				Name: "mode", API: "mode", Type: String, Mode: Computed,
				Check: Enum("GCE_METADATA", "GKE_METADATA"), Spelling: Spelling{Unset: "MODE_UNSPECIFIED"},
				Removal: Guards(`mode = "GCE_METADATA"`),
				// The old value under v1beta1's older name could win over a new mode.
				Quirks:      []Quirk{OnUpdate(func(o Outgoing) { o.Request.Delete("workloadMetadataConfig.nodeMetadata") })},
				Description: "Whether pods reach the node's own metadata server or that of Workload Identity.",
				Docs:        Docs{Absent: "GKE_METADATA if the cluster has Workload Identity"},
			}},
		},
		poolShielding(),
		{
			Name: "confidential_nodes", API: "confidentialNodes", Type: Block, Mode: Computed, Update: "confidentialNodes",
			Removal:     Guards("enabled = false in the block"),
			Request:     Request{Needs: []Need{needsMachine}},
			Effect:      RecreatesNodes,
			Description: "Encryption of the nodes' memory.",
			Fields: []Field{
				enabled("Whether the nodes are Confidential VMs."),
				{
					Name: "confidential_instance_type", API: "confidentialInstanceType", Type: String, Mode: Resettable, Default: cty.StringVal("SEV"),
					Check: Enum("SEV", "SEV_SNP", "TDX"), Spelling: Spelling{Unset: "CONFIDENTIAL_INSTANCE_TYPE_UNSPECIFIED"},
					Description: "The technology that encrypts it.",
					Quirks: []Quirk{
						OnlyWith("enabled", cty.True),
						ReplaceIf(switchesConfidentialType).Noted("Another `confidential_instance_type` for nodes that stay confidential replaces the pool."),
					},
				},
			},
		},
		replacing(Field{
			Name: "sandbox_config", API: "sandboxConfig", Type: Block,
			Description: "Lets pods run in a sandbox. GKE then adds a taint and a label.",
			Docs:        Docs{Excused: map[string]string{"sandboxType": "It is v1beta1's older name for `type`."}},
			Fields: []Field{
				{Name: "type", API: "type", Type: String, Mode: Computed, Check: Enum("GVISOR", "MICROVM"), Description: "The kind of sandbox."},
				{
					Name: "sandbox_type", API: "type", Type: Caseless, Mode: Computed, Check: Enum("gvisor"),
					Quirks: []Quirk{
						AliasOf("sandbox_config.type"),
						OnWrite(func(draft Message, kind string) { draft.Set("type", strings.ToUpper(kind)) }),
						OnRead(func(held Message) (string, bool) { return strings.ToLower(held.Text("type")), held.Text("type") != "" }),
					},
					Description: "The beta provider's name for `type`, in lower case.",
				},
			},
			Rules: []Rule{{
				Description: "`type` or `sandbox_type` must be written.",
				Reads:       []string{"type", "sandbox_type"},
				Check: func(v Values) error {
					if !v.Written("type") && !v.Written("sandbox_type") {
						return errors.New(`type must be written, such as "GVISOR"`)
					}
					return nil
				},
			}},
		}),
	}
}

// switchesConfidentialType is the change that GKE makes only by way of nodes that are not confidential.
func switchesConfidentialType(v Values) bool {
	// A written type makes the nodes confidential even beside enabled = false.
	const kind = "confidential_instance_type"
	stayOn := v.Bool("enabled") && v.Prior().Bool("enabled")
	return v.Changed(kind) && (stayOn || v.Written(kind) && v.Prior().Written(kind) && !v.Changed("enabled"))
}

// poolShielding stays when the whole block is removed, since GKE fills one in.
func poolShielding() Field {
	block := replacing(shieldedInstance())
	block.Mode = Computed
	return block
}

func shieldedInstance() Field {
	return Field{
		Name: "shielded_instance_config", API: "shieldedInstanceConfig", Type: Block, Literal: true,
		Description: "Shielded VM features.",
		Fields: []Field{
			{
				Name: "enable_secure_boot", API: "enableSecureBoot", Type: Bool, Default: cty.False,
				Description: "Whether nodes boot signed software only.",
				Variants:    autopilotDefault(cty.True, cty.False, Always),
			},
			{
				Name: "enable_integrity_monitoring", API: "enableIntegrityMonitoring", Type: Bool, Default: cty.True,
				Description: "Whether each boot is compared with a trusted baseline.",
			},
		},
	}
}

func sandboxLabelRule() Rule {
	return onCreate(Rule{
		Description: "A new pool takes the label `" + sandboxLabel + "` only together with `sandbox_config`.",
		Reads:       []string{"labels", "sandbox_config"},
		Check: func(v Values) error {
			if _, labelled := v.Map("labels")[sandboxLabel]; labelled && !v.Written("sandbox_config") {
				return fmt.Errorf("labels has %q, which only GKE may set: add a sandbox_config block, or remove the label", sandboxLabel)
			}
			return nil
		},
	})
}

func autopilotAccountRule() Rule {
	return Rule{
		Description: "On Autopilot, writing `service_account` or `oauth_scopes` gives a warning, since they count only in `auto_provisioning_defaults`.",
		Reads:       []string{"service_account", "oauth_scopes"},
		Warn:        true,
		Check: func(v Values) error {
			ownAccount := v.Written("service_account") && v.Text("service_account") != "default"
			if (ownAccount || v.Written("oauth_scopes")) && v.In(Autopilot()) {
				return errors.New("the nodes of an Autopilot cluster ignore service_account and oauth_scopes here: " +
					"write them in cluster_autoscaling.auto_provisioning_defaults, or the nodes run as the default account")
			}
			return nil
		},
	}
}
