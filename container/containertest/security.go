package containertest

import (
	"cmp"
	"encoding/base64"
	"slices"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const (
	noBasicAuth = "Basic authentication was removed for GKE cluster versions >= 1.19."
	allObjects  = "ALL_OBJECTS_ENCRYPTION_ENABLED"
)

func (e *Emulator) describeSecurity(c *cluster) error {
	body := c.body
	if countSet(body, "masterAuth.username", "masterAuth.password") > 0 {
		return invalid(noBasicAuth)
	}
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	// A reply shows that a certificate was asked for only by having one.
	auth := object{"clusterCaCertificate": encode("none"), "clientCertificateConfig": object{}}
	if jsontree.Get[bool](body, "masterAuth.clientCertificateConfig.issueClientCertificate") {
		auth["clientCertificate"], auth["clientKey"] = encode("emulated certificate"), encode("emulated secret key")
	}
	body["masterAuth"] = auth

	fillConfidentialType(body)
	setBinaryAuthorization(body, jsontree.Get[object](body, "binaryAuthorization"))
	if identity := jsontree.Get[object](body, "workloadIdentityConfig"); identity != nil {
		setWorkloadIdentity(body, identity)
	}
	encryption := jsontree.Ensure(body, "databaseEncryption")
	delete(body, "databaseEncryption")
	return e.setEncryption(c, encryption)
}

// setMasterAuth is refused, as it is by every version since 1.19.
func (*Emulator) setMasterAuth(*call, *cluster) error { return invalid(noBasicAuth) }

// fillConfidentialType gives the confidential nodes of a cluster or a node configuration their default type.
func fillConfidentialType(holder object) {
	if confidential := jsontree.Get[object](holder, "confidentialNodes"); confidential["enabled"] == true {
		fill(confidential, object{"confidentialInstanceType": "SEV"})
	}
}

// setEncryption replaces the encryption of secrets. The old key stays in use for decryption.
func (e *Emulator) setEncryption(c *cluster, sent object) error {
	switch state := cmp.Or(jsontree.Get[string](sent, "state"), "DECRYPTED"); {
	case state == "DECRYPTED":
		sent["state"] = state
		delete(sent, "keyName")
	case sent["keyName"] == nil:
		return invalid("Database encryption needs a key name.")
	case e.speaks(PlainEncryption):
		sent["state"] = "ENCRYPTED"
	case !olderThan(c.version(), "1.35"):
		sent["state"] = allObjects
	}
	sent["currentState"] = "CURRENT_STATE_" + jsontree.Get[string](sent, "state")
	if old := jsontree.At(c.body, "databaseEncryption.keyName"); old != nil && old != sent["keyName"] {
		sent["decryptionKeys"] = list{old}
	}
	c.body["databaseEncryption"] = sent
	return nil
}

// setWorkloadIdentity takes the pool under either of its names. A request with neither turns the feature off.
func setWorkloadIdentity(body, sent object) {
	fill(sent, object{"workloadPool": sent["identityNamespace"]})
	delete(sent, "identityNamespace")
	delete(sent, "identityProvider")
	body["workloadIdentityConfig"] = sent
}

// setBinaryAuthorization ignores the deprecated flag beside any mode.
func setBinaryAuthorization(body, sent object) {
	if sent["evaluationMode"] != nil {
		delete(sent, "enabled")
	}
	body["binaryAuthorization"] = sent
}

// setManagedKeys replaces a cluster's keys. Its certificate authorities cannot change.
func setManagedKeys(body, sent object) error {
	for _, authority := range []string{"aggregationCa", "clusterCa", "etcdApiCa", "etcdPeerCa"} {
		held := jsontree.At(body, "userManagedKeysConfig."+authority)
		if fill(sent, object{authority: held}); sent[authority] != held {
			return invalid("The certificate authority %s cannot be updated.", authority)
		}
	}
	body["userManagedKeysConfig"] = sent
	return nil
}

// enableBetaAPIs adds to the enabled APIs. None can be taken away.
func enableBetaAPIs(body object, apis list) error {
	const path = "enableK8sBetaApis.enabledApis"
	for _, api := range apis {
		held := jsontree.Get[list](body, path)
		if slices.Contains(held, api) {
			return invalid("The Kubernetes beta API %q is already enabled.", api)
		}
		assign(body, path, append(held, api))
	}
	return nil
}
