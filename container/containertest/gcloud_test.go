package containertest_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// TestGcloud drives the emulator with the real gcloud, entirely on loopback.
func TestGcloud(t *testing.T) {
	gcloud := os.Getenv("GKESHIM_GCLOUD")
	if gcloud == "" {
		t.Skip("GKESHIM_GCLOUD does not name the gcloud program; see docs/testing.md")
	}
	gke := rig.Must(containertest.NewServer())
	defer gke.Close()
	home, host := t.TempDir(), strings.TrimPrefix(gke.URL, "http://")
	env := []string{
		"CLOUDSDK_CONFIG=" + home, "CLOUDSDK_AUTH_ACCESS_TOKEN=none", "CLOUDSDK_CORE_PROJECT=p", "CLOUDSDK_COMPUTE_ZONE=us-central1-a",
		"CLOUDSDK_API_ENDPOINT_OVERRIDES_CONTAINER=" + gke.URL + "/", "CLOUDSDK_API_ENDPOINT_OVERRIDES_SERVICEUSAGE=" + gke.URL + "/",
		"KUBECONFIG=" + home + "/kubeconfig",

		// The emulator doubles as a proxy and a metadata server that have nothing, so no request leaves the machine.
		"HTTPS_PROXY=" + gke.URL, "HTTP_PROXY=" + gke.URL, "GCE_METADATA_HOST=" + host, "GCE_METADATA_ROOT=" + host, "GCE_METADATA_IP=" + host,
		"CLOUDSDK_CORE_CHECK_GCE_METADATA=false", "CLOUDSDK_CORE_DISABLE_USAGE_REPORTING=true", "CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK=true",
		"CLOUDSDK_CORE_DISABLE_PROMPTS=true", "HOME=" + home, "PATH=" + os.Getenv("PATH"),
	}
	const update = "node-pools update q --cluster c "
	for _, c := range []struct{ command, want string }{
		{"get-server-config --format value(defaultClusterVersion)", "1.35.5-gke.100"},
		{"clusters create c --num-nodes 1 --cluster-version 1.34 --format value(status,currentNodeCount)", "RUNNING 1"},
		{"clusters update c --update-labels team=a", ""},
		{"clusters update c --enable-autoprovisioning --max-cpu 8 --max-memory 32", ""},
		{"clusters update c --maintenance-window 03:00", ""},
		{"clusters upgrade c --master --cluster-version 1.35", ""},
		{"clusters describe c --format value(resourceLabels.team,autoscaling.enableNodeAutoprovisioning,currentMasterVersion)", "a True 1.35.5-gke.100"},
		{"clusters update c --update-addons NetworkPolicy=ENABLED", ""},
		{"clusters update c --enable-network-policy", ""},
		{"clusters update c --enable-master-authorized-networks --master-authorized-networks 192.0.2.0/24", ""},
		{"clusters update c --no-enable-google-cloud-access", ""},
		{"clusters update c --logging NONE --monitoring NONE", ""},
		{"clusters describe c --format value(networkPolicy.enabled,masterAuthorizedNetworksConfig.cidrBlocks[0].cidrBlock,loggingService)", "True 192.0.2.0/24 none"},
		{"node-pools create q --cluster c --num-nodes 1 --spot --node-taints a=1:NoSchedule --format value(config.spot)", "True"},
		{update + "--enable-autoscaling --min-nodes 0 --max-nodes 3", ""},
		{update + "--no-enable-autorepair", ""},
		{update + "--node-labels b=2", ""},
		{update + "--node-taints a=2:NoExecute", ""},
		{update + "--machine-type n2-standard-4 --disk-size 50", ""},
		{"node-pools describe q --cluster c --format value(autoscaling.locationPolicy,management,config.labels,config.taints[0].effect,config.bootDisk.sizeGb)",
			"ANY autoUpgrade=True b=2 NO_EXECUTE 50"},
		{"clusters resize c --node-pool q --num-nodes 2", ""},
		{"node-pools delete default-pool --cluster c", ""},
		{"node-pools list --cluster c --format value(name)", "q"},
		{"clusters list --format value(name,currentNodeCount)", "c 2"},
		{"clusters create-auto a --location us-central1 --format value(autopilot.enabled)", "True"},
		{"clusters delete c", ""},
		{"operations list --filter operationType=DELETE_CLUSTER --format value(status)", "DONE"},
	} {
		var complaints strings.Builder
		cmd := exec.CommandContext(t.Context(), gcloud, strings.Fields("container "+c.command)...)
		cmd.Env, cmd.Stderr = env, &complaints
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("gcloud container %s: %v\n%s", c.command, err, &complaints)
		}
		if diff := cmp.Diff(c.want, strings.Join(strings.Fields(string(out)), " ")); diff != "" {
			t.Errorf("gcloud container %s (-want +got):\n%s", c.command, diff)
		}
	}
}
