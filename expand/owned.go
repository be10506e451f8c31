package expand

import (
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// unsurePolicy says what to do with a declared entry that may be GKE's own.
// Leaving out a person's deletes it, while sending GKE's is only refused. So it
// is sent first, and left out if GKE refuses.
type unsurePolicy bool

const (
	sendUnsure unsurePolicy = true
	omitUnsure unsurePolicy = false
)

func (p unsurePolicy) sends(owner topology.Owner, declared bool) bool {
	return owner == topology.User || owner == topology.Unsure && declared && p == sendUnsure
}

func retryOnCollision(attempt func(unsurePolicy) error) error {
	err := attempt(sendUnsure)
	if topology.Collides(err) {
		return attempt(omitUnsure)
	}
	return err
}

// hasOwners reports whether GKE's entries must stay out of requests for a row.
// Those that it adds to a list of strings, such as scopes, it takes back gladly.
func hasOwners(row *meaning.Row) bool { return row.HasOwned() && row.Type != meaning.Strings }

// withoutGKEs drops the entries that are surely GKE's, which no request can change.
func (m *merger) withoutGKEs(row *meaning.Row, held, v meaning.Value) meaning.Value {
	helds := row.ByIdentity(held)
	return v.Without(func(entry meaning.Value) bool {
		_, isHeld := helds[row.Identity(entry)]
		return isHeld && m.owner(row, entry) == topology.GKE
	})
}

// entriesToSend drops the entries that GKE keeps anyway and may refuse, and
// notes the ones that could be a person's after all.
func (m *merger) entriesToSend(row *meaning.Row, held, next meaning.Value, c meaning.Change) meaning.Value {
	helds, declared := row.ByIdentity(held), row.ByIdentity(c.Planned)
	if row.Entries.AllIn == "" && c.Config.State != meaning.Unknown {
		declared = row.ByIdentity(c.Config)
	}
	return next.Without(func(entry meaning.Value) bool {
		id, owner := row.Identity(entry), m.owner(row, entry)
		_, isHeld := helds[id]
		_, isDeclared := declared[id]
		omit := isHeld && !m.unsure.sends(owner, isDeclared)
		if omit && owner == topology.Unsure && row.Entries.AllIn != "" {
			m.risked = append(m.risked, entry)
		}
		return omit
	})
}
