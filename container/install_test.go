package container_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
)

func computedBlock(attributes map[string]*schema.Schema) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Optional: true, Computed: true, Elem: &schema.Resource{Schema: attributes}}
}

// providersCluster has one node_config schema in both of its places.
func providersCluster() map[string]*schema.Schema {
	nodes := computedBlock(map[string]*schema.Schema{
		"machine_type": {Type: schema.TypeString, Optional: true},
		"labels":       {Type: schema.TypeMap, Optional: true},
	})
	return map[string]*schema.Schema{"node_config": nodes, "node_pool": computedBlock(map[string]*schema.Schema{
		"name":        {Type: schema.TypeString, Required: true},
		"node_count":  {Type: schema.TypeInt, Optional: true},
		"status":      {Type: schema.TypeString, Computed: true},
		"node_config": nodes,
	})}
}

// outline lists a schema's attributes at every depth, each with whether it suppresses diffs.
func outline(attributes map[string]*schema.Schema, prefix string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		lines = append(lines, fmt.Sprint(prefix, name, " ", attributes[name].DiffSuppressFunc != nil))
		if block, ok := attributes[name].Elem.(*schema.Resource); ok {
			lines = append(lines, outline(block.SchemaMap(), prefix+name+".")...)
		}
	}
	return lines
}

func TestInstallLeavesSharedSchemasAlone(t *testing.T) {
	shared := providersCluster()
	want := outline(container.Cluster().MustInstall(&schema.Resource{Schema: providersCluster()}).Schema, "")
	var running sync.WaitGroup
	for range 5 {
		for _, r := range []*schema.Resource{{Schema: shared}, {SchemaFunc: func() map[string]*schema.Schema { return shared }}} {
			running.Go(func() {
				if diff := cmp.Diff(want, outline(container.Cluster().MustInstall(r).SchemaMap(), "")); diff != "" {
					t.Errorf("installed (-want +got):\n%s", diff)
				}
				if r.Schema != nil && r.SchemaFunc != nil {
					t.Error("the SDK refuses a resource with both Schema and SchemaFunc")
				}
			})
		}
	}
	running.Wait()
	if diff := cmp.Diff(outline(providersCluster(), ""), outline(shared, "")); diff != "" {
		t.Errorf("shared (-want +got):\n%s", diff)
	}
}

func TestMustInstallPanicsOnAnotherType(t *testing.T) {
	r := &schema.Resource{Schema: map[string]*schema.Schema{"autoscaling": {Type: schema.TypeBool, Optional: true}}}
	defer func() {
		if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "autoscaling: the resource has it as a TypeBool") || len(r.Schema) != 1 {
			t.Errorf("got %q, and %d attributes", got, len(r.Schema))
		}
	}()
	container.NodePool().MustInstall(r)
}

func TestPositionalAttributes(t *testing.T) {
	for name, c := range map[string]struct {
		patch container.Patch
		want  []string
	}{
		"kept pools":     {container.KeepPools(), []string{"node_config.machine_type", "node_count"}},
		"the whole pool": {container.AddPoolRows(), []string{"node_count"}},
		"one row fewer":  {container.Remove("labels"), []string{"node_config.labels", "node_config.machine_type", "node_count"}},
	} {
		table := container.Must(container.Cluster().Patch(c.patch))
		got := table.PositionalAttributes(table.MustInstall(&schema.Resource{Schema: providersCluster()}))
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
