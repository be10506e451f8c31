package expand_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/expand"
)

func TestByNameNeverGivesANeighboursValue(t *testing.T) {
	r := &schema.Resource{Schema: map[string]*schema.Schema{"node_pool": {
		Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
			"name":  {Type: schema.TypeString, Required: true},
			"nodes": {Type: schema.TypeInt, Optional: true, Computed: true},
		}},
	}}}
	stored := func(d *schema.ResourceData) error {
		return d.Set("node_pool", []map[string]any{{"name": "a", "nodes": 1}, {"name": "b", "nodes": 2}})
	}
	type values = []expand.PoolValue[int]
	a, b := expand.PoolValue[int]{Pool: "a", Old: 1, New: 1, Existed: true}, expand.PoolValue[int]{Pool: "b", Old: 2, New: 2, Existed: true}
	for pools, want := range map[string]values{
		`{"name": "a"}, {"name": "b"}`:                  {a, b},
		`{"name": "b"}, {"name": "a"}`:                  {b, a},
		`{"name": "b"}`:                                 {b},
		`{"name": "new"}, {"name": "a"}, {"name": "b"}`: {{Pool: "new"}, a, b},
		// By position neither of these is a change.
		`{"name": "b", "nodes": 1}`:   {{Pool: "b", Old: 2, New: 1, Existed: true, Written: true}},
		`{"name": "new", "nodes": 1}`: {{Pool: "new", New: 1, Written: true}},
		`{"name": "a", "nodes": 0}`:   {{Pool: "a", Old: 1, Existed: true, Written: true}},
	} {
		got := expand.ByName[int](updating(r, stored, `{"node_pool": [`+pools+`]}`), "nodes")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", pools, diff)
		}
	}
}
