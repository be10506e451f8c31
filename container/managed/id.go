package managed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
)

// Names go into URLs, so they are checked first.
const (
	namePattern    = `[A-Za-z0-9][A-Za-z0-9_-]*`
	projectPattern = `[A-Za-z0-9][A-Za-z0-9_.:-]*`
)

var idPattern = regexp.MustCompile(`^(?:https://container\.googleapis\.com/v1(?:beta1)?/)?projects/(` + projectPattern +
	`)/(?:locations|zones)/(` + namePattern + `)/clusters/(` + namePattern + `)(?:/nodePools/(` + namePattern + `))?$`)

var fullID = regexp.MustCompile(`^.*?/(projects/[^/]+/(?:locations|zones)/.+)$`)

// resourceID is the full name of a cluster or, with pool set, of a node pool.
type resourceID struct{ project, location, cluster, pool string }

// parseID takes an ID or a self link.
func parseID(text string) (resourceID, error) {
	m := idPattern.FindStringSubmatch(text)
	if m == nil {
		return resourceID{}, fmt.Errorf("%q is not of the form projects/P/locations/L/clusters/C[/nodePools/N]", text)
	}
	return resourceID{m[1], m[2], m[3], m[4]}, nil
}

func (id resourceID) withPool(pool string) resourceID {
	id.pool = pool
	return id
}

func (id resourceID) clusterID() string {
	return "projects/" + id.project + "/locations/" + id.location + "/clusters/" + id.cluster
}

func (id resourceID) String() string {
	if id.pool == "" {
		return id.clusterID()
	}
	return id.clusterID() + "/nodePools/" + id.pool
}

func namesCluster(text string) bool {
	id, err := parseID(text)
	return err == nil && id.pool == "" || calls.IsResourceName(text)
}

func notACluster(text string) error {
	return fmt.Errorf("cluster is %q, which is neither the name nor the ID of a cluster", text)
}

var errNoLocation = errors.New("location must be set, on the resource or on the provider")

// newID names a resource that is not in the state yet. The cluster may be a full ID.
func (c Client) newID(d getter, cluster, pool string) (resourceID, error) {
	id, err := parseID(cluster)
	if err != nil {
		id = resourceID{project: cmp.Or(get[string](d, "project"), c.Project), location: cmp.Or(get[string](d, "location"), c.Location), cluster: cluster}
	}
	switch {
	case !namesCluster(cluster):
		return id, notACluster(cluster)
	case id.location == "":
		return id, errNoLocation
	case id.project == "":
		return id, errors.New("project must be set, on the resource or on the provider")
	default:
		return parseID(id.withPool(pool).String())
	}
}

// importID takes the full ID, or its values alone, with or without the project.
func (c Client) importID(text string, isPool bool) (resourceID, error) {
	form := "project/location/name"
	if isPool {
		form = "project/location/cluster/name"
	}
	// Upstream takes anything in front of a full ID.
	full, parts, want := fullID.ReplaceAllString(text, "$1"), strings.Split(text, "/"), strings.Count(form, "/")+1
	if len(parts) == want-1 {
		parts = append([]string{c.Project}, parts...)
	}
	if len(parts) == want {
		parts = append(parts, "")
		full = resourceID{parts[0], parts[1], parts[2], parts[3]}.String()
	}
	id, err := parseID(full)
	if err != nil || (id.pool != "") != isPool {
		return id, fmt.Errorf("cannot import %q: give the full resource name, or %s with or without the project", text, form)
	}
	return id, nil
}

// sameCluster hides a change of a pool's cluster attribute that still names the pool's cluster.
func sameCluster(_, _, after string, d *schema.ResourceData) bool {
	id, err := parseID(d.Id())
	named, _ := parseID(after)
	return err == nil && (after == id.cluster || named == id.withPool(""))
}

// checkCluster refuses a pool's cluster attribute if it is malformed, or is an ID that
// location or project contradicts. The ID would win, and every plan would then replace the pool.
func checkCluster(_ context.Context, d *schema.ResourceDiff, _ any) error {
	config := d.GetRawConfig()
	cluster := writtenText(config, "cluster")
	if cluster != "" && !namesCluster(cluster) {
		return notACluster(cluster)
	}
	id, _ := parseID(cluster)
	var problems []error
	for _, part := range [][2]string{{"location", id.location}, {"project", id.project}} {
		if written := writtenText(config, part[0]); written != "" && part[1] != "" && written != part[1] {
			problems = append(problems, fmt.Errorf("%s is %q, but the ID in cluster has %q: remove %[1]s, or make them agree", part[0], written, part[1]))
		}
	}
	return errors.Join(problems...)
}

// checkLocation fails the plan of a resource that could not be created for want of
// a location. At apply, the resource that it replaces would be gone already.
func (c Client) checkLocation(d *schema.ResourceDiff) error {
	config := d.GetRawConfig()
	if d.Id() != "" || c.Location != "" || !leavesOut(config, "location") {
		return nil
	}
	if !attribute(config, "cluster").IsKnown() || strings.Contains(writtenText(config, "cluster"), "/") {
		return nil
	}
	return errNoLocation
}
