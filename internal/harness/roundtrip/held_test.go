package roundtrip

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

func TestAddChanged(t *testing.T) {
	for _, c := range []struct{ shown, before, after, want string }{
		{`{}`, `{"a": 1, "etag": "1"}`, `{"a": 1, "etag": "2"}`, `{}`},
		{`{}`, `{"a": {"b": 1, "c": 1}}`, `{"a": {"b": 2, "c": 1}, "d": [1]}`, `{"a":{"b":2},"d":[1]}`},
		{`{"a": {"c": 1}}`, `{"a": {"b": 1, "c": 1}}`, `{"a": {"b": 2, "c": 1}}`, `{"a":{"b":2,"c":1}}`},
		{`{}`, `{"masterAuth": {"clientKey": "a"}}`, `{"masterAuth": {"clientKey": "b"}}`, `{}`},
	} {
		shown := jsontree.Get[jsontree.Object](tree(c.shown), "")
		addChanged(shown, tree(c.before), tree(c.after))
		if diff := cmp.Diff(c.want, jsontree.Format(shown)); diff != "" {
			t.Errorf("from %s to %s (-want +got):\n%s", c.before, c.after, diff)
		}
	}
}
