package expand

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

func TestMerge(t *testing.T) {
	row := func(r meaning.Row) *meaning.Row {
		r.Finish()
		return &r
	}
	entries := func(keys ...string) (v meaning.Value) {
		for _, key := range keys {
			v.Items = append(v.Items, meaning.Value{State: meaning.Known, Key: key})
		}
		return meaning.Group(v.Items)
	}
	of := func(items ...meaning.Value) meaning.Value { return meaning.Group(items) }
	null, off, a, b, theirs := meaning.Value{}, meaning.Value{State: meaning.Known}, meaning.Text("a"), meaning.Text("b"), meaning.Text("theirs")
	text, defaulted := row(meaning.Row{Type: meaning.String}), row(meaning.Row{Type: meaning.String, Default: a})
	always := row(meaning.Row{Type: meaning.Bool, Send: meaning.SendAlways})
	block := row(meaning.Row{Type: meaning.Block, Fields: []*meaning.Row{text, defaulted}})
	for name, c := range map[string]struct {
		row                                *meaning.Row
		held, prior, planned, config, want meaning.Value
	}{
		"a change":                             {text, a, a, b, b, b},
		"a change at GKE since the plan":       {text, theirs, a, a, a, theirs},
		"a reset leaves the row out":           {defaulted, b, b, a, null, null},
		"unless GKE would keep it":             {row(meaning.Row{Type: meaning.String, Default: a, Kept: true}), b, b, a, null, a},
		"a written default that GKE lacks":     {defaulted, null, a, a, a, a},
		"ignore_changes":                       {defaulted, null, a, a, b, null},
		"a written false that GKE lacks":       {always, null, off, off, off, off},
		"what no request can change":           {row(meaning.Row{Type: meaning.String, ForceNew: true}), a, a, b, b, a},
		"entries that were added meanwhile":    {row(meaning.Row{Type: meaning.Map}), entries("old", "theirs"), entries("old"), entries("new"), entries("new"), entries("new", "theirs")},
		"a sibling that was changed meanwhile": {block, of(a, theirs), of(a, a), of(b, a), of(b, null), of(b, theirs)},
		"a written default in an absent block": {block, null, null, of(null, a), of(null, a), of(null, a)},
		"an absent block that says nothing":    {block, null, null, of(null, null), of(null, null), null},
	} {
		got := (&merger{sendsDefaults: true}).merge(c.row, c.held, meaning.Change{Prior: c.prior, Planned: c.planned, Config: c.config})
		if diff := cmp.Diff(c.want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
