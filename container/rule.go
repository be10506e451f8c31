package container

import (
	"fmt"

	"github.com/gkeshim/gkeshim/internal/model"
)

// Rule is a check across the children of a block. It runs on every block that
// is written, before anything is planned.
type Rule struct {
	// Reads lists the children that Check looks at, as dotted paths. The rule
	// waits until all of them are known, an error points at the first, and
	// removing one from the table removes the rule.
	Reads []string
	// Check returns an error that names the attributes and their values.
	Check func(Values) error

	// description states the rule for the field reference.
	description string
	// planned rules also look at the prior state.
	planned bool
}

// Values is the configuration of the block that a [Rule] judges. Paths are
// those in [Rule.Reads]. An attribute that is not written reads as zero.
type Values struct{ scope model.Scope }

// Written reports whether the attribute or block has a value.
func (v Values) Written(path string) bool {
	s := v.scope.At(path)
	return s.Node != nil && s.Node.Says(s.Config)
}

// Bool returns a Bool attribute.
func (v Values) Bool(path string) bool { return v.scope.At(path).Config.Bool }

// Int returns an Int attribute.
func (v Values) Int(path string) int64 { return v.scope.At(path).Config.Int }

// Text returns an attribute of one of the string types.
func (v Values) Text(path string) string { return v.scope.At(path).Config.Str }

// changes reports whether the row is written, and differently from the state.
func (v Values) changes(path string) bool {
	s := v.scope.At(path)
	return v.Written(path) && (v.creating() || !s.Node.Same(s.Prior, s.Node.Propose(s.Config, s.Prior)))
}

func (v Values) creating() bool { return v.scope.Prior.State == model.Null }

// ordered requires low to be at most high, or below it if strict, when both
// are written.
func ordered(low, high string, strict bool) Rule {
	relation := "at most"
	if strict {
		relation = "less than"
	}
	return Rule{
		description: fmt.Sprintf("`%s` must be %s `%s`.", low, relation, high),
		Reads:       []string{low, high},
		Check: func(v Values) error {
			l, h := v.scope.At(low), v.scope.At(high)
			x, xOK := l.Node.Kind.Magnitude(l.Config)
			y, yOK := h.Node.Kind.Magnitude(h.Config)
			// A duration of zero turns its limit off.
			off := h.Node.Kind == model.Duration && y == 0
			if !v.Written(low) || !v.Written(high) || !xOK || !yOK || off || x < y || x == y && !strict {
				return nil
			}
			return fmt.Errorf("%s (%s) must be %s %s (%s)", low, l.Node.Format(l.Config), relation, high, h.Node.Format(h.Config))
		},
	}
}

// needs requires another attribute wherever one is written.
func needs(path, needed string) Rule {
	return Rule{
		description: fmt.Sprintf("`%s` needs `%s`.", path, needed),
		Reads:       []string{path, needed},
		Check: func(v Values) error {
			if v.Written(path) && !v.Written(needed) {
				return fmt.Errorf("%s is set, so %s must be set too", path, needed)
			}
			return nil
		},
	}
}

// onCreate limits a rule to new objects, since later the state may supply what
// the configuration leaves out.
func onCreate(r Rule) Rule {
	check := r.Check
	r.planned = true
	r.Check = func(v Values) error {
		if !v.creating() {
			return nil
		}
		return check(v)
	}
	return r
}
