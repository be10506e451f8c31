package containertest_test

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// exchange is a few requests to an emulator that has the cluster "c" and its
// pool "p", and what must come of the last one.
type exchange struct {
	name    string
	dialect containertest.Dialect
	// steps are "METHOD PATH BODY", "SET RESOURCE PATH JSON" or "SEED JSON". In
	// one, $(PATH) is the JSON at that path of the cluster "c" before the first step.
	steps []string
	// refused is a part of the last step's error. The others must succeed.
	refused string
	// holds maps "RESOURCE PATH" to its JSON afterwards. The resource "reply" is the last reply.
	holds map[string]string
}

type (
	steps = []string
	holds = map[string]string
)

var reference = regexp.MustCompile(`\$\([\w.]+\)`)

func perform(e *containertest.Emulator, step string) (reply jsontree.Node, refusal string) {
	verb, rest, _ := strings.Cut(step, " ")
	subject, body, _ := strings.Cut(rest, " ")
	var err error
	switch verb {
	case "SEED":
		err = e.Seed([]byte(rest))
	case "SET":
		path, value, _ := strings.Cut(body, " ")
		err = e.Set(subject, path, value)
	default:
		status, reply := call(e, verb, subject, body)
		if status != http.StatusOK {
			return reply, jsontree.Get[string](reply, "error.message")
		}
		return reply, ""
	}
	if err != nil {
		return nil, err.Error()
	}
	return nil, ""
}

func runExchanges(t *testing.T, exchanges []exchange) {
	t.Helper()
	for _, x := range exchanges {
		t.Run(strings.TrimSpace(x.name+" "+string(x.dialect)), func(t *testing.T) {
			e := started()
			if x.dialect != "" {
				e = started(x.dialect)
			}
			var reply jsontree.Node
			first := rig.Must(jsontree.Parse(rig.Must(e.Get("c"))))
			for i, step := range x.steps {
				step = reference.ReplaceAllStringFunc(step, func(path string) string { return jsontree.Format(jsontree.At(first, path[2:len(path)-1])) })
				var refusal string
				reply, refusal = perform(e, step)
				if want := i == len(x.steps)-1 && x.refused != ""; want != (refusal != "") || want && !strings.Contains(refusal, x.refused) {
					t.Fatalf("%s: got the error %q, and the last step must give %q", step, refusal, cmp.Or(x.refused, "none"))
				}
			}
			got := holds{}
			for key := range x.holds {
				resource, path, _ := strings.Cut(key, " ")
				held := reply
				if resource != "reply" {
					held = rig.Must(jsontree.Parse(rig.Must(e.Get(resource))))
				}
				got[key] = jsontree.Format(jsontree.At(held, path))
			}
			if diff := gocmp.Diff(x.holds, got); len(got) > 0 && diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

// newPool creates the pool "q" in the cluster "c".
func newPool(fields string) string {
	return `POST clusters/c/nodePools {"nodePool": {"name": "q", ` + fields + `}}`
}

func newConfig(fields string) string { return newPool(`"config": {` + fields + `}`) }
func updateQ(fields string) string   { return `PUT clusters/c/nodePools/q {` + fields + `}` }

// newCluster creates the cluster "k".
func newCluster(fields string) string {
	return `POST clusters {"cluster": {"name": "k", ` + fields + `}}`
}

func updateK(fields string) string { return `PUT clusters/k {"update": {` + fields + `}}` }
