package topology

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// PlannedPools returns a site for each inline pool that the cluster is to have.
func (in *Intent) PlannedPools() []Site {
	if i := in.child(Pools, ProviderPools); i >= 0 {
		return in.Root().Pools(i)
	}
	return nil
}

// leaving returns the prior state of the pools that the plan no longer lists.
func (in *Intent) leaving() []meaning.Value {
	list := in.At(in.child(Pools))
	if list.Planned.State != meaning.Known {
		return nil
	}
	return list.Prior.Items[min(len(list.Planned.Items), len(list.Prior.Items)):]
}

// Departures sorts the pools that the plan no longer lists. Only one that a
// node_pool block of this resource declared is deleted. Any other is released:
// it leaves the state and stays at GKE.
func (in *Intent) Departures() (deleted, released []string) {
	for _, pool := range in.leaving() {
		name := in.PoolsSection().Row.Identity(pool)
		stillWritten := name == DefaultPoolName && in.Config.At(in.child(DefaultPool)).State == meaning.Known
		if in.Record.declaresPool(name) && !stillWritten {
			deleted = append(deleted, name)
		} else {
			released = append(released, name)
		}
	}
	return deleted, released
}

// Notice is a warning about one pool.
type Notice struct{ Summary, Detail string }

// ReleaseNotice says that a pool leaves the state and is not deleted.
func ReleaseNotice(name string) Notice {
	return Notice{
		fmt.Sprintf("Node pool %q leaves the state and is not deleted", name),
		"The state listed it, but it is not known to belong to a node_pool block of this cluster: it may be the default pool, " +
			"or have a resource of its own. It stays as it is at GKE. If it should go, delete it there.",
	}
}

// Notices says by pool name what a diff by position hides: the pools that leave,
// and the changes to pools that moved.
func (in *Intent) Notices() []Notice {
	i := in.child(Pools)
	if i < 0 {
		return nil
	}
	if list := in.At(i); list.Config.State == meaning.Unknown && len(list.Prior.Items) > 0 {
		return []Notice{{"The node_pool blocks are not known yet", "Any declared pool that they turn out not to name will be deleted."}}
	}
	var notices []Notice
	deleted, released := in.Departures()
	for _, name := range deleted {
		detail := "Its node_pool block is gone. Terraform lines blocks up by position and counts no destruction, so the plan may not show this."
		if in.Moved[""] {
			detail += " A block whose name is not known yet keeps the pool if it turns out to have this name."
		}
		notices = append(notices, Notice{fmt.Sprintf("Node pool %q will be deleted", name), detail})
	}
	for _, name := range released {
		notices = append(notices, ReleaseNotice(name))
	}
	for _, pool := range in.PlannedPools() {
		if in.Moved[pool.Pool] && pool.Prior.State == meaning.Known {
			notices = append(notices, in.movedNotice(pool)...)
		}
	}
	return notices
}

func (in *Intent) movedNotice(pool Site) []Notice {
	var changed []string
	summary := "Node pool %q will be updated"
	for site := range pool.All() {
		for i, row := range site.Rows(in.Where(site.Path)) {
			if c := site.At(i); row.Changed(c) {
				changed = append(changed, strings.TrimPrefix(meaning.Join(site.ID, row.Name), pool.ID+"."))
				if recreates(row, c) {
					summary = "The nodes of pool %q will be re-created"
				}
			}
		}
	}
	if changed == nil {
		return nil
	}
	detail := "Its block has moved, and Terraform lines blocks up by position, so the plan may not show the change to " + strings.Join(changed, ", ") + "."
	if in.Replacements(pool) != nil {
		summary = "Node pool %q cannot be changed in place"
		detail += " No request can make that change, so the next plan will replace the cluster."
	}
	return []Notice{{fmt.Sprintf(summary, pool.Pool), detail}}
}

func recreates(row *meaning.Row, c meaning.Change) bool {
	if row.Recreates || row.Type != meaning.Block {
		return row.Recreates && row.Changed(c)
	}
	return slices.ContainsFunc(row.Fields, func(f *meaning.Row) bool { return recreates(f, c.At(row.Index(f.Name))) })
}

// Unchanged reports whether a written pool stays where it is and as it is. The
// default pool never counts, since it is also checked against node_config.
func (in *Intent) Unchanged(pool Site) bool {
	if in.Moved[pool.Pool] || pool.Pool == DefaultPoolName || pool.Config.State != meaning.Known || !pool.Config.WhollyKnown() {
		return false
	}
	for site := range pool.All() {
		for i, row := range site.Rows(in.Where(site.Path)) {
			if row.Changed(site.At(i)) {
				return false
			}
		}
	}
	return true
}
