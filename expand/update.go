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
// request for each block that has to change and none for the others. A setting
// goes on after what it needs, and off before it.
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
	u := newUpdater(ctx, get, send)
	if err == nil {
		u.in = c.reader.Planned(c.table, "")
		err = checkInPlace(u.in)
	}
	if err == nil && !u.in.Warned {
		u.warnings = sdk.Warnings(u.in.AssumedNotices()...)
	}
	if err == nil {
		err = u.site(u.in.Root(), u.in.Warned, blocks)
	}
	if d != nil {
		err = u.record(d, len(blocks) == 0, err)
	}
	return append(u.warnings, diag.FromErr(err)...)
}

// checkInPlace refuses an update that the table's part of the plan would have made a replacement.
func checkInPlace(in *topology.Intent) error {
	if in.Warned || !in.Trusted || !in.Config.WhollyKnown() {
		return nil // the wrapper has made the plan, or a bridge's values cannot tell
	}
	if paths := in.Replacements(in.Root()); len(paths) > 0 {
		return fmt.Errorf("no request can change %s, yet the plan was to update it: the provider must set CustomizeDiff before Install", paths[0])
	}
	return nil
}

type updater struct {
	ctx  context.Context
	get  func() (wire.Object, error)
	send func(Request) error
	in   *topology.Intent

	// held is nil when it has to be fetched.
	held     *topology.Held
	warnings diag.Diagnostics
	created  []topology.Site
}

func newUpdater[T any](ctx context.Context, get func() (*T, error), send func(Request) error) *updater {
	return &updater{ctx: ctx, send: send, get: func() (wire.Object, error) {
		object, err := fetch(get)
		return wire.ObjectOf(object), err
	}}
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

// errStale marks the refusal of a request whose token has changed since it was read.
var errStale = errors.New("it was changed by someone else meanwhile")

// do sends the request that build makes from the current object, if it makes one.
func (u *updater) do(path string, build func(*topology.Held) (*Request, error)) error {
	current := func() (*Request, error) {
		held, err := u.current()
		if err != nil {
			return nil, err
		}
		return build(held)
	}
	again := func(err error) bool { return calls.Busy(err) || errors.Is(err, errStale) }
	return within(path, calls.Retry(u.ctx, again, func() error {
		r, err := current()
		if r == nil || err != nil {
			return err
		}
		r.Path, u.held = path, nil
		// GKE refuses a setter's stale token like any mistake, so only a new read can tell.
		if err = u.send(*r); r.token != "" && calls.Invalid(err) {
			if anew, readErr := current(); readErr == nil && (anew == nil || anew.token != r.token) {
				return fmt.Errorf("%w: %w", errStale, err)
			}
		}
		return err
	}))
}

// site updates the named children of a pool or cluster, or all: its own rows
// first, since a pool's version may need the control plane's. A quiet site only
// shows a pool that is written elsewhere, so it gives no warnings.
func (u *updater) site(site topology.Site, quiet bool, only []string) error {
	for _, step := range u.in.Steps(site) {
		if len(only) > 0 && !step.Within(only) {
			continue
		}
		if err := u.step(step, quiet); err != nil {
			return err
		}
	}
	for i, section := range site.Sections {
		var err error
		switch {
		case section == nil, len(only) > 0 && !slices.Contains(only, section.Row.Name):
		case section.ListsPools():
			err = u.pools(section)
		case section.Role == topology.DefaultPool && site.Planned.At(i).State == meaning.Known:
			err = u.site(site.Child(i), quiet || u.in.WritesPools(), nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
