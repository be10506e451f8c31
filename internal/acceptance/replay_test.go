package acceptance

import (
	"bytes"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// A replay compares every leaf of every cluster and pool, with these exceptions.
var (
	// measured leaves come from the running nodes, and lag behind a change.
	measured = regexp.MustCompile(`(currentNodeCount|RangeUtilization|kubeletCertInfo\.\w+)$`)
	// chosen leaves hold what GKE picks, or what the source overwrote. Both replies must have them.
	chosen = regexp.MustCompile(`(^|\.)(id|etag|createTime|labelFingerprint|resourceVersion|clusterCaCertificate|nodeImageConfig\.image|` +
		`(cluster|services|pod)Ipv4Cidr(Block)?|dnsEndpointConfig\.endpoint|(private|public)Endpoint)$`)
	// recent leaves were added to the API while the recordings were made. Those that a recording has are compared.
	recent = regexp.MustCompile(`(anonymousAuthenticationConfig|controlPlaneEgress|nodeCreationConfig|nodeReadinessConfig|networkTierConfig|` +
		`enableK8s\w+ViaDns|config\.(bootDisk|nodeImageConfig)|nodeConfig\.(bootDisk|nodeImageConfig)|(^|\d\.)networkConfig\.subnetwork)`)
	// generated matches the parts of a value that GKE picks: suffixes of names, patch versions and instance groups.
	generated = regexp.MustCompile(`-pods-[0-9a-f]{8}|-[0-9a-f]{8}-pe-subnet|\.\d+-gke\.\d+|-[a-f]/instanceGroupManagers/[^"]+`)
	// tokens are the leaves that a client copies from a reply into a request.
	tokens = []string{"labelFingerprint", "maintenancePolicy.resourceVersion", "controlPlaneEndpointsConfig.ipEndpointsConfig.privateEndpointSubnetwork"}
)

// comparableLeaves returns the leaves of a cluster or a pool, without what two runs of GKE would differ in.
func comparableLeaves(resource jsontree.Node) map[string]string {
	leaves := jsontree.Leaves(resource)
	maps.DeleteFunc(leaves, func(path, _ string) bool { return measured.MatchString(path) })
	for path, text := range leaves {
		values := strings.Split(strings.Trim(text, "[]"), ",")
		switch {
		case chosen.MatchString(path):
			text = "chosen"
		case path == "endpoint":
			// What counts is which of the addresses it is.
			for _, address := range []string{"ipEndpointsConfig.publicEndpoint", "ipEndpointsConfig.privateEndpoint", "dnsEndpointConfig.endpoint"} {
				if jsontree.At(resource, "controlPlaneEndpointsConfig."+address) == jsontree.At(resource, path) {
					text = address
				}
			}
		case strings.HasSuffix(path, "enableComponents"):
			text = strings.Join(slices.Sorted(slices.Values(values)), ",")
		case strings.HasSuffix(path, "ocations") && len(values) > 1:
			text = jsontree.Format(len(values)) + " zones"
		}
		leaves[path] = generated.ReplaceAllString(text, "")
	}
	return leaves
}

// replay sends a recording's requests to an emulator.
type replay struct {
	gke *containertest.Emulator
	// version is the minor version of the recorded cluster.
	version string
	// ours has the emulator's token for each recorded one.
	ours map[string]string
}

// request returns a recorded request as the same client would have sent it to the emulator.
func (r *replay) request(e exchange) []byte {
	body := jsontree.Get[jsontree.Object](rig.Must(jsontree.Parse(e.Request)), "")
	if cluster := jsontree.Get[jsontree.Object](body, "cluster"); cluster != nil && cluster["initialClusterVersion"] == nil {
		// The default version of the recording's day has to be asked for, and a version alone would pick the channel.
		if cluster["initialClusterVersion"] = r.version; cluster["releaseChannel"] == nil {
			cluster["releaseChannel"] = jsontree.Object{"channel": "REGULAR"}
		}
	}
	if body == nil {
		return nil
	}
	text := jsontree.Format(body)
	for recorded, emulated := range r.ours {
		text = strings.ReplaceAll(text, recorded, emulated)
	}
	return []byte(text)
}

func (r *replay) exchange(t *testing.T, i int, e exchange) {
	resp := httptest.NewRecorder()
	r.gke.ServeHTTP(resp, httptest.NewRequestWithContext(t.Context(), e.Method, e.Path, bytes.NewReader(r.request(e))))
	recorded, reply := rig.Must(jsontree.Parse(e.Response)), rig.Must(jsontree.Parse(resp.Body.Bytes()))
	if resp.Code != e.Status {
		t.Fatalf("exchange %d, %s %s: status %d, recorded %d: %v", i, e.Method, e.Path, resp.Code, e.Status, reply)
	}
	for _, path := range tokens {
		if token := jsontree.At(recorded, path); token != nil {
			r.ours[jsontree.Format(token)] = jsontree.Format(jsontree.At(reply, path))
		}
	}
	want, got := comparableLeaves(recorded), comparableLeaves(reply)
	maps.DeleteFunc(want, func(path, text string) bool { return text == "{}" && path == "anonymousAuthenticationConfig" })
	maps.DeleteFunc(got, func(path, _ string) bool {
		return recorded == nil || want[path] == "" && recent.MatchString(path)
	})
	if e.Method != http.MethodGet && e.Status == http.StatusOK {
		want, got = map[string]string{"operationType": want["operationType"]}, map[string]string{"operationType": got["operationType"]}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("exchange %d, %s %s (-recorded +emulated):\n%s", i, e.Method, e.Path, diff)
	}
}

func TestEmulatorReplaysRecordings(t *testing.T) {
	early2025 := []containertest.Dialect{containertest.NoIdleDefaults, containertest.NoImagePulls}
	late2025 := []containertest.Dialect{containertest.NoIdleDefaults}
	dialects := map[string][]containertest.Dialect{
		"nap-blue-green-update": early2025, "nap-scopes-limits-update": early2025, "nap-surge-create": early2025,
		"addons-2025": early2025, "cluster-updates-2025": early2025, "maintenance-policy": early2025,
		"pool-autoscaling-taints-etags": late2025, "minimal-cluster": late2025, "dns-and-ip-endpoints": late2025, "dns-endpoint-only": late2025,
		"private-endpoint-subnetwork": late2025, "private-master-range": late2025, "private-master-range-old-routes": late2025,
		"pool-subnetwork": {containertest.RewrittenNodeCount},
	}
	version := regexp.MustCompile(`"currentMasterVersion": ?"(1\.\d+)`)
	for _, folder := range []string{"recorded", "recorded-more"} {
		for name, recording := range dataFiles(t, folder) {
			t.Run(name, func(t *testing.T) {
				r := replay{gke: rig.Must(containertest.New(dialects[name]...)), version: string(version.FindSubmatch(recording)[1]), ours: map[string]string{}}
				for i, e := range exchanges(recording) {
					// Operations have other names here.
					if !strings.Contains(e.Path, "/operations/") {
						r.exchange(t, i, e)
					}
				}
			})
		}
	}
}
