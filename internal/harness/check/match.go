package check

import (
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/fleet"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

const defaultPool = "default-pool"

// place is a pool of the fleet.
type place struct {
	cluster *fleet.Cluster
	pool    string
}

// matches is how a configuration lies on a fleet.
type matches struct {
	pools map[place]*declaration
	// clusters has those that the configuration declares, and so should list every pool of.
	clusters map[*fleet.Cluster]bool
	missing  []absentee
}

// absentee is a declared pool that its cluster lacks.
type absentee struct {
	*declaration
	cluster *fleet.Cluster
}

// candidates lists the clusters that a home can be. A link has the project's number, which cannot be compared with its name.
func (h home) candidates(f *fleet.Fleet) []*fleet.Cluster {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	return slices.DeleteFunc(slices.Clone(f.Clusters), func(c *fleet.Cluster) bool {
		return !agree(h.cluster, c.Name) || !agree(h.location, c.Location) || !agree(h.project, strings.TrimLeft(c.Project, "0123456789"))
	})
}

// match pairs each declaration with the one pool that it can be. It notes those that it cannot pair, and never guesses.
func (c *configuration) match(f *fleet.Fleet) matches {
	m := matches{pools: map[place]*declaration{}, clusters: map[*fleet.Cluster]bool{}}
	for _, at := range c.clusters {
		if found := at.candidates(f); len(found) == 1 && at.cluster != "" {
			m.clusters[found[0]] = true
		}
	}
	for _, d := range c.pools {
		clusters := d.candidates(f)
		switch places := d.places(clusters); {
		case len(places) == 1 && (m.pools[places[0]] == nil || m.pools[places[0]].implied):
			m.pools[places[0]] = d
		case len(places) == 1:
			c.note("%s is not compared: %s declares the same pool", d.address, m.pools[places[0]].address)
		case len(places) > 1, d.name() == "":
			c.note("%s is not compared: its name, cluster, location and project do not tell which pool it is", d.address)
			for _, cluster := range clusters {
				delete(m.clusters, cluster)
			}
		case len(clusters) == 1 && d.cluster != "" && !clusters[0].Partial:
			m.missing = append(m.missing, absentee{d, clusters[0]})
		default:
			c.note("%s is not compared: the description lacks it", d.address)
		}
	}
	return m
}

func (d *declaration) places(clusters []*fleet.Cluster) (places []place) {
	prefix, isPrefix := strings.CutSuffix(d.name(), "*")
	for _, cluster := range clusters {
		for _, pool := range cluster.Pools() {
			name := jsontree.Get[string](pool, "name")
			// The provider ends a generated name in digits, which tells "web-" from "web-spot-".
			if rest, ok := strings.CutPrefix(name, prefix); ok && (rest == "" || isPrefix && strings.Trim(rest, "0123456789abcdef") == "") {
				places = append(places, place{cluster, name})
			}
		}
	}
	return places
}
