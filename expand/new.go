package expand

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/topology"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// New creates a NodePool or Cluster and returns it as GKE then holds it. Get
// fetches the object. Send makes the create call and waits for its operation; it
// is given a copy of object into which [Create] has written.
//
// New refuses an object that exists already, and sets the resource's ID unless
// GKE refused the call, since after a lost answer the object may well exist. An
// error then taints the resource, so New outlasts outages until ctx ends. An
// object that ends in an error state is an error.
//
// A client that repeats a call gets a 409 for its own create. So after a refusal
// New looks again, and takes an object that now exists, as written, for its own.
func New[T any](ctx context.Context, table container.Table, d *schema.ResourceData, id string, object *T,
	get func() (*T, error), send func(*T) error,
) (*T, error) {
	if get == nil || send == nil {
		return nil, errors.New("expand.New needs both get and send")
	}
	if _, err := get(); err == nil {
		return nil, fmt.Errorf("%s already exists; import it to manage it", id)
	} else if !calls.NotFound(err) {
		return nil, err
	}
	sent := false
	err := retryOnCollision(func(unsure unsurePolicy) error {
		body := new(T)
		wire.ObjectOf(body).Set(wire.ObjectOf(object).Clone())
		if err := create(table, d, "", body, unsure); err != nil {
			return err
		}
		sent = true
		return send(body)
	})
	if !sent {
		return nil, err
	}
	if calls.Refused(err) {
		// The refusal may be of a poll, or of a repeat of the call by the caller's client.
		found, readErr := fetch(get)
		switch {
		case readErr == nil && isAsWritten(table, d, found):
			err = nil
		case readErr == nil, calls.NotFound(readErr), calls.Invalid(err), calls.Busy(err):
			return nil, err
		}
	}
	d.SetId(id)
	var held *T
	if err == nil {
		err = calls.Retry(ctx, calls.Transient, func() (err error) {
			if held, err = fetch(get); err == nil && wire.ObjectOf(held).Text("status") == "PROVISIONING" {
				err = fmt.Errorf("%s is still being created", id)
			}
			return err
		})
	}
	if err == nil {
		err = topology.Hold(wire.ObjectOf(held)).CheckHealth()
	}
	if err != nil {
		return nil, fmt.Errorf("%w\n\n%s may exist, so it is in the state, tainted, and the next apply will replace it. "+
			"If it turns out healthy, keep it with `terraform untaint`", err, id)
	}
	return held, nil
}

// Finish follows [New] for a cluster. GKE ignores a few values in a create
// request, such as additional pod ranges, and Finish sends the updates that set
// them. Get and send are as for [Update].
//
// The cluster works without them, so a failure is only a warning: read the
// cluster afterwards, and the next plan has what is missing.
func Finish[T any](ctx context.Context, table container.Table, d *schema.ResourceData, get func() (*T, error), send func(Request) error) diag.Diagnostics {
	c, err := open[T](table, d, "", true)
	switch {
	case err != nil:
		return diag.FromErr(err)
	case get == nil || send == nil:
		return diag.Errorf("expand.Finish needs both get and send")
	case c.table.Kind != topology.Cluster:
		return nil
	}
	u := newUpdater(ctx, get, send)
	u.in = c.reader.Written(c.table, "")
	for _, step := range u.in.Steps(u.in.Root()) {
		if step.Changed == nil {
			continue
		}
		held, err := u.current()
		if err == nil && held.Lacks(step) {
			err = u.step(step, true)
		}
		if err != nil {
			return diag.Diagnostics{{
				Severity: diag.Warning, Summary: "The cluster was created, but not all of its settings could be made",
				Detail: err.Error() + "\n\nThe next plan has the rest.",
			}}
		}
	}
	return nil
}

// isAsWritten reports whether an object that has only just appeared holds all that
// the user wrote. One that does not is someone else's.
func isAsWritten[T any](table container.Table, d *schema.ResourceData, object *T) bool {
	c, err := open[T](table, d, "", true)
	return err == nil && topology.Hold(wire.Restored(wire.ObjectOf(object))).Satisfies(c.reader.Written(c.table, "").Root())
}

func fetch[T any](get func() (*T, error)) (*T, error) {
	object, err := get()
	if err == nil && object == nil {
		err = errors.New("get returned neither an object nor an error")
	}
	return object, err
}
