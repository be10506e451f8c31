package container

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// compiler turns rows into what the engine runs on, and collects their mistakes.
type compiler struct {
	// top is the table's rows.
	top      Field
	places   []*meaning.Place
	problems []error
}

func compile(rows Field) (Table, error) {
	c := compiler{top: rows}
	kind, top := topology.NodePool, rows
	switch {
	case rows.Type != Block:
		return Table{}, errors.New("the top of a table must be a Block")
	case rows.role != topology.Top:
		kind, top = topology.SingleBlock, Field{Type: Block, Mode: Computed, Fields: []Field{rows}, role: topology.Top}
	case rows.API == clusterAPI:
		kind = topology.Cluster
	}
	sections := sectionOf(top, c.row(top, nil, ""))
	if c.problems != nil {
		return Table{}, errors.Join(c.problems...)
	}
	resource, problems := topology.NewResource(kind, sections)
	if problems != nil {
		return Table{}, errors.Join(problems...)
	}
	return Table{topology.NewHandle(resource), &rows}, nil
}

func sectionOf(f Field, row *meaning.Row) *topology.Section {
	s := &topology.Section{Row: row, Role: f.role, Sections: make([]*topology.Section, len(f.Fields))}
	for i, child := range f.Fields {
		if child.role != 0 {
			s.Sections[i] = sectionOf(child, row.Fields[i])
		}
	}
	return s
}

func (c *compiler) row(f Field, parent *meaning.Row, path string) *meaning.Row {
	f = handDown(f)
	e := f.Entries
	row := &meaning.Row{
		Name: f.Name, API: f.API, Description: f.Description,
		Type: meaning.Type(f.Type), Mode: meaning.Mode(f.Mode), Default: constant(f, f.Default), Send: meaning.Send(f.Send),
		Check: f.Check.set, Clear: f.Request.Omitted.sentinel, OneOf: f.OneOf, Owned: f.Owned, Sensitive: f.Sensitive, Deprecated: f.Deprecated,
		Update: f.Update, Effect: meaning.Effect(f.Effect), ForceNew: f.ForceNew, Literal: f.Literal,
		Follows: f.Follows, Removal: meaning.Removal{Stays: f.Removal.stays, Guard: f.Removal.guard, To: constant(f, f.Removal.to)},
		Spelling: meaning.Spelling{Unset: f.Spelling.Unset, Canonical: f.Spelling.Canonical, Same: f.Spelling.Same},
		Request:  compileRequest(f), Docs: meaning.Docs(f.Docs),
		Entries: meaning.Entries{
			Order: meaning.Order(e.Order), OwnedPrefixes: e.OwnedPrefixes, SkipIfZero: e.SkipIfZero,
		},
	}
	for _, v := range f.Variants {
		row.Variants = append(row.Variants, c.variant(f, v))
	}
	for _, q := range f.Quirks {
		if q.apply == nil {
			c.report(path, "a Quirk is empty")
		} else if err := q.apply(row); err != nil {
			c.report(path, err.Error())
		}
	}
	for _, need := range f.Request.Needs {
		// A table may well lack a row that the library has.
		if !c.top.hasInPool(need.Row) && !slices.ContainsFunc(builtInRows(), func(top Field) bool { return top.has(need.Row) }) {
			c.report(path, fmt.Sprintf("Needs names no such row: %q; its path starts at the pool or cluster", need.Row))
		}
	}
	if f.Request.Omitted.merged {
		c.report(path, "Merged is for a Block that has an Update")
	}
	row.Inherit(parent)
	for _, child := range f.Fields {
		row.Fields = append(row.Fields, c.row(child, row, meaning.Join(path, child.Name)))
	}
	for _, name := range f.Key {
		row.Key = append(row.Key, row.Index(name))
	}
	for _, r := range f.Rules {
		row.Rules = append(row.Rules, compileRule(r))
	}
	row.Finish()
	for _, problem := range row.Audit(parent == nil) {
		c.report(path, problem)
	}
	return row
}

