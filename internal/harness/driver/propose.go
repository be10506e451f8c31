package driver

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

// propose builds Terraform's proposed new state: the configuration, with the
// prior value of each Computed attribute that it leaves out.
func propose(s *tfconfig.Schema, prior, config cty.Value) cty.Value {
	if prior.IsNull() || config.IsNull() || !config.IsKnown() {
		return config
	}
	values := config.AsValueMap()
	for _, attribute := range s.Attributes {
		if attribute.Computed && values[attribute.Name].IsNull() {
			values[attribute.Name] = prior.GetAttr(attribute.Name)
		}
	}
	for _, nested := range s.Blocks {
		values[nested.Name] = proposeNested(nested, prior.GetAttr(nested.Name), values[nested.Name])
	}
	return cty.ObjectVal(values)
}

func proposeNested(nested tfconfig.Nested, prior, config cty.Value) cty.Value {
	if nested.Nesting == tfprotov5.SchemaNestedBlockNestingModeSingle {
		return propose(nested.Schema, prior, config)
	}
	if prior.IsNull() || !config.IsKnown() {
		return config
	}
	priors, blocks := prior.AsValueSlice(), config.AsValueSlice()
	for i, block := range blocks {
		if nested.Nesting == tfprotov5.SchemaNestedBlockNestingModeList {
			if i < len(priors) {
				blocks[i] = propose(nested.Schema, priors[i], block)
			}
			continue
		}
		// A block of a set has no position. It is the first prior one that it
		// would leave unchanged and that no other block has taken.
		if at := slices.IndexFunc(priors, func(candidate cty.Value) bool {
			return propose(nested.Schema, candidate, block).RawEquals(candidate)
		}); at >= 0 {
			blocks[i] = priors[at]
			priors = slices.Delete(priors, at, at+1)
		}
	}
	return nested.Collect(blocks)
}

// differsAt reports whether a plan may change the value at a path. Terraform
// disregards a provider's demand for replacement where nothing changes.
func differsAt(path *tftypes.AttributePath, prior, planned cty.Value) bool {
	var steps cty.Path
	for _, step := range path.Steps() {
		switch step := step.(type) {
		case tftypes.AttributeName:
			steps = steps.GetAttr(string(step))
		case tftypes.ElementKeyInt:
			steps = steps.IndexInt(int(step))
		case tftypes.ElementKeyString:
			steps = steps.IndexString(string(step))
		}
	}
	// A path that leads nowhere gives the zero value, which is null.
	before, _ := steps.Apply(prior)
	after, _ := steps.Apply(planned)
	if before.IsNull() || after.IsNull() {
		return before.IsNull() != after.IsNull()
	}
	return !before.RawEquals(after)
}

// normalize turns null lists of blocks into empty ones, as Terraform's core
// does with the answers of an SDKv2 provider.
func normalize(s *tfconfig.Schema, v cty.Value) cty.Value {
	if v.IsNull() || !v.IsKnown() || len(s.Blocks) == 0 {
		return v
	}
	values := v.AsValueMap()
	for _, nested := range s.Blocks {
		current := values[nested.Name]
		if nested.Nesting == tfprotov5.SchemaNestedBlockNestingModeSingle || !current.IsKnown() {
			continue
		}
		var blocks []cty.Value
		if !current.IsNull() {
			blocks = current.AsValueSlice()
		}
		for i := range blocks {
			blocks[i] = normalize(nested.Schema, blocks[i])
		}
		values[nested.Name] = nested.Collect(blocks)
	}
	return cty.ObjectVal(values)
}
