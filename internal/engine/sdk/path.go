package sdk

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

func entryPath(list string, i int) string { return list + "." + strconv.Itoa(i) }

// enclosing yields the blocks that a path is in, from the innermost to the
// resource, which is "". A path that ends in an index is itself the first.
func enclosing(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		steps := strings.Split(path, ".")
		for n := len(steps) &^ 1; n >= 0; n -= 2 {
			if !yield(strings.Join(steps[:n], ".")) {
				return
			}
		}
	}
}

// Mount is a table together with the provider's blocks that lead to it.
type Mount struct {
	*topology.Resource
	parents []string
}

// NewMount places a table under dotted block names. A resource's table takes none.
func NewMount(table *topology.Resource, parents string) (Mount, error) {
	if table.Kind != topology.SingleBlock && parents != "" {
		return Mount{}, fmt.Errorf("%q: a resource's table goes at the top of the resource", parents)
	}
	return Mount{table, strings.FieldsFunc(parents, func(r rune) bool { return r == '.' })}, nil
}

// CheckInstalled returns an error unless a resource's type has every row of the table.
func (m Mount) CheckInstalled(t cty.Type) error {
	var check func(block *meaning.Row, path string) error
	check = func(block *meaning.Row, path string) error {
		for _, row := range block.Fields {
			at := meaning.Join(path, row.Name)
			if _, exists := typeAt(t, at); !exists {
				return fmt.Errorf("the resource has no attribute %s: give container.Wrap the table that was installed", at)
			}
			if err := check(row, at+".0"); err != nil {
				return err
			}
		}
		return nil
	}
	var path string
	for _, name := range m.parents {
		path = meaning.Join(path, name+".0")
	}
	return check(m.Top.Row, path)
}

// Occurrences returns the path of each block in which a mounted table sits.
func (r *Reader) Occurrences(m Mount) []string {
	paths := []string{""}
	for _, name := range m.parents {
		var inner []string
		for _, path := range paths {
			list := meaning.Join(path, name)
			for i := range r.count(list) {
				inner = append(inner, entryPath(list, i))
			}
		}
		paths = inner
	}
	return paths
}

// Open returns a Reader once it is sure that the resource has the table's blocks
// at path, so that a mistake is an error and not a request that lacks something.
func Open(table *topology.Resource, d *schema.ResourceData, path string) (*Reader, error) {
	if d == nil {
		return nil, errors.New("the ResourceData is nil")
	}
	r := NewReader(d)
	if table.Kind == topology.SingleBlock {
		return r, r.checkPath(table.Block(), path)
	}
	// An inline pool is expanded with another table than its cluster's.
	if err := r.checkTable(table, installedNote.Get(d)); err != nil && path == "" {
		return nil, err
	}
	for _, row := range table.Top.Row.Fields {
		if row.Fields == nil {
			continue
		}
		if err := r.checkPath(row, meaning.Join(path, row.Name)); err != nil {
			return nil, fmt.Errorf("%w (was the table installed?)", err)
		}
	}
	return r, nil
}

var blockPath = regexp.MustCompile(`^([a-z_][a-z0-9_]*\.[0-9]+\.)*[a-z_][a-z0-9_]*$`)

// checkPath returns an error unless the resource has the block at path. It looks
// only for the block's count and its first scalar, which are cheap to read.
func (r *Reader) checkPath(block *meaning.Row, path string) error {
	found := blockPath.MatchString(path)
	if found {
		_, found = r.d.Get(path + ".#").(int)
	}
	i := slices.IndexFunc(block.Fields, func(f *meaning.Row) bool { return f.Type.Scalar() })
	if !found || i >= 0 && r.d.Get(path+".0."+block.Fields[i].Name) == nil {
		return fmt.Errorf("%q: the resource has no such block; a path looks like %q", path, "node_config.0.kubelet_config")
	}
	return nil
}

func dotted(path cty.Path) string {
	var text string
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			text = meaning.Join(text, step.Name)
		case cty.IndexStep:
			if index := ScalarFromCty(meaning.Int, step.Key); index.State == meaning.Known {
				text = entryPath(text, int(index.Int))
			}
		}
	}
	return text
}

// CtyPath spells a dotted path as the SDK's diagnostics take it.
func CtyPath(text string) cty.Path {
	var path cty.Path
	for step := range strings.SplitSeq(text, ".") {
		if index, err := strconv.Atoi(step); err == nil {
			path = path.IndexInt(index)
		} else {
			path = path.GetAttr(step)
		}
	}
	return path
}
