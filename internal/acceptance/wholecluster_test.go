package acceptance

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// A state from before these rows existed says nothing of them, so what GKE holds there is someone else's.
func TestOlderStatePlansNothingForNewerRows(t *testing.T) {
	r, state, config := frozen(t, "gkeshim-2")
	for path, value := range map[string]string{
		"legacyAbac": `{"enabled": true}`, "shieldedNodes": `{}`, "secretManagerConfig": `{"enabled": true}`,
		"resourceUsageExportConfig":      `{"bigqueryDestination": {"datasetId": "d"}}`,
		"autopilot.workloadPolicyConfig": `{"allowNetAdmin": true}`,
		"nodePoolAutoConfig.networkTags": `{"tags": ["a"]}`, "nodePoolAutoConfig.resourceManagerTags": `{"tags": {"tagKeys/1": "tagValues/2"}}`,
		"networkPolicy": `{"enabled": true, "provider": "CALICO"}`, "networkConfig.dnsConfig": `{"clusterDns": "CLOUD_DNS"}`,
		"maintenancePolicy.window": `{"dailyMaintenanceWindow": {"startTime": "03:00"}}`, "resourceLabels": `{"team": "a"}`,
	} {
		rig.Check(t, r.GKE.Set("k", path, value))
	}
	takeOver(t, r, state, config, false)
}

func TestSecretsOfMasterAuthAreInNoRequestOrWarning(t *testing.T) {
	const secret = "c2VjcmV0"
	r, config := rig.New(t), func(body string) string { return rig.Cluster("initial_node_count = 1\n" + body) }
	r.Converge(config(""))
	rig.Check(t, r.GKE.Set("k", "masterAuth", fmt.Sprintf(`{"clientCertificate": "Y2VydA==", "clientKey": %q, "password": %[1]q}`, secret)))
	plan, sent := r.Converge(config("enable_legacy_abac = true\nenable_shielded_nodes = false"))
	if said := jsontree.Format(sent) + strings.Join(plan.Warnings, ""); len(sent) != 2 || strings.Contains(said, secret) {
		t.Errorf("want two requests and no secret, got %s", said)
	}
	if got := r.Stored(rig.ClusterAddress, "master_auth.0.client_key"); got != `"`+secret+`"` {
		t.Errorf("the state has the key %s", got)
	}
}
