package container

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// Table is an immutable set of rows, safe for concurrent use. It covers either
// a resource ([NodePool], [Cluster]) or one block ([KubeletConfig],
// [Autoscaling], [ClusterAutoscaling]).
type Table struct {
	handle
	rows *Field
}

type handle = topology.Handle

// Patch is one change to a table.
//
// Its path is made of Terraform names, such as "kubelet_config.pod_pids_limit".
// It may leave out the leading node_pool and node_config, and then applies
// wherever the row appears, so the same patch serves every table that has the row.
type Patch struct {
	path string
	edit func(*Field)
	// whole takes the place of path and edit in a patch that works on the whole table.
	whole func(top *Field) error
}

// Edit changes the row at path. The function gets a copy that it may modify freely.
func Edit(path string, edit func(*Field)) Patch { return Patch{path: path, edit: edit} }

// Add appends a row to the block at path, which is "" for the table's top level.
func Add(path string, row Field) Patch {
	return Edit(path, func(block *Field) { block.Fields = append(block.Fields, row.clone()) })
}

// Remove drops the row at path, and the rules that read it. An update still
// keeps whatever GKE holds in the field.
func Remove(path string) Patch { return Patch{path: path} }

// Patch returns a new table with the patches applied in order. The error names
// every path that matches no row and every row that makes no sense.
func (t Table) Patch(patches ...Patch) (Table, error) {
	if _, err := topology.Of(t); err != nil {
		return Table{}, err
	}
	root := t.rows.clone()
	var problems []error
	for _, p := range patches {
		path := p.path
		if first, rest, _ := strings.Cut(path, "."); first == root.Name {
			path = rest
		}
		switch {
		case p.whole != nil:
			problems = append(problems, p.whole(&root))
		case path == "" && p.edit == nil:
			problems = append(problems, fmt.Errorf("%q: the top of a table cannot be removed", p.path))
		case path == "":
			p.edit(&root)
		case !p.applyAnywhere(&root, path):
			problems = append(problems, fmt.Errorf("%q: no such row; a path has names and no indexes", p.path))
		}
	}
	// Cloned again, since an edit may have stored slices that its caller keeps.
	table, err := compile(root.clone())
	if err = errors.Join(append(problems, err)...); err != nil {
		return Table{}, err
	}
	return table, nil
}

func (p Patch) applyAnywhere(block *Field, path string) bool {
	found := p.apply(block, path)
	for i := range block.Fields {
		if child := &block.Fields[i]; child.role != 0 && p.applyAnywhere(child, path) {
			found = true
			if p.edit == nil {
				block.forget(child.Name + "." + path)
			}
		}
	}
	return found
}

func (p Patch) apply(block *Field, path string) bool {
	name, rest, deeper := strings.Cut(path, ".")
	i := block.index(name)
	switch {
	case i < 0, deeper && !p.apply(&block.Fields[i], rest):
		return false
	case deeper:
	case p.edit == nil:
		block.Fields = slices.Delete(block.Fields, i, i+1)
	default:
		p.edit(&block.Fields[i])
	}
	if p.edit == nil {
		block.forget(path)
	}
	return true
}

func (f *Field) index(name string) int {
	return slices.IndexFunc(f.Fields, func(child Field) bool { return child.Name == name })
}

// forget drops what a block and its children say of a row that has been removed.
func (f *Field) forget(removed string) {
	for i := range f.Fields {
		f.Fields[i].Quirks = slices.DeleteFunc(f.Fields[i].Quirks, func(q Quirk) bool { return q.sibling == removed })
	}
	f.Rules = slices.DeleteFunc(f.Rules, func(r Rule) bool {
		return slices.ContainsFunc(r.Reads, func(read string) bool { return strings.HasPrefix(read+".", removed+".") })
	})
}

func (f *Field) clone() Field {
	c := *f
	c.Owned, c.Key, c.Rules, c.Fields = slices.Clone(f.Owned), slices.Clone(f.Key), slices.Clone(f.Rules), slices.Clone(f.Fields)
	c.Entries.OwnedPrefixes, c.Docs.Excused, c.Variants = slices.Clone(f.Entries.OwnedPrefixes), maps.Clone(f.Docs.Excused), slices.Clone(f.Variants)
	c.Follows = slices.Clone(f.Follows)
	c.Quirks, c.Request.Needs = slices.Clone(f.Quirks), slices.Clone(f.Request.Needs)
	for i, need := range c.Request.Needs {
		c.Request.Needs[i].For = slices.Clone(need.For)
	}
	for i, v := range c.Variants {
		c.Variants[i].Place.Flags, c.Variants[i].Ignored = maps.Clone(v.Place.Flags), slices.Clone(v.Ignored)
	}
	for i := range c.Rules {
		c.Rules[i].Reads = slices.Clone(c.Rules[i].Reads)
	}
	for i := range c.Fields {
		c.Fields[i] = c.Fields[i].clone()
	}
	return c
}
