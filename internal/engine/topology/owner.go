package topology

import (
	"net/http"
	"regexp"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Owner says whose an entry of a row is. Create, update, import and state all ask here.
func (l Location) Owner(row *meaning.Row, entry meaning.Value) meaning.Owner {
	listed := row.MayBeOwned(entry)
	switch {
	case row.Hooks.Owner != nil && row.Type == meaning.Blocks:
		return row.Hooks.Owner(entry.At(row.Key[0]).Str, entry.At(row.Index("value")).Str, listed, wire.MessageOf(l.Message, l.Subject))
	case row.Hooks.Owner != nil:
		return row.Hooks.Owner(row.Identity(entry), entry.Str, listed, wire.MessageOf(l.Message, l.Subject))
	case listed:
		return meaning.Unsure
	default:
		return meaning.User
	}
}

var (
	collision    = regexp.MustCompile(`(?i)more than one taint|managed by GKE|goog-gke`)
	collidingKey = regexp.MustCompile(`with key \\?"?([\w./-]*\w)`)
)

// Collides reports whether GKE refused a request for holding one of its own
// entries, and gives that entry's key if GKE did.
func Collides(err error) (key string, collides bool) {
	code, text := calls.Status(err)
	if m := collidingKey.FindStringSubmatch(text); m != nil {
		key = m[1]
	}
	return key, code == http.StatusBadRequest && collision.MatchString(text)
}
