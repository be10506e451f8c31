package container

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// AddPoolRows adds attributes and blocks of a node pool that [NodePool] and
// [Cluster] do not have, such as "management" or node_config's "linux_node_config".
// Without names it adds all, for the whole pool. In a cluster's table they go
// into the inline pools and the cluster's own node_config.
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
		return notAdded(names, added, "a pool or in node_config")
	}}
}

// AddClusterRows adds attributes and blocks of a cluster that [Cluster] does not
// have, such as "maintenance_policy". Without names it adds all that the library
// has. A row that the table has already stays as it is.
//
// Call expand.Finish after creating a cluster from such a table.
func AddClusterRows(names ...string) Patch {
	return Patch{whole: func(top *Field) error {
		if top.API != clusterAPI {
			return errors.New("AddClusterRows is for a cluster's table")
		}
		added := map[string]bool{}
		top.adopt(restOfCluster(), names, added)
		return notAdded(names, added, "a cluster")
	}}
}

func notAdded(names []string, added map[string]bool, place string) error {
	var problems []error
	for _, name := range names {
		if !added[name] {
			problems = append(problems, fmt.Errorf("%q: no such attribute or block directly in %s, or the table has no place for it", name, place))
		}
	}
	return errors.Join(problems...)
}

// adopt takes from rest the named rows, or all. A section that both have gets the rows that it lacks.
func (f *Field) adopt(rest Field, names []string, added map[string]bool) {
	wanted := slices.Clone(names)
	for n, row := range rest.Fields {
		if len(names) > 0 && !slices.Contains(wanted, row.Name) {
			continue
		}
		for _, q := range row.Quirks {
			wanted = append(wanted, q.companion)
		}
		added[row.Name] = true
		if i := f.index(row.Name); i >= 0 && row.role != 0 {
			f.Fields[i].adopt(row, nil, map[string]bool{})
		} else if i < 0 {
			// Updates go in row order, which must not depend on the order of the patches. A pool
			// has its new upgrade settings and version before node_config re-creates its nodes.
			at := slices.IndexFunc(f.Fields, func(had Field) bool { return had.Name == topology.NodeConfigAttribute || rest.index(had.Name) > n })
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

// builtInRows has every row of the library's, under blocks that stand for a pool or a cluster.
var builtInRows = sync.OnceValue(func() []Field {
	config := restOfNodeConfig()
	config.Name = topology.NodeConfigAttribute
	return []Field{nodePool(), restOfPool(), {Fields: []Field{config}}, cluster(), restOfCluster()}
})

// hasInPool is has for a table, or for its inline pools.
func (f *Field) hasInPool(path string) bool {
	return f.has(path) || f.has(topology.PoolsAttribute+"."+path)
}

func (f *Field) has(path string) bool {
	name, rest, deeper := strings.Cut(path, ".")
	i := f.index(name)
	return i >= 0 && (!deeper || f.Fields[i].has(rest))
}
