package container

import "github.com/hashicorp/go-cty/cty"

func clusterSecurityRows() []Field {
	return []Field{
		{
			Name: "enable_shielded_nodes", API: "shieldedNodes.enabled", Type: Bool, Mode: Computed, Default: cty.True,
			Update: "desiredShieldedNodes", Effect: RestartsControlPlane | RecreatesNodes,
			Description: "Whether the control plane verifies the identity of each node.",
		},
		masterAuth(),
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
