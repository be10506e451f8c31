package containertest_test

import (
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest"
)

func TestSecurity(t *testing.T) {
	const (
		encrypt = `"desiredDatabaseEncryption": {"state": "ENCRYPTED", "keyName": "key"}`
		mesh    = `"desiredMeshCertificates": {"enableCertificates": true}`
		betaC   = "/v1beta1/projects/p/locations/us-central1-a/clusters/c"
	)
	identity := updateC(`"desiredWorkloadIdentityConfig": {"workloadPool": "p.svc.id.goog"}`)
	apis := func(names string) string { return updateC(`"desiredK8sBetaApis": {"enabledApis": [` + names + `]}`) }
	keys := newCluster(`"userManagedKeysConfig": {"clusterCa": "ca", "controlPlaneDiskEncryptionKey": "key"}`)
	runExchanges(t, []exchange{
		{name: "no client certificate", holds: holds{"c masterAuth": `{"clientCertificateConfig":{},"clusterCaCertificate":"bm9uZQ=="}`}},
		{name: "a client certificate", steps: steps{newCluster(`"masterAuth": {"clientCertificateConfig": {"issueClientCertificate": true}}`)},
			holds: holds{"k masterAuth.clientKey": `"ZW11bGF0ZWQgc2VjcmV0IGtleQ=="`, "k masterAuth.clientCertificateConfig": "{}"}},
		{name: "a password", steps: steps{newCluster(`"masterAuth": {"username": "admin", "password": "secret"}`)}, refused: "Basic authentication"},
		{name: "encryption", steps: steps{updateC(encrypt)}, holds: holds{"c databaseEncryption.state": `"ALL_OBJECTS_ENCRYPTION_ENABLED"`}},
		{name: "encryption", dialect: containertest.PlainEncryption, steps: steps{updateC(encrypt)}, holds: holds{"c databaseEncryption.state": `"ENCRYPTED"`}},
		{name: "encryption before 1.35", steps: steps{newCluster(`"initialClusterVersion": "1.34"`), updateK(encrypt)}, holds: holds{"k databaseEncryption.state": `"ENCRYPTED"`}},
		{name: "encryption without a key", steps: steps{updateC(`"desiredDatabaseEncryption": {"state": "ENCRYPTED"}`)}, refused: "needs a key"},
		{name: "mesh certificates too soon", steps: steps{updateC(mesh)}, refused: "require Workload Identity"},
		{name: "Workload Identity off too soon", steps: steps{identity, updateC(mesh), updateC(`"desiredWorkloadIdentityConfig": {}`)}, refused: "require Workload Identity"},
		{name: "the pool's older name", steps: steps{"PUT " + betaC + ` {"update": {"desiredWorkloadIdentityConfig": {"identityNamespace": "n"}}}`, "GET " + betaC},
			holds: holds{"c workloadIdentityConfig": `{"workloadPool":"n"}`, "reply workloadIdentityConfig.identityNamespace": `"n"`}},
		{name: "a mode silences the flag", steps: steps{updateC(`"desiredBinaryAuthorization": {"enabled": true, "evaluationMode": "DISABLED"}`)},
			holds: holds{"c binaryAuthorization": `{"evaluationMode":"DISABLED"}`}},
		{name: "beta APIs add up", steps: steps{apis(`"a"`), apis(`"b"`), apis(``)}, holds: holds{"c enableK8sBetaApis.enabledApis": `["a","b"]`}},
		{name: "a beta API twice", steps: steps{apis(`"a"`), apis(`"a", "b"`)}, refused: "already enabled"},
		{name: "keys are replaced", steps: steps{keys, updateK(`"desiredUserManagedKeysConfig": {}`)}, holds: holds{"k userManagedKeysConfig": `{"clusterCa":"ca"}`}},
		{name: "another authority", steps: steps{keys, updateK(`"desiredUserManagedKeysConfig": {"clusterCa": "other"}`)}, refused: "clusterCa"},
	})
}