func (c *compiler) report(path, problem string) {
	c.problems = append(c.problems, fmt.Errorf("%q: %s", path, problem))
}

// handDown gives a block's children what they inherit of its route. The engine
// then sees a route only on a row that a request takes whole, and ForceNew only on
// one in which nothing can change.
func handDown(f Field) Field {
	if f.Type != Block {
		return f
	}
	merged := f.Update != "" && (f.Request.Omitted.merged || f.Update == meaning.Inline)
	step := func(path string) string { return strings.Trim(path, meaning.Inline) }
	f.Fields = slices.Clone(f.Fields)
	for i, child := range f.Fields {
		unsent := child.ForceNew || child.Mode == Output || child.Request.InputOnly
		if merged && child.Update == "" && !unsent {
			child.Update = cmp.Or(meaning.Join(step(f.Update), step(child.API)), meaning.Inline)
		}
		if child.routed() {
			r := &child.Request
			r.Call, r.Group, r.Needs = cmp.Or(r.Call, f.Request.Call), cmp.Or(r.Group, f.Request.Group), slices.Concat(f.Request.Needs, r.Needs)
		}
		child.ForceNew = child.ForceNew || f.ForceNew && child.Update == "" && f.Update == ""
		f.Fields[i] = child
	}
	if merged {
		f.Update, f.Request.Omitted = "", Omission{}
	}
	f.ForceNew = f.ForceNew && !slices.ContainsFunc(f.Fields, Field.routed)
	return f
}

// routed reports whether the row, or one in it, has an Update.
func (f Field) routed() bool { return f.Update != "" || slices.ContainsFunc(f.Fields, Field.routed) }

func compileRequest(f Field) meaning.Request {
	r := f.Request
	request := meaning.Request{
		Call: r.Call, Group: r.Group, Kept: r.Omitted.kept, OmitUnchanged: r.Omitted.unrepeated,
		InputOnly: r.InputOnly && f.Update == "", Unread: r.InputOnly && f.Update != "",
	}
	for _, need := range r.Needs {
		compiled := meaning.Need{Row: need.Row}
		for _, v := range need.For {
			compiled.For = append(compiled.For, constant(f, v))
		}
		request.Needs = append(request.Needs, compiled)
	}
	return request
}

// constant reads a value that a row states. One of another type is unknown, which the audit reports.
func constant(f Field, v cty.Value) meaning.Value {
	if v == cty.NilVal {
		return meaning.Value{}
	}
	if f.Type == Strings && sdk.Usable(v) && v.Type().Equals(cty.List(cty.String)) {
		var entries []meaning.Value
		for _, entry := range v.AsValueSlice() {
			entries = append(entries, sdk.ScalarFromCty(meaning.String, entry))
		}
		return meaning.Group(entries)
	}
	return sdk.ScalarFromCty(meaning.Type(f.Type), v)
}

func (c *compiler) variant(f Field, v Variant) meaning.Variant {
	// Rows share equal places, so that each is evaluated once for a block.
	place := (*meaning.Place)(&v.Place)
	if i := slices.IndexFunc(c.places, func(p *meaning.Place) bool { return reflect.DeepEqual(p, place) }); i >= 0 {
		place = c.places[i]
	} else {
		c.places = append(c.places, place)
	}
	variant := meaning.Variant{Place: place, Default: constant(f, v.Default), Settable: meaning.Settable(v.Settable), OmitUnchanged: v.Omitted.unrepeated}
	for _, ignored := range v.Ignored {
		variant.Ignored = append(variant.Ignored, constant(f, ignored))
	}
	return variant
}

func compileRule(r Rule) meaning.Rule {
	rule := meaning.Rule{Description: r.Description, Reads: r.Reads, AtPlan: r.AtPlan, Warn: r.Warn}
	if r.Check != nil {
		rule.Check = func(s meaning.Scope) error { return r.Check(Values{s}) }
	}
	return rule
}
