package topology

import (
	"fmt"
	"slices"
	"strings"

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
	if held.State != meaning.Known {
		return nil
	}
	for i, f := range row.Fields {
		if row.Type == meaning.Block {
			notices = append(notices, ValueNotices(f, held.At(i), c.At(i), meaning.Join(id, f.Name))...)
		}
	}
	switch {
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

// guards reports whether a guard is on. A flag that is true wherever it is unwritten guards by being false.
func guards(row *meaning.Row, held meaning.Value) bool {
	if row.Default.Bool && row.Variant.Default.State != meaning.Known {
		return !held.Bool
	}
	return !held.Zero() || !row.Type.Scalar() && !row.IsDefault(held)
}

// ReleaseNotice says that a pool leaves the state and is not deleted.
func ReleaseNotice(name string) Notice {
	return Notice{
		fmt.Sprintf("Node pool %q leaves the state and is not deleted", name),
		"The state listed it, but it is not known to belong to a node_pool block of this cluster: it may be the default pool, " +
			"or have a resource of its own. It keeps running at GKE. If it should go, delete it there.",
	}
}

// poolNotices says by pool name what a diff by position hides.
func (in *Intent) poolNotices() (notices []Notice) {
	i := in.child(Pools)
	if i < 0 {
		return nil
	}
	if list := in.At(i); list.Config.State == meaning.Unknown && len(list.Prior.Items) > 0 {
		return []Notice{{"The node_pool blocks are not known yet", "Any declared pool that they turn out not to name will be deleted."}}
	}
	deleted, released := in.Departures()
	for _, name := range deleted {
		detail := "Its node_pool block is gone. Terraform lines blocks up by position and counts no destruction, so the plan may not show this."
		if in.awaitsName() {
			detail += " A block whose name is not known yet keeps the pool if it turns out to have this name."
		}
		notices = append(notices, Notice{fmt.Sprintf("Node pool %q will be deleted", name), detail})
	}
	for _, name := range released {
		notices = append(notices, ReleaseNotice(name))
	}
	for _, name := range in.Undeclaring() {
		if name == DefaultPoolName && in.DeletesDefaultPool {
			continue
		}
		notices = append(notices, Notice{
			fmt.Sprintf("Node pool %q is no longer declared, and is not deleted", name),
			"The cluster has no node_pool blocks now. The pool keeps running at GKE, also if other blocks are added later.",
		})
	}
	for _, pool := range in.PlannedPools() {
		switch {
		case in.Remakes(pool):
			notices = append(notices, Notice{
				fmt.Sprintf("Node pool %q will be deleted and created again", pool.Pool),
				"Its creation ended in an error, and it has not worked since.",
			})
		case in.Moved[pool.Pool] && pool.Prior.State == meaning.Known && in.Changes(pool):
			notices = append(notices, in.movedNotice(pool))
		}
	}
	return notices
}

func (in *Intent) movedNotice(pool Site) Notice {
	summary := "Node pool %q will be updated"
	for site := range pool.All() {
		for i, row := range site.Rows(in.Where(site.Path)) {
			if recreates(row, site.At(i)) {
				summary = "The nodes of pool %q will be re-created"
			}
		}
	}
	return Notice{fmt.Sprintf(summary, pool.Pool), "Its block has moved, and Terraform lines blocks up by position, so the plan may not show the change to " +
		strings.Join(in.changed(pool), ", ") + ". Whatever is under ignore_changes stays as it is."}
}

func recreates(row *meaning.Row, c meaning.Change) bool {
	if row.Recreates || row.Type != meaning.Block {
		return row.Recreates && row.Changed(c)
	}
	return slices.ContainsFunc(row.Fields, func(f *meaning.Row) bool { return recreates(f, c.At(row.Index(f.Name))) })
}
