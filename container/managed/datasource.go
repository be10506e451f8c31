package managed

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// dataSource derives the data source from the resource's attributes.
func (r Resource[T]) dataSource(resource attributes) *schema.Resource {
	shown := readOnly(resource)
	for _, name := range []string{"project", "location"} {
		shown[name].Optional, shown[name].ValidateDiagFunc = true, resource[name].ValidateDiagFunc
	}
	arguments := []string{"name"}
	if r.isPool() {
		arguments = append(arguments, "cluster")
	}
	for _, name := range arguments {
		shown[name].Required, shown[name].Computed, shown[name].ValidateDiagFunc = true, false, resource[name].ValidateDiagFunc
	}
	return &schema.Resource{Schema: shown, ReadContext: r.show}
}

func readOnly(resource attributes) attributes {
	derived := make(attributes, len(resource))
	for name, s := range resource {
		derived[name] = &schema.Schema{Type: s.Type, Computed: true, Sensitive: s.Sensitive, Description: s.Description}
		switch element := s.Elem.(type) {
		case *schema.Resource:
			derived[name].Elem = &schema.Resource{Schema: readOnly(element.SchemaMap())}
			if s.Type == schema.TypeSet {
				// The SDK's own hash leaves out read-only attributes, so every entry would be the same one.
				derived[name].Set = schema.HashResource(element)
			}
		case *schema.Schema:
			derived[name].Elem = &schema.Schema{Type: element.Type}
		}
	}
	return derived
}

func (r Resource[T]) show(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	c, err := r.openNew(d, meta)
	if err != nil {
		return diag.FromErr(err)
	}
	held, err := r.fetch(ctx, c)
	if err != nil {
		return diag.Errorf("reading %s: %s", c.id, err)
	}
	d.SetId(c.id.String())
	counts, diags := c.readCounts(ctx, heldPools(held))
	if err = r.store(ctx, c, reading[T]{held: held, counts: counts, dataSource: true}); err == nil && c.hasLabels {
		// Upstream's data source has every label under each of the names.
		err = errors.Join(d.Set(ownLabels, *labelsOf(held)), d.Set(managedLabels, *labelsOf(held)))
	}
	return append(diags, diag.FromErr(err)...)
}
