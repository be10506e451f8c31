package expand

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// rows updates the children of a site that go in one request.
func (u *updater) rows(site topology.Site, group []int, quiet bool) error {
	first := slices.IndexFunc(group, func(i int) bool { return site.Row.Fields[i].In(u.in.Where(site.Path)).Changed(site.At(i)) })
	warns := func(i int) bool { return site.Row.Fields[i].Any(func(r *meaning.Row) bool { return r.Warning != "" }) }
	if first < 0 && (quiet || !slices.ContainsFunc(group, warns)) {
		return nil
	}
	lead := group[max(first, 0)]
	path := meaning.Join(site.Path, site.Row.Fields[lead].Name)
	b := builder{site: site, group: group, changed: first >= 0}
	err := retryOnCollision(func(unsure unsurePolicy) error {
		return u.do(path, func(held *topology.Held) (*Request, error) {
			b.merger = merger{unsure: unsure, sendsDefaults: u.trusted}
			return b.request(held)
		})
	})
	u.warnings = append(u.warnings, b.warnings...)
	if len(b.risked) > 0 && !calls.Refused(err) {
		// A request whose outcome is unknown may yet take an entry that the restore found in place.
		if err = errors.Join(err, u.restore(site, b.riskedRow, b.risked)); err != nil {
			row := site.Row.Fields[b.riskedRow]
			return fmt.Errorf("%w; check that the pool still has %s %q, which looked like GKE's own", err, row.Name, row.Identity(b.risked[0]))
		}
	}
	return err
}

// restore puts back the entries that a request left out as GKE's own, if they
// are gone. That shows that they were a person's.
func (u *updater) restore(site topology.Site, i int, risked []meaning.Value) error {
	row := site.Row.Fields[i]
	site.Change = meaning.Change{Planned: site.Row.With(meaning.Value{}, []int{i}, meaning.Group(risked))}
	b := builder{merger: merger{unsure: sendUnsure}, site: site, group: []int{i}, changed: true}
	if err := u.awaitCurrent(); err != nil {
		return err
	}
	return u.do(meaning.Join(site.Path, row.Name), b.request)
}

// builder makes the request for some rows of a site from what GKE holds.
type builder struct {
	merger
	site    topology.Site
	group   []int
	changed bool

	warnings  diag.Diagnostics
	riskedRow int
}

// request returns nil if there is nothing to send.
func (b *builder) request(held *topology.Held) (*Request, error) {
	location, found := held.Locate(b.site)
	switch {
	case !found && b.changed && b.site.Role == topology.DefaultPool:
		return nil, topology.EditWithoutDefaultPool(b.site.Row.Name)
	case !found && b.changed:
		return nil, held.CheckPool(b.site.Pool)
	case !found:
		return nil, nil
	}
	current, err := location.Read()
	if err != nil {
		return nil, err
	}
	current = b.site.WithAliases(current)
	b.owner, b.warnings = location.Owner, nil
	values := map[int]meaning.Value{}
	for _, i := range b.group {
		row, risked := b.site.Row.Fields[i].In(location.Where), len(b.risked)
		b.warnings = append(b.warnings, warnings(row, current.At(i), b.site.At(i), meaning.Join(b.site.Path, row.Name))...)
		next, needed := b.merger.request(row, current.At(i), b.site.At(i))
		if !needed {
			continue
		}
		if next.State == meaning.Null && row.Type.Scalar() {
			next = row.Default // a request that leaves the field out would change nothing
		}
		if values[i] = next; len(b.risked) > risked {
			b.riskedRow = i
		}
	}
	if len(values) == 0 {
		return nil, nil
	}
	b.repeatUnchanged(values, current)
	// The rows are written into one copy, since several may be fields of one message in the request.
	body, message := new(wire.Body), location.Message.Clone()
	for i, v := range values {
		if err := location.Binding().PutChild(body, b.site.Routes[i], message, i, v); err != nil {
			return nil, err
		}
	}
	return newRequest(calls.Named(b.site.Routes[b.group[0]].Call.Name), location, body)
}

// repeatUnchanged adds to a request's values those that GKE would lose without them.
func (b *builder) repeatUnchanged(values map[int]meaning.Value, current meaning.Value) {
	rows := b.site.Row.Fields
	clears := slices.ContainsFunc(b.group, func(i int) bool {
		v, changes := values[i]
		return changes && rows[i].Request.LostIfOmitted && rows[i].IsUnset(v)
	})
	for _, i := range b.group {
		// A value with two names is repeated under one, since the other may be changing.
		wanted := rows[i].Request.LostIfOmitted || clears && !b.site.HasAlias(i)
		switch _, changes := values[i]; {
		case changes || !rows[i].IsSet(current.At(i)):
		case wanted:
			values[i] = current.At(i)
		case b.site.Routes[i].Path == wire.Spread:
			// GKE would choose these anew, as it does the image for another image type.
			values[i] = writtenChildren(rows[i], current.At(i), b.site.Config.At(i))
		}
	}
}

// writtenChildren returns what GKE holds for those children of a block that are written.
func writtenChildren(block *meaning.Row, held, config meaning.Value) meaning.Value {
	items := make([]meaning.Value, len(block.Fields))
	for i, row := range block.Fields {
		if row.IsSet(config.At(i)) {
			items[i] = held.At(i)
		}
	}
	return meaning.Group(items)
}

func newRequest(call *calls.Call, location topology.Location, body *wire.Body) (*Request, error) {
	if token := location.Subject.Text(call.Token.Held); token != "" {
		encoded, _ := json.Marshal(token) // a string always encodes
		body.Put(call.Token.Sent, encoded)
	}
	encoded, err := json.Marshal(body)
	return &Request{Call: Call(call.Name), Pool: location.Pool, Body: encoded}, err
}
