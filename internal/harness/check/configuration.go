package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/secret"
	"github.com/gkeshim/gkeshim/internal/harness/tables"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// configuration is what a module declares.
type configuration struct {
	clusters []home
	pools    []*declaration
	notes    []string
	secrets  secret.Set
}

// home is a cluster as a configuration names it. A part that it leaves out, or that is not known, is empty.
type home struct{ project, location, cluster string }

// declaration is a pool resource, a node_pool block, or the default pool of a cluster.
type declaration struct {
	home
	address string
	body    jsontree.Node
	// implied means that a cluster declares its default pool by having no other.
	implied bool
}

func known(body jsontree.Node, attribute string) string {
	return strings.TrimPrefix(jsontree.Get[string](body, attribute), inspect.Unknown)
}

func (d *declaration) name() string {
	if prefix := known(d.body, "name_prefix"); prefix != "" && known(d.body, "name") == "" {
		return prefix + "*"
	}
	return known(d.body, "name")
}

func (c *configuration) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(c.notes, text) {
		c.notes = append(c.notes, text)
	}
}

func (c *configuration) read(ctx context.Context, module *tfconfig.Module) error {
	server, err := provider.New()
	if err != nil {
		return err
	}
	opened, err := driver.Open(ctx, server)
	if err != nil {
		return err
	}
	e := &tfconfig.Evaluator{Module: module, Schemas: opened.Resources, Hooks: tfconfig.Hooks{
		Synonyms:  tables.Synonyms,
		Sensitive: func(v cty.Value) { c.secrets.Add(inspect.Tree(v)) },
		StandIn: func(of tfconfig.Instance, path string, v cty.Value, cause tfconfig.Message) (cty.Value, bool) {
			reason, _, _ := strings.Cut(cause.Text, "; ")
			c.note("%v", tfconfig.Message{Where: of.Where(path), Text: reason + ", so that value is not compared"})
			return v, true
		},
	}}
	e.Visit = func(instance tfconfig.Instance) (cty.Value, error) {
		return c.add(instance, opened.Resources[instance.Type]), nil
	}
	err = e.Walk()
	for _, note := range module.Notes {
		c.note("%v", note)
	}
	return err
}

// inPool matches the paths of a cluster that are about its pools.
var inPool = regexp.MustCompile(`^node_(config|pool)\.`)

var clusterID = regexp.MustCompile(`projects/([^/]*)/(?:locations|zones)/([^/]*)/clusters/([^/]*)$`)

// add records a resource, and returns what references to it see.
func (c *configuration) add(instance tfconfig.Instance, schema *tfconfig.Schema) cty.Value {
	body, values := inspect.Tree(instance.Config), instance.Config.AsValueMap()
	for _, attribute := range schema.Attributes {
		if v := values[attribute.Name]; attribute.Computed && v.IsNull() {
			values[attribute.Name] = cty.UnknownVal(v.Type())
		}
	}
	for _, path := range slices.Sorted(maps.Keys(instance.Unrun)) {
		_, stoodIn := instance.StoodIn(path)
		if !stoodIn && (instance.Type == provider.NodePoolType || inPool.MatchString(path)) {
			c.note("%v", tfconfig.Message{Where: instance.Where(path), Text: path + " is not in the tables, so it is not compared"})
		}
	}
	at := home{known(body, "project"), known(body, "location"), known(body, "name")}
	declare := func(body jsontree.Node, implied bool) {
		c.pools = append(c.pools, &declaration{at, instance.Address(), body, implied})
	}
	if instance.Type == provider.NodePoolType {
		at.cluster = strings.TrimPrefix(path.Base(known(body, "cluster")), ".")
		if m := clusterID.FindStringSubmatch(known(body, "cluster")); m != nil {
			at = home{cmp.Or(m[1], at.project), cmp.Or(m[2], at.location), m[3]}
		}
		declare(body, false)
		return cty.ObjectVal(values)
	}
	c.clusters = append(c.clusters, at)
	removesDefault, inline := jsontree.At(body, "remove_default_node_pool") == true, jsontree.Get[jsontree.List](body, "node_pool")
	for _, pool := range inline {
		if !removesDefault || known(pool, "name") != defaultPool {
			declare(pool, false)
		}
	}
	if len(inline) == 0 && !removesDefault && jsontree.At(body, "enable_autopilot") != true {
		declare(jsontree.Object{"name": defaultPool, "node_config": jsontree.At(body, "node_config")}, true)
	}
	id := cty.StringVal("projects/" + at.project + "/locations/" + at.location + "/clusters/" + at.cluster)
	values["id"], values["self_link"] = id, id
	return cty.ObjectVal(values)
}
