package container

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// AddPoolRows adds attributes and blocks of a node pool that [NodePool] and
// [Cluster] do not have, such as "management" or node_config's "linux_node_config".
// Without names it adds all, for the whole pool. In a cluster's table they go
// into the inline pools and the cluster's own node_config.
//
// Name "machine_type", "boot_disk" and "storage_pools" together if a pool may use
// storage pools. GKE can drop those in a change of the machine or disk that does
// not repeat them, and it takes the other two rows to clear them.
//
// A row that the table has already stays as it is.
func AddPoolRows(names ...string) Patch {
	return Patch{whole: func(top *Field) error {
		added := map[string]bool{}
		top.eachSection(func(section *Field) {
			switch {
			case section.API == nodePoolAPI, section.role == topology.Pools, section.role == topology.ProviderPools:
				section.adopt(restOfPool(), names, added)
			case section.Name == "node_config":
				section.adopt(restOfNodeConfig(), names, added)
			}
		})
		if len(added) == 0 && len(names) == 0 {
			return errors.New("AddPoolRows is for a table that has a pool or a node_config")
		}
		var problems []error
		for _, name := range names {
			if !added[name] {
				problems = append(problems, fmt.Errorf("%q: no such attribute or block directly in a pool or in node_config, or the table has no place for it", name))
			}
		}
		return errors.Join(problems...)
	}}
}

// adopt takes from rest the named rows, or all, and the rules that they complete.
func (f *Field) adopt(rest Field, names []string, added map[string]bool) {
	for _, row := range rest.Fields {
		if len(names) > 0 && !slices.Contains(names, row.Name) {
			continue
		}
		if added[row.Name] = true; f.index(row.Name) < 0 {
			// Updates go in row order, so a pool has its new upgrade settings and version before node_config re-creates its nodes.
			at := f.index(topology.NodeConfigAttribute)
			if at < 0 {
				at = len(f.Fields)
			}
			f.Fields = slices.Insert(f.Fields, at, row)
		}
	}
	for _, rule := range rest.Rules {
		had := slices.ContainsFunc(f.Rules, func(r Rule) bool { return r.Description == rule.Description })
		if !had && !slices.ContainsFunc(rule.Reads, func(path string) bool { return !f.has(path) }) {
			f.Rules = append(f.Rules, rule)
		}
	}
	if len(names) == 0 {
		f.Docs = rest.Docs
	}
}

func (f *Field) has(path string) bool {
	name, rest, deeper := strings.Cut(path, ".")
	i := f.index(name)
	return i >= 0 && (!deeper || f.Fields[i].has(rest))
}
