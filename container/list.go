package container

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Row describes a row as it is in a table, with all that it inherits, for
// generating documentation and metadata.
type Row struct {
	// Path has the Terraform names from the top of the table, and APIPath the JSON names.
	Path, APIPath string
	// Name and API are their ends, as in [Field].
	Name, API, Description string

	Type  Type
	Order Order
	Mode  Mode
	// Guard is what to write to turn off a row that stays when it is removed, if it guards something.
	Guard      string
	Sensitive  bool
	Deprecated string
	// Default is cty.NilVal if the row has none.
	Default cty.Value
	// Allowed and Absent say in words what values are valid, and what GKE does without one.
	Allowed, Absent string

	// Call and Update are the route that takes the row, its own or that of a block
	// around it. They are empty if no request can change it.
	Call, Update string
	Effect       Effect
	// ForceNew means that every change replaces the pool or cluster, and MayReplace that some do.
	ForceNew, MayReplace bool
	// CreationOnly means that a later change is no change.
	CreationOnly bool
	// Undoable means that leaving out a written value brings back GKE's default.
	Undoable bool

	// Notes has sentences, in Markdown, on the rules and quirks of the rows in a block.
	Notes []string
	Rows  []Row
}

// Describe returns the top of the table: a block, or a resource as a block with no name.
func (t Table) Describe() (Row, error) {
	resource, err := topology.Of(t)
	if err != nil {
		return Row{}, err
	}
	if resource.Kind == topology.SingleBlock {
		return describe(*t.rows, resource.Block(), Row{}, nil), nil
	}
	calls := map[*meaning.Row]string{}
	var collect func(*topology.Section)
	collect = func(s *topology.Section) {
		for _, route := range slices.Concat(s.Requests...) {
			calls[route.Row] = route.Call.Name
		}
		for i, section := range s.Sections {
			if s.IsSection(i) {
				collect(section)
			}
		}
	}
	collect(resource.Top)
	return describe(*t.rows, resource.Top.Row, Row{}, calls), nil
}

func describe(f Field, row *meaning.Row, parent Row, calls map[*meaning.Row]string) Row {
	r := Row{
		Path: meaning.Join(parent.Path, f.Name), APIPath: parent.APIPath, Name: f.Name, Description: f.Description,
		Type: f.Type, Order: f.Entries.Order, Mode: Mode(row.Mode), Guard: f.Removal.guard, Sensitive: row.Sensitive, Deprecated: f.Deprecated,
		Default: f.Default, Allowed: allowed(row), Absent: f.Docs.Absent,
		Effect: Effect(row.Effect), ForceNew: row.ForceNew, MayReplace: row.Hooks.Replaces != nil, CreationOnly: row.Request.InputOnly && !row.ForceNew,
		Undoable: row.Undoable(), Notes: notes(f, row),
	}
	if f.role != topology.Top && f.API != meaning.Inline {
		r.API, r.APIPath = f.API, meaning.Join(parent.APIPath, f.API)
	}
	if row.Default.State == meaning.Known {
		r.Absent = "`" + row.Format(row.Default) + "`"
	}
	if row.Mode == meaning.Output || row.ForceNew || row.Request.InputOnly {
		r.Effect = InPlace
	} else {
		r.Call, r.Update = cmp.Or(calls[row], parent.Call), cmp.Or(row.Update, parent.Update)
	}
	for i, child := range f.Fields {
		r.Rows = append(r.Rows, describe(child, row.Fields[i], r, calls))
	}
	return r
}

func allowed(row *meaning.Row) string {
	switch keys := row.Check.Keys; {
	case row.Mode == meaning.Output:
		return ""
	case keys != nil:
		return strings.TrimSuffix("keys: "+keys.Allowed+"; values: "+row.Allowed(), "; values: ")
	default:
		return row.Allowed()
	}
}
