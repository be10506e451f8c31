package meaning

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func finished(row Row) *Row {
	for _, f := range row.Fields {
		f.Finish()
	}
	row.Finish()
	return &row
}

func claimed(v Value, claim Claim) Value {
	v.Claim = claim
	return v
}

func entries(keys ...string) Value {
	v := Group(nil)
	for _, key := range keys {
		v.Items = append(v.Items, Value{State: Known, Key: key, Str: "1"})
	}
	return v
}

var (
	null, unknown = Value{}, Value{State: Unknown}
	a, b          = Text("a"), Text("b")
	sameMeaning   = cmp.Options{cmpopts.IgnoreFields(Value{}, "Claim", "Alias"), cmpopts.EquateEmpty()}
)

func TestWhatAConfigurationAsksFor(t *testing.T) {
	optional, computed := finished(Row{Type: String}), finished(Row{Type: String, Mode: Computed})
	defaulted := finished(Row{Type: String, Mode: Computed, Default: b})
	version := finished(Row{Type: String, Mode: Computed, Spelling: Spelling{Aliases: []string{"latest"}}})
	labels := finished(Row{Type: Map, Mode: Computed, Owned: []string{"gke"}})
	count, two := finished(Row{Type: Int, Mode: Computed, ForceNew: true}), Value{State: Known, Int: 2}
	block := finished(Row{Type: Block, Mode: Computed, Fields: []*Row{optional, optional, finished(Row{Type: String, ForceNew: true})}})
	sentAs := func(alias string) Value { return Value{State: Known, Str: "1.33", Alias: alias} }
	for name, c := range map[string]struct {
		row                 *Row
		config, prior, want Value
		keeps               bool
	}{
		"a written value":                   {optional, b, a, b, false},
		"an unknown one":                    {optional, unknown, a, unknown, false},
		"removed":                           {optional, null, claimed(a, Declared), null, false},
		"blanked":                           {optional, Text(""), claimed(a, Declared), null, false},
		"never written":                     {optional, null, claimed(a, Undeclared), a, true},
		"written, and cannot be undone":     {optional, null, claimed(a, Pinned), a, true},
		"no record of an Optional row":      {optional, null, a, null, false},
		"no record of a Computed row":       {defaulted, null, a, a, true},
		"removed, with a default":           {defaulted, null, claimed(a, Declared), b, false},
		"removed, and GKE chooses":          {computed, null, claimed(a, Declared), unknown, false},
		"a new alias":                       {version, Text("latest"), sentAs(""), Text("latest"), false},
		"an alias that was sent":            {version, Text("latest"), sentAs("latest"), sentAs(""), true},
		"an alias from before the record":   {version, Text("latest"), sentAs(AnyAlias), sentAs(""), true},
		"GKE's own entries stay":            {labels, null, claimed(entries("a", "gke"), Declared), entries("gke"), false},
		"{} empties what omission keeps":    {labels, entries(), claimed(entries("a"), Pinned), entries(), false},
		"{} leaves other people's entries":  {labels, entries(), claimed(entries("a"), Undeclared), entries("a"), true},
		"a written count that goes to 0":    {count, Value{State: Known}, claimed(two, Pinned), unknown, false},
		"0 beside a count that GKE chose":   {count, Value{State: Known}, claimed(two, Undeclared), two, true},
		"a block undoes only what it wrote": {block, null, claimed(Group([]Value{claimed(a, Declared), claimed(a, Undeclared), claimed(a, Declared)}), Declared), Group([]Value{null, a, a}), false},
	} {
		if diff := cmp.Diff(c.want, c.row.Propose(c.config, c.prior), sameMeaning); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		if keeps := c.row.Keeps(c.config, c.prior); keeps != c.keeps {
			t.Errorf("%s: Keeps is %t", name, keeps)
		}
	}
}
