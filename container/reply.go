package container

import (
	"errors"
	"net/http"

	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Transport wraps base, or http.DefaultTransport if base is nil, so that
// clusters and node pools fetched through it remember which zeros the reply
// held, and which fields the client is too old for. Calls on the generated
// client stay as they are.
//
// It adds one header to successful JSON replies to those reads, and lets
// expand.Request.Send send the fields that the client would drop. It works on
// either side of an authenticating transport.
func Transport(base http.RoundTripper) http.RoundTripper { return wire.Transport{Base: base} }

// Decode is json.Unmarshal for a struct of the GKE client that remembers which
// zeros the document held. Use it for JSON that did not come through [Transport].
//
// Give it the bytes that GKE sent. Those that json.Marshal makes of a struct
// which the client decoded have lost their zeros, so a false would read as absent.
func Decode[T any](document []byte, into *T) error {
	return wire.Decode(document, wire.ObjectOf(into))
}

// Restore hands what [Transport] noted about a reply down to every struct in
// it. Call it before taking a part out of a reply, such as a pool out of a
// list or the kubelet configuration out of a pool. [Fetch] does so itself, and
// functions that get the whole reply need no such call.
func Restore[T any](reply *T) error {
	if !wire.Restore(wire.ObjectOf(reply)) {
		return errors.New("the reply did not come through container.Transport or container.Decode")
	}
	return nil
}
