package container

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/model"
)

// diffView answers questions about the diff in progress: from the raw values
// where the protocol supplied them, and from ResourceData under a bridge.
type diffView struct {
	d   *schema.ResourceData
	raw bool
}

func newDiffView(d *schema.ResourceData) diffView {
	// A bridge that sets no raw state may pass the old state as the raw plan.
	return diffView{d, model.IsObject(d.GetRawState()) && model.IsObject(d.GetRawPlan())}
}

// ownerExisted reports whether the block around path was there before. Inside
// a new block the plan shows everything that was written.
func (v diffView) ownerExisted(path string) bool {
	end := strings.LastIndexByte(path, '.')
	if end < 0 {
		return true
	}
	if v.raw {
		return model.IsObject(model.Descend(v.d.GetRawState(), path[:end]))
	}
	dot := strings.LastIndexByte(path[:end], '.')
	before, _ := v.d.GetChange(path[:dot+1] + "#")
	count, _ := before.(int)
	index, _ := strconv.Atoi(path[dot+1 : end])
	return index < count
}

// unknown reports whether a scalar's value comes later. The SDK passes it as zero.
func (v diffView) unknown(path string) bool {
	raw := v.d.GetRawConfig()
	if v.raw {
		raw = v.d.GetRawPlan()
	}
	value := model.Descend(raw, path)
	return !value.IsKnown() && (v.raw || value.Type().IsPrimitiveType())
}

// undecided stands for the plan of a block that stays: its children's own
// functions judge their diffs, so there is no need to read it.
var undecided = model.Value{State: model.Unknown}

func (v diffView) values(n *model.Node, path string) (prior, planned model.Value) {
	if v.raw {
		before, after := model.Descend(v.d.GetRawState(), path), model.Descend(v.d.GetRawPlan(), path)
		if n.Kind == model.Block && model.IsObject(model.Descend(before, "0")) && model.IsObject(model.Descend(after, "0")) {
			return model.Value{}, undecided
		}
		return n.FromCty(before), n.FromCty(after)
	}
	before, after := v.d.GetChange(path)
	prior = n.FromSDK(before)
	switch {
	case reflect.DeepEqual(before, after), n.Blank(n.FromSDK(after)):
		// There is a diff, yet the state shows through or nothing does: the row is not written.
		return prior, model.Value{}
	case n.Kind == model.Block && prior.State == model.Known:
		return prior, undecided
	default:
		return prior, v.withoutFilledZeros(n, n.FromSDK(after), path)
	}
}

func (v diffView) withoutFilledZeros(n *model.Node, value model.Value, path string) model.Value {
	if n.Kind == model.Block {
		for i := range value.Items {
			value.Items[i] = v.withoutFilledZeros(n.Fields[i], value.Items[i], path+".0."+n.Fields[i].Name)
		}
	} else if n.Kind.Scalar() && value.Zero() {
		if _, written := v.d.GetOkExists(path); !written { //nolint:staticcheck // Nothing else tells false from unset here.
			return model.Value{}
		}
	}
	return value
}

// displaced reports whether another member of the row's one-of is planned.
func (v diffView) displaced(n, parent *model.Node, path string) bool {
	if parent == nil {
		return false
	}
	prefix := strings.TrimSuffix(path, n.Name)
	siblings := make([]model.Value, len(parent.Fields))
	for i, f := range parent.Fields {
		switch {
		case f.OneOf != n.OneOf:
		case v.raw:
			siblings[i] = f.FromCty(model.Descend(v.d.GetRawPlan(), prefix+f.Name))
		default:
			siblings[i] = f.FromSDK(v.d.Get(prefix + f.Name))
		}
	}
	return parent.Displaced(parent.Index(n.Name), model.Group(siblings))
}
