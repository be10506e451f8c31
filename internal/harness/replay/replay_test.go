package replay

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

const (
	parent = "/v1/projects/acme-prod/locations/us-east1-b/"
	links  = "https://container.googleapis.com/v1/projects/987654321098/zones/us-east1-b/"
)

func request(method, path, body string) string {
	return fmt.Sprintf("%s----\n%s %s?alt=json HTTP/1.1\r\nAuthorization: Bearer ya29.token\r\n\r\n%s\n%s\n", requestRule, method, path, body, closingRule)
}

func reply(status int, body string) string {
	return fmt.Sprintf("%s----\nHTTP/2.0 %d OK\r\nContent-Type: application/json\r\n\r\n%s\n%s\n", responseRule, status, body, closingRule)
}

func operation(name, pool, status string) string {
	return reply(200, fmt.Sprintf(`{"name": %q, "operationType": "UPGRADE_NODES", "status": %q, "targetLink": "%sclusters/c/nodePools/%s"}`, name, status, links, pool))
}

func get(pool string) string { return request("GET", parent+"clusters/c/nodePools/"+pool, "") }

func pool(name, config string) string {
	return reply(200, fmt.Sprintf("{\n \"name\": %q,\n \"selfLink\": \"%sclusters/c/nodePools/%[1]s\",\n \"config\": {%[3]s}\n}", name, links, config))
}

func put(pool, body string) string { return request("PUT", parent+"clusters/c/nodePools/"+pool, body) }

// summary has a line for each exchange of a log.
func summary(t *testing.T, log string) (lines []string) {
	t.Helper()
	r, err := Read([]byte(log))
	if err != nil {
		return []string{err.Error()}
	}
	for _, e := range r.Exchanges {
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(e.Method, e.target().resource(), e.Status, jsontree.Get[string](e.Response, "name"), jsontree.Get[string](e.Response, "status"))))
	}
	return append(lines, r.notes...)
}

