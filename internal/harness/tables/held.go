package tables

import (
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// Held is what GKE holds for an attribute or a block that is directly in a pool or in its node_config.
type Held struct {
	// Path is Terraform's, from the pool.
	Path  string
	Row   *meaning.Row
	Value meaning.Value

	location topology.Location
}

// Owner is who put an entry, such as a taint, on a pool. Its values are in the commands' JSON.
type Owner string

// The owners.
const (
	Person Owner = "person"
	GKE    Owner = "gke"
	// Either is for an entry that GKE adds to such a pool, and that people write too.
	Either Owner = "either"
)

// Owner says whose one of the value's entries is.
func (h Held) Owner(entry meaning.Value) Owner {
	switch h.location.Owner(h.Row, entry) {
	case meaning.User:
		return Person
	case meaning.GKE:
		return GKE
	default:
		return Either
	}
}

// ReadPool reads the API's JSON of a pool through the rows.
func ReadPool(pool jsontree.Object) ([]Held, error) {
	table, err := Of(provider.NodePoolType)
	if err != nil {
		return nil, err
	}
	object := wire.ObjectOf(new(gke.NodePool))
	if err := wire.Decode([]byte(jsontree.Format(pool)), object); err != nil {
		return nil, err
	}
	return readSite(object, topology.Site{Section: table.Top})
}

func readSite(pool wire.Object, site topology.Site) (all []Held, err error) {
	location := topology.Hold(pool).LocateIn(pool, site)
	values, err := location.Read()
	for i, row := range site.Rows(location.Where) {
		all = append(all, Held{meaning.Join(site.Path, row.Name), row, values.At(i), location})
	}
	for i := 0; err == nil && i < len(site.Sections); i++ {
		if site.IsSection(i) {
			var inner []Held
			inner, err = readSite(pool, site.Child(i))
			all = append(all, inner...)
		}
	}
	return all, err
}
