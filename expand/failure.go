package expand

import (
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/model"
)

// rollBack keeps the SDK from saving the planned values as if they had been
// applied. Inline pools that were created do go into the state, or nothing
// would ever delete them.
func rollBack(d *schema.ResourceData, created map[string][]any) {
	before, _ := d.GetChange("")
	attributes, ok := before.(map[string]any)
	if len(created) == 0 || !ok {
		d.Partial(true)
		return
	}
	var err error
	for name, value := range attributes {
		if list, ok := value.([]any); ok {
			value = slices.Concat(list, created[name])
		}
		err = errors.Join(err, d.Set(name, value))
	}
	d.Partial(err != nil)
}

// stub returns enough of a new pool's state for the next plan: its name, and
// what would otherwise seem to need a replacement. The next read adds the rest.
func stub(n *model.Node, written model.Value) map[string]any {
	attributes := map[string]any{}
	for i, f := range n.Fields {
		switch v := written.At(i); {
		case v.State != model.Known:
		case f.Shared && f.Kind == model.Block:
			attributes[f.Name] = []any{stub(f, v)}
		case f.Shared, f.ForceNew:
			attributes[f.Name] = f.Kind.ToSDK(v)
		}
	}
	return attributes
}
