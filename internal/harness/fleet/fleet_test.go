package fleet

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

func TestForms(t *testing.T) {
	const link = "https://container.googleapis.com/v1/projects/x/zones/l/clusters/c"
	pool := func(name string) string {
		return "config: {}\nname: " + name + "\nselfLink: " + link + "/nodePools/" + name + "\n"
	}
	for name, c := range map[string]struct{ text, want string }{
		"a cluster in JSON":       {`{"name": "c", "selfLink": "` + link + `", "nodePools": [{"name": "a"}]}`, "x/l/c false [a]"},
		"a list in JSON":          {`[{"name": "c", "location": "l"}, {"name": "d"}]`, "/l/c false []; //d false []"},
		"the API's list":          {`{"clusters": [{"name": "c"}]}`, "//c false []"},
		"the output of a loop":    {`{"name": "c"}` + "\n" + `[{"name": "d"}]`, "//c false []; //d false []"},
		"a cluster in YAML":       {"name: c\nnodePools:\n- name: a\n  config:\n    diskSizeGb: 50\n    spot: true\n", "//c false [a]"},
		"a list of pools in YAML": {"---\n" + pool("a") + "---\n" + pool("b"), "x/l/c true [a b]"},
		"a pool without a link":   {`{"name": "a", "config": {}}`, "// true [a]"},
		"a newer field":           {`{"name": "c", "novel": {"a": 1}}`, "//c false []"},

		"a wrong type":           {`{"name": "c", "nodePools": [{"config": {"diskSizeGb": "50"}}]}`, "c: nodePools.config.diskSizeGb has the wrong type: it is a JSON string, where GKE has int64"},
		"a table":                {"NAME  LOCATION\nc     l\n", "this is gcloud's table"},
		"Cloud Shell's table":    {"NAME: c\nLOCATION: l\n", "this is gcloud's table"},
		"JSON that is cut short": {"{\n\"name\": \"c\",\n}", "not valid JSON: line 3"},
		"YAML without separator": {pool("a") + pool("b"), `line 4 has "config" again`},
		"an alias":               {"a: &a [1]\nb: *a\n", "line 2 has a YAML alias"},
		"a plan":                 {`{"format_version": "1.2"}`, "this is not the description"},
		"a cluster and its pool": {"name: c\nselfLink: " + link + "\n---\n" + pool("a"), "the cluster c is described twice"},
	} {
		f, err := Read([]byte(c.text))
		var got []string
		for _, cluster := range f.Clusters {
			var pools []string
			for _, pool := range cluster.Pools() {
				pools = append(pools, jsontree.Get[string](pool, "name"))
			}
			got = append(got, fmt.Sprintf("%s/%s/%s %t %v", cluster.Project, cluster.Location, cluster.Name, cluster.Partial, pools))
		}
		if err != nil && !strings.HasPrefix(err.Error(), c.want) || err == nil && strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c.want)
		}
	}
}

func TestYAMLKeepsTextAndDropsSecrets(t *testing.T) {
	f, err := Read([]byte("name: c\nmasterAuth:\n  clientKey: k\n  password: p\nresourceLabels:\n  a: 2024-1-1\n  b: yes\n  '1': '1.10'\n"))
	if err != nil {
		t.Fatal(err)
	}
	want := `{"masterAuth":{},"name":"c","resourceLabels":{"1":"1.10","a":"2024-1-1","b":"yes"}}`
	if diff := cmp.Diff(want, jsontree.Format(f.Clusters[0].Body)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
