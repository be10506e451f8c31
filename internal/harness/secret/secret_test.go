package secret

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

func TestHiding(t *testing.T) {
	var s Set
	s.Add(jsontree.Object{"a": "hunter2", "b": jsontree.List{"er2000", "x1", json.Number("2048"), "", nil}, "c": "say \"so\""})
	for text, want := range map[string]string{
		"nothing here, nor in x12": "nothing here, nor in x12",
		"a-hunter2-b":              "a-(sensitive value)-b",
		"hunter2000!":              "(sensitive value)!",
		"c/x1":                     "c/(sensitive value)",
		`got "say \"so\""`:         `got "(sensitive value)"`,
	} {
		if diff := cmp.Diff(want, s.Text(text)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
	}
	got := s.JSON([]byte(`{"hunter2": 1, "limit": "2048", "n": [2048, 3, null], "url": "p/hunter2/q"}`))
	want := `{"(sensitive value)":1,"limit":"(sensitive value)","n":["(sensitive value)",3,null],"url":"(sensitive value)"}`
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
