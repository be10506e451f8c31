package containertest

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

// Seed adds the clusters in the output of `gcloud container clusters describe
// --format=json`, or of `list`, as they are but for a missing status. A seeded
// cluster is in every project and, if it names no location, in every location.
// A GPU pool's taint nvidia.com/gpu=present counts as GKE's own. For a user's,
// create the pool in a cluster that has only GPU pools.
func (e *Emulator) Seed(description []byte) error {
	text, err := textfile.Clean(description)
	if err != nil {
		return fmt.Errorf("the seed: %w", err)
	}
	parsed, err := jsontree.Parse(text)
	if err != nil {
		return fmt.Errorf("the seed is not JSON; pass --format=json to gcloud: %w", err)
	}
	bodies, isList := parsed.(list)
	if !isList {
		bodies = list{parsed}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	clusters := slices.Clone(e.clusters)
	for _, body := range bodies {
		c := &cluster{body: jsontree.Get[object](body, ""), hidden: map[string]poolFacts{}}
		name := jsontree.Get[string](body, "name")
		if !validName.MatchString(name) || c.body["config"] != nil {
			return fmt.Errorf("the seed is not a cluster with a valid name (%q)", name)
		}
		// A seed is served as it is, so a value of the wrong type would fail in the client, far from its cause.
		_, wrongType := parser{keepUnknown: true, exactNumbers: true}.message(reflect.TypeFor[beta.Cluster](), c.body, "")
		_, wrongName := e.parser().message(reflect.TypeFor[beta.Cluster](), modelled(c.body), "")
		if err := cmp.Or(wrongType, wrongName); err != nil {
			return fmt.Errorf("seeding %s: %w", name, err)
		}
		if slices.ContainsFunc(clusters, func(other *cluster) bool {
			return other.body["name"] == name && other.body["location"] == c.body["location"]
		}) {
			return fmt.Errorf("seeding %s: there is such a cluster already", name)
		}
		fill(c.body, object{"status": "RUNNING"})
		for _, pool := range c.pools() {
			c.adopt(jsontree.Get[object](pool, ""))
		}
		clusters = append(clusters, c)
	}
	e.clusters = clusters
	return nil
}

// adopt works out from a seeded pool what its description does not say.
func (c *cluster) adopt(pool object) {
	name := jsontree.Get[string](pool, "name")
	fill(pool, object{"status": "RUNNING"})
	c.hidden[name] = poolFacts{
		taintsGPUs: true, customImage: isCustom(pool["config"]), size: jsontree.Int(pool, "initialNodeCount"),
	}
	c.noteGPUTaint(pool)
}

// modelled returns the parts of a seed that the emulator computes with. Only
// their names are checked, so that a newer gcloud's other fields do no harm.
func modelled(seed object) object {
	part := object{}
	for key, value := range seed {
		switch key {
		case "name", "location", "etag", "autopilot", "autoscaling", "kubeletConfig", "taints", "labels":
			part[key] = value
		case "config", "nodePools":
			part[key] = value
			if nested, ok := value.(object); ok {
				part[key] = modelled(nested)
			} else if items, ok := value.(list); ok {
				pools := slices.Clone(items)
				for i, item := range items {
					if pool, ok := item.(object); ok {
						pools[i] = modelled(pool)
					}
				}
				part[key] = pools
			}
		}
	}
	return part
}
