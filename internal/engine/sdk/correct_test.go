package sdk

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// existing is a ResourceData that only knows whether a zero was written.
type existing struct {
	Data
	exists bool
}

func (e existing) GetOkExists(string) (any, bool) { return nil, e.exists }

func (existing) GetChange(string) (before, after any) { return nil, nil }

func (existing) Get(string) any { return nil }

func readerOf(exists bool) *Reader {
	return &Reader{d: existing{exists: exists}, message: func() Message { return Message{} }}
}

func finished(row meaning.Row) *meaning.Row {
	row.Finish()
	return &row
}

var (
	null, off, on = meaning.Value{}, meaning.Value{State: meaning.Known}, meaning.Value{State: meaning.Known, Bool: true}

	optionalFlag = finished(meaning.Row{Type: meaning.Bool, Send: meaning.SendZero, Default: off})
	computedFlag = finished(meaning.Row{Type: meaning.Bool, Mode: meaning.Computed, Send: meaning.SendZero, Default: on})
)

func TestCorrect(t *testing.T) {
	for name, c := range map[string]struct {
		row                          *meaning.Row
		prior, planned, config, want meaning.Value
		exists, open                 bool
	}{
		"a written true":               {optionalFlag, off, on, on, on, true, false},
		"a written false":              {computedFlag, on, off, off, off, true, false},
		"a false that the SDK made up": {computedFlag, null, off, null, null, false, false},
		"a removal that reads false":   {optionalFlag, on, off, null, null, true, false},
		"the plan leaves it to GKE":    {computedFlag, off, off, null, unknown, true, true},
	} {
		plan := cty.False
		if c.open {
			plan = cty.UnknownVal(cty.Bool)
		}
		got := readerOf(c.exists).correct(c.row, meaning.Change{Prior: c.prior, Planned: c.planned, Config: c.config}, plan, "flag")
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestInfer(t *testing.T) {
	list, labels, none := finished(meaning.Row{Type: meaning.Strings}), finished(meaning.Row{Type: meaning.Map}), meaning.Group(nil)
	some := meaning.Group([]meaning.Value{{State: meaning.Known, Key: "a", Str: "1"}})
	for name, c := range map[string]struct {
		row                  *meaning.Row
		prior, planned, want meaning.Value
		exists               bool
	}{
		"an Optional value was written":        {optionalFlag, on, on, on, true},
		"a Computed one may be a neighbour's":  {computedFlag, off, off, null, true},
		"a Computed one that changes is not":   {computedFlag, on, off, off, true},
		"a zero that the SDK made up":          {computedFlag, null, off, null, false},
		"an empty list says nothing":           {list, some, none, null, true},
		"a map that was emptied is written so": {labels, some, none, none, true},
	} {
		if diff := cmp.Diff(c.want, readerOf(c.exists).infer(c.row, meaning.Change{Prior: c.prior, Planned: c.planned}, "flag")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
