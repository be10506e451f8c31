package expand

import (
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
)

// unsurePolicy says what to do with an entry that may be GKE's own. Leaving out
// a person's deletes it, while sending GKE's is only refused. So it is sent
// first, and left out once GKE has refused it. The zero policy sends all.
type unsurePolicy struct {
	// refused has the keys that GKE named, and "" if a refusal named none.
	refused []string
	// sent, if set, collects the keys of such entries, for a caller that cannot try again.
	sent *[]string
}

func (p unsurePolicy) sends(row *meaning.Row, entry meaning.Value, owner meaning.Owner) bool {
	if key, _, _ := strings.Cut(row.Identity(entry), ":"); owner == meaning.Unsure && p.sent != nil {
		*p.sent = append(*p.sent, key)
	}
	refused := func(key string) bool { return key == "" || strings.HasPrefix(row.Identity(entry)+":", key+":") }
	return owner == meaning.User || owner == meaning.Unsure && !slices.ContainsFunc(p.refused, refused)
}

func retryOnCollision(attempt func(unsurePolicy) error) error {
	for p := (unsurePolicy{}); ; {
		err := attempt(p)
		key, collides := topology.Collides(err)
		if !collides || slices.Contains(p.refused, key) {
			return err
		}
		p.refused = append(p.refused, key)
	}
}

// hasOwners reports whether GKE's entries must stay out of requests for a row.
// Those that it adds to a list of strings, such as scopes, it takes back gladly.
func hasOwners(row *meaning.Row) bool { return row.HasOwned() && row.Type != meaning.Strings }

// withoutGKEs drops the entries that are surely GKE's, which no request can change.
func (m *merger) withoutGKEs(row *meaning.Row, held, v meaning.Value) meaning.Value {
	helds := row.ByIdentity(held)
	return v.Without(func(entry meaning.Value) bool {
		_, isHeld := helds[row.Identity(entry)]
		return isHeld && m.owner(row, entry) == meaning.GKE
	})
}

// entriesToSend drops the entries that GKE keeps anyway and may refuse.
func (m *merger) entriesToSend(row *meaning.Row, held, next meaning.Value, c meaning.Change) meaning.Value {
	helds, declared := row.ByIdentity(held), row.ByIdentity(c.Planned)
	if c.Config.State != meaning.Unknown {
		declared = row.ByIdentity(c.Config)
	}
	return next.Without(func(entry meaning.Value) bool {
		id, owner := row.Identity(entry), m.owner(row, entry)
		_, isHeld := helds[id]
		// Where the row stands for every entry, one that it does not declare is no person's.
		if _, isDeclared := declared[id]; owner == meaning.Unsure && !isDeclared && row.Entries.AllIn == "" {
			owner = meaning.GKE
		}
		return isHeld && !m.unsure.sends(row, entry, owner)
	})
}
