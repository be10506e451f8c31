package change

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/gkeshim/gkeshim/internal/model"
)

// Inside returns the path of a block's attributes, given the block's own.
func Inside(n *model.Node, path string) string {
	if n.Resource() {
		return path
	}
	return path + ".0"
}

// Entry returns the path of a list's entry.
func Entry(path string, i int) string { return path + "." + strconv.Itoa(i) }

// CheckPath makes sure that the resource has the table's blocks at path.
func CheckPath(n *model.Node, d Data, path string) error {
	if !n.Resource() {
		if !wellFormed.MatchString(path) || !hasRows(n, d, path) {
			return fmt.Errorf("%q: the resource has no such block; a path looks like %q", path, "node_config.0.kubelet_config")
		}
		return nil
	}
	for _, f := range n.Fields {
		if f.Fields != nil {
			if err := CheckPath(f, d, model.Join(path, f.Name)); err != nil {
				return fmt.Errorf("%w (was the table installed?)", err)
			}
		}
	}
	return nil
}

// hasRows goes by the count and the first scalar, which are cheap to read.
func hasRows(n *model.Node, d Data, path string) bool {
	if _, isList := d.Get(path + ".#").(int); !isList {
		return false
	}
	i := slices.IndexFunc(n.Fields, func(f *model.Node) bool { return f.Kind.Scalar() })
	return i < 0 || d.Get(path+".0."+n.Fields[i].Name) != nil
}

var wellFormed = regexp.MustCompile(`^([a-z_][a-z0-9_]*\.[0-9]+\.)*[a-z_][a-z0-9_]*$`)
