package explain

import (
	"maps"
	"slices"
	"strconv"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/tables"
)

// edit is the two sides of one attribute, block or resource.
type edit struct {
	path string
	// row is nil where the tables have none. Nearest is then the row of the closest block around it.
	row, nearest  *meaning.Row
	before, after side
}

func (e edit) attribute(name string) edit {
	inner := edit{meaning.Join(e.path, name), tables.Child(e.row, name), e.nearest, e.before.at(name), e.after.at(name)}
	if inner.row != nil {
		inner.nearest = inner.row
	}
	return inner
}

// element steps into a block of a list, or an entry of a map, which has no row of its own.
func (e edit) element(step string) edit {
	return edit{meaning.Join(e.path, step), e.row, e.nearest, e.before.at(step), e.after.at(step)}
}

func (e edit) names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(e.before.object())), maps.Keys(e.after.object()))
	slices.Sort(names)
	return slices.Compact(names)
}

// same is the SDK's HasChange turned round: null is the same as a zero, but an
// empty block or a map's empty entry is not the same as none.
func same(before, after jsontree.Node) bool {
	olds, news := jsontree.Get[jsontree.List](before, ""), jsontree.Get[jsontree.List](after, "")
	oldKeys, newKeys := jsontree.Get[jsontree.Object](before, ""), jsontree.Get[jsontree.Object](after, "")
	switch {
	case after == inspect.Unknown:
		return false
	case len(olds) > 0 || len(news) > 0:
		return slices.EqualFunc(olds, news, same)
	case len(oldKeys) > 0 || len(newKeys) > 0:
		return maps.EqualFunc(oldKeys, newKeys, same)
	default:
		return isEmpty(before) && isEmpty(after) || jsontree.Format(before) == jsontree.Format(after)
	}
}

func isEmpty(n jsontree.Node) bool { return n == nil || inspect.Empty(jsontree.Format(n)) }

// changes lists the smallest parts of an attribute that change. It does not
// split a repeated block, whose positions say little.
func (e edit) changes() []edit {
	olds, news := e.before.list(), e.after.list()
	isBlock := len(olds) <= 1 && len(news) <= 1 && (e.row == nil || e.row.Type == meaning.Block) &&
		(e.before.at("0").object() != nil || e.after.at("0").object() != nil)
	var parts []edit
	switch {
	case same(e.before.value, e.after.value):
		return nil
	case e.after.unknown():
	case isBlock:
		block := e.element("0")
		for _, name := range block.names() {
			parts = append(parts, block.attribute(name).changes()...)
		}
	case !e.before.sensitive() && !e.after.sensitive():
		// A map goes entry by entry, unless its keys are secret too.
		for _, key := range e.names() {
			if entry := e.element(key); jsontree.Format(entry.before.value) != jsontree.Format(entry.after.value) {
				parts = append(parts, entry)
			}
		}
	}
	if len(parts) == 0 {
		return []edit{e}
	}
	return parts
}

// follow goes down one of the paths that Terraform gives for a replacement.
func (e edit) follow(path jsontree.List) edit {
	for _, step := range path {
		switch step := step.(type) {
		case string:
			if e.row != nil && e.row.Type == meaning.Map {
				return e
			}
			e = e.attribute(step)
		case float64:
			if e.row == nil || e.row.Type != meaning.Block && e.row.Name != poolsAttribute {
				return e
			}
			e = e.element(strconv.Itoa(int(step)))
		}
	}
	return e
}

// onlySpelling reports whether GKE takes both sides to mean the same. A bool has one
// spelling, and a row's own sameness is looser: "1.35" fits a version that it would upgrade.
func (e edit) onlySpelling() bool {
	row := e.row
	switch {
	case row == nil, row.Type == meaning.Bool, row.Type == meaning.Map, row.Type == meaning.Block:
		return false
	case row.Any(func(r *meaning.Row) bool { return r.Spelling.Same != nil }):
		return false
	default:
		return row.Same(tables.Value(row, e.before.value), tables.Value(row, e.after.value))
	}
}
