package explain

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/gkeshim/gkeshim/internal/harness/effect"
)

// Report is the output of `gkeshim explain --json`. Its field names are a promise.
type Report struct {
	// Changes has the worst first.
	Changes []Change `json:"changes"`
	// OtherChanges counts the changes to resources of other types, which are not explained.
	OtherChanges int `json:"other_changes"`
}

// Change is one thing that the apply does to a "CLUSTER" or a "CLUSTER/POOL".
type Change struct {
	Resource string      `json:"resource"`
	Address  string      `json:"address"`
	Effect   effect.Kind `json:"effect"`
	Causes   []Cause     `json:"causes"`
	Notes    []string    `json:"notes"`
}

// Cause is an attribute that changes. Its values are JSON.
type Cause struct {
	Path   string          `json:"path"`
	Before json.RawMessage `json:"before"`
	After  json.RawMessage `json:"after"`
	// OnlySpelling means that GKE ends up doing the same as before.
	OnlySpelling bool `json:"only_spelling"`
}

// Reaches reports whether some change may be as bad as level.
func (r Report) Reaches(level effect.Kind) bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Effect.Reaches(level) })
}

func (c *Change) note(text string) {
	if text != "" && !slices.Contains(c.Notes, text) {
		c.Notes = append(c.Notes, text)
	}
}

func (c *Change) cause(e edit) *Change {
	cause := Cause{Path: e.path, OnlySpelling: isFilledIn(e) || e.onlySpelling()}
	if cause.Before, cause.After = shown(e.before, e.after); cause.OnlySpelling {
		c.note(noteSpelling)
	}
	c.Causes = append(c.Causes, cause)
	return c
}

func (x *explainer) report(others int) Report {
	r := Report{Changes: []Change{}, OtherChanges: others}
	for _, k := range slices.SortedFunc(maps.Keys(x.found), func(a, b key) int {
		return cmp.Or(effect.Compare(a.kind, b.kind), cmp.Compare(a.cluster, b.cluster), cmp.Compare(a.pool, b.pool), cmp.Compare(a.address, b.address))
	}) {
		c := *x.found[k]
		c.Resource, c.Address = x.secrets.Text(c.Resource), x.secrets.Text(c.Address)
		for i, cause := range c.Causes {
			c.Causes[i] = Cause{x.secrets.Text(cause.Path), x.secrets.JSON(cause.Before), x.secrets.JSON(cause.After), cause.OnlySpelling}
		}
		r.Changes = append(r.Changes, c)
	}
	return r
}
