package acceptance

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// The oracle takes names and defaults from the tables, but none of their logic.

// toAPI spells a Terraform value as GKE's JSON does.
func toAPI(n *meaning.Row, v jsontree.Node) jsontree.Node {
	switch text, _ := v.(string); {
	case v == nil, n.Type.Text() && text == "" && n.Mode != meaning.Required:
		return nil
	case n.Type == meaning.Toggle:
		return text == "TRUE"
	case n.Type == meaning.ProtoDuration:
		return strconv.FormatFloat(rig.Must(time.ParseDuration(text)).Seconds(), 'f', 3, 64) + "s"
	case n.Type == meaning.Blocks:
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
func entries(n *meaning.Row, v jsontree.Node) map[string]string {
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
			if parts = append(parts, effect(f, jsontree.At(entry, f.API))); slices.Contains(n.Key, i) {
				id = append(id, parts[i])
			}
		}
		out[strings.Join(id, ":")] = strings.Join(parts, ",")
	}
	return out
}

// effect returns one text for all the JSON values that have the same effect.
// It is "" for nothing.
func effect(n *meaning.Row, v jsontree.Node) string {
	if !n.Type.Scalar() {
		return describeEntries(n, entries(n, v))
	}
	text := strings.Trim(jsontree.Format(v), `"`)
	// A batch of one node is what no size means, and state has zero for the member that is not in use.
	if n.OneOf == "batch" && (v == nil || text == "0" || n.Type == meaning.Int && text == "1") {
		return ""
	}
	if v == nil || text == "" || text == "0" && !n.HasPresence() && !n.Type.Text() {
		if n.Default.State == meaning.Null || n.Type == meaning.Int && n.Default.Int == 0 {
			return ""
		}
		text = strings.Trim(n.Format(n.Default), `"`)
	}
	switch n.Type {
	case meaning.Duration, meaning.ProtoDuration:
		return rig.Must(time.ParseDuration(text)).String()
	case meaning.Quantity:
		return fmt.Sprint(rig.Must(strconv.Atoi(text[:len(text)-2])) * map[string]int{"Ki": 1, "Mi": 1024}[text[len(text)-2:]])
	case meaning.Percent, meaning.Float:
		return fmt.Sprint(float32(rig.Must(strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64))))
	case meaning.Caseless:
		return strings.ToLower(text)
	default:
		return text
	}
}

// describeEntries leaves out the labels and scopes that GKE adds.
func describeEntries(n *meaning.Row, all map[string]string) string {
	var parts []string
	for _, id := range slices.Sorted(maps.Keys(all)) {
		if n.Type == meaning.Blocks || !slices.Contains(n.Owned, id) {
			parts = append(parts, id+"="+all[id])
		}
	}
	return strings.Join(parts, " ")
}

// heldEffect reads a leaf from a resource's JSON.
func (l leaf) heldEffect(held jsontree.Node) string {
	v, parent := jsontree.At(held, l.api), l.blocks[len(l.blocks)-1]
	if v == nil && parent.Literal && jsontree.At(held, parent.api) != nil {
		return "false"
	}
	return effect(l.Row, v)
}

// says reports whether a written value is more than a spelling of unset.
func (l leaf) says(v jsontree.Node) bool {
	text := jsontree.Format(v)
	return v != nil && text != `""` && text != "[]" && (text != "0" || l.HasPresence())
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
		stuck := l.KeptByItself() && l.Type != meaning.Block && l.Default.State == meaning.Null
		return resetOnRemoval && u.remembered[l.path] && !stuck
	}
	omitted := false
	for _, row := range append(slices.Clip(l.blocks), l) {
		switch {
		case row.Type == meaning.Block && u.writes(row.path):
		case u.displaced(row), row.Mode == meaning.Optional && (!omitted || resets(row)):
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
	f, written := u.fate(l, resetOnRemoval), toAPI(l.Row, u.written[l.path])
	if l.Entries.AllIn != "" {
		all := entries(l.Row, jsontree.At(before, l.api))
		if f != kept {
			maps.DeleteFunc(all, func(id, _ string) bool { return u.declared[id] })
			maps.Copy(all, entries(l.Row, written))
		}
		return describeEntries(l.Row, all), before != nil
	}
	// Without a fixed default, GKE may fill in what is absent.
	choice := l.Mode == meaning.Computed && l.Default.State == meaning.Null && l.Type != meaning.Map && l.OneOf == ""
	switch was := l.heldEffect(before); f {
	case held:
		// State cannot tell this false from absent, so it waits for the next request.
		waits := l.Send == meaning.SendAlways && l.Type == meaning.Bool && written == false && was == "" && before != nil
		return effect(l.Row, written), !waits
	case kept:
		return was, was != "" || !choice
	default:
		return effect(l.Row, nil), !choice
	}
}
