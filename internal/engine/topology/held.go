package topology

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
)

// Autopilot is the place of everything in an Autopilot cluster.
var Autopilot = &meaning.Place{Name: "Autopilot clusters", Flags: map[string]string{"enable_autopilot": "autopilot.enabled"}}

// Held is a pool or a cluster as GKE has it, or is about to be sent it.
type Held struct {
	object wire.Object
	pools  map[string]wire.Object
	// PoolNames has a cluster's pools in GKE's order.
	PoolNames []string
}

// Hold indexes a pool or a cluster.
func Hold(object wire.Object) *Held {
	h := &Held{object: object, pools: map[string]wire.Object{}}
	for _, pool := range h.PoolList().Elements() {
		if name := pool.Text("name"); !h.HasPool(name) {
			h.pools[name], h.PoolNames = pool, append(h.PoolNames, name)
		}
	}
	return h
}

// PoolList returns a cluster's list of pools. A pool has none.
func (h *Held) PoolList() wire.Object { return h.object.At("nodePools") }

// HasPool reports whether a cluster has the named pool.
func (h *Held) HasPool(name string) bool { return h.pools[name].Valid() }

// IsAutopilot reports whether the object is an Autopilot cluster.
func (h *Held) IsAutopilot() bool { return h.where()(Autopilot) }

// MadeByGKE reports whether node auto-provisioning manages the named pool.
func (h *Held) MadeByGKE(name string) bool {
	return h.pools[name].Has("autoscaling.autoprovisioned") || h.IsAutopilot()
}

// where tells the kind of pool or cluster from what GKE holds. It takes each flag from
// the first of the messages that has it, or else from the held object.
func (h *Held) where(messages ...wire.Object) meaning.Where {
	messages = append(messages, h.object)
	return func(p *meaning.Place) bool {
		return p.Holds(func(_, api string) (set, known bool) {
			for _, o := range messages {
				if flag := o.At(api); flag.Valid() && p.Value == meaning.FlagOff {
					return wire.MessageOf(o).Has(api) && !o.Has(api), true
				} else if flag.Valid() && p.Value != "" {
					return o.Text(api) == p.Value, o.Text(api) != ""
				} else if flag.Valid() {
					return o.Has(api) && (!flag.IsMessage() || !flag.Empty()), true
				}
			}
			return false, false
		})
	}
}

// Location is where a site is in what GKE holds.
type Location struct {
	// Subject is the pool or cluster that a request for the site addresses, and
	// Pool its name if it is a pool.
	Subject wire.Object
	Pool    string
	// Message has the site's rows. It may be nil.
	Message wire.Object
	Where   meaning.Where

	section *Section
}

// Locate finds a site. It fails if the site is in a pool that the cluster lacks.
func (h *Held) Locate(s Site) (Location, bool) {
	if s.InPool && !h.HasPool(s.Pool) {
		return Location{}, false
	} else if s.InPool {
		return h.LocateIn(h.pools[s.Pool], s), true
	}
	return h.LocateIn(h.object, s), true
}

// LocateIn finds a site in the given pool or cluster.
func (h *Held) LocateIn(subject wire.Object, s Site) Location {
	l := Location{Subject: subject, Message: subject.At(s.API), section: s.Section}
	l.Where = h.where(l.Message, subject)
	if !subject.At("nodePools").Valid() {
		l.Pool = subject.Text("name")
	}
	return l
}

// LocateCopy finds the cluster's own copy of a DefaultPool site. A new cluster
// takes the site there. In a reply, it shows whichever pool is first.
func (h *Held) LocateCopy(s Site) Location {
	s.API = s.Row.API
	return h.LocateIn(h.object, s)
}

// LocateNew finds a site in a pool or cluster that is about to be created.
func (h *Held) LocateNew(s Site) (Location, bool) {
	switch {
	case !h.PoolList().Valid():
		return h.LocateIn(h.object, s), true
	case s.Role == DefaultPool:
		return h.LocateCopy(s), true
	default:
		return h.Locate(s)
	}
}

