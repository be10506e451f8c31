package reset

import (
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/model"
)

// appendWritten lists the written rows and blocks under a block, by paths such
// as "node_pool[workers].node_config.labels".
func appendWritten(paths []string, n *model.Node, config model.Value, path string) []string {
	for i, f := range n.Fields {
		v, at := config.At(i), model.Join(path, f.Name)
		switch {
		case !f.Says(v):
		case f.Pools():
			for j, entry := range v.Items {
				paths = appendWritten(paths, f, entry, entryPath(f, at, entry, j))
			}
		case f.Kind == model.Block:
			paths = appendWritten(append(paths, at), f, v, at)
		default:
			paths = append(paths, at)
		}
	}
	return paths
}

func entryPath(n *model.Node, path string, entry model.Value, position int) string {
	if n.Key == nil {
		return path + "[" + strconv.Itoa(position) + "]"
	}
	return path + "[" + n.Identity(entry) + "]"
}

// planner edits a proposed state so that what was written and is gone resets.
type planner struct {
	written   map[string]bool
	autopilot bool
	deferred  []string
}

func newPlanner(written []string, proposed cty.Value) *planner {
	p := &planner{
		written:   make(map[string]bool, len(written)),
		autopilot: model.Bool.FromCty(model.Descend(proposed, "enable_autopilot")).Bool,
	}
	for _, path := range written {
		p.written[path] = true
	}
	return p
}

func (p *planner) object(n *model.Node, config model.Value, prior, proposed cty.Value, path string) cty.Value {
	if !model.IsObject(prior) || !model.IsObject(proposed) || config.State == model.Unknown {
		return proposed
	}
	attributes := proposed.AsValueMap()
	for i, f := range n.Fields {
		current, ok := attributes[f.Name]
		displaced := f.Blank(config.At(i)) && n.Displaced(i, config)
		if ok && !displaced && config.At(i).State != model.Unknown && p.resettable(f) {
			attributes[f.Name] = p.attribute(f, config.At(i), prior.GetAttr(f.Name), current, model.Join(path, f.Name))
		}
	}
	return cty.ObjectVal(attributes)
}

// resettable leaves out what would replace the resource, and what GKE keeps or
// decides whatever is sent.
func (p *planner) resettable(n *model.Node) bool {
	switch {
	case n.Mode == model.Output, n.Mode == model.Required, n.ForceNew:
		return false
	case n.Route != "" && n.Kind.Scalar() && n.Mode == model.Computed:
		return n.Default.State == model.Known
	case n.Omit == model.OmitNever:
		return true
	default:
		return !p.autopilot && (n.Kind == model.Block || n.Default.State == model.Known)
	}
}

func (p *planner) attribute(n *model.Node, config model.Value, prior, proposed cty.Value, path string) cty.Value {
	switch {
	case n.Pools():
		return p.entries(n, config, prior, proposed, path)
	case !p.written[path]:
		return proposed
	case n.Kind == model.Block && n.Says(config):
		return single(p.object(n, config, model.Descend(prior, "0"), model.Descend(proposed, "0"), path), proposed)
	case n.Kind == model.Block && n.Mode == model.Computed:
		// The SDK takes an empty list for "keep", so plan the old block with its written rows reset.
		kept := model.Descend(prior, "0")
		return single(p.object(n, config, kept, kept, path), proposed)
	case n.Blank(config):
		return cleared(n, prior, proposed)
	default:
		return proposed
	}
}

func single(object, fallback cty.Value) cty.Value {
	if !model.IsObject(object) {
		return fallback
	}
	return cty.ListVal([]cty.Value{object})
}

func (p *planner) entries(n *model.Node, config model.Value, prior, proposed cty.Value, path string) cty.Value {
	if len(config.Items) == 0 || !proposed.IsKnown() || !proposed.Type().IsListType() {
		return proposed
	}
	priors, entries := n.FromCty(prior), proposed.AsValueSlice()
	for i, entry := range config.Items {
		at := entryPath(n, path, entry, i)
		if i < len(entries) && entryPath(n, path, priors.At(i), i) == at {
			entries[i] = p.object(n, entry, model.Descend(prior, strconv.Itoa(i)), entries[i], at)
			continue
		}
		// The pool moved, so the plan at this position is about its neighbour.
		for written := range p.written {
			if strings.HasPrefix(written, at+".") {
				p.deferred = append(p.deferred, written)
			}
		}
	}
	return cty.ListVal(entries)
}

// cleared returns what to plan for a removed row: its default, or unknown
// where GKE will choose.
func cleared(n *model.Node, prior, proposed cty.Value) cty.Value {
	t := proposed.Type()
	switch {
	case n.Fields != nil:
		return cty.ListValEmpty(t.ElementType())
	case n.Mode == model.Optional:
		return cty.NullVal(t)
	case n.Kind == model.Map:
		return cty.MapValEmpty(t.ElementType())
	case n.Default.State == model.Known:
		return n.Kind.ToCty(n.Default)
	case n.Blank(n.FromCty(prior)):
		return proposed
	default:
		return cty.UnknownVal(t)
	}
}
