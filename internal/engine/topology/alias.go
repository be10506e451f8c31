package topology

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// WithAliases returns what GKE holds for a site, with each alias of a row that
// changes already at its new value. A request that includes the alias's block
// then neither undoes that change nor repeats it.
func (s Site) WithAliases(held meaning.Value) meaning.Value {
	for _, a := range s.aliases {
		target, _ := s.rowAt(a.target)
		if c := s.Descend(a.target); target.Changed(c) && !target.Same(held.Descend(a.target), c.Planned) {
			held = s.Row.With(held, a.row, c.Planned)
		}
	}
	return held
}

// Renamed lists, by dotted names, the rows whose value a configuration writes under their other name.
func (s *Section) Renamed(config meaning.Value) (paths []string) {
	pairs := slices.Clone(s.restated)
	for _, a := range s.aliases {
		pairs = append(pairs, a, alias{a.target, a.row})
	}
	for _, pair := range pairs {
		_, path := s.rowAt(pair.row)
		if other, _ := s.rowAt(pair.target); !other.IsUnset(config.Descend(pair.target)) {
			paths = append(paths, strings.ReplaceAll(path, ".0.", "."))
		}
	}
	return paths
}

// CheckAliases refuses two different values written for one thing.
func (s Site) CheckAliases() error {
	for _, a := range s.aliases {
		row, name := s.rowAt(a.row)
		target, targetName := s.rowAt(a.target)
		v, other := s.Config.Descend(a.row), s.Config.Descend(a.target)
		if row.IsSet(v) && target.IsSet(other) && !row.Same(v, other) {
			return fmt.Errorf("%s (%s) and %s (%s) are two names for one value: make them equal, or write only one",
				meaning.Join(s.Path, name), row.Format(v), meaning.Join(s.Path, targetName), target.Format(other))
		}
	}
	return nil
}

func (s *Section) rowAt(steps []int) (row *meaning.Row, path string) {
	row = s.Row
	for _, i := range steps {
		if row = row.Fields[i]; path != "" {
			path += ".0"
		}
		path = meaning.Join(path, row.Name)
	}
	return row, path
}
