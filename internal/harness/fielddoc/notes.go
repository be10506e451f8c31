package fielddoc

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// sentences collects notes, each once.
type sentences []string

func (s *sentences) addIf(applies bool, format string, args ...any) {
	if line := fmt.Sprintf(format, args...); applies && !slices.Contains(*s, line) {
		*s = append(*s, line)
	}
}

// notes says what the table of a block's children has no column for.
func notes(block *meaning.Row) []string {
	var s sentences
	var key []string
	for _, i := range block.Key {
		key = append(key, block.Fields[i].Name)
	}
	s.addIf(block.Request.Switch != "", "The API's `%s` is the block's presence.", block.Request.Switch)
	s.addIf(key != nil && block.Mode != meaning.Output, "No two blocks may have the same %s.", quoted(key, " and "))
	s.addIf(block.Entries.SkipIfZero != "", "A block whose `%s` is 0 stands for no block.", block.Entries.SkipIfZero)
	s.addIf(block.Literal, "GKE takes this block literally, so a flag that is not written is sent with its default.")
	for _, rule := range block.Rules {
		s.addIf(true, "%s", rule.Description)
	}
	for _, f := range block.Fields {
		siblings := func(with func(*meaning.Row) string) string {
			return quoted(names(slices.DeleteFunc(slices.Clone(block.Fields), func(other *meaning.Row) bool { return with(other) != with(f) })), ", ")
		}
		s.addIf(f.Owned != nil, "GKE adds these to `%s` by itself: %s.", f.Name, quoted(f.Owned, ", "))
		s.addIf(f.Entries.OwnedPrefixes != nil, "GKE adds entries to `%s` that start with %s.", f.Name, quoted(f.Entries.OwnedPrefixes, " or "))
		s.addIf(f.Spelling.AliasOf != "", "`%s` is another name for `%s` of the enclosing pool or `node_config`. If both are written, they must agree.", f.Name, f.Spelling.AliasOf)
		s.addIf(f.OneOf != "", "Writing one of these clears the rest: %s.", siblings(func(r *meaning.Row) string { return r.OneOf }))
		s.addIf(f.Request.OnlyWith != "", "A change away from `%s` clears %s.", f.Request.OnlyWith, siblings(func(r *meaning.Row) string { return r.Request.OnlyWith }))
		s.addIf(f.Request.Group != "", "Changes to these go in one request: %s.", siblings(func(r *meaning.Row) string { return r.Request.Group }))
		s.addIf(f.Request.LostIfOmitted, "GKE may clear `%s` when such a request leaves it out, so add it to any table that has one of the others.", f.Name)
		for _, v := range f.Variants {
			differences := variant(f, v)
			s.addIf(differences != nil, "On %s, `%s` %s.", v.Place.Name, f.Name, strings.Join(differences, "; it "))
		}
	}
	for _, api := range slices.Sorted(maps.Keys(block.Docs.Excused)) {
		s.addIf(true, "The API's `%s` has no attribute. %s", api, block.Docs.Excused[api])
	}
	return s
}

// variant lists the ways in which a row differs in one place. Each follows the row's name.
func variant(row *meaning.Row, v meaning.Variant) []string {
	var s sentences
	var ignored []string
	for _, value := range v.Ignored {
		ignored = append(ignored, row.Format(value))
	}
	s.addIf(v.Settable == meaning.AtCreation, "can be set at creation only")
	s.addIf(v.Settable == meaning.Never, "cannot be set")
	s.addIf(v.Default.State == meaning.Known, "is `%s` when absent", row.Format(v.Default))
	s.addIf(ignored != nil, "plans nothing if it is written as %s while GKE holds the default", quoted(ignored, " or "))
	s.addIf(v.OmitUnchanged, "is sent only when it changes")
	return s
}
