package meaning

import (
	"fmt"
	"regexp"
	"slices"
)

var attributeName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

// Problems collects what is wrong with a row.
type Problems []string

// Demand adds a problem, followed by the quoted names, unless ok.
func (p *Problems) Demand(ok bool, problem string, names ...string) {
	if ok {
		return
	}
	for _, name := range names {
		problem += fmt.Sprintf(" %q", name)
	}
	*p = append(*p, problem)
}

// Audit lists what makes no sense in a row, leaving its children to their own
// audits. The top of a table has neither Name nor API.
func (r *Row) Audit(top bool) Problems {
	var p Problems
	nested := r.Type == Block || r.Type == Blocks
	p.Demand(top || attributeName.MatchString(r.Name), "Name must be in snake_case")
	p.Demand(top || r.API != "", "API is missing")
	p.Demand(r.Type >= Bool && r.Type <= Blocks, "Type is missing")
	p.Demand(r.Mode <= Resettable, "Mode is not one of the constants")
	p.Demand(nested == (len(r.Fields) > 0), "a Block or Blocks needs Fields, and no other type takes them")
	p.Demand(r.Check.Types == nil || slices.Contains(r.Check.Types, r.Type), "Check does not suit the Type")
	p.Demand(r.Default.State == Null || r.Default.State == Known && r.Type.Scalar(), "Default does not have the row's Type")
	p.Demand(r.Default.State != Known || r.Type.WellFormed(r.Default.Str), "Default is malformed:", r.Default.Str)
	p.Demand(!r.Literal || r.Type == Block, "only a Block can be Literal")
	p.Demand(r.Clear == "" || r.Type.Text() || r.Type == Block && r.Clear == "{}", `ClearedBy is for a string, or "{}" for a Block`)
	p.Demand(r.Request.Switch == "" || r.Type == Block, "only a Block has a Switch")
	p.Demand(!r.Request.InputOnly && !r.Request.Unread || r.Type.Scalar(), "only a scalar can be InputOnly")
	p.Demand(r.Send != SendEmpty || r.Type.Text() || r.Type == Strings, "SendEmpty is for a string or Strings")
	p.Demand(r.Hooks.Owner == nil || r.Type.Collection() && r.Keyed(), "only a collection whose entries have a key is OwnedBy anyone")
	for _, need := range r.Request.Needs {
		p.Demand(Group(need.For).WhollyKnown(), "the values of a Need must have the row's Type")
	}
	p.Demand(r.Spelling.Canonical == nil && r.Spelling.Same == nil || r.Type.Text() || r.Type == Strings || r.Type == Map,
		"Spelling.Canonical and Spelling.Same are for strings")
	p.Demand(r.Removal.To.State == Null || r.Type.Scalar() || r.Type == Strings && r.Removal.To.State == Known,
		"Removal.To is for a scalar, or a list of strings for Strings")
	r.auditEntries(&p)
	r.auditVariants(&p)
	for i, f := range r.Fields {
		p.Demand(r.Index(f.Name) == i, "two rows are named", f.Name)
		p.Demand(f.Entries.AllIn == "" || r.Index(f.Entries.AllIn) >= 0, "one of these rows is missing the other:", f.Name, f.Entries.AllIn)
		sibling := f.Request.OnlyWith.Row
		p.Demand(sibling == "" || r.Index(sibling) >= 0, "the first row goes OnlyWith a sibling that is missing:", f.Name, sibling)
		derived := f.Hooks.Read != nil && (f.Hooks.Write != nil || f.Mode == Output)
		p.Demand(f.API != Inline || f.Type == Block || derived || slices.Equal(r.Key, []int{i}), `"." is the API of a Block, a Key or a derived value, not of`, f.Name)
	}
	for _, rule := range r.Rules {
		p.Demand(len(rule.Reads) > 0 && rule.Check != nil, "a Rule needs Reads and Check")
		for _, read := range rule.Reads {
			row, _ := r.Find(read)
			p.Demand(row != nil, "a Rule reads no such row:", read)
		}
	}
	return p
}

func (r *Row) auditEntries(p *Problems) {
	e := r.Entries
	p.Demand(e.Order == AnyOrder || e.Order <= AsSet && (r.Type == Strings || r.Type == Blocks), "only Strings and Blocks have an Order")
	p.Demand(!r.HasOwned() && e.AllIn == "" || r.Type.Collection() && r.Keyed(), "only a collection whose entries have a key has Owned entries or AllIn")
	p.Demand(e.SkipIfZero == "" || r.Type == Blocks && r.Index(e.SkipIfZero) >= 0, "SkipIfZero must name a child of Blocks")
	p.Demand(r.Key == nil || r.Type == Blocks, "only Blocks take a Key")
	for _, k := range r.Key {
		p.Demand(k >= 0 && r.Fields[k].Type.Text(), "Key must name string children")
	}
}

func (r *Row) auditVariants(p *Problems) {
	p.Demand(len(r.places) <= MaxPlaces, "the Variants name too many places")
	for _, v := range r.Variants {
		p.Demand(v.Place.Name != "" && len(v.Place.Flags) > 0, "a Variant needs a Place with a Name and Flags")
		p.Demand(v.Default.State != Unknown && Group(v.Ignored).WhollyKnown(), "a Variant's Default and Ignored must have the row's Type")
	}
}
