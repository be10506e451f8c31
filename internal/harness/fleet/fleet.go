// Package fleet reads what gcloud prints about clusters and node pools.
package fleet

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/secret"
)

// MaxSize is the most bytes that a description may have.
const MaxSize = 32 << 20

// Cluster is a cluster's description. Its names are empty where that does not give them.
type Cluster struct {
	Project, Location, Name string
	Body                    jsontree.Object
	// Partial means that only pools were described, so the cluster may have others.
	Partial bool
}

// Pools returns the descriptions of the cluster's pools.
func (c Cluster) Pools() (pools []jsontree.Object) {
	for _, pool := range jsontree.Get[jsontree.List](c.Body, "nodePools") {
		pools = append(pools, jsontree.Get[jsontree.Object](pool, ""))
	}
	return pools
}

// Fleet is the clusters of one or more descriptions.
type Fleet struct {
	Clusters []*Cluster
	byName   map[[3]string]*Cluster
}

const howToSave = "give the output of gcloud container clusters, or node-pools, describe or list, with --format=json or --format=yaml"

// Read returns the fleet of one description.
func Read(text []byte) (*Fleet, error) {
	f := new(Fleet)
	return f, f.Add(text)
}

// Add takes the output of `describe` or `list`, for clusters or pools, in YAML or JSON. It takes several in a row too.
func (f *Fleet) Add(text []byte) error {
	documents, err := decode(text)
	if err != nil {
		return fmt.Errorf("%w; %s", err, howToSave)
	}
	return f.add(documents)
}

var link = regexp.MustCompile(`/projects/([^/]+)/(?:locations|zones)/([^/]+)/clusters/([^/]+)(/nodePools/)?`)

func (f *Fleet) add(n jsontree.Node) error {
	if items, isList := n.(jsontree.List); isList {
		for _, item := range items {
			if err := f.add(item); err != nil {
				return err
			}
		}
		return nil
	}
	body, name := jsontree.Get[jsontree.Object](n, ""), jsontree.Get[string](n, "name")
	parts := append(link.FindStringSubmatch(jsontree.Get[string](n, "selfLink")), make([]string, 5)...)
	c := &Cluster{Project: parts[1], Location: parts[2], Name: parts[3]}
	switch listed := cmp.Or(listKey(body, "clusters"), listKey(body, "nodePools")); {
	case name == "" && listed != "":
		return f.add(body[listed]) // the API's own reply to a list
	case name == "":
		return errors.New("this is not the description of a cluster or a pool; " + howToSave)
	case body["config"] != nil, parts[4] != "":
		c.Partial, c.Body = true, jsontree.Object{"name": cmp.Or(c.Name, "cluster"), "nodePools": jsontree.List{body}}
		if c.Location != "" {
			c.Body["location"] = c.Location
		}
	default:
		c.Name, c.Location, c.Body = name, cmp.Or(jsontree.Get[string](body, "location"), c.Location), body
		secret.DropCredentials(body)
	}
	if err := checkTypes(c.Body); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return f.merge(c)
}

func listKey(body jsontree.Object, key string) string {
	if _, isList := body[key].(jsontree.List); isList {
		return key
	}
	return ""
}

// checkTypes refuses what GKE could not have sent. Fields that are newer than the client pass.
func checkTypes(cluster jsontree.Object) error {
	err := json.Unmarshal([]byte(jsontree.Format(cluster)), new(beta.Cluster))
	if wrong := new(json.UnmarshalTypeError); errors.As(err, &wrong) {
		return fmt.Errorf("%s has the wrong type: it is a JSON %s, where GKE has %s", wrong.Field, wrong.Value, wrong.Type.Kind())
	}
	return err
}

func (f *Fleet) merge(c *Cluster) error {
	if f.byName == nil {
		f.byName = map[[3]string]*Cluster{}
	}
	key := [3]string{c.Project, c.Location, c.Name}
	switch earlier := f.byName[key]; {
	case earlier == nil:
		f.byName[key], f.Clusters = c, append(f.Clusters, c)
	case earlier.Partial && c.Partial:
		earlier.Body["nodePools"] = append(jsontree.Get[jsontree.List](earlier.Body, "nodePools"), c.Pools()[0])
	default:
		return fmt.Errorf("the cluster %s is described twice; its description has its pools already", c.Name)
	}
	return nil
}
