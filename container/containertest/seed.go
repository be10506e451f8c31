package containertest

import (
	"fmt"
	"reflect"
	"slices"

	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

// Seed adds the clusters in the output of `gcloud container clusters describe
// --format=json`, or of `list`, exactly as they are. A seeded cluster is in
// every project and, if it names no location, in every location.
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
		c := &cluster{body: jsontree.Get[object](body, "")}
		name := jsontree.Get[string](body, "name")
		if !validName.MatchString(name) || c.body["config"] != nil {
			return fmt.Errorf("the seed is not a cluster with a valid name (%q)", name)
		}
		if _, err := parseMessage(reflect.TypeFor[beta.Cluster](), modelled(c.body), ""); err != nil {
			return fmt.Errorf("seeding %s: %w", name, err)
		}
		if slices.ContainsFunc(clusters, func(other *cluster) bool {
			return other.body["name"] == name && other.body["location"] == c.body["location"]
		}) {
			return fmt.Errorf("seeding %s: there is such a cluster already", name)
		}
		fill(c.body, object{"status": "RUNNING"})
		clusters = append(clusters, c)
	}
	e.clusters = clusters
	return nil
}

// modelled returns the parts of a seed that the emulator computes with. Only
// those are checked, so that a newer gcloud's other fields do no harm.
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
