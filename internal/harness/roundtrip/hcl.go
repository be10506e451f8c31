package roundtrip

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

var notInLabel = regexp.MustCompile(`[^\w-]+`)

// reference is an instance's address once its module and its key are part of its name.
func reference(instance tfconfig.Instance, attributes ...string) hcl.Traversal {
	label := strings.NewReplacer("module.", "", instance.Type+".", "").Replace(instance.Address())
	steps := hcl.Traversal{hcl.TraverseRoot{Name: instance.Type}}
	for _, name := range append([]string{strings.TrimRight(notInLabel.ReplaceAllString(label, "_"), "_")}, attributes...) {
		steps = append(steps, hcl.TraverseAttr{Name: name})
	}
	return steps
}

// asHCL writes evaluated resources as one file, without variables or modules.
func asHCL(instances map[string]tfconfig.Instance, schemas map[string]*tfconfig.Schema) []byte {
	file, clusters := hclwrite.NewEmptyFile(), map[string]tfconfig.Instance{}
	addresses := slices.Sorted(maps.Keys(instances))
	for _, address := range addresses {
		if instance := instances[address]; instance.Type == provider.ClusterType {
			// path.Base gives "." for a pool whose cluster was not known yet.
			clusters[asText(instance.Config.GetAttr("name"))], clusters["."] = instance, instance
		}
	}
	for _, address := range addresses {
		instance := instances[address]
		label, _ := reference(instance)[1].(hcl.TraverseAttr)
		body := file.Body().AppendNewBlock("resource", []string{instance.Type, label.Name}).Body()
		writeBlock(body, schemas[instance.Type], instance.Config)
		if instance.Type == provider.NodePoolType {
			// A reference makes Terraform create the cluster first, and replace the pool with it.
			written := asText(instance.Config.GetAttr("cluster"))
			if cluster, declared := clusters[path.Base(written)]; declared && path.Base(written) == written {
				body.SetAttributeTraversal("cluster", reference(cluster, "name"))
			} else if declared {
				body.SetAttributeTraversal("cluster", reference(cluster, "id"))
			}
		}
		if instance.Ignored != nil {
			body.AppendNewBlock("lifecycle", nil).Body().SetAttributeRaw("ignore_changes", ignoredTokens(instance.Ignored))
		}
		if instance.ImportID != "" {
			block := file.Body().AppendNewBlock("import", nil).Body()
			block.SetAttributeTraversal("to", reference(instance))
			block.SetAttributeValue("id", cty.StringVal(instance.ImportID))
		}
	}
	return hclwrite.Format(file.Bytes())
}

func writeBlock(body *hclwrite.Body, schema *tfconfig.Schema, v cty.Value) {
	for _, name := range slices.Sorted(maps.Keys(schema.Type.AttributeTypes())) {
		if value := v.GetAttr(name); schema.Attribute(name) != nil && !value.IsNull() && value.IsWhollyKnown() {
			body.SetAttributeValue(name, value)
		}
	}
	for _, nested := range slices.SortedFunc(slices.Values(schema.Blocks), func(a, b tfconfig.Nested) int { return strings.Compare(a.Name, b.Name) }) {
		blocks := []cty.Value{v.GetAttr(nested.Name)}
		if blocks[0].Type().IsCollectionType() {
			blocks = blocks[0].AsValueSlice()
		}
		for _, block := range blocks {
			if !block.IsNull() {
				writeBlock(body.AppendNewBlock(nested.Name, nil).Body(), nested.Schema, block)
			}
		}
	}
}

func ignoredTokens(paths []cty.Path) hclwrite.Tokens {
	var items []hclwrite.Tokens
	for _, path := range paths {
		if len(path) == 0 {
			return hclwrite.TokensForIdentifier("all")
		}
		var steps hcl.Traversal
		for _, step := range path {
			switch step := step.(type) {
			case cty.GetAttrStep:
				steps = append(steps, hcl.TraverseAttr{Name: step.Name})
			case cty.IndexStep:
				steps = append(steps, hcl.TraverseIndex{Key: step.Key})
			}
		}
		items = append(items, hclwrite.TokensForTraversal(steps)[1:]) // less the first dot
	}
	return hclwrite.TokensForTuple(items)
}
