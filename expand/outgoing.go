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
