package topology

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Misfits lists the rows that a struct pointer type cannot hold, or that the
// requests of its API version cannot take.
func (r *Resource) Misfits(t reflect.Type) []wire.Misfit {
	_, misfits := r.bind(t)
	return misfits
}

func (r *Resource) bind(t reflect.Type) (*wire.Binding, []wire.Misfit) {
	if r.Kind == SingleBlock {
		b, misfits := wire.Bind(r.Block(), t)
		for i := range misfits {
			misfits[i].Path = meaning.Join(r.Block().Name, misfits[i].Path)
		}
		return b, misfits
	}
	b, misfits := wire.Bind(r.Top.Row, t)
	if misfits == nil {
		misfits = r.Top.routeMisfits(b, "")
	}
	return b, misfits
}

func (s *Section) routeMisfits(b *wire.Binding, path string) (misfits []wire.Misfit) {
	for i, row := range s.Row.Fields {
		if s.IsSection(i) {
			misfits = append(misfits, s.Sections[i].routeMisfits(b.Child(i), meaning.Join(path, row.Name))...)
		}
	}
	for _, route := range slices.Concat(s.Requests...) {
		if misfit := b.CheckRoute(route.Steps, route.Wire()); misfit != nil {
			misfit.Path = meaning.Join(path, misfit.Path)
			misfits = append(misfits, *misfit)
		}
	}
	return misfits
}

// Bind returns the table's binding to a struct pointer type. Its error lists
// every row that does not fit.
func (r *Resource) Bind(t reflect.Type) (*wire.Binding, error) {
	b, misfits := r.bind(t)
	if misfits == nil {
		return b, nil
	}
	var problems []error
	for _, m := range misfits {
		// One patch reaches both of a cluster's node_config blocks, so name the row once.
		if short, inline := strings.CutPrefix(m.Path, PoolsAttribute+"."); inline &&
			slices.ContainsFunc(misfits, func(other wire.Misfit) bool { return other.Path == short }) {
			continue
		}
		if m.Missing {
			m.Problem += fmt.Sprintf("; upgrade google.golang.org/api, or drop the row with container.Remove(%q)", m.Path)
		}
		problems = append(problems, errors.New(strings.TrimPrefix(m.Path+": "+m.Problem, ": ")))
	}
	return nil, fmt.Errorf("the table does not fit %s:\n%w", t.Elem(), errors.Join(problems...))
}
