package container

import (
	"errors"
	"time"

	"github.com/hashicorp/go-cty/cty"
)

func containerdConfig() Field {
	return Field{
		Name: "containerd_config", API: "containerdConfig", Type: Block, Mode: Computed, Update: "containerdConfig",
		Effect:      RecreatesNodes,
		Description: "Settings of the container runtime.",
		Fields: []Field{
			{
				Name: "private_registry_access_config", API: "privateRegistryAccessConfig", Type: Block, Request: Request{Omitted: ClearedBy("{}")},
				Description: "Trust in registries whose certificates come from a private authority.",
				Rules: []Rule{{
					Description: "Writing an authority beside `enabled = false` gives a warning, since Google's guide says to remove it.",
					Reads:       []string{"certificate_authority_domain_config", "enabled"},
					Warn:        true,
					Check: func(v Values) error {
						if v.Written("certificate_authority_domain_config") && !v.Bool("enabled") {
							return errors.New("GKE may refuse certificate_authority_domain_config beside enabled = false: remove those blocks")
						}
						return nil
					},
				}},
				Fields: []Field{
					enabled("Whether the nodes trust those authorities."),
					{
						Name: "certificate_authority_domain_config", API: "certificateAuthorityDomainConfig", Type: Blocks,
						Quirks:      []Quirk{OnlyWith("enabled", cty.True)},
						Description: "One authority, and the registries that it signs for.",
						Fields: []Field{
							{Name: "fqdns", API: "fqdns", Type: Strings, Mode: Required, Description: "The registries' host names or addresses, with a port if need be."},
							{
								Name: "gcp_secret_manager_certificate_config", API: "gcpSecretManagerCertificateConfig", Type: Block, Mode: Required,
								Description: "Where the authority's certificate is.",
								Fields:      []Field{{Name: "secret_uri", API: "secretUri", Type: String, Mode: Required, Description: "A secret's version in Secret Manager."}},
							},
						},
					},
				},
			},
			{
				Name: "writable_cgroups", API: "writableCgroups", Type: Block, Request: Request{Omitted: ClearedBy("{}")},
				Description: "Lets containers manage cgroups of their own.",
				Fields:      []Field{enabled("Whether they may write to their cgroup.")},
			},
			{
				Name: "registry_hosts", API: "registryHosts", Type: Blocks,
				Description: "Where the images of one registry are fetched from.",
				Fields: []Field{
					{Name: "server", API: "server", Type: String, Mode: Required, Description: "The registry, as images name it."},
					registryHosts(),
				},
			},
		},
	}
}

func registryHosts() Field {
	secret := func(name string, t Type, mode Mode, description string) Field {
		return Field{Name: name, API: name, Type: t, Mode: mode, Description: description, Fields: []Field{{
			Name: "gcp_secret_manager_secret_uri", API: "gcpSecretManagerSecretUri", Type: String,
			Description: "The secret's version in Secret Manager that holds it.",
		}}}
	}
	return Field{
		Name: "hosts", API: "hosts", Type: Blocks, Entries: Entries{Order: InOrder},
		Description: "A host or mirror to try.",
		Fields: []Field{
			{Name: "host", API: "host", Type: String, Mode: Required, Description: "Its name or address, with a scheme, port and path if need be."},
			{
				Name: "capabilities", API: "capabilities", Type: Strings,
				Check:       Enum("HOST_CAPABILITY_PULL", "HOST_CAPABILITY_RESOLVE", "HOST_CAPABILITY_PUSH"),
				Description: "What the host is used for.",
				Docs:        Docs{Absent: "all three"},
			},
			{
				Name: "override_path", API: "overridePath", Type: Bool, Default: cty.False,
				Description: "Whether the path in `host` is the root of the API, with no `/v2` added.",
			},
			{
				Name: "dial_timeout", API: "dialTimeout", Type: ProtoDuration, Default: cty.StringVal("30s"), Check: DurationBetween(0, 3*time.Minute),
				Description: "How long connecting may take.",
			},
			{
				Name: "header", API: "header", Type: Blocks,
				Description: "An HTTP header to send.",
				Fields: []Field{
					{Name: "key", API: "key", Type: String, Mode: Required, Description: "Its name."},
					{Name: "value", API: "value", Type: Strings, Mode: Required, Entries: Entries{Order: InOrder}, Description: "Its values."},
				},
			},
			secret("ca", Blocks, Optional, "The certificate of an authority to trust for this host."),
			{
				Name: "client", API: "client", Type: Blocks,
				Description: "What the node identifies itself with.",
				Fields:      []Field{secret("cert", Block, Required, "The client certificate."), secret("key", Block, Optional, "Its private key.")},
			},
		},
	}
}
