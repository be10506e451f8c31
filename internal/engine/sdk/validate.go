package sdk

import (
	"context"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// validateValue checks a scalar, an entry of a list, or a map. The SDK calls
// it for known values only.
func validateValue(row *meaning.Row) schema.SchemaValidateDiagFunc {
	if row.Mode == meaning.Output || row.Allowed() == "" && row.Check.Keys == nil {
		return nil
	}
	list := row
	if row.Type == meaning.Strings {
		row = &meaning.Row{Name: row.Name, Type: meaning.String, Check: row.Check, Sensitive: row.Sensitive}
	}
	return func(raw any, path cty.Path) (diags diag.Diagnostics) {
		if list.IsFiller(fromGet(row, raw)) {
			return nil
		}
		for _, violation := range row.Violations(fromGet(row, raw), dotted(path)) {
			diags = append(diags, diag.Diagnostic{Severity: diag.Error, Summary: "Invalid " + row.Name, Detail: violation + ".", AttributePath: path})
		}
		return diags
	}
}

// validateConfig runs the rules that need nothing but the configuration.
func validateConfig(m Mount) schema.ValidateRawResourceConfigFunc {
	return func(_ context.Context, req schema.ValidateResourceConfigFuncRequest, resp *schema.ValidateResourceConfigFuncResponse) {
		r := NewRawReader(req.RawConfig, cty.NilVal, Message{})
		for _, path := range r.Occurrences(m) {
			config := r.configuredFields(m.Top.Row, path)
			in := r.newIntent(m.Resource, path, meaning.Change{Config: config, Planned: config})
			for _, f := range in.Validate(meaning.Validating) {
				// Terraform may point at an enclosing block, so the text has the path too.
				d := diag.Diagnostic{Severity: diag.Error, Summary: "Invalid " + f.Name, Detail: f.Err.Error() + ".", AttributePath: CtyPath(f.Path)}
				if f.Warn {
					d.Severity, d.Summary = diag.Warning, "Check "+f.Name
				}
				resp.Diagnostics = append(resp.Diagnostics, d)
			}
		}
	}
}

// Warnings spells notices as the SDK's diagnostics.
func Warnings(notices ...topology.Notice) (diags diag.Diagnostics) {
	for _, n := range notices {
		diags = append(diags, diag.Diagnostic{Severity: diag.Warning, Summary: n.Summary, Detail: n.Detail})
	}
	return diags
}
