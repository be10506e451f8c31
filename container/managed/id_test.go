package managed_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func TestImportIDs(t *testing.T) {
	const location = "us-central1-a"
	for _, c := range []struct{ address, id, err string }{
		{rig.PoolAddress, zone + "/clusters/k/nodePools/p", ""},
		{rig.PoolAddress, "p/" + location + "/k/p", ""},
		{rig.PoolAddress, location + "/k/p", ""},
		{rig.PoolAddress, "k/p", "cannot import"},
		{rig.PoolAddress, zone + "/clusters/k", "cannot import"},
		{rig.PoolAddress, location + "/k/p?x=1", "cannot import"},
		{rig.PoolAddress, location + "/k/gone", "does not exist"},
		{rig.ClusterAddress, "projects/p/zones/" + location + "/clusters/k", ""},
		{rig.ClusterAddress, "p/" + location + "/k", ""},
		{rig.ClusterAddress, location + "/k", ""},
		{rig.ClusterAddress, location + "/" + zone + "/clusters/k", ""},
		{rig.ClusterAddress, location + "/..", "cannot import"},
	} {
		t.Run(c.id, func(t *testing.T) {
			r := start(t)
			rig.Check(t, r.GKE.Seed([]byte(`{"name": "k", "nodePools": [{"name": "p", "initialNodeCount": 2}]}`)))
			config := rig.Cluster("initial_node_count = 1")
			if c.address == rig.PoolAddress {
				config = strings.Replace(rig.Pool("node_count = 2"), `"c"`, `"`+zone+`/clusters/k"`, 1)
			}
			plan, err := r.TryPlan(config + "import {\nto = " + c.address + "\nid = \"" + c.id + "\"\n}\n")
			expectError(t, c.err, err)
			expect(t, "the number of changes", 0, len(plan.Pending()))
		})
	}
}

func TestABadNameFailsThePlan(t *testing.T) {
	for _, c := range [][3]string{
		{`name = "p"`, `name = "p/../q"`, `name is "p/../q"`},
		{`name = "p"`, `name_prefix = "a?"`, `name_prefix is "a?"`},
		{`name = "p"`, `name_prefix = "` + strings.Repeat("a", 32) + `"`, "(0 - 31)"},
		{`name = "p"`, "name = \"p\"\nname_prefix = \"p\"", "both written"},
		{`cluster = "c"`, `cluster = "c?alt=x"`, "neither the name nor the ID"},
		{`cluster = "c"`, `cluster = "` + zone + `/clusters/c/nodePools/q"`, "neither the name nor the ID"},
		{`location = "us-central1-a"`, `location = "a#b"`, `location is "a#b"`},
		{`location = "us-central1-a"`, ``, "location must be set"},
	} {
		_, err := start(t).TryPlan(strings.Replace(rig.Pool(""), c[0], c[1], 1))
		expectError(t, c[2], err)
	}
}

func poolWith(body string) string {
	return "resource \"google_container_node_pool\" \"p\" {\n" + body + "\n}\n"
}

func action(t *testing.T, r *rig.Rig, config string) driver.Action {
	t.Helper()
	plan, err := r.TryPlan(config)
	rig.Check(t, err)
	return plan.Changes[0].Action
}

func TestAPoolFollowsItsCluster(t *testing.T) {
	r := start(t)
	r.Converge(rig.Pool(""))
	for cluster, want := range map[string]driver.Action{
		"c":                  driver.NoOp,
		zone + "/clusters/c": driver.NoOp,
		"https://container.googleapis.com/v1/projects/p/zones/us-central1-a/clusters/c": driver.NoOp,
		"d": driver.Replace,
		"projects/p/locations/europe-west1/clusters/c":      driver.Replace,
		"projects/other/locations/us-central1-a/clusters/c": driver.Replace,
	} {
		body := fmt.Sprintf("name = \"p\"\ncluster = %q\n", cluster)
		if !strings.Contains(cluster, "/") {
			body += `location = "us-central1-a"`
		}
		expect(t, cluster, want, action(t, r, poolWith(body)))
	}
}
