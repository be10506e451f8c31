package roundtrip

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/secret"
	"github.com/gkeshim/gkeshim/internal/harness/tables"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// A pasted configuration is cut out of its surroundings. This file supplies
// them: the provider, names, a location and a cluster. None of those affects
// the covered blocks, and each gets a note.

const (
	anyProject  = "project"
	anyLocation = "us-central1-a"
)

type run struct {
	gke       *containertest.Server
	workspace *driver.Workspace
	// written has the last written value of each attribute, by address.
	written map[string]map[string]string
	// unrun has each resource's Instance.Unrun at its last apply.
	unrun   map[string]map[string]string
	secrets secret.Set
	draft   draft

	// instances has the step's resources as they were last evaluated, by address.
	instances map[string]tfconfig.Instance
	location  string // the provider's
	clusters  map[string]home
	notes     map[tfconfig.Message]bool
	skipped   []tfconfig.Message
	// present has the clusters that a pool has found in the emulator since the last plan.
	present map[string]bool
	size    size
}

// home is where a cluster of the file is.
type home struct{ project, location string }

func newRun(gke *containertest.Server, w *driver.Workspace) *run {
	r := &run{gke: gke, workspace: w, written: map[string]map[string]string{}, unrun: map[string]map[string]string{}}
	w.Hooks = tfconfig.Hooks{StandIn: r.standIn, Misspelt: misspelt, Synonyms: tables.Synonyms, Sensitive: r.sensitive}
	w.Prepare, w.BeforeCreate = r.prepare, r.supplyCluster
	return r
}

func (r *run) sensitive(v cty.Value) {
	r.draft.sensitive = true
	r.secrets.Add(inspect.Tree(v))
}

func (r *run) note(where hcl.Range, text string) {
	r.notes[tfconfig.Message{Where: where, Text: text}] = true
}

// configure takes only harmless arguments from the file. Its credentials and
// endpoint are never read, so a run cannot reach a real API.
func (r *run) configure(ctx context.Context, module *tfconfig.Module) error {
	r.location, r.clusters, r.skipped, r.present = "", map[string]home{}, nil, map[string]bool{}
	arguments := map[string]cty.Value{
		"project": cty.StringVal(anyProject), "access_token": cty.StringVal("none"),
		"container_custom_endpoint": cty.StringVal(r.gke.Endpoint), "compute_custom_endpoint": cty.StringVal(r.gke.URL + "/compute/v1/"),
	}
	e := &tfconfig.Evaluator{Module: module, Hooks: tfconfig.Hooks{Sensitive: r.sensitive}}
	google := slices.IndexFunc(module.Providers, func(b *hcl.Block) bool { return strings.HasPrefix(b.Labels[0], "google") })
	for i, block := range module.Providers {
		if i != google {
			r.skipped = append(r.skipped, tfconfig.Message{Where: block.DefRange, Text: "provider." + block.Labels[0]})
			continue
		}
		var err error
		if arguments["reset_on_removal"], err = e.Argument(block, "reset_on_removal", cty.Bool); err != nil {
			return err
		}
		text := func(name string) string {
			v, err := e.Argument(block, name, cty.String)
			if err != nil {
				r.note(block.DefRange, "the provider's "+name+" cannot be evaluated and is left out")
				return ""
			}
			return asText(v)
		}
		arguments["project"] = cty.StringVal(cmp.Or(text("project"), anyProject))
		r.location = cmp.Or(text("zone"), text("region"))
	}
	file := hclwrite.NewEmptyFile()
	for _, name := range []string{"project", "reset_on_removal"} {
		if v, given := arguments[name]; given && !v.IsNull() && v.IsKnown() {
			file.Body().SetAttributeValue(name, v)
		}
	}
	r.draft.arguments = string(file.Bytes())
	return r.workspace.Provider.Configure(ctx, r.workspace.Provider.Schema.Object(arguments))
}

func asText(v cty.Value) string {
	if v.IsNull() || !v.IsKnown() {
		return ""
	}
	return v.AsString()
}

// prepare fills in the names that the resource leaves to its surroundings.
func (r *run) prepare(instance *tfconfig.Instance) error {
	values := instance.Config.AsValueMap()
	isPool := instance.Type == provider.NodePoolType
	supply := func(attribute, value string) {
		if v, ok := values[attribute]; ok && v.IsNull() {
			values[attribute] = cty.StringVal(value)
			r.note(instance.Where(""), fmt.Sprintf("%s is not set; %q stands in", attribute, value))
		}
	}
	supply("name", anyName(*instance))
	supply("cluster", formed["cluster"])
	location := r.location
	if isPool {
		cluster := r.clusters[asText(values["cluster"])]
		if location = cmp.Or(cluster.location, location); cluster.project != "" {
			supply("project", cluster.project)
		}
	}
	if cluster := values["cluster"]; !isPool || cluster.IsKnown() && !strings.Contains(asText(cluster), "/") {
		supply("location", cmp.Or(location, anyLocation))
	}
	if !isPool {
		r.clusters[asText(values["name"])] = home{asText(values["project"]), asText(values["location"])}
	}
	instance.Config = cty.ObjectVal(values)
	r.instances[instance.Address()] = *instance
	return r.size.count(*instance)
}

// supplyCluster gives a pool a cluster if neither the file nor the emulator has it.
func (r *run) supplyCluster(instance tfconfig.Instance) error {
	if instance.Type != provider.NodePoolType {
		return nil
	}
	name := path.Base(asText(instance.Config.GetAttr("cluster")))
	if r.present[name] = r.present[name] || slices.Contains(r.gke.Resources(), name); r.present[name] {
		return nil
	}
	r.note(instance.Where("cluster"), fmt.Sprintf("the cluster %q is not in the configuration; an empty one stands in", name))
	cluster := jsontree.Object{"name": name}
	r.draft.standIns = append(r.draft.standIns, cluster)
	return r.gke.Seed([]byte(jsontree.Format(cluster)))
}
