package roundtrip

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// The SDK scans a resource's whole state for each list or map in it, even an
// empty one, and a cluster's state lists all its pools. With many pools, a run
// therefore leaves out of the cluster's schema the attributes that nobody asks about.

const manyPools = 50

var (
	errManyPools = errors.New("too many pools for the whole schema")
	narrowedNote = fmt.Sprintf("with more than %d pools, a cluster's state leaves out most pool attributes that no file names, to save time", manyPools)
)

// size counts the pools of one step.
type size struct {
	limit int
	// pools is keyed by address, since a step sees each instance several times.
	pools      map[string]int
	total      int
	hasCluster bool
}

func (s *size) count(instance tfconfig.Instance) error {
	pools := 1
	if instance.Type == provider.ClusterType {
		s.hasCluster, pools = true, 0
		if inline := instance.Config.GetAttr("node_pool"); inline.IsKnown() && !inline.IsNull() {
			pools = inline.LengthInt()
		}
	}
	s.total += pools - s.pools[instance.Address()]
	if s.pools[instance.Address()] = pools; s.exceeded() {
		return errManyPools
	}
	return nil
}

func (s *size) exceeded() bool { return s.hasCluster && s.total > s.limit }

// narrowed returns the tables with only those pool rows in the cluster's that
// container.Cluster has, that a file names, or that a rule reads beside either.
func narrowed(tables map[string]container.Table, versions []Version) (map[string]container.Table, error) {
	words := map[string]bool{}
	for _, version := range versions {
		if version.Module != nil {
			maps.Copy(words, version.Module.Words())
		}
	}
	if err := eachPoolBlock(container.Cluster(), func(_ string, block *container.Field) {
		for _, row := range block.Fields {
			words[row.Name] = true
		}
	}); err != nil {
		return nil, err
	}
	var removals []container.Patch
	if err := eachPoolBlock(tables[provider.ClusterType], func(path string, block *container.Field) {
		for _, name := range unasked(block, words) {
			removals = append(removals, container.Remove(path+"."+name))
		}
	}); err != nil {
		return nil, err
	}
	cluster, err := tables[provider.ClusterType].Patch(removals...)
	tables = maps.Clone(tables)
	tables[provider.ClusterType] = cluster
	return tables, err
}

func eachPoolBlock(table container.Table, visit func(path string, block *container.Field)) error {
	var patches []container.Patch
	for _, path := range []string{"node_pool", "node_pool.node_config"} {
		patches = append(patches, container.Edit(path, func(block *container.Field) { visit(path, block) }))
	}
	_, err := table.Patch(patches...)
	return err
}

func unasked(block *container.Field, words map[string]bool) []string {
	var names []string
	for _, row := range block.Fields {
		names = append(names, row.Name)
	}
	asked := map[string]bool{}
	for word := range words {
		// A misspelt name is refused only if the schema has the right one.
		asked[word], asked[misspelt("", word, names)] = true, true
	}
	for _, rule := range block.Rules {
		var reads []string
		for _, path := range rule.Reads {
			name, _, _ := strings.Cut(path, ".")
			reads = append(reads, name)
		}
		if slices.ContainsFunc(reads, func(name string) bool { return words[name] }) {
			for _, name := range reads {
				asked[name] = true
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return asked[name] })
}
