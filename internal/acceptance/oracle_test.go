package acceptance

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/model"
)

// The oracle takes names and defaults from the tables, but none of their logic.

// toAPI spells a Terraform value as GKE's JSON does.
func toAPI(n *model.Node, v jsontree.Node) jsontree.Node {
	switch text, _ := v.(string); {
	case v == nil, n.Kind.Text() && text == "" && n.Mode != model.Required:
		return nil
	case n.Kind == model.Toggle:
		return text == "TRUE"
	case n.Kind == model.ProtoDuration:
		return strconv.FormatFloat(rig.Must(time.ParseDuration(text)).Seconds(), 'f', 3, 64) + "s"
	case n.Kind == model.Blocks:
		list := jsontree.List{}
		for _, entry := range jsontree.Get[jsontree.List](v, "") {
			object := jsontree.Object{}
			for _, f := range n.Fields {
				object[f.API] = jsontree.At(entry, f.Name)
			}
			list = append(list, object)
		}
		return list
	default:
		return v
	}
}

// entries returns the meaning of each entry of a collection in GKE's JSON, by identity.
func entries(n *model.Node, v jsontree.Node) map[string]string {
	out := map[string]string{}
	for key, value := range jsontree.Get[jsontree.Object](v, "") {
		out[key] = fmt.Sprint(value)
	}
	for _, entry := range jsontree.Get[jsontree.List](v, "") {
		if text, ok := entry.(string); ok {
			out[text] = ""
			continue
		}
		var id, parts []string
		for i, f := range n.Fields {
			if parts = append(parts, meaning(f, jsontree.At(entry, f.API))); slices.Contains(n.Key, i) {
				id = append(id, parts[i])
			}
		}
		out[strings.Join(id, ":")] = strings.Join(parts, ",")
	}
	return out
}

// meaning returns one text for all the JSON values that have the same effect.
// It is "" for nothing.
func meaning(n *model.Node, v jsontree.Node) string {
	if !n.Kind.Scalar() {
		return describeEntries(n, entries(n, v))
	}
	text := strings.Trim(jsontree.Format(v), `"`)
	if v == nil || text == "" || text == "0" && !n.Presence && !n.Kind.Text() {
		if n.Default.State == model.Null || n.Kind == model.Int && n.Default.Int == 0 {
			return ""
		}
		text = strings.Trim(n.Format(n.Default), `"`)
	}
	switch n.Kind {
	case model.Duration, model.ProtoDuration:
		return rig.Must(time.ParseDuration(text)).String()
	case model.Quantity:
		return fmt.Sprint(rig.Must(strconv.Atoi(text[:len(text)-2])) * map[string]int{"Ki": 1, "Mi": 1024}[text[len(text)-2:]])
	case model.Percent, model.Float:
		return fmt.Sprint(float32(rig.Must(strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64))))
	case model.Caseless:
		return strings.ToLower(text)
	default:
		return text
	}
}

// describeEntries leaves out the labels and scopes that GKE adds.
func describeEntries(n *model.Node, all map[string]string) string {
	var parts []string
	for _, id := range slices.Sorted(maps.Keys(all)) {
		if n.Kind == model.Blocks || !slices.Contains(n.Owned, id) {
			parts = append(parts, id+"="+all[id])
		}
	}
	return strings.Join(parts, " ")
}

// heldMeaning reads a leaf from a resource's JSON.
func (l leaf) heldMeaning(held jsontree.Node) string {
	v, parent := jsontree.At(held, l.api), l.blocks[len(l.blocks)-1]
	if v == nil && parent.Literal && jsontree.At(held, parent.api) != nil {
		return "false"
	}
	return meaning(l.Node, v)
}

// says reports whether a written value is more than a spelling of unset.
func (l leaf) says(v jsontree.Node) bool {
	text := jsontree.Format(v)
	return v != nil && text != `""` && text != "[]" && (text != "0" || l.Presence)
}

// fate is what a configuration asks of a leaf.
type fate int

const (
	held     fate = iota // its written value
	kept                 // whatever GKE had
	defaults             // GKE's default
)

func (u *unit) writes(block string) bool {
	within := func(path string) bool { return strings.HasPrefix(path+".", block+".") }
	for path, v := range u.written {
		if within(path) && (jsontree.Format(v) != "[]" || !strings.HasSuffix(path, "taint")) {
			return true
		}
	}
	for path, open := range u.opened {
		if open && within(path) {
			return true
		}
	}
	return false
}

// displaced reports whether another member of a row's one-of is written.
func (u *unit) displaced(l leaf) bool {
	return l.OneOf != "" && slices.ContainsFunc(u.leaves, func(other leaf) bool {
		return slices.ContainsFunc(append(slices.Clip(other.blocks), other), func(member leaf) bool {
			return member.OneOf == l.OneOf && member.path != l.path && u.writes(member.path)
		})
	})
}

// fate applies the rules of removal to a leaf.
func (u *unit) fate(l leaf, resetOnRemoval bool) fate {
	if l.says(u.written[l.path]) {
		return held
	}
	resets := func(l leaf) bool {
		// What GKE keeps when it is omitted can be reset only to a known default.
		stuck := l.Omit != model.OmitNever && l.Kind != model.Block && l.Default.State == model.Null
		return resetOnRemoval && u.remembered[l.path] && !stuck
	}
	omitted := false
	for _, row := range append(slices.Clip(l.blocks), l) {
		switch {
		case row.Kind == model.Block && u.writes(row.path):
		case u.displaced(row), row.Mode == model.Optional && (!omitted || resets(row)):
			return defaults
		default:
			omitted = true
		}
	}
	if resets(l) {
		return defaults
	}
	return kept
}

// want returns what GKE must hold for a leaf after an apply, or false if that is its choice.
func (u *unit) want(l leaf, before jsontree.Node, resetOnRemoval bool) (string, bool) {
	f, written := u.fate(l, resetOnRemoval), toAPI(l.Node, u.written[l.path])
	if l.All != "" {
		all := entries(l.Node, jsontree.At(before, l.api))
		if f != kept {
			maps.DeleteFunc(all, func(id, _ string) bool { return u.declared[id] })
			maps.Copy(all, entries(l.Node, written))
		}
		return describeEntries(l.Node, all), before != nil
	}
	// Without a fixed default, GKE may fill in what is absent.
	choice := l.Mode == model.Computed && l.Default.State == model.Null && l.Kind != model.Map && l.OneOf == ""
	switch was := l.heldMeaning(before); f {
	case held:
		// State cannot tell this false from absent, so it waits for the next request.
		waits := l.Always && l.Kind == model.Bool && written == false && was == "" && before != nil
		return meaning(l.Node, written), !waits
	case kept:
		return was, was != "" || !choice
	default:
		return meaning(l.Node, nil), !choice
	}
}
