package containertest

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// A pool's size is not in GKE's replies. Clients read it from the pool's
// instance group managers, which is all of Compute Engine that is served here.

var computePath = regexp.MustCompile(`^/compute/(?:v1|beta)/projects/([^/]+)/zones/([^/]+)/instanceGroupManagers(?:/([^/]+))?$`)

// setLocations puts a pool in zones, with an instance group in each.
func (e *Emulator) setLocations(at *call, pool object, zones list) {
	name := jsontree.Get[string](pool, "name")
	var urls list
	for _, zone := range e.ordered(zones, "") {
		urls = append(urls, fmt.Sprintf("https://www.googleapis.com/compute/v1/projects/%s/zones/%s/instanceGroupManagers/gke-%.16s-%.16s-%08x-grp",
			at.project, zone, at.name, name, checksum(at.location, at.name, name, zone)))
	}
	put(pool, "locations", zones)
	if !e.speaks(NoInstanceGroups) {
		put(pool, "instanceGroupUrls", urls)
	}
}

// resize sets the number of nodes in each of a pool's zones.
func (c *cluster) resize(pool object, size int64) error {
	if size < 0 {
		return invalid("The node count must not be negative.")
	}
	c.note(pool, func(facts *poolFacts) { facts.size = size })
	return nil
}

// instanceGroupManagers returns the named manager, or lists those of the zone if name is empty.
func (e *Emulator) instanceGroupManagers(project, zone, name string) (object, error) {
	var managers list
	for _, c := range e.clusters {
		if !c.inProject(project) {
			continue
		}
		for _, pool := range c.pools() {
			for _, url := range jsontree.Get[list](pool, "instanceGroupUrls") {
				link := jsontree.Get[string](url, "")
				if strings.Contains(link, "/zones/"+zone+"/") && (name == "" || path.Base(link) == name) {
					managers = append(managers, object{
						"kind": "compute#instanceGroupManager", "name": path.Base(link), "selfLink": link, "targetSize": c.facts(pool).size,
						"instanceGroup": strings.Replace(link, "/instanceGroupManagers/", "/instanceGroups/", 1), "status": object{"isStable": true},
					})
				}
			}
		}
	}
	switch {
	case name == "":
		return listing("items", managers), nil
	case len(managers) == 0:
		return nil, notFound("projects/" + project + "/zones/" + zone + "/instanceGroupManagers/" + name)
	default:
		return jsontree.Get[object](managers[0], ""), nil
	}
}
