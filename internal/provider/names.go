package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

// Names go into URLs unescaped, so they are checked first.
const (
	namePattern    = `[A-Za-z0-9][A-Za-z0-9_-]*`
	projectPattern = `[A-Za-z0-9][A-Za-z0-9_.:-]*`
)

var resourceID = regexp.MustCompile(`^projects/(` + projectPattern + `)/(?:locations|zones)/(` + namePattern +
	`)/clusters/(` + namePattern + `)(?:/nodePools/(` + namePattern + `))?$`)

// name is the full name of a cluster or, with pool set, of a node pool.
type name struct{ project, location, cluster, pool string }

func parseName(id string) (name, error) {
	m := resourceID.FindStringSubmatch(id)
	if m == nil {
		return name{}, fmt.Errorf("%q is not of the form projects/P/locations/L/clusters/C[/nodePools/N]", id)
	}
	return name{m[1], m[2], m[3], m[4]}, nil
}

func (n name) parent() string    { return "projects/" + n.project + "/locations/" + n.location }
func (n name) clusterID() string { return n.parent() + "/clusters/" + n.cluster }

func (n name) String() string {
	if n.pool == "" {
		return n.clusterID()
	}
	return n.clusterID() + "/nodePools/" + n.pool
}

// newName names a resource that is about to be created. The cluster may be a full ID.
func (c *client) newName(d *schema.ResourceData, cluster, pool string) (name, error) {
	n, err := parseName(cluster)
	if err != nil {
		n = name{project: cmp.Or(get[string](d, "project"), c.project), location: get[string](d, "location"), cluster: cluster}
	}
	n.pool = pool
	switch {
	case n.project == "":
		return n, errors.New("project must be set, on the resource or on the provider")
	case n.location == "":
		return n, errors.New("location must be set")
	default:
		return parseName(n.String())
	}
}

// checkClusterID refuses a location or project that contradicts a full cluster ID.
// The ID would win, and every plan would then replace the pool.
func checkClusterID(_ context.Context, d *schema.ResourceDiff, _ any) error {
	cluster, _ := d.Get("cluster").(string)
	var problems []error
	if n, err := parseName(cluster); err == nil {
		for attribute, value := range map[string]string{"location": n.location, "project": n.project} {
			if config := d.GetRawConfig(); has(config, attribute) {
				if written := config.GetAttr(attribute).AsString(); written != value {
					problems = append(problems, fmt.Errorf("%s is %q, but the ID in cluster has %q: remove %[1]s, or make them agree", attribute, written, value))
				}
			}
		}
	}
	return errors.Join(problems...)
}

// importer takes the full ID, or its values alone, with or without the project.
func importer(form string) *schema.ResourceImporter {
	want := strings.Count(form, "/") + 1
	return &schema.ResourceImporter{
		StateContext: func(_ context.Context, d *schema.ResourceData, meta any) ([]*schema.ResourceData, error) {
			id, parts := d.Id(), strings.Split(d.Id(), "/")
			if c, ok := meta.(*client); ok && len(parts) == want-1 {
				parts = append([]string{c.project}, parts...)
			}
			if len(parts) == want {
				parts = append(parts, "")
				id = name{parts[0], parts[1], parts[2], parts[3]}.String()
			}
			n, err := parseName(id)
			if err != nil || (n.pool != "") != (want == 4) {
				return nil, fmt.Errorf("cannot import %q: give the full resource name, or %s with or without the project", d.Id(), form)
			}
			d.SetId(n.String())
			if n.pool == "" {
				err = d.Set("deletion_protection", true)
			}
			return []*schema.ResourceData{d}, err
		},
	}
}

// identity returns the attributes that both resources are named by.
func identity(what string) map[string]*schema.Schema {
	matching := func(pattern string) schema.SchemaValidateDiagFunc {
		return validation.ToDiagFunc(validation.StringMatch(regexp.MustCompile("^"+pattern+"$"), ""))
	}
	return map[string]*schema.Schema{
		"name": {
			Type: schema.TypeString, Required: true, ForceNew: true, ValidateDiagFunc: matching(namePattern),
			Description: "The name of the " + what + ".",
		},
		"location": {
			Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, ValidateDiagFunc: matching(namePattern),
			Description: "The cluster's zone or region.",
		},
		"project": {
			Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, ValidateDiagFunc: matching(projectPattern),
			Description: "The cluster's project. It defaults to the provider's.",
		},
	}
}

// sameResource hides the difference between a short name and a path or URL that ends in it.
func sameResource(_, before, after string, _ *schema.ResourceData) bool {
	return before != "" && after != "" && (strings.HasSuffix(before, "/"+after) || strings.HasSuffix(after, "/"+before))
}
