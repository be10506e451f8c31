package wire

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	gke "google.golang.org/api/container/v1"
)

var roundTrips = []struct{ name, document, want string }{
	{"nothing", `{}`, ""},
	{"zeros of each type", `{"config":{"diskSizeGb":0,"diskType":"","kubeletConfig":{"podPidsLimit":"0"},"spot":false}}`, ""},
	{"a zero in a list", `{"config":{"taints":[{"key":"a"},{"value":""}]}}`, ""},
	{"newer fields at any depth", `{"future":1.50,"config":{"kubeletConfig":{"evictionSoft":{"future":{"a":[false]}}},"taints":[{},{"future":"a.b,c="}]}}`, ""},
	{"map keys are not fields", `{"config":{"labels":{"a.b":"","spot":"0"}}}`, ""},
	{"names that no field can have", `{"a.b":1,"a,b":1,"":1,"a\r\nb":1,"gone":null}`, `{}`},
}

func tree(t *testing.T, document []byte) (parsed any) {
	t.Helper()
	if err := json.Unmarshal(document, &parsed); err != nil {
		t.Fatalf("%s: %v", document, err)
	}
	return parsed
}

func TestDecodeAndEncodeLoseNothing(t *testing.T) {
	for _, c := range roundTrips {
		pool := ObjectOf(new(gke.NodePool))
		if err := Decode([]byte(c.document), pool); err != nil {
			t.Fatal(err)
		}
		got, err := Encode(pool.Clone())
		if c.want == "" {
			c.want = c.document
		}
		if diff := cmp.Diff(tree(t, []byte(c.want)), tree(t, got)); diff != "" || err != nil {
			t.Errorf("%s: %v (-want +got):\n%s", c.name, err, diff)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range roundTrips {
		f.Add([]byte(c.document))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		var passes [2]string
		for i := range passes {
			pool := ObjectOf(new(gke.NodePool))
			if Decode(document, pool) != nil {
				return
			}
			var err error
			if document, err = Encode(pool); err != nil {
				return // NaN decodes, and JSON cannot spell it
			}
			passes[i] = string(document)
		}
		if passes[0] != passes[1] {
			t.Errorf("%s changes to %s on a second pass", passes[0], passes[1])
		}
	})
}
