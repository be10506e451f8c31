package expand

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// maxRounds bounds how often a row can ask for its request again.
const maxRounds = 4

// step sends the request of one step, if GKE is not there already.
func (u *updater) step(step topology.Step, quiet bool) error {
	warns := func(r topology.Route) bool { return r.Row.Any(func(f *meaning.Row) bool { return f.Warning != "" }) }
	if step.Changed == nil && (quiet || !slices.ContainsFunc(step.Routes, warns)) {
		return nil
	}
	b, path := builder{Step: step, planned: u.in.Where(step.Site.Path)}, slices.Concat(step.Changed, step.Routes)[0].Path(step.Site)
	if !quiet {
		defer func() { u.warnings = append(u.warnings, sdk.Warnings(b.notices...)...) }()
	}
	for range maxRounds {
		err := retryOnCollision(func(unsure unsurePolicy) error {
			return u.do(path, func(held *topology.Held) (*Request, error) {
				b.merger, b.again = merger{unsure: unsure, sendsDefaults: u.in.Trusted}, false
				return b.request(held)
			})
		})
		if err == nil && !b.again && step.LeavesToGKE() {
			u.warnOfKept(step)
		}
		if err != nil || !b.again {
			return err
		}
	}
	return within(path, fmt.Errorf("GKE took %d requests, and still does not hold the planned value", maxRounds))
}

// warnOfKept looks at what GKE made of a reset that named no value. If that read fails, the next one reports it.
func (u *updater) warnOfKept(step topology.Step) {
	if held, err := u.current(); err == nil {
		u.warnings = append(u.warnings, sdk.Warnings(held.KeptNotices(step)...)...)
	}
}

// builder makes the request of a step from what GKE holds.
type builder struct {
	merger
	topology.Step
	// planned tells the kind of pool or cluster from the plan.
	planned meaning.Where

	notices []topology.Notice
	// again means that the request does only a part of the change.
	again bool
}

// request returns nil if there is nothing to send.
func (b *builder) request(held *topology.Held) (*Request, error) {
	location, found := held.Locate(b.Site)
	switch {
	case !found && b.Changed != nil && b.Site.Role == topology.DefaultPool:
		return nil, topology.EditWithoutDefaultPool(b.Site.Row.Name)
	case !found && b.Changed != nil:
		return nil, held.CheckPool(b.Site.Pool)
	case !found:
		return nil, nil
	}
	before, err := location.Read()
	if err != nil {
		return nil, err
	}
	current := b.Site.WithAliases(before)
	b.owner, b.notices = location.Owner, nil
	var sent []topology.Route
	// The rows are written into one copy, since several may be fields of one message in the request.
	body, draft := new(wire.Body), location.Message.Clone()
	for _, route := range b.Routes {
		row, c := route.Row.In(b.where(location)), b.Site.Descend(route.Steps)
		b.notices = append(b.notices, topology.ValueNotices(row, current.Descend(route.Steps), c, route.Path(b.Site))...)
		next, needed := b.merger.request(row, before.Descend(route.Steps), current.Descend(route.Steps), c)
		if next.State == meaning.Null && row.Type.Scalar() {
			// A request that leaves the field out changes nothing, which is all that GKE can be asked to choose.
			next, needed = row.Default, needed && c.Planned.State != meaning.Unknown
		}
		if !needed {
			continue
		}
		if err := location.Binding().Put(body, route.Wire(), draft, route.Steps, next); err != nil {
			return nil, err
		}
		sent = append(sent, route)
	}
	if sent == nil {
		return nil, nil
	}
	if left, err := b.adjust(body, sent, location); !left {
		return nil, err
	}
	return newRequest(sent[0].Call, location, body)
}

// where goes by what GKE holds, but for a switch that the request itself may turn back on.
// What depends on that switch has to go in the same request.
func (b *builder) where(location topology.Location) meaning.Where {
	return func(p *meaning.Place) bool {
		return location.Where(p) && (p.Value != meaning.FlagOff || b.planned(p))
	}
}

// adjust runs the functions of the rows in a request, and of the blocks around
// them. It reports whether they left anything to send.
func (b *builder) adjust(body *wire.Body, sent []topology.Route, location topology.Location) (left bool, err error) {
	var hooked []*meaning.Row
	note := func(row *meaning.Row) bool {
		if row.Hooks.Update != nil && !slices.Contains(hooked, row) {
			hooked = append(hooked, row)
		}
		return false
	}
	for _, route := range sent {
		row := b.Site.Row
		for _, i := range route.Steps {
			row = row.Fields[i]
			note(row)
		}
		row.Any(note)
	}
	if hooked == nil {
		return true, nil
	}
	config := meaning.Scope{Row: b.Site.Row.In(location.Where), Config: b.Site.Config, Prior: b.Site.Prior, Where: location.Where}
	return body.Edit(&sent[0].Call.Method, location.Subject, func(request meaning.Message) {
		for _, row := range hooked {
			row.Hooks.Update(meaning.Outgoing{Request: request, Held: wire.MessageOf(location.Subject), Config: config, Again: func() { b.again = true }})
		}
	})
}

// newRequest adds to a body what its call demands, whichever rows are in it.
func newRequest(call *calls.Call, location topology.Location, body *wire.Body) (*Request, error) {
	held := wire.MessageOf(location.Subject)
	for _, c := range call.Companions {
		if slices.ContainsFunc(c.Beside, body.Has) && !body.Has(c.Sent) && held.Has(c.Held) {
			body.Put(c.Sent, held.JSON(c.Held))
		}
	}
	token := held.Text(call.Token.Held)
	if token != "" {
		body.Put(call.Token.Sent, held.JSON(call.Token.Held))
	}
	encoded, err := json.Marshal(body)
	return &Request{Call: Call(call.Name), Pool: location.Pool, Body: encoded, token: token}, err
}
