package topology

import (
	"fmt"
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Notice is a warning for the user.
type Notice struct{ Summary, Detail string }

// Notices says what a plan's diff does not show, even if it is empty.
func (in *Intent) Notices() []Notice {
	notices := in.poolNotices()
	if in.ignoredNodeConfig {
		notices = append(notices, Notice{"The cluster's node_config has no effect", fmt.Sprintf("It stands for the pool named %q, which this cluster "+
			"no longer has or leaves to Autopilot, so nothing in it is planned or sent. Remove the block, or put it under ignore_changes.", DefaultPoolName)})
	}
	notices = append(notices, in.collectNotices(func(row *meaning.Row, c meaning.Change, id string) []Notice {
		return ValueNotices(row, c.Prior, c, id)
	})...)
	return append(notices, in.AssumedNotices()...)
}

// collectNotices asks about each row of the pools and the cluster that exist.
func (in *Intent) collectNotices(about func(row *meaning.Row, c meaning.Change, id string) []Notice) (notices []Notice) {
	for site := range in.Root().All() {
		// A block that only shows a pool which is written elsewhere says nothing.
		isMirror := site.Role == DefaultPool && (in.WritesPools() && site.Config.State == meaning.Null || in.DefaultPoolGone()) ||
			site.InPool && site.Role != DefaultPool && !in.WritesPools()
		if isMirror || site.Prior.State != meaning.Known {
			continue
		}
		for i, row := range site.Rows(in.Where(site.Path)) {
			notices = append(notices, about(row, site.At(i), meaning.Join(site.ID, row.Name))...)
		}
	}
	return notices
}

// AssumedNotices points out the written zeros that rest on an older state alone, and are not about to be sent.
func (in *Intent) AssumedNotices() []Notice {
	if len(in.Record.Assumed) == 0 {
		return nil
	}
	return in.collectNotices(func(row *meaning.Row, c meaning.Change, id string) []Notice { return in.assumed(row, c, id, false) })
}

func (in *Intent) assumed(row *meaning.Row, c meaning.Change, id string, carried bool) (notices []Notice) {
	carried = isSent(row, c, carried)
	for i, f := range row.Fields {
		if row.Type == meaning.Block {
			notices = append(notices, in.assumed(f, c.At(i), meaning.Join(id, f.Name), carried)...)
		}
	}
	if !in.Record.Assumed[id] || carried || !row.IsSet(c.Config) || !c.Config.Zero() {
		return notices
	}
	return append(notices, Notice{
		fmt.Sprintf("%s = %s is written, and GKE does not report it", row.Name, row.Format(c.Config)),
		id + " is no change, since the state of the earlier provider had this value, but it may never have been sent. " +
			"It is sent with the next change to its block. To have it planned now, run `terraform state rm` on the resource and import it again. " +
			"If GKE's default will do, remove it.",
	})
}

// ValueNotices points out the hazardous values that GKE holds though nobody wrote them, the
// written ones that it does not take here, and the guards that stay though they are no longer written.
func ValueNotices(row *meaning.Row, held meaning.Value, c meaning.Change, id string) (notices []Notice) {
	if held.State != meaning.Known && c.Config.State != meaning.Known {
		return nil
	}
	for i, f := range row.Fields {
		if row.Type == meaning.Block {
			notices = append(notices, ValueNotices(f, held.At(i), c.At(i), meaning.Join(id, f.Name))...)
		}
	}
	switch {
	case held.State != meaning.Known && row.Type == meaning.Block && row.Ignores(c.Config):
		summary := fmt.Sprintf("%s has no effect on %s", row.Name, row.Variant.Place.Name)
		notices = append(notices, Notice{summary, id + " stays absent, whatever is written. Remove it."})
	case held.State != meaning.Known:
	case row.Variant.Settable != meaning.Always && row.Type.Scalar() && row.IsSet(c.Config) && row.Ignores(c.Config) && !row.Same(held, c.Config):
		summary := fmt.Sprintf("%s = %s has no effect on %s", row.Name, row.Format(c.Config), row.Variant.Place.Name)
		notices = append(notices, Notice{summary, fmt.Sprintf("%s stays %s, whatever is written. Remove it.", id, row.Format(held))})
	case row.Warning == "" && row.Removal.Guard == "", !row.Blank(c.Config), row.Changed(c):
	case row.Warning != "" && !row.IsDefault(held):
		summary := fmt.Sprintf("GKE holds %s = %s, which is not in the configuration", row.Name, row.Format(held))
		notices = append(notices, Notice{summary, id + ": " + row.Warning})
	case row.Removal.Guard != "" && c.Prior.Claim == meaning.Pinned && guards(row, held):
		detail := fmt.Sprintf("%s guards something, so leaving it out does not undo it. To lift the guard, write %s.", id, row.Removal.Guard)
		notices = append(notices, Notice{row.Name + " is no longer written, and stays as it is", detail})
	}
	return notices
}

// LeavesToGKE reports whether a step may reset a row without naming its default.
func (s Step) LeavesToGKE() bool {
	return slices.ContainsFunc(s.Changed, func(r Route) bool {
		c := s.Site.Descend(r.Steps)
		return keptNotices(r.Row, c.Prior, c, r.Name) != nil
	})
}

// KeptNotices points out the values that are still there after such a reset. Nothing tells whether GKE kept or chose one.
func (h *Held) KeptNotices(step Step) (notices []Notice) {
	location, found := h.Locate(step.Site)
	if !found {
		return nil
	}
	held, _ := location.Read() // the read of the state reports it
	for _, r := range step.Changed {
		notices = append(notices, keptNotices(r.Row, held.Descend(r.Steps), step.Site.Descend(r.Steps), meaning.Join(step.Site.ID, r.Name))...)
	}
	return notices
}

func keptNotices(row *meaning.Row, held meaning.Value, c meaning.Change, id string) (notices []Notice) {
	for i, f := range row.Fields {
		if row.Type == meaning.Block {
			notices = append(notices, keptNotices(f, held.At(i), c.At(i), meaning.Join(id, f.Name))...)
		}
	}
	if row.Removal.To.State == meaning.Unknown && c.Planned.State == meaning.Unknown && !row.IsDefault(c.Prior) && row.Same(c.Prior, held) {
		summary := fmt.Sprintf("GKE still holds %s = %s", row.Name, row.Format(held))
		notices = append(notices, Notice{summary, id + " was left to GKE, which has kept it or chosen it again. To have another value, write that."})
	}
	return notices
}

// guards reports whether a guard is on. A flag that is true wherever it is unwritten guards by being false.
func guards(row *meaning.Row, held meaning.Value) bool {
	if row.Default.Bool && row.Variant.Default.State != meaning.Known {
		return !held.Bool
	}
	return !held.Zero() || !row.Type.Scalar() && !row.IsDefault(held)
}
