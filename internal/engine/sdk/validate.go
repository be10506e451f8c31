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
	if row.Type == meaning.Strings {
		row = &meaning.Row{Name: row.Name, Type: meaning.String, Check: row.Check, Sensitive: row.Sensitive}
	}
	return func(raw any, path cty.Path) (diags diag.Diagnostics) {
		for _, violation := range row.Violations(fromGet(row, raw), dotted(path)) {
			diags = append(diags, diag.Diagnostic{Severity: diag.Error, Summary: "Invalid " + row.Name, Detail: violation + ".", AttributePath: path})
		}
		return diags
	}
}

// validateConfig runs the rules that need nothing but the configuration.
func validateConfig(m Mount) schema.ValidateRawResourceConfigFunc {
	return func(_ context.Context, req schema.ValidateResourceConfigFuncRequest, resp *schema.ValidateResourceConfigFuncResponse) {
		r := newRawReader(req.RawConfig, cty.NilVal, cty.NilVal)
		for _, path := range r.occurrences(m) {
			config := r.configuredFields(m.Top.Row, path)
			in := r.newIntent(m.Resource, path, meaning.Change{Config: config, Planned: config})
			for _, f := range r.validate(in, meaning.Validating) {
				// Terraform may point at an enclosing block, so the text has the path too.
				d := diag.Diagnostic{Severity: diag.Error, Summary: "Invalid " + f.Name, Detail: f.Err.Error() + ".", AttributePath: ctyPath(f.Path)}
				if f.Warn {
					d.Severity, d.Summary = diag.Warning, "Check "+f.Name
				}
				resp.Diagnostics = append(resp.Diagnostics, d)
			}
		}
	}
}

// validate checks each written site in its own surroundings.
func (r *Reader) validate(in *topology.Intent, stage meaning.Stage) []meaning.Finding {
	v := meaning.Validator{Stage: stage, Undecided: r.takeMetUnknown}
	for site := range in.Root().All() {
		if stage == meaning.PlanningUnsure {
			site.Config = site.Planned
		}
		where := in.Where(site.Path)
		v.Block(meaning.Scope{Row: site.Row.In(where), Config: site.Config, Prior: site.Prior, Where: where}, site.Path, site.IsSection)
		if err := site.CheckAliases(); err != nil && stage == meaning.Planning {
			v.Findings = append(v.Findings, meaning.Finding{Err: err})
		}
	}
	return v.Findings
}
