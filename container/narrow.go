package container

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Fit returns an error that lists every row which the client's struct T, or the
// request that updates it, cannot hold. Expanding and flattening return the same
// error; call Fit at start-up or in a unit test to get it sooner.
func Fit[T any](table Table) error {
	resource, err := topology.Of(table)
	if err == nil {
		_, err = resource.Bind(reflect.TypeFor[*T]())
	}
	return err
}

// Narrow returns the table without the rows that are newer than the client whose
// struct is T. An update still keeps what GKE holds in those fields.
func Narrow[T any](table Table) (Table, error) {
	for {
		resource, err := topology.Of(table)
		if err != nil {
			return Table{}, err
		}
		misfits := resource.Misfits(reflect.TypeFor[*T]())
		if len(misfits) == 0 {
			return table, nil
		}
		if slices.ContainsFunc(misfits, func(m wire.Misfit) bool { return !m.Missing }) {
			return Table{}, Fit[T](table)
		}
		// Routes are checked only once the rows fit, so a second round may find more.
		table, err = table.Patch(Patch{whole: func(top *Field) error {
			for _, m := range misfits {
				top.prune(strings.TrimPrefix(m.Path, top.Name+"."))
			}
			return nil
		}})
		if err != nil {
			return Table{}, fmt.Errorf("narrowing the table to %s: %w", reflect.TypeFor[T](), err)
		}
	}
}

// prune removes the row at an exact path, if there is one, and any block that this leaves empty.
func (f *Field) prune(path string) {
	name, rest, deeper := strings.Cut(path, ".")
	i := f.index(name)
	if i < 0 {
		return
	}
	if deeper {
		f.Fields[i].prune(rest)
	}
	if !deeper || len(f.Fields[i].Fields) == 0 {
		f.Fields, path = slices.Delete(f.Fields, i, i+1), name
	}
	f.forget(path)
}

// Upstream drops the built-in rows that a release of terraform-provider-google
// has no attribute for, so that adopting the library adds none. The only release
// known is "7.33.0". List it after [AddPoolRows].
func Upstream(release string) Patch {
	return Patch{whole: func(top *Field) error {
		lacks, known := upstreamLacks[release]
		if !known {
			return fmt.Errorf("the attributes of upstream release %q are not known", release)
		}
		top.eachSection(func(section *Field) {
			// A pool and a cluster can have different blocks of one name.
			paths := lacks.pool
			if section.API == clusterAPI || section.Name == "cluster_autoscaling" {
				paths = lacks.cluster
			}
			for _, path := range paths {
				section.prune(strings.TrimPrefix(path, section.Name+"."))
			}
		})
		return nil
	}}
}

// eachSection visits each of the provider's blocks in a table, and then its top.
func (f *Field) eachSection(visit func(*Field)) {
	defer visit(f)
	for i := range f.Fields {
		if f.Fields[i].role != 0 {
			f.Fields[i].eachSection(visit)
		}
	}
}

// KeepPools leaves a cluster's inline pools to the provider. The library then
// handles its blocks inside each pool, and never creates, deletes, filters or
// reorders one. Use it until [Table.PositionalAttributes] says that you can do without.
func KeepPools() Patch {
	return Patch{whole: func(top *Field) error {
		i := slices.IndexFunc(top.Fields, func(f Field) bool { return f.role == topology.Pools || f.role == topology.ProviderPools })
		if i < 0 {
			return errors.New("KeepPools is for a cluster's table that has node_pool")
		}
		top.Fields[i].role = topology.ProviderPools
		return nil
	}}
}
