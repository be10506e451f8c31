package container

import "github.com/hashicorp/go-cty/cty"

// identityRows has how people and workloads prove who they are, and what they may do then.
func identityRows() []Field {
	return []Field{
		workloadIdentity(), authenticatorGroups(), rbacBindings(), masterAuth(),
		{
			Name: "enable_legacy_abac", API: "legacyAbac.enabled", Type: Bool, Default: cty.False,
			Update: "enabled", Request: Request{Call: "clusters.setLegacyAbac"},
			Description: "Whether nodes, controllers and service accounts get fixed permissions beyond RBAC's.",
		},
		{
			Name: "anonymous_authentication_config", API: "anonymousAuthenticationConfig", Type: Block, Mode: Computed,
			Update:      "desiredAnonymousAuthenticationConfig",
			Description: "Requests that have no credentials.",
			Fields: []Field{{
				Name: "mode", API: "mode", Type: String, Mode: Required, Default: cty.StringVal("ENABLED"),
				Check: Enum("ENABLED", "LIMITED"), Spelling: Spelling{Unset: "MODE_UNSPECIFIED"}, Removal: Stays(),
				Description: "Whether they reach every path, or only the health checks. GKE picks LIMITED from 1.35.",
			}},
		},
		{
			Name: "identity_service_config", API: "identityServiceConfig", Type: Block, Mode: Computed, Update: "desiredIdentityServiceConfig",
			Description: "Signing in with another OIDC provider.",
			Fields:      []Field{{Name: "enabled", API: "enabled", Type: Bool, Description: "Whether it is on."}},
		},
		{
			Name: "mesh_certificates", API: "meshCertificates", Type: Block, Mode: Computed, Update: "desiredMeshCertificates",
			Description: "Certificates for mutual TLS between pods. They need Workload Identity.",
			Fields: []Field{withIdentity(sentWhenOff(Field{
				Name: "enable_certificates", API: "enableCertificates", Type: Bool, Mode: Required, Description: "Whether GKE issues them.",
			}))},
		},
	}
}

// withIdentity is for the flag of a feature that rests on Workload Identity.
func withIdentity(flag Field) Field {
	flag.Request.Needs = []Need{{Row: "workload_identity_config"}}
	return flag
}

// sentWhenOff is for a flag that has presence and is off by default. Only an explicit false is sure to turn it off.
func sentWhenOff(flag Field) Field {
	flag.Send, flag.Default, flag.Request.Omitted = SendZero, cty.False, Kept()
	return flag
}

func workloadIdentity() Field {
	const update = "desiredWorkloadIdentityConfig"
	return Field{
		Name: "workload_identity_config", API: "workloadIdentityConfig", Type: Block, Mode: Computed, Update: update,
		Removal: Guards(`workload_pool = "" in the block`),
		// What v1beta1 derives from the old pool could win over a new one.
		Quirks: []Quirk{OnUpdate(func(o Outgoing) {
			o.Request.Delete(update + ".identityNamespace")
			o.Request.Delete(update + ".identityProvider")
		})},
		Description: "Lets Kubernetes service accounts act in IAM.",
		Fields: []Field{{
			Name: "workload_pool", API: "workloadPool", Type: String, Send: SendEmpty, Removal: Stays(),
			Description: `The pool of identities, which is PROJECT.svc.id.goog. "" turns the feature off.`,
			Docs:        Docs{Absent: "off, but on Autopilot"},
		}},
	}
}

func authenticatorGroups() Field {
	const api, update = "authenticatorGroupsConfig", "desiredAuthenticatorGroupsConfig"
	derive := func(m Message, path string) { m.Set(path+".enabled", m.Text(path+".securityGroup") != "") }
	return Field{
		Name: "authenticator_groups_config", API: api, Type: Block, Mode: Computed, Update: update,
		Quirks:      []Quirk{OnCreate(func(cluster Message) { derive(cluster, api) }), OnUpdate(func(o Outgoing) { derive(o.Request, update) })},
		Description: "Google Groups as subjects in RBAC.",
		Fields: []Field{{
			Name: "security_group", API: "securityGroup", Type: String, Mode: Required, Send: SendEmpty,
			Quirks: []Quirk{OnRead(func(groups Message) (string, bool) {
				return groups.Text("securityGroup"), groups.Bool("enabled")
			}).Noted("The API's `enabled` is whether `security_group` has a value.")},
			Description: `The group that holds them, which is gke-security-groups@DOMAIN. "" turns the feature off.`,
		}},
	}
}

// rbacBindings has Computed flags: upstream sends an unwritten one as false, and taking over its state must not undo that.
func rbacBindings() Field {
	flag := func(name, api, subjects string) Field {
		return Field{
			Name: "enable_insecure_binding_system_" + name, API: "enableInsecureBindingSystem" + api,
			Type: Bool, Mode: Computed, Send: SendZero, Default: cty.True,
			Description: "Whether a role can be bound to " + subjects + ".",
		}
	}
	return Field{
		Name: "rbac_binding_config", API: "rbacBindingConfig", Type: Block, Mode: Computed,
		Update: "desiredRbacBindingConfig", Request: Request{Omitted: Merged()},
		Description: "Which of Kubernetes' widest groups can be given roles.",
		Fields: []Field{
			flag("authenticated", "Authenticated", "system:authenticated"),
			flag("unauthenticated", "Unauthenticated", "system:anonymous or system:unauthenticated"),
		},
	}
}

// masterAuth has no route, so its key and any password stay out of every request.
func masterAuth() Field {
	const issue = "clientCertificateConfig.issueClientCertificate"
	return fixed(Field{
		Name: "master_auth", API: "masterAuth", Type: Block,
		Description: "Certificates for the control plane.",
		Fields: []Field{
			{
				Name: "client_certificate_config", API: ".", Type: Block,
				Description: "A certificate that authenticates without IAM.",
				Fields: []Field{{
					Name: "issue_client_certificate", API: issue, Type: Bool, Mode: Required,
					// Replies need not repeat the flag.
					Quirks:      []Quirk{OnRead(func(auth Message) (bool, bool) { return auth.Bool(issue) || auth.Has("clientCertificate"), true })},
					Description: "Whether GKE issues one.",
				}},
			},
			{Name: "client_certificate", API: "clientCertificate", Type: String, Mode: Output, Description: "That certificate, in base64."},
			{Name: "client_key", API: "clientKey", Type: String, Mode: Output, Sensitive: true, Description: "Its private key, in base64."},
			{Name: "cluster_ca_certificate", API: "clusterCaCertificate", Type: String, Mode: Output, Description: "The cluster's root of trust, in base64."},
		},
	})
}
