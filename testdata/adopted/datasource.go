package adopted

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// clusterDataSource takes its schema and its Read from the resource.
func clusterDataSource() *schema.Resource {
	argument := &schema.Schema{Type: schema.TypeString, Required: true}
	return &schema.Resource{
		Schema: merged(readOnly(clusterResource().Schema), map[string]*schema.Schema{"name": argument, "location": argument}),
		Read: callback(func(d *schema.ResourceData, c *config) error {
			d.SetId(clusterID(d, c))
			err := clusters{clusterTable}.readAs(d, c, true) // Step 5.
			if err == nil && d.Id() == "" {
				return fmt.Errorf("%s does not exist", clusterID(d, c))
			}
			return err
		}),
	}
}

func readOnly(attributes map[string]*schema.Schema) map[string]*schema.Schema {
	derived := make(map[string]*schema.Schema, len(attributes))
	for name, s := range attributes {
		derived[name] = &schema.Schema{Type: s.Type, Computed: true, Elem: s.Elem}
		if block, ok := s.Elem.(*schema.Resource); ok {
			derived[name].Elem = &schema.Resource{Schema: readOnly(block.Schema)}
		}
	}
	return derived
}
