package container

import (
	"fmt"

	"github.com/hashicorp/go-cty/cty"
)

// clusterSecurityRows has what protects the nodes, and what limits the workloads and APIs that they run.
func clusterSecurityRows() []Field {
	return []Field{
		{
			Name: "enable_shielded_nodes", API: "shieldedNodes.enabled", Type: Bool, Mode: Computed, Default: cty.True,
			Update: "desiredShieldedNodes", Effect: RestartsControlPlane | RecreatesNodes,
			Description: "Whether the control plane verifies the identity of each node.",
		},
		fixed(Field{
			Name: "confidential_nodes", API: "confidentialNodes", Type: Block,
			Description: "Encryption of the memory of every node.",
			Fields: []Field{enabled("Whether all nodes are Confidential VMs."), {
				Name: "confidential_instance_type", API: "confidentialInstanceType", Type: String, Default: cty.StringVal("SEV"),
				Check: Enum("SEV", "SEV_SNP", "TDX"), Spelling: Spelling{Unset: "CONFIDENTIAL_INSTANCE_TYPE_UNSPECIFIED"},
				Description: "The technology that they use.",
			}},
		}),
		{
			Name: "node_creation_config", API: "nodeCreationConfig", Type: Block, Mode: Computed,
			Update: "desiredNodeCreationConfig", Effect: MayRecreateNodes,
			Description: "How a node joins the cluster.",
			Fields: []Field{{
				Name: "node_creation_mode", API: "nodeCreationMode", Type: String, Mode: Required, Default: cty.StringVal("VIA_KUBELET"),
				Check: Enum("VIA_KUBELET", "VIA_CONTROL_PLANE"), Spelling: Spelling{Unset: "MODE_UNSPECIFIED"}, Request: Request{Omitted: Kept()},
				Description: "Who makes its Node object.",
			}},
		},
		binaryAuthorization(), securityPosture(), betaAPIs(),
	}
}

// binaryAuthorization has two names for one value. Each reads what is in force, and a request has only one.
func binaryAuthorization() Field {
	const flag, mode, update, off = "enabled", "evaluation_mode", "desiredBinaryAuthorization", "DISABLED"
	const block, enforce = "binary_authorization.", "PROJECT_SINGLETON_POLICY_ENFORCE"
	inForce := func(held Message) string {
		switch named := held.Text("evaluationMode"); {
		case named != "" && named != "EVALUATION_MODE_UNSPECIFIED":
			return named
		case held.Bool(flag):
			return enforce
		default:
			return off
		}
	}
	return Field{
		Name: "binary_authorization", API: "binaryAuthorization", Type: Block, Mode: Computed, Update: update,
		Quirks: []Quirk{OnUpdate(func(o Outgoing) {
			switch {
			case o.Config.Written(block + mode):
				o.Request.Delete(update + ".enabled")
			case o.Config.Written(block + flag):
				// Any mode would silence the flag.
				o.Request.Delete(update + ".evaluationMode")
			default:
				o.Request.Delete(update + ".enabled")
				o.Request.Set(update+".evaluationMode", off)
			}
		})},
		Description: "Checks on container images before they run.",
		Rules: []Rule{{
			Description: "If both are written, `enabled` is false exactly when `evaluation_mode` is `DISABLED`.",
			Reads:       []string{flag, mode},
			Check: func(v Values) error {
				if v.Written(flag) && v.Written(mode) && v.Bool(flag) == (v.Text(mode) == off) {
					return fmt.Errorf("enabled (%t) and evaluation_mode (%q) disagree: write only the mode", v.Bool(flag), v.Text(mode))
				}
				return nil
			},
		}},
		Fields: []Field{
			{
				Name: mode, API: "evaluationMode", Type: String, Mode: Computed, Default: cty.StringVal(off),
				Check:       Enum(off, enforce, "POLICY_BINDINGS", "POLICY_BINDINGS_AND_"+enforce),
				Spelling:    Spelling{Unset: "EVALUATION_MODE_UNSPECIFIED"},
				Follows:     []string{flag},
				Quirks:      []Quirk{StaysBeside(block + flag), OnRead(func(held Message) (string, bool) { return inForce(held), true })},
				Description: "Which policy they must pass.",
			},
			{
				Name: flag, API: flag, Type: Bool, Mode: Computed, Default: cty.False, Deprecated: "Use evaluation_mode.",
				Follows:     []string{mode},
				Quirks:      []Quirk{StaysBeside(block + mode), OnRead(func(held Message) (bool, bool) { return inForce(held) != off, true })},
				Description: "Whether there is one.",
			},
		},
	}
}

func securityPosture() Field {
	const noScanning = "VULNERABILITY_MODE_UNSPECIFIED"
	return Field{
		Name: "security_posture_config", API: "securityPostureConfig", Type: Block, Mode: Computed,
		Update: "desiredSecurityPostureConfig", Request: Request{Omitted: Merged()},
		Description: "What the security posture dashboard looks at.",
		Fields: []Field{
			{
				Name: "mode", API: "mode", Type: String, Mode: Computed,
				Check: Enum("DISABLED", "BASIC", "ENTERPRISE"), Spelling: Spelling{Unset: "MODE_UNSPECIFIED"}, Removal: ResetsTo(cty.StringVal("BASIC")),
				Description: "How the workloads' settings are audited.",
				Docs:        Docs{Absent: "GKE fills in BASIC"},
			},
			{
				Name: "vulnerability_mode", API: "vulnerabilityMode", Type: String, Mode: Computed, Default: cty.StringVal(noScanning),
				Check: Enum("VULNERABILITY_DISABLED", "VULNERABILITY_BASIC", "VULNERABILITY_ENTERPRISE"), Spelling: Spelling{Unset: noScanning},
				Removal:     ResetsTo(cty.StringVal("VULNERABILITY_DISABLED")),
				Description: "How their images are scanned. GKE has deprecated it.",
			},
		},
	}
}

// betaAPIs takes every entry that GKE holds for its own, since none can be turned off.
func betaAPIs() Field {
	const sent = "desiredK8sBetaApis"
	return Field{
		Name: "enable_k8s_beta_apis", API: "enableK8sBetaApis", Type: Block, Mode: Computed, Update: sent, Removal: Stays(),
		Quirks: []Quirk{OnUpdate(func(o Outgoing) {
			// GKE refuses an API that is on already.
			o.Request.Set(sent+".enabledApis", without(o.Request.Strings(sent+".enabledApis"), o.Held.Strings("enableK8sBetaApis.enabledApis")))
		})},
		Description: "Beta APIs of Kubernetes.",
		Fields: []Field{{
			Name: "enabled_apis", API: "enabledApis", Type: Strings, Mode: Required, Entries: Entries{Order: AsSet, OwnedPrefixes: []string{""}},
			Description: "Those to turn on, as GROUP/VERSION/RESOURCE. GKE can turn none off.",
		}},
	}
}
