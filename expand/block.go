package expand

import (
	"fmt"
	"reflect"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/bind"
	"github.com/gkeshim/gkeshim/internal/change"
	"github.com/gkeshim/gkeshim/internal/model"
)

// BlockUpdate returns the object that updates the block at path: held, which is
// what GKE has now, plus the planned changes. The object is nil if no request
// is needed. Held may be nil, and is not modified.
//
// Call it in every update, not only when the block changed, and return its
// diagnostics: they include warnings about values that nobody wrote. It goes by
// position, so use [Update] for inline pools that can be reordered.
func BlockUpdate[T any](table container.Table, d *schema.ResourceData, path string, held *T) (*T, diag.Diagnostics) {
	n, plan, err := prepare[T](table, d, path, false)
	if err != nil {
		return nil, diag.FromErr(err)
	}
	current, err := plan.Read(reflect.ValueOf(held))
	if err != nil {
		return nil, diag.FromErr(within(path, err))
	}
	c := change.Load(n, d, path)
	diags := warnings(n, current, c, path)
	next, needed := merger{autopilot: change.Autopilot(d)}.request(n, current, c)
	if !needed {
		return nil, diags
	}
	object := new(T)
	if next.State == model.Known {
		reflect.ValueOf(object).Elem().Set(bind.Clone(reflect.ValueOf(held)).Elem())
	}
	if err := plan.Write(reflect.ValueOf(object), next, bind.Clears); err != nil {
		return nil, append(diags, diag.FromErr(within(path, err))...)
	}
	return object, diags
}

// warnings points out hazardous values that GKE holds though nobody wrote them.
func warnings(n *model.Node, held model.Value, c change.Change, path string) diag.Diagnostics {
	var diags diag.Diagnostics
	if n.Kind == model.Block && held.State == model.Known {
		for i, f := range n.Fields {
			diags = append(diags, warnings(f, held.At(i), c.At(i), path+".0."+f.Name)...)
		}
	}
	if n.Warning != "" && n.Blank(c.Config) && !changed(n, c) && !n.Same(held, model.Value{}) {
		diags = append(diags, diag.Diagnostic{
			Severity: diag.Warning,
			Summary:  fmt.Sprintf("GKE holds %s = %s, which is not in the configuration", n.Name, n.Format(held)),
			Detail:   path + ": " + n.Warning,
		})
	}
	return diags
}
