package driver

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

// walk visits every instance that the provider serves, after those that it
// refers to, and otherwise by address: that puts clusters before node pools.
func (w *Workspace) walk(p *Plan, visit func(tfconfig.Instance) (cty.Value, error)) error {
	e := &tfconfig.Evaluator{Module: p.module, Placeholder: w.Placeholder}
	values, started := map[string]cty.Value{}, map[string]bool{}
	// A failure stays one even where a reference to the resource got a placeholder.
	var failure error
	e.Resource = func(address string) (cty.Value, bool, error) {
		block := p.module.Resources[address]
		if v, done := values[address]; done || failure != nil || block == nil || w.Provider.Resources[block.Labels[0]] == nil {
			return v, done, failure
		}
		if started[address] {
			failure = tfconfig.Message{Where: block.DefRange, Text: address + " depends on itself"}
			return cty.NilVal, false, failure
		}
		started[address] = true
		instances, whole, err := e.Instances(block, w.Provider.Resources[block.Labels[0]])
		results := make([]cty.Value, len(instances))
		for i := 0; i < len(instances) && err == nil && failure == nil; i++ {
			if w.Prepare != nil {
				w.Prepare(&instances[i])
			}
			results[i], err = visit(instances[i])
		}
		if failure = cmp.Or(failure, err); failure != nil {
			return cty.NilVal, false, failure
		}
		values[address] = whole(results)
		return values[address], true, nil
	}
	var skipped []tfconfig.Message
	for _, address := range slices.Sorted(maps.Keys(p.module.Resources)) {
		if block := p.module.Resources[address]; w.Provider.Resources[block.Labels[0]] == nil {
			skipped = append(skipped, tfconfig.Message{Where: block.DefRange, Text: address, TopLevel: true})
		} else {
			_, _, _ = e.Resource(address) // its error is in failure
		}
	}
	for _, block := range p.module.Others {
		skipped = append(skipped, tfconfig.Message{Where: block.DefRange, Text: strings.Join(append([]string{block.Type}, block.Labels...), "."), TopLevel: true})
	}
	p.Skipped, p.Notes = slices.Concat(skipped, e.Skipped), e.Notes
	return failure
}
