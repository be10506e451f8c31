package expand

import "github.com/gkeshim/gkeshim/internal/engine/meaning"

// outgoing spells a merged value the way that GKE wants it in a request.
func (m *merger) outgoing(row *meaning.Row, held, next meaning.Value, c meaning.Change) meaning.Value {
	cleared := next.State == meaning.Null && row.Clear != "" && held.State == meaning.Known
	switch {
	case row.Mode == meaning.Output, row.Request.InputOnly, row.Request.OmitUnchanged && row.Same(held, next):
		return meaning.Value{}
	case next.State == meaning.Null && !cleared:
		return next
	case row.Type == meaning.Block:
		items := make([]meaning.Value, len(row.Fields))
		for i, f := range row.Fields {
			items[i] = m.outgoing(f, held.At(i), next.At(i), c.At(i))
		}
		return meaning.Group(items)
	case cleared:
		return meaning.Text(row.Clear)
	case hasOwners(row):
		return m.entriesToSend(row, held, next, c)
	default:
		return next
	}
}

// withoutMeaningless drops the held values that a change leaves without meaning,
// such as the generation of a script that is no longer used.
func withoutMeaningless(row *meaning.Row, before, next meaning.Value, c meaning.Change) meaning.Value {
	if row.Type != meaning.Block || next.State != meaning.Known {
		return next
	}
	items := make([]meaning.Value, len(row.Fields))
	for i, f := range row.Fields {
		if child := c.At(i); !row.RuledOut(i, before, next) || f.IsSet(child.Config) || f.Changed(child) {
			items[i] = withoutMeaningless(f, before.At(i), next.At(i), child)
		}
	}
	return meaning.Group(items)
}
