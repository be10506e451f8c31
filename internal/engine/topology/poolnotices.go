package topology

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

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
