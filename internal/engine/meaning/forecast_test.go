package meaning

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestForecast(t *testing.T) {
	block := finished(Row{Type: Block, Fields: []*Row{
		{Name: "machine", Type: String},
		{Name: "disk", Type: String, Mode: Computed, Follows: []string{"machine"}},
		{Name: "wait", Type: Duration},
		{Name: "policy", Type: String, Default: Text("none")},
	}})
	of := func(items ...Value) Value { return Group(items) }
	prior := of(a, a, Text("1m"), Text("none"))
	for name, c := range map[string]struct {
		config, prior, want Value
	}{
		"a new block":                       {of(a, null, null, null), null, of(a, unknown, null, Text("none"))},
		"another spelling":                  {of(a, null, Text("60s"), null), prior, prior},
		"a change, and what follows it":     {of(b, null, Text("60s"), null), prior, of(b, unknown, Text("1m"), Text("none"))},
		"a written value follows nothing":   {of(b, a, Text("1m"), null), prior, of(b, a, Text("1m"), Text("none"))},
		"a removed value shows its default": {of(a, null, Text("1m"), null), of(a, a, Text("1m"), b), prior},
	} {
		change := Change{Prior: c.prior, Planned: block.Propose(c.config, c.prior), Config: c.config}
		if diff := cmp.Diff(c.want, block.Forecast(change, c.prior.State == Null, nil), sameMeaning); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// In each case the state has a, and the configuration asks for b.
func TestOnlyWhatThePlanShowedIsCarriedOut(t *testing.T) {
	row := finished(Row{Type: String})
	for name, c := range map[string]struct {
		shown, want Value
		moved       bool
	}{
		"the plan has the change":              {b, b, false},
		"the plan left it open":                {unknown, b, false},
		"ignore_changes":                       {a, a, false},
		"a hook of the provider's set another": {Text("c"), Text("c"), false},
		"ignore_changes put in a neighbour's":  {Text("c"), a, true},
	} {
		if diff := cmp.Diff(c.want, row.Settle(Change{Prior: a, Planned: b, Config: b}, b, c.shown, c.moved)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
