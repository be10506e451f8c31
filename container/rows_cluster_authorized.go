package container

import "errors"

const (
	networksBlock = "master_authorized_networks_config"
	googleAccess  = networksBlock + ".gcp_public_cidrs_access_enabled"

	heldNetworks    = ipEndpoints + ".authorizedNetworksConfig"
	desiredNetworks = desiredIPEndpoints + ".authorizedNetworksConfig"
)

func authorizedNetworks() Field {
	flag := func(name, api, description string, follows ...string) Field {
		return Field{
			Name: name, API: api, Type: Bool, Mode: Computed, Send: SendZero, Removal: Stays(), Follows: follows,
			Description: description, Docs: Docs{Absent: "depends on the cluster's age, and on whether its nodes are private"},
		}
	}
	return ofIPEndpoints(Field{
		// The request takes this message literally, so it is always sent whole: {} would open the control plane.
		Name: networksBlock, API: heldNetworks, Type: Block, Mode: Computed, Send: SendZero,
		Update: desiredNetworks, Quirks: []Quirk{Switch("enabled")},
		Removal:     Guards(`a cidr_blocks block with cidr_block = "0.0.0.0/0"`),
		Description: "Limits the addresses that reach the control plane, even with nothing in it.",
		Docs:        Docs{Absent: "any address"},
		Fields: []Field{
			{
				Name: "cidr_blocks", API: "cidrBlocks", Type: Blocks, Key: []string{"cidr_block", "display_name"}, Entries: Entries{Order: AsSet},
				Description: "A network that may connect.",
				Fields: []Field{
					{
						Name: "cidr_block", API: "cidrBlock", Type: String, Mode: Required, Description: "Its addresses.",
						Check: Satisfying(`an address block such as "10.0.0.0/8"`, isAddressBlock),
					},
					{Name: "display_name", API: "displayName", Type: String, Description: "What it is called."},
				},
			},
			flag("gcp_public_cidrs_access_enabled", "gcpPublicCidrsAccessEnabled", "Whether Google Cloud's public addresses may connect too.", privateEndpoint),
			flag("private_endpoint_enforcement_enabled", "privateEndpointEnforcementEnabled", "Whether the limit covers the private endpoint too."),
		},
	})
}

// endGoogleAccess is for a request that closes the public endpoint, which GKE may
// refuse while it lets Google Cloud's public addresses in.
func endGoogleAccess(o Outgoing) {
	const public, google = desiredIPEndpoints + ".enablePublicEndpoint", ".gcpPublicCidrsAccessEnabled"
	if !o.Request.Has(public) || o.Request.Bool(public) || !o.Held.Bool(heldNetworks+google) {
		return
	}
	if !o.Request.Has(desiredNetworks) {
		o.Request.Set(desiredNetworks, o.Held.JSON(heldNetworks))
	}
	o.Request.Set(desiredNetworks+google, false)
}

func googleNeedsPublicEndpoint() Rule {
	return Rule{
		Description: "`gcp_public_cidrs_access_enabled = true` does not go with `enable_private_endpoint = true`.",
		Reads:       []string{googleAccess, privateEndpoint},
		AtPlan:      true,
		Check: func(v Values) error {
			if v.Bool(googleAccess) && v.Bool(privateEndpoint) && (v.Changed(googleAccess) || v.Changed(privateEndpoint)) {
				return errors.New("gcp_public_cidrs_access_enabled = true needs the public endpoint, which enable_private_endpoint = true closes")
			}
			return nil
		},
	}
}

func privateEndpointNeedsNetworks() Rule {
	return Rule{
		Description: "Closing the public endpoint without authorized networks gives a warning.",
		Reads:       []string{privateEndpoint, networksBlock},
		AtPlan:      true,
		Warn:        true,
		Check: func(v Values) error {
			if !v.Bool(privateEndpoint) || !v.Changed(privateEndpoint) || v.Written(networksBlock) || v.Prior().Written(networksBlock) || v.In(withoutIPAccess()) {
				return nil
			}
			return errors.New("GKE may refuse enable_private_endpoint = true without a " + networksBlock + " block, which can be empty")
		},
	}
}

func ipAccessOpens() Rule {
	return Rule{
		Description: "Turning IP access on without authorized networks gives a warning.",
		Reads:       []string{ipAccess, networksBlock},
		AtPlan:      true,
		Warn:        true,
		Check: func(v Values) error {
			if !v.Bool(ipAccess) || !v.Prior().Written(ipAccess) || v.Prior().Bool(ipAccess) || v.Written(networksBlock) {
				return nil
			}
			return errors.New("IP access comes on without a " + networksBlock + " block, so any address may reach the control plane. " +
				"Networks that the cluster had before may not come back")
		},
	}
}