// Binding returns the binding of the site's rows to its message. It is for a
// table that Resource.Bind has accepted.
func (l Location) Binding() *wire.Binding {
	b, _ := wire.Bind(l.section.Row, l.Message.Type())
	return b
}

// Read returns what GKE holds for the site's rows, without its sections. Where
// only one of two names for a value is in the reply, both get it.
func (l Location) Read() (meaning.Value, error) {
	v, err := l.Binding().ReadExcept(l.Message, l.section.IsSection)
	for _, a := range l.section.aliases {
		if row, target := v.Descend(a.row), v.Descend(a.target); row.State == meaning.Null && target.State == meaning.Known {
			v = l.section.Row.With(v, a.row, target)
		} else if row.State == meaning.Known && target.State == meaning.Null {
			v = l.section.Row.With(v, a.target, row)
		}
	}
	return v, err
}

// Satisfies reports whether GKE holds every value that is written at or below a new site.
func (h *Held) Satisfies(top Site) bool {
	for site := range top.All() {
		location, found := h.Locate(site)
		if !found {
			location, found = h.LocateNew(site)
		}
		if !found {
			return false
		}
		held, err := location.Read()
		if err != nil {
			return false
		}
		for i, row := range site.Rows(location.Where) {
			if contradicts(row, held.At(i), site.Planned.At(i)) {
				return false
			}
		}
	}
	return true
}

// Lacks reports whether GKE holds something other than what is planned for a row of a step.
func (h *Held) Lacks(step Step) bool {
	location, _ := h.Locate(step.Site)
	held, err := location.Read()
	return err == nil && slices.ContainsFunc(step.Changed, func(r Route) bool {
		return contradicts(r.Row.In(location.Where), held.Descend(r.Steps), step.Site.Planned.Descend(r.Steps))
	})
}

func contradicts(row *meaning.Row, held, written meaning.Value) bool {
	switch {
	case !row.IsSet(written), row.Request.InputOnly, row.Request.Unread, row.Ignores(written):
		return false
	case row.Type.Scalar():
		return !row.Same(held, written)
	case row.Type == meaning.Block:
		for i, f := range row.Fields {
			if contradicts(f, held.At(i), written.At(i)) {
				return true
			}
		}
		return false
	default:
		// GKE adds entries of its own, and fills in the ones that it is given.
		fits := func(held, entry meaning.Value) bool {
			if row.Type == meaning.Blocks {
				return row.SameEntry(held, row.ProposeFields(entry, held))
			}
			return held.Key == entry.Key && row.SameEntry(held, entry)
		}
		return slices.Contains(meaning.Match(held.Items, written.Without(row.Skipped).Items, fits), -1)
	}
}

// CheckHealth returns an error if the object, or a pool in it, is in an error state.
func (h *Held) CheckHealth() error {
	problems := []error{checkHealth(h.object)}
	for _, name := range h.PoolNames {
		problems = append(problems, checkHealth(h.pools[name]))
	}
	return errors.Join(problems...)
}

// CheckPool returns an error unless the named pool exists and works.
func (h *Held) CheckPool(name string) error {
	switch status := h.pools[name].Text("status"); {
	case !h.HasPool(name):
		return fmt.Errorf("the cluster has no node pool named %q", name)
	case status == "PROVISIONING", status == "STOPPING":
		return fmt.Errorf("node pool %q is %s", name, status)
	default:
		return checkHealth(h.pools[name])
	}
}

func checkHealth(o wire.Object) error {
	status := o.Text("status")
	if status != "ERROR" && status != "DEGRADED" && status != "RUNNING_WITH_ERROR" {
		return nil
	}
	reason := o.Text("statusMessage")
	for _, condition := range o.At("conditions").Elements() {
		if reason == "" {
			reason = condition.Text("message")
		}
	}
	return fmt.Errorf("%q is in the state %s", o.Text("name"), strings.TrimSuffix(status+": "+reason, ": "))
}
