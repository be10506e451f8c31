package container

import (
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
			entry, stays := n.Entries(wanted)[below]
			was, existed := n.Entries(prior)[below]
			return stays && existed && entry.State == model.Known && n.SameEntry(was, entry)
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
