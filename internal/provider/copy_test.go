package provider

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func TestACopyOfASchemaIsEqualAndApart(t *testing.T) {
	build := func() (top schema.InternalMap, all []*schema.Schema) {
		entry := &schema.Schema{Type: schema.TypeString}
		list := &schema.Schema{Type: schema.TypeList, Optional: true, ConflictsWith: []string{"other"}, Elem: entry}
		block := &schema.Schema{Type: schema.TypeList, MaxItems: 1, Elem: &schema.Resource{Schema: map[string]*schema.Schema{"list": list}}}
		return schema.InternalMap{"block": block}, []*schema.Schema{block, list, entry}
	}
	original, attributes := build()
	copied := original.DeepCopy()
	for _, s := range attributes {
		s.ForceNew = true
	}
	want, _ := build()
	if diff := cmp.Diff(want, copied); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
