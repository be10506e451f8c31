package container

import "github.com/hashicorp/go-cty/cty"

func addonRows() []Field {
	return []Field{{
		Name: "addons_config", API: "addonsConfig", Type: Block, Mode: Computed,
		Update: "desiredAddonsConfig", Request: Request{Omitted: Merged()},
		Description: "The add-ons that GKE runs.",
		Fields: []Field{{
			Name: "network_policy_config", API: "networkPolicyConfig", Type: Block, Mode: Computed, Literal: true,
			Description: "The control plane's part in network policy.",
			Fields:      []Field{{Name: "disabled", API: "disabled", Type: Bool, Mode: Required, Default: cty.True, Description: "Whether it is off."}},
		}},
	}}
}
