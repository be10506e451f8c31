package container

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/model"
)

// validateValue checks a scalar, an entry of a list, or a map. The SDK calls
// it for known values only.
func validateValue(n *model.Node) schema.SchemaValidateDiagFunc {
	if n.Mode == model.Output || n.Allowed() == "" {
		return nil
	}
	return func(raw any, path cty.Path) diag.Diagnostics {
		var diags diag.Diagnostics
		refuse := func(subject, value, allowed string) {
			diags = append(diags, diag.Diagnostic{
				Severity: diag.Error, Summary: "Invalid " + n.Name, AttributePath: path,
				Detail: fmt.Sprintf("%s is %s; it must be %s.", subject, value, allowed),
			})
		}
		v := n.FromSDK(raw)
		if n.Kind != model.Map {
			if (n.Kind == model.Strings || !n.Blank(v)) && !n.Check.Allows(n.Kind, v) {
				refuse(dotted(path), n.Format(v), n.Allowed())
			}
			return diags
		}
		for _, entry := range v.Items {
			if keys := n.Check.Keys; keys != nil && !keys.Allows(model.String, model.Text(entry.Key)) {
				refuse("A key of "+dotted(path), strconv.Quote(entry.Key), keys.Allowed)
			}
			if !n.Check.Allows(model.String, entry) {
				refuse(fmt.Sprintf("%s[%q]", dotted(path), entry.Key), strconv.Quote(entry.Str), n.Allowed())
			}
		}
		return diags
	}
}

func dotted(path cty.Path) string {
	var text string
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			text = model.Join(text, step.Name)
		case cty.IndexStep:
			if index := model.Int.FromCty(step.Key); index.State == model.Known {
				text = model.Join(text, strconv.FormatInt(index.Int, 10))
			}
		}
	}
	return text
}

func ctyPath(text string) cty.Path {
	var path cty.Path
	for step := range strings.SplitSeq(text, ".") {
		if index, err := strconv.Atoi(step); err == nil {
			path = path.IndexInt(index)
		} else {
			path = path.GetAttr(step)
		}
	}
	return path
}
