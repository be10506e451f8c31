package container

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// compiler turns rows into what the engine runs on, and collects their mistakes.
type compiler struct {
	places   []*meaning.Place
	problems []error
}

func compile(rows Field) (Table, error) {
	var c compiler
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
	e := f.Entries
	row := &meaning.Row{
		Name: f.Name, API: f.API, Description: f.Description,
		Type: meaning.Type(f.Type), Mode: meaning.Mode(f.Mode), Default: constant(f, f.Default), Send: meaning.Send(f.Send),
		Check: f.Check.set, Clear: f.Clear, OneOf: f.OneOf, Owned: f.Owned, Warning: f.Warning,
		Update: f.Update, ForceNew: f.ForceNew, Literal: f.Literal,
		Follows: f.Follows, Removal: meaning.Removal{Stays: f.Removal.Stays, Guard: f.Removal.Guard, To: constant(f, f.Removal.To), By: f.Removal.By},
		Spelling: meaning.Spelling(f.Spelling), Request: meaning.Request(f.Request), Docs: meaning.Docs(f.Docs),
		Entries: meaning.Entries{
			Order: meaning.Order(e.Order), OwnedPrefixes: e.OwnedPrefixes, OwnedUnless: e.OwnedUnless, AllIn: e.AllIn, SkipIfZero: e.SkipIfZero,
		},
	}
	for _, v := range f.Variants {
		row.Variants = append(row.Variants, c.variant(f, v))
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
		c.problems = append(c.problems, fmt.Errorf("%q: %s", path, problem))
	}
	return row
}

// constant reads a value that a row states. One of another type is unknown, which the audit reports.
func constant(f Field, v cty.Value) meaning.Value {
	if v == cty.NilVal {
		return meaning.Value{}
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
	variant := meaning.Variant{Place: place, Default: constant(f, v.Default), Settable: meaning.Settable(v.Settable), OmitUnchanged: v.OmitUnchanged}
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
