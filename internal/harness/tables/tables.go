// Package tables is the commands' one way into the reference provider's rows.
package tables

import (
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/harness/effect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// Of returns the compiled table of a resource type.
func Of(resourceType string) (*topology.Resource, error) {
	all, err := provider.Tables()
	if err != nil {
		return nil, err
	}
	return topology.Of(all[resourceType])
}

// Synonyms lets a reference to a cluster's self_link name the cluster, while the provider has no such attribute.
var Synonyms = map[string]string{"self_link": "id"}

// Child returns a row's child of that name, or nil. The row may be nil.
func Child(row *meaning.Row, name string) *meaning.Row {
	if row == nil || row.Index(name) < 0 {
		return nil
	}
	return row.Fields[row.Index(name)]
}

// Effect says what an update of a row does. Where the tables have no update for
// the row, another provider's is unknown.
func Effect(row *meaning.Row) effect.Kind {
	switch {
	case row.Update == "" && (row.ForceNew || row.Request.InputOnly):
		return effect.Unknown
	case row.Recreates:
		return effect.Recreates
	case row.Effect&meaning.MayRecreateNodes != 0:
		return effect.MayRecreate
	case row.Effect&meaning.RestartsControlPlane != 0:
		return effect.Restarts
	case row.Effect&meaning.Resizes != 0:
		return effect.Resizes
	default:
		return effect.InPlace
	}
}

// ClusterRequestEffect says the worst that a field of a request for a cluster can do, going by the rows that it takes.
func ClusterRequestEffect(field string, request jsontree.Node) (worst effect.Kind, known bool) {
	table, err := Of(provider.ClusterType)
	if err != nil {
		return "", false
	}
	var visit func(row *meaning.Row, taken bool)
	visit = func(row *meaning.Row, taken bool) {
		if first, _, _ := strings.Cut(row.Update, "."); row.Update != "" {
			taken = first == field && jsontree.At(request, row.Update) != nil
		}
		if kind := Effect(row); taken && kind != effect.Unknown && (!known || effect.Compare(kind, worst) < 0) {
			worst, known = kind, true
		}
		for _, child := range row.Fields {
			visit(child, taken)
		}
	}
	for _, row := range table.Top.Row.Fields {
		if row.Name != topology.PoolsAttribute && row.Name != topology.NodeConfigAttribute {
			visit(row, false)
		}
	}
	return worst, known
}
