package expand

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/sdk"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Update carries out the planned changes to a NodePool or Cluster, with one
// request for each block that has to change and none for the others.
//
// Get fetches the object. It is called again after each request, since a
// request is what GKE holds at that moment plus the planned changes. Send makes
// one call and waits for its operation, as [Request.Send] does. While GKE answers
// that the cluster is busy or the etag stale, and ctx lasts, Update pauses and
// builds the request anew, so that it does not undo whatever was in the way.
//
// Unless the table has container.KeepPools, Update creates and deletes inline
// pools. It never takes over a pool that exists already. It deletes only one that
// a node_pool block declared, and only once every planned pool works; any other
// leaves the state with a warning. A new pool's request has the table's rows
// alone: if the provider has attributes of its own there, send adds them with [Amend].
//
// On an error the state stays as it was, but for inline pools that were created,
// so the rest is planned again. Do not call ResourceData.Partial yourself then.
// Call Update in every update, not only when its blocks changed, and return
// its diagnostics: they include warnings about values that nobody wrote.
func Update[T any](ctx context.Context, table container.Table, d *schema.ResourceData, get func() (*T, error), send func(Request) error) diag.Diagnostics {
	return update(ctx, table, d, get, send, nil)
}

// update is Update for the named top-level blocks, or for all.
func update[T any](ctx context.Context, table container.Table, d *schema.ResourceData, get func() (*T, error), send func(Request) error,
	blocks []string,
) diag.Diagnostics {
	c, err := open[T](table, d, "", true)
	if err == nil && (get == nil || send == nil) {
		err = errors.New("expand.Update needs both get and send")
	}
	for _, name := range blocks {
		if err == nil && c.table.Top.Row.Index(name) < 0 {
			err = fmt.Errorf("%q: the table has no such top-level block", name)
		}
	}
	u := updater{ctx: ctx, send: send, get: func() (wire.Object, error) {
		object, err := fetch(get)
		return wire.ObjectOf(object), err
	}}
	if err == nil {
		u.in, u.trusted = c.reader.Planned(c.table, ""), c.reader.ViaProtocol()
		err = u.site(u.in.Root(), false, blocks)
	}
	if err != nil && d != nil {
		sdk.RollBack(d, u.created)
	}
	return append(u.warnings, diag.FromErr(err)...)
}

type updater struct {
	ctx     context.Context
	get     func() (wire.Object, error)
	send    func(Request) error
	in      *topology.Intent
	trusted bool

	// held is nil when it has to be fetched.
	held     *topology.Held
	warnings diag.Diagnostics
	created  []topology.Site
}

func (u *updater) current() (*topology.Held, error) {
	if u.held == nil {
		object, err := u.get()
		if err != nil {
			return nil, err
		}
		u.held = topology.Hold(wire.Restored(object))
	}
	return u.held, nil
}

// awaitCurrent fetches the object through an outage, for a step that must not be left half done.
func (u *updater) awaitCurrent() error {
	return calls.Retry(u.ctx, calls.Transient, func() error {
		_, err := u.current()
		return err
	})
}

// do sends the request that build makes from the current object, if it makes one.
func (u *updater) do(path string, build func(*topology.Held) (*Request, error)) error {
	return within(path, calls.Retry(u.ctx, calls.Busy, func() error {
		held, err := u.current()
		if err != nil {
			return err
		}
		r, err := build(held)
		if r == nil || err != nil {
			return err
		}
		r.Path, u.held = path, nil
		return u.send(*r)
	}))
}

// site updates the named children of a site, or all. A quiet site only shows a
// pool that is written elsewhere, so it gives no warnings.
func (u *updater) site(site topology.Site, quiet bool, only []string) error {
	for i, row := range site.Row.Fields {
		var err error
		switch section := site.Sections[i]; {
		case len(only) > 0 && !slices.Contains(only, row.Name):
		case section.ListsPools():
			err = u.pools(section)
		case section != nil && site.Planned.At(i).State == meaning.Known:
			err = u.site(site.Child(i), quiet || section.Role == topology.DefaultPool && u.in.WritesPools(), nil)
		case site.Routes[i].Call != nil && site.Group(i)[0] == i:
			err = u.rows(site, site.Group(i), quiet)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