func TestFormsOfLog(t *testing.T) {
	dumps := []string{get("a"), pool("a", "")}
	each := func(form func(dump string) string) (log string) {
		for _, dump := range dumps {
			log += form("2026/01/02 03:04:05 [DEBUG] Google API Details:\n" + dump)
		}
		return log
	}
	prefixed := func(prefix string) func(string) string {
		return func(dump string) string {
			return regexp.MustCompile(`(?m)^(.*)\n`).ReplaceAllString(dump, prefix+"$1\n")
		}
	}
	const prefix = "2026-01-02T03:04:05.000Z [DEBUG] provider.terraform-provider-google_v7.33.0_x5: "
	for name, log := range map[string]string{
		"bare":                   each(func(dump string) string { return dump }),
		"a prefix on every line": each(prefixed(prefix)),
		"a prefix on the first":  each(func(dump string) string { return prefix + strings.TrimSpace(dump) + ": timestamp=1\n" }),
		"a CI system's times":    each(prefixed("2026-01-02T03:04:05.1234567Z " + prefix)),
		"mixed with other lines": each(prefixed("2026-01-02T03:04:05.000Z [INFO]  backend: {\n2026-01-02T03:04:05.000Z [DEBUG] provider.aws: }\n" + prefix)),
		"TF_LOG=JSON": each(func(dump string) (log string) {
			for line := range strings.Lines(dump) {
				log += jsontree.Format(jsontree.Object{"@level": "debug", "@message": strings.TrimSuffix(line, "\n"), "@module": "provider.google"}) + "\n"
			}
			return log
		}),
		"chunks": get("a") + strings.NewReplacer("\r\n\r\n", "\r\nTransfer-Encoding: chunked\r\n\r\n1a\r\n", "selfLink", "self\r\n20\r\nLink", "\n}", "\n}\r\n0\r\n").Replace(dumps[1]),
	} {
		if diff := cmp.Diff([]string{"GET c/a 200 a"}, summary(t, log)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestWhichCallsAreKept(t *testing.T) {
	poll := func(name string) string { return request("GET", parent+"operations/"+name, "") }
	refusal := func(status int, message string) string { return reply(status, `{"error": {"message": "`+message+`"}}`) }
	for name, c := range map[string]struct {
		log  string
		want []string
	}{
		"replies in another order": {
			put("a", "{}") + get("b") + put("d", "{}") + request("GET", "/compute/v1/projects/x/zones/z/operations/o", "") + get("e") +
				refusal(400, "no") + refusal(404, "no pool e") + reply(200, `{"name": "b", "selfLink": "https://x/compute/b"}`) + operation("2", "d", "DONE") + pool("b", ""),
			[]string{"PUT c/a 400", "GET c/b 200 b", "PUT c/d 200 2 DONE", "GET c/e 404"},
		},
		"a pool's update through its cluster": {
			put("b", "{}") + request("PUT", parent+"clusters/c", `{"update": {"desiredNodePoolId": "a"}}`) + operation("1", "b", "DONE") + operation("2", "a", "DONE"),
			[]string{"PUT c/b 200 1 DONE", "PUT c/a 200 2 DONE"},
		},
		"reads in another order": {
			get("a") + get("b") + get("d") + refusal(404, "no pool a") + pool("b", "") + refusal(404, "no pool d"), []string{"GET c/a 404", "GET c/b 200 b", "GET c/d 404"},
		},
		"reads during an operation, and repeated ones": {
			put("a", "{}") + operation("1", "a", "RUNNING") + get("a") + pool("a", "") + poll("1") + operation("1", "a", "RUNNING") + poll("1") + operation("1", "a", "DONE") +
				get("a") + pool("a", "") + get("a") + pool("a", ""),
			[]string{"PUT c/a 200 1 DONE", "GET c/a 200 a"},
		},
		"an operation that never ends": {put("a", "{}") + operation("1", "a", "RUNNING") + get("a") + pool("a", ""), []string{"PUT c/a 200 1 RUNNING"}},
		"passing refusals": {
			put("a", "{}") + refusal(400, "Cluster is running incompatible operation x.") + put("a", "{}") + refusal(429, "later") + put("a", "{}") + refusal(400, "never"),
			[]string{"PUT c/a 400"},
		},
		"a log that is cut short": {
			get("a") + pool("a", "") + get("b") + pool("b", "")[:80],
			[]string{"GET c/a 200 a", "The log is not whole (unreadable dumps: 1, calls without a reply: 1), so a difference may be the log's. " +
				"Use TF_LOG_PATH and -parallelism=1, and keep its lines unwrapped."},
		},
		"no calls": {"Apply complete!", []string{"there are no GKE calls in this; make the log with TF_LOG=DEBUG TF_LOG_PATH=gke.log terraform apply"}},
		"too many": {strings.Repeat(put("a", "{}")+refusal(400, "no"), maxExchanges+1), []string{"has 1001 GKE calls to compare, and the limit is 1000"}},
	} {
		if diff := cmp.Diff(c.want, summary(t, c.log)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestARequestMayRepeatWhatGKEChose(t *testing.T) {
	network := `"networkConfig": {"podRange": "gke-c-pods-1234", "podIpv4CidrBlock": "10.8.0.0/14"}`
	log := request("POST", parent+"clusters", `{"cluster": {"name": "c", "nodePools": [{"name": "a"}]}}`) + reply(200, `{"status": "DONE", "targetLink": "`+links+`clusters/c"}`) +
		get("a") + reply(200, `{"name": "a", `+network+`}`) + put("a", `{"nodeN`+network[2:]+`}`) + operation("1", "a", "DONE")
	for _, d := range rig.Must(rig.Must(Read([]byte(log))).Compare(t.Context())) {
		if d.Path == "" || strings.HasPrefix(d.Path, "networkConfig.podR") {
			t.Error(d)
		}
	}
}

func TestALogSettlesADialectAndShowsADifference(t *testing.T) {
	taint := func(key string) string { return `{"key": "` + key + `", "effect": "NO_SCHEDULE"}` }
	log := get("a") + pool("a", "") + put("a", `{"etag": "theirs", "taints": {"taints": [`+taint("z")+","+taint("y")+`]}}`) + operation("1", "a", "DONE") +
		get("a") + pool("a", `"novel": 1, "taints": [`+taint("y")+","+taint("z")+"]")
	recording := rig.Must(Read([]byte(log)))
	want := `Calls replayed: 3. Differences: 1. Dialects settled: 1.

The emulator differs:
  call 3, c/a config.novel: GKE 1, the emulator null

Dialects that the log shows, with what differs without each:
  sorted-lists (call 3, c/a config.taints.0.key: GKE "y", the emulator "z")
`
	if diff := cmp.Diff(want, rig.Must(recording.Run(t.Context())).Text()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	saved := rig.Must(Read([]byte(jsontree.Format(recording))))
	if diff := cmp.Diff(recording, saved, cmp.AllowUnexported(Recording{})); diff != "" || saved.Dialects[0] != containertest.SortedLists {
		t.Errorf("(-saved +read again):\n%s", diff)
	}
}

func TestARecordingDoesNotIdentifyItsOwner(t *testing.T) {
	log := request("GET", parent+"clusters/acme-prod-gke", "") + reply(200, `{
		"name": "acme-prod-gke", "description": "Payments", "etag": "e", "endpoint": "34.1.2.3", "clusterIpv4Cidr": "172.20.0.0/14",
		"masterAuth": {"clusterCaCertificate": "LS0t", "clientCertificate": "LS0t", "clientKey": "LS0t", "password": "hunter2"},
		"network": "projects/acme-host/global/networks/n", "fleet": {"project": "987654321098"}, "workloadIdentityConfig": {"workloadPool": "acme-prod.svc.id.goog"},
		"masterAuthorizedNetworksConfig": {"cidrBlocks": [{"cidrBlock": "0.0.0.0/0"}, {"cidrBlock": "2600:1900::/48"}, {"cidrBlock": "172.20.0.0/14"}]},
		"controlPlaneEndpointsConfig": {"dnsEndpointConfig": {"endpoint": "gke-ab12.us-east1-b.gke.goog"}}, "currentMasterVersion": "1.33.5-gke.100",
		"nodeConfig": {"serviceAccount": "nodes@acme-prod.iam.gserviceaccount.com", "oauthScopes": ["https://www.googleapis.com/auth/userinfo.email"],
			"metadata": {"ssh-keys": "me:AAAA", "on": "true"}, "labels": {"acme.com/team": "a", "nvidia.com/gpu": "db.corp.internal"},
			"linuxNodeConfig": {"sysctls": {"net.core.somaxconn": "4096"}, "uri": "gs://acme/init.sh"}}}`)
	want := `{"method": "GET", "path": "/v1/projects/project-2/locations/us-east1-b/clusters/project-2-gke", "request": null, "status": 200, "response": {
		"name": "project-2-gke", "description": "text-1", "endpoint": "10.4.0.0", "clusterIpv4Cidr": "10.0.0.0/14", "masterAuth": {},
		"network": "projects/project-1/global/networks/n", "fleet": {"project": "123456789012"}, "workloadIdentityConfig": {"workloadPool": "project-2.svc.id.goog"},
		"masterAuthorizedNetworksConfig": {"cidrBlocks": [{"cidrBlock": "0.0.0.0/0"}, {"cidrBlock": "2001:db8:1::/48"}, {"cidrBlock": "10.0.0.0/14"}]},
		"controlPlaneEndpointsConfig": {"dnsEndpointConfig": {"endpoint": "host-1.example.com"}}, "currentMasterVersion": "1.33.5-gke.100",
		"nodeConfig": {"serviceAccount": "someone-1@project-2.iam.gserviceaccount.com", "oauthScopes": ["https://www.googleapis.com/auth/userinfo.email"],
			"metadata": {"ssh-keys": "text-2", "on": "true"}, "labels": {"host-2.example.com/team": "a", "nvidia.com/gpu": "host-3.example.com"},
			"linuxNodeConfig": {"sysctls": {"net.core.somaxconn": "4096"}, "uri": "gs://bucket-1/object"}}}}`
	recording := rig.Must(Read([]byte(log)))
	for _, r := range []*Recording{recording, rig.Must(Read([]byte(jsontree.Format(recording))))} {
		if diff := cmp.Diff(rig.Must(jsontree.Parse([]byte(want))), rig.Must(jsontree.Parse([]byte(jsontree.Format(r.Exchanges[0]))))); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

// TestRecordings holds the emulator to what people have saved.
func TestRecordings(t *testing.T) {
	paths := rig.Must(filepath.Glob("../../../testdata/recordings/*.json"))
	if len(paths) == 0 {
		t.Fatal("there are no recordings")
	}
	for _, path := range paths {
		r := rig.Must(Read(rig.Must(os.ReadFile(path))))
		if diff := cmp.Diff(r.Differences, Lines(rig.Must(r.Compare(t.Context(), r.Dialects...)))); diff != "" {
			t.Errorf("%s: mend the emulator, or take a mended difference off the file's list (-listed +found):\n%s", path, diff)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(get("a") + pool("a", "") + put("a", `{"labels": {"labels": {"a": "10.0.0.0/8"}}}`) + operation("1", "a", "DONE") + get("a") + pool("a", ""))
	f.Add(`{"exchanges": [{"method": "POST", "path": "` + parent + `clusters/c:setResourceLabels", "request": {"labelFingerprint": "a"}, "status": 200}]}`)
	f.Fuzz(func(t *testing.T, log string) {
		r, err := Read([]byte(log))
		if err != nil {
			return
		}
		if _, err := Read([]byte(jsontree.Format(r))); err != nil {
			t.Errorf("its recording cannot be read: %v", err)
		}
		_, _ = r.Compare(t.Context()) // It may refuse the seeds, and must not panic.
	})
}
