package container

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

func quoted(words []string, separator string) string {
	return "`" + strings.Join(words, "`"+separator+"`") + "`"
}

// notes says of a block and its children what a [Row] has no field for.
func notes(declared Field, block *meaning.Row) []string {
	var s sentences
	key := declared.Key
	s.addIf(key != nil && block.Mode != meaning.Output, "No two blocks may have the same %s.", quoted(key, " and "))
	s.addIf(block.Entries.SkipIfZero != "", "A block whose `%s` is 0 stands for no block.", block.Entries.SkipIfZero)
	s.addIf(block.Literal, "GKE takes this block literally, so a flag that is not written is sent with its default.")
	for _, rule := range block.Rules {
		s.addIf(true, "%s", rule.Description)
	}
	for i, f := range block.Fields {
		siblings := func(with func(*meaning.Row) string) string {
			var names []string
			for _, other := range block.Fields {
				if with(other) == with(f) {
					names = append(names, other.Name)
				}
			}
			return quoted(names, ", ")
		}
		s.addIf(f.Owned != nil, "GKE adds these to `%s` by itself: %s.", f.Name, quoted(f.Owned, ", "))
		if prefixes := f.Entries.OwnedPrefixes; slices.Contains(prefixes, "") {
			s.addIf(true, "An entry of `%s` stays, whether or not it is written.", f.Name)
		} else {
			s.addIf(prefixes != nil, "GKE adds entries to `%s` that start with %s.", f.Name, quoted(prefixes, " or "))
		}
		s.addIf(f.Removal.Unless != nil, "Removing `%s` changes nothing while %s is written.", f.Name, quoted(f.Removal.Unless, " or "))
		s.addIf(f.OneOf != "", "Writing one of these clears the rest: %s.", siblings(func(r *meaning.Row) string { return r.OneOf }))
		s.addIf(declared.Fields[i].Request.Group != "" && declared.Request.Group == "", "Changes to these go in one request: %s.", siblings(func(r *meaning.Row) string { return r.Request.Group }))
		for _, need := range declared.Fields[i].Request.Needs {
			s.addIf(true, "If `%s` changes too, `%s` goes on after it and off before it.", need.Row, f.Name)
		}
		for _, q := range declared.Fields[i].Quirks {
			s.addIf(q.note != "", "%s", strings.ReplaceAll(q.note, thisRow, "`"+f.Name+"`"))
		}
		for _, v := range f.Variants {
			found := differences(f, v)
			s.addIf(found != nil, "On %s, `%s` %s.", v.Place.Name, f.Name, strings.Join(found, "; it "))
		}
	}
	excused := map[string][]string{}
	for _, api := range slices.Sorted(maps.Keys(block.Docs.Excused)) {
		excused[block.Docs.Excused[api]] = append(excused[block.Docs.Excused[api]], api)
	}
	for _, reason := range slices.Sorted(maps.Keys(excused)) {
		s.addIf(true, "No attribute stands for the API's %s. %s", quoted(excused[reason], ", "), reason)
	}
	return s
}

// differences lists the ways in which a row differs in one place. Each follows the row's name.
func differences(row *meaning.Row, v meaning.Variant) []string {
	var s sentences
	var ignored []string
	for _, value := range v.Ignored {
		ignored = append(ignored, row.Format(value))
	}
	s.addIf(v.Settable == meaning.AtCreation, "can be set at creation only")
	s.addIf(v.Settable == meaning.Never, "cannot be set")
	s.addIf(v.Settable == meaning.Overridden, "is GKE's to set, so no value is a change")
	s.addIf(v.Default.State == meaning.Known, "is `%s` when absent", row.Format(v.Default))
	s.addIf(ignored != nil, "plans nothing if it is written as %s while GKE holds the default", quoted(ignored, " or "))
	s.addIf(v.OmitUnchanged, "is sent only when it changes")
	return s
}
