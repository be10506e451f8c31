package expand

import (
	"github.com/gkeshim/gkeshim/internal/change"
	"github.com/gkeshim/gkeshim/internal/model"
)

// outgoing spells the merged value the way that GKE wants it in a request.
func (m merger) outgoing(n *model.Node, held, next model.Value, c change.Change) model.Value {
	omit := n.Omit == model.OmitUnchanged || n.Omit == model.OmitOnAutopilot && m.autopilot
	switch {
	case n.Mode == model.Output, omit && n.Same(held, next):
		return model.Value{}
	case next.State == model.Null && n.Clear != "" && held.State == model.Known:
		return model.Value{State: model.Known, Str: n.Clear}
	case next.State == model.Null:
		return next
	case n.Kind == model.Block:
		items := make([]model.Value, len(n.Fields))
		for i, f := range n.Fields {
			items[i] = m.outgoing(f, held.At(i), next.At(i), c.At(i))
		}
		return model.Group(items)
	case n.Kind == model.Map, n.Kind == model.Blocks:
		return m.withoutOwn(n, held, next, c)
	default:
		return next
	}
}

// withoutOwn drops GKE's own taints and labels, which it keeps anyway and may
// refuse. Where the hardware cannot tell, an entry is GKE's unless it is declared.
func (m merger) withoutOwn(n *model.Node, held, next model.Value, c change.Change) model.Value {
	helds, declared := n.Entries(held), n.Entries(c.Planned)
	if n.All == "" && c.Config.State != model.Unknown {
		declared = n.Entries(c.Config)
	}
	items := make([]model.Value, 0, len(next.Items))
	for _, entry := range next.Items {
		id := n.Identity(entry)
		gkes, judged := m.hardware.adds(id)
		if _, isDeclared := declared[id]; !judged {
			gkes = !isDeclared
		}
		if _, isHeld := helds[id]; !isHeld || !n.Owns(entry) || !gkes {
			items = append(items, entry)
		}
	}
	return model.Group(items)
}
