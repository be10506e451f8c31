package container_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/gkeshim/gkeshim/container"
)

func TestSchemaChanges(t *testing.T) {
	const text = schema.TypeString
	child := container.Field{Name: "child", API: "child", Type: container.String}
	for want, c := range map[string]struct {
		theirs *schema.Schema
		row    container.Field
	}{
		"":                              {&schema.Schema{Type: text, Optional: true}, container.Field{Type: container.String}},
		"x is new":                      {nil, container.Field{Type: container.String}},
		"x is new and Required (major)": {nil, container.Field{Type: container.String, Mode: container.Required}},
		"x turns from a TypeString into a TypeInt (major)":         {&schema.Schema{Type: text, Optional: true}, container.Field{Type: container.Int}},
		"x turns from Required into Optional":                      {&schema.Schema{Type: text, Required: true}, container.Field{Type: container.String}},
		"x turns from Optional into Optional and Computed":         {&schema.Schema{Type: text, Optional: true}, container.Field{Type: container.String, Mode: container.Computed}},
		"x turns from Optional and Computed into Optional (major)": {&schema.Schema{Type: text, Optional: true, Computed: true}, container.Field{Type: container.String}},
		"x has the Default <nil> in place of a (major)":            {&schema.Schema{Type: text, Optional: true, Default: "a"}, container.Field{Type: container.String}},
		"x replaces the resource when it changes (major)":          {&schema.Schema{Type: text, Optional: true}, container.Field{Type: container.String, ForceNew: true}},
		"x no longer replaces the resource when it changes":        {&schema.Schema{Type: text, Optional: true, ForceNew: true}, container.Field{Type: container.String}},
		"x loses the provider's validation":                        {&schema.Schema{Type: text, Optional: true, ValidateFunc: validation.NoZeroValues}, container.Field{Type: container.String}},
		"x is checked at plan: from 1 to 2":                        {&schema.Schema{Type: schema.TypeInt, Optional: true}, container.Field{Type: container.Int, Check: container.Between(1, 2)}},
		"x has MaxItems 1 in place of 0 (major); x.child is new; x.own is removed (major)": {
			&schema.Schema{Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{"own": {Type: text, Optional: true}}}},
			container.Field{Type: container.Block, Fields: []container.Field{child}},
		},
	} {
		if c.row.Name, c.row.API = "x", "x"; !c.row.ForceNew {
			c.row.Update = "x"
		}
		// The provider's other attributes in node_config are no change.
		nodes := map[string]*schema.Schema{"stays": {Type: text, Optional: true}}
		if c.theirs != nil {
			nodes["x"] = c.theirs
		}
		r := &schema.Resource{Schema: map[string]*schema.Schema{"node_config": computedBlock(nodes)}}
		var got []string
		for _, change := range container.Must(container.Must(container.NodePool().Patch(container.Add("node_config", c.row))).SchemaChanges(r)) {
			if strings.HasPrefix(change.Path, "node_config.x") || change.Path == "node_config.stays" {
				got = append(got, strings.TrimPrefix(fmt.Sprint(change), "node_config."))
			}
		}
		if diff := cmp.Diff(want, strings.Join(got, "; ")); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestInstallKeepsWhatAProviderTellsItsUsers(t *testing.T) {
	theirs := &schema.Schema{Type: schema.TypeInt, Optional: true, Sensitive: true, Description: "Mind the quota.", Deprecated: "Use the total."}
	r := &schema.Resource{Schema: map[string]*schema.Schema{"autoscaling": computedBlock(map[string]*schema.Schema{"max_node_count": theirs})}}
	block, _ := container.NodePool().MustInstall(r).Schema["autoscaling"].Elem.(*schema.Resource)
	got := block.Schema["max_node_count"]
	if !got.Sensitive || got.Description != theirs.Description || got.Deprecated != theirs.Deprecated || block.Schema["min_node_count"].Description == "" {
		t.Errorf("got %+v", got)
	}
}
