package container

import (
	"fmt"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// ordered requires low to be at most high, or below it if strict, when both
// are written.
func ordered(low, high string, strict bool) Rule {
	relation := "at most"
	if strict {
		relation = "less than"
	}
	return Rule{
		Description: fmt.Sprintf("`%s` must be %s `%s`.", low, relation, high),
		Reads:       []string{low, high},
		Check: func(v Values) error {
			l, h := v.scope.At(low), v.scope.At(high)
			x, xOK := l.Row.Type.Magnitude(l.Config)
			y, yOK := h.Row.Type.Magnitude(h.Config)
			// A duration of zero turns its limit off.
			off := h.Row.Type == meaning.Duration && y == 0
			if !v.Written(low) || !v.Written(high) || !xOK || !yOK || off || x < y || x == y && !strict {
				return nil
			}
			return fmt.Errorf("%s (%s) must be %s %s (%s)", low, l.Row.Format(l.Config), relation, high, h.Row.Format(h.Config))
		},
	}
}

// needs requires another attribute wherever one is written.
func needs(path, needed string) Rule {
	return Rule{
		Description: fmt.Sprintf("`%s` needs `%s`.", path, needed),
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
	r.AtPlan = true
	r.Check = func(v Values) error {
		if !v.Creating() {
			return nil
		}
		return check(v)
	}
	return r
}
