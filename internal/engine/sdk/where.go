package sdk

import (
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Where evaluates places by the attributes around a path. Each flag is taken
// from the nearest enclosing block whose schema has it.
func (r *Reader) Where(path string) meaning.Where {
	return func(p *meaning.Place) bool {
		return p.Holds(func(attribute, _ string) (set, known bool) {
			attribute = strings.ReplaceAll(attribute, ".", ".0.")
			for block := range enclosing(path) {
				switch flag, exists := r.flag(meaning.Join(block, attribute)); {
				case exists && p.Value == meaning.FlagOff:
					return r.isFalse(meaning.Join(block, attribute)), flag.State == meaning.Known
				case exists && p.Value != "":
					return flag.Str == p.Value, flag.Str != ""
				case exists:
					return !flag.Zero(), flag.State == meaning.Known
				}
			}
			return false, false
		})
	}
}

// Location returns the provider's attribute of that name, or "" if it has none.
func (r *Reader) Location() string {
	if r.d == nil {
		flag, _ := r.flag("location")
		return flag.Str
	}
	location, _ := r.d.Get("location").(string)
	return location
}

// isFalse reports whether a bool is written as false, or is unwritten and stored so.
func (r *Reader) isFalse(path string) bool {
	raw := Descend(r.config(), path)
	if raw.IsNull() {
		raw = Descend(r.state(), path)
	}
	return Usable(raw) && raw.RawEquals(cty.False)
}

// Tells reports whether the schema around a path has one of the attributes that tell a place.
func (r *Reader) Tells(path string, p *meaning.Place) bool {
	for attribute := range p.Flags {
		for block := range enclosing(path) {
			if _, exists := r.flag(meaning.Join(block, strings.ReplaceAll(attribute, ".", ".0."))); exists {
				return true
			}
		}
	}
	return false
}

// flag reads a bool or a string, or whether a block is written.
func (r *Reader) flag(path string) (flag meaning.Value, exists bool) {
	// What is written comes first, since the plan of a pool that moved may be its neighbour's.
	raw := Descend(r.config(), path)
	var planned any
	if r.d == nil || r.host == Wrapped {
		if _, exists = typeAt(r.config().Type(), path); raw.IsNull() {
			raw = Descend(r.state(), path)
		}
	} else {
		planned = r.d.Get(path)
		exists = planned != nil
	}
	flag.State = meaning.Known
	switch list, _ := planned.([]any); {
	case !exists:
	case !raw.IsKnown() && raw.Type() != cty.DynamicPseudoType:
		r.metUnknown = true
		return unknown, true
	case Usable(raw) && isList(raw.Type()):
		flag.Bool = raw.LengthInt() > 0
	case Usable(raw) && raw.Type() == cty.Bool:
		flag.Bool = raw.True()
	case Usable(raw) && raw.Type() == cty.String:
		flag.Str = raw.AsString()
	default:
		flag.Str, _ = planned.(string)
		flag.Bool = planned == true || len(list) > 0
	}
	return flag, exists
}

// takeMetUnknown reports whether Where has read an unknown flag since the last call.
func (r *Reader) takeMetUnknown() (met bool) {
	met, r.metUnknown = r.metUnknown, false
	return met
}
