package container

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/internal/model"
)

// suppress hides the diffs of a row whose planned value means what its state
// means. The SDK calls it for every key below the row, at plan and at apply.
func suppress(n, parent *model.Node) schema.SchemaDiffSuppressFunc {
	return func(key, before, after string, d *schema.ResourceData) bool {
		if d == nil || d.Id() == "" {
			return false
		}
		path, below := cutKey(n, key)
		v := newDiffView(d)
		if n.Shared {
			// The protocol leaves out an empty list of blocks, but a bridge may pass it.
			return path != "" && !v.raw && d.Get(path+".#") == 0
		}
		if path == "" || !v.ownerExisted(path) {
			return false
		}
		var prior, planned model.Value
		if n.Kind.Scalar() {
			if v.unknown(path) {
				return false
			}
			prior, planned = parseFlat(n, before), parseFlat(n, after)
		} else {
			prior, planned = v.values(n, path)
		}
		if n.Blank(planned) && n.OneOf != "" && v.displaced(n, parent, path) {
			return n.Blank(prior)
		}
		wanted := n.Propose(planned, prior)
		if n.Kind == model.Map && below != "%" {
			// GKE's own label stays out of a plan that changes the others.
			entries, priors := n.Entries(wanted), n.Entries(prior)
			return wanted.State == model.Known && entries[below].State == model.Known &&
				priors[below].State == model.Known && entries[below].Str == priors[below].Str
		}
		return n.Same(prior, wanted)
	}
}

// cutKey splits a flatmap key into the row's path and the rest. A block is
// recognised by what follows it, since a caller may mount it under any name.
func cutKey(n *model.Node, key string) (path, below string) {
	if n.Kind.Scalar() {
		return key, ""
	}
	steps := strings.Split(key, ".")
	for i := 0; i+1 < len(steps); i += 2 {
		rest := steps[i+1:]
		var found bool
		switch {
		case n.Kind == model.Map, n.Shared:
			found = steps[i] == n.Name
		case n.Kind == model.Strings:
			found = len(rest) == 1
		default:
			found = len(rest) == 1 || n.Index(rest[1]) >= 0
		}
		if found {
			return strings.Join(steps[:i+1], "."), strings.Join(rest, ".")
		}
	}
	return "", ""
}

// parseFlat reads a scalar as the SDK spells it in a diff.
func parseFlat(n *model.Node, text string) model.Value {
	v := model.Value{State: model.Known}
	var err error
	switch {
	case text == "":
		return model.Value{}
	case n.Kind == model.Bool:
		v.Bool, err = strconv.ParseBool(text)
	case n.Kind == model.Int:
		v.Int, err = strconv.ParseInt(text, 10, 64)
	case n.Kind == model.Float:
		v.Float, err = strconv.ParseFloat(text, 64)
	default:
		v.Str = text
	}
	if err != nil {
		return model.Value{State: model.Unknown}
	}
	return v
}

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
