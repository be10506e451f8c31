package container

import (
	"errors"

	"github.com/hashicorp/go-cty/cty"
)

// secretRows has a cluster's keys, and where its secrets come from.
func secretRows() []Field {
	return []Field{
		databaseEncryption(), managedKeys(),
		secretSource("secret_manager_config", "secretManagerConfig", "desiredSecretManagerConfig", "Secret Manager's secrets as volumes."),
		secretSource("secret_sync_config", "secretSyncConfig", "desiredSecretSyncConfig", "Secret Manager's secrets as Kubernetes secrets."),
	}
}

func databaseEncryption() Field {
	const secrets, all, off = "ENCRYPTED", "ALL_OBJECTS_ENCRYPTION_ENABLED", "DECRYPTED"
	on := func(state string) bool { return state == secrets || state == all }
	return Field{
		Name: "database_encryption", API: "databaseEncryption", Type: Block, Mode: Computed,
		Update: "desiredDatabaseEncryption", Effect: RestartsControlPlane, Removal: Guards(`state = "` + off + `" in the block`),
		Quirks: []Quirk{OnUpdate(func(o Outgoing) {
			for _, output := range []string{"currentState", "decryptionKeys", "lastOperationErrors"} {
				o.Request.Delete("desiredDatabaseEncryption." + output)
			}
		})},
		Description: "Encryption of what etcd stores, with a key of your own.",
		Rules: []Rule{{
			Description: "`key_name` beside `" + off + "` gives a warning.",
			Reads:       []string{"key_name", "state"},
			Warn:        true,
			Check: func(v Values) error {
				if v.Written("key_name") && v.Text("state") == off {
					return errors.New(`GKE may refuse or drop key_name beside state = "` + off + `": remove it`)
				}
				return nil
			},
		}},
		Fields: []Field{
			{
				Name: "state", API: "state", Type: String, Mode: Required, Default: cty.StringVal(off), Check: Enum(secrets, all, off),
				Spelling:    Spelling{Unset: "UNKNOWN", Same: func(held, written string) bool { return on(held) && on(written) }},
				Quirks:      []Quirk{Inexact(on)},
				Description: "Whether it is on. The cluster's version decides which of the two names for that GKE reports.",
			},
			{
				Name: "key_name", API: "keyName", Type: String, Removal: Stays(),
				Quirks:      []Quirk{OnlyWith("state", cty.StringVal(secrets), cty.StringVal(all))},
				Description: "The Cloud KMS key.",
			},
		},
	}
}

func managedKeys() Field {
	authority := func(name, api, whose string) Field {
		return fixed(Field{Name: name, API: api, Type: String, Description: "The pool in Certificate Authority Service for " + whose + "."})
	}
	// GKE cannot go back to keys of its own.
	key := func(name, api, description string) Field {
		return Field{Name: name, API: api, Type: String, Removal: Stays(), Description: description}
	}
	versions := func(name, api, description string) Field {
		row := key(name, api, description)
		row.Type, row.Entries.Order = Strings, AsSet
		return row
	}
	return Field{
		Name: "user_managed_keys_config", API: "userManagedKeysConfig", Type: Block, Mode: Computed,
		Update: "desiredUserManagedKeysConfig", Effect: RestartsControlPlane,
		Description: "Authorities and keys of your own for the control plane.",
		Fields: []Field{
			authority("cluster_ca", "clusterCa", "the cluster"),
			authority("etcd_api_ca", "etcdApiCa", "the clients of etcd"),
			authority("etcd_peer_ca", "etcdPeerCa", "the members of etcd"),
			authority("aggregation_ca", "aggregationCa", "extension API servers"),
			versions("service_account_signing_keys", "serviceAccountSigningKeys", "The Cloud KMS key versions that sign the tokens of service accounts."),
			versions("service_account_verification_keys", "serviceAccountVerificationKeys", "Those that verify them."),
			key("gkeops_etcd_backup_encryption_key", "gkeopsEtcdBackupEncryptionKey", "The Cloud KMS key for GKE's backups of etcd."),
			key("control_plane_disk_encryption_key", "controlPlaneDiskEncryptionKey", "The Cloud KMS key for the control plane's disks."),
			{
				Name: "control_plane_disk_encryption_key_versions", API: "controlPlaneDiskEncryptionKeyVersions", Type: Strings, Mode: Output,
				Entries: Entries{Order: AsSet}, Follows: []string{"control_plane_disk_encryption_key"},
				Description: "The versions of that key that are in use.",
			},
		},
	}
}

// secretSource reads its flags as plain ones, though GKE echoes a false: a block that was removed then leaves none in the state.
func secretSource(name, api, update, description string) Field {
	rotating := enabled("Whether they are fetched again.")
	rotating.Default = cty.False
	return Field{
		Name: name, API: api, Type: Block, Update: update,
		Quirks: []Quirk{OnUpdate(func(o Outgoing) {
			// If the update merges, only an explicit false turns a flag off.
			for _, flag := range []string{".enabled", ".rotationConfig.enabled"} {
				if o.Held.Has(api+flag) && !o.Request.Has(update+flag) {
					o.Request.Set(update+flag, false)
				}
			}
		})},
		Description: description,
		Fields: []Field{withIdentity(addonEnabled()), {
			Name: "rotation_config", API: "rotationConfig", Type: Block, Mode: Computed, Request: Request{Omitted: Kept()},
			Description: "Fetching them again as they change.",
			Fields: []Field{rotating, {
				Name: "rotation_interval", API: "rotationInterval", Type: ProtoDuration, Mode: Computed, Default: cty.StringVal("120s"), Check: anyDuration(),
				Description: "How often.",
			}},
		}},
	}
}
