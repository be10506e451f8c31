package driver

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

// ignoreChanges puts the prior value at each path into v.
func ignoreChanges(paths []cty.Path, prior, v cty.Value) cty.Value {
	for _, path := range paths {
		if !prior.IsNull() {
			v = restore(path, prior, v)
		}
	}
	return v
}

// restore leaves v alone unless both values have the path, but for a last step that is a map's key.
func restore(path cty.Path, prior, v cty.Value) cty.Value {
	if len(path) == 0 {
		return prior
	} else if !v.IsKnown() {
		return v
	}
	before, priorErr := path[0].Apply(prior)
	if step, ok := path[0].(cty.IndexStep); ok && len(path) == 1 && v.Type().IsMapType() && step.Key.Type() == cty.String {
		entries := map[string]cty.Value{}
		if !v.IsNull() && v.LengthInt() > 0 {
			entries = v.AsValueMap()
		}
		if entries[step.Key.AsString()] = before; priorErr != nil {
			delete(entries, step.Key.AsString())
		}
		switch {
		case len(entries) > 0:
			return cty.MapVal(entries)
		case v.IsNull():
			return v
		default:
			return cty.MapValEmpty(v.Type().ElementType())
		}
	}
	after, err := path[0].Apply(v)
	if priorErr != nil || err != nil {
		return v
	}
	switch step := path[0].(type) {
	case cty.GetAttrStep:
		attributes := v.AsValueMap()
		attributes[step.Name] = restore(path[1:], before, after)
		return cty.ObjectVal(attributes)
	case cty.IndexStep:
		if v.Type().IsListType() {
			entries := v.AsValueSlice()
			i, _ := step.Key.AsBigFloat().Int64()
			entries[i] = restore(path[1:], before, after)
			return cty.ListVal(entries)
		}
	}
	return v
}

// withoutReadOnly makes a configuration of a prior state, if all changes are ignored.
func withoutReadOnly(s *tfconfig.Schema, prior cty.Value, ignored []cty.Path) cty.Value {
	if prior.IsNull() || !slices.ContainsFunc(ignored, func(path cty.Path) bool { return len(path) == 0 }) {
		return prior
	}
	values := prior.AsValueMap()
	for _, attribute := range s.Attributes {
		if !attribute.Optional && !attribute.Required {
			delete(values, attribute.Name)
		}
	}
	for _, nested := range s.Blocks {
		if current := values[nested.Name]; current.Type().IsCollectionType() {
			blocks := current.AsValueSlice()
			for i := range blocks {
				blocks[i] = withoutReadOnly(nested.Schema, blocks[i], ignored)
			}
			values[nested.Name] = nested.Collect(blocks)
		}
	}
	return s.Object(values)
}
