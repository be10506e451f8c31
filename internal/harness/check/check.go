// Package check finds, in gcloud's descriptions, the node pools whose CPU limits
// are off, and those that differ from their configuration.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/fleet"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/tables"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

// The collections that GKE and people both add to.
const (
	taintsPath         = "node_config.0.taint"
	labelsPath         = "node_config.0.labels"
	resourceLabelsPath = "node_config.0.resource_labels"
)

func isShared(h tables.Held) bool {
	return slices.Contains([]string{taintsPath, labelsPath, resourceLabelsPath}, h.Path)
}

// Run checks a fleet, and compares it with a configuration unless that is nil.
func Run(ctx context.Context, f *fleet.Fleet, module *tfconfig.Module) (Report, error) {
	config := new(configuration)
	if module != nil {
		if err := config.read(ctx, module); err != nil {
			return Report{}, errors.New(config.secrets.Text(err.Error()))
		}
	}
	r := Report{Pools: []Pool{}}
	declared := config.match(f)
	for _, cluster := range f.Clusters {
		for _, description := range cluster.Pools() {
			name := jsontree.Get[string](description, "name")
			pool, err := config.checkPool(cluster, description, declared.pools[place{cluster, name}])
			if err != nil {
				return Report{}, fmt.Errorf("%s/%s: %w", cluster.Name, name, err)
			}
			if pool.Address == "" && declared.clusters[cluster] && !madeByGKE(cluster, description) {
				pool.Differences = append(pool.Differences, Difference{Kind: undeclared})
			}
			r.Pools = append(r.Pools, pool)
		}
	}
	if len(r.Pools) == 0 {
		return Report{}, errors.New("the description has no node pools, so there is nothing to check; --format must not leave fields out")
	}
	if module != nil && len(declared.pools)+len(declared.missing) == 0 {
		return Report{}, errors.New(config.secrets.Text(fmt.Sprint("the configuration declares no pool of the described clusters", bullets(config.notes))))
	}
	for _, m := range declared.missing {
		pool := newPool(m.cluster, m.name())
		pool.Address, pool.Differences = m.address, []Difference{{Kind: missing}}
		r.Pools = append(r.Pools, pool)
	}
	slices.SortStableFunc(r.Pools, func(a, b Pool) int {
		return cmp.Or(cmp.Compare(a.Project, b.Project), cmp.Compare(a.Location, b.Location), cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Name, b.Name))
	})
	r.Notes = append([]string{}, config.notes...)
	r.hide(&config.secrets)
	return r, nil
}

func bullets(notes []string) (text string) {
	for _, note := range notes {
		text += "\n  " + note
	}
	return text
}

func madeByGKE(cluster *fleet.Cluster, pool jsontree.Object) bool {
	return jsontree.Get[bool](pool, "autoscaling.autoprovisioned") || jsontree.Get[bool](cluster.Body, "autopilot.enabled")
}

func newPool(cluster *fleet.Cluster, name string) Pool {
	return Pool{
		Project: cluster.Project, Location: cluster.Location, Cluster: cluster.Name, Name: name,
		Taints: []Entry{}, Labels: []Entry{}, ResourceLabels: []Entry{}, Differences: []Difference{},
	}
}

// checkPool takes a nil declaration for a pool that has none.
func (c *configuration) checkPool(cluster *fleet.Cluster, description jsontree.Object, d *declaration) (Pool, error) {
	pool := newPool(cluster, jsontree.Get[string](description, "name"))
	if description["config"] == nil {
		return pool, errors.New("the description has no config, so it cannot be checked; --format must not leave fields out")
	}
	rows, err := tables.ReadPool(description)
	lists := map[string]*[]Entry{taintsPath: &pool.Taints, labelsPath: &pool.Labels, resourceLabelsPath: &pool.ResourceLabels}
	for _, held := range rows {
		if list := lists[held.Path]; list != nil {
			*list = entries(held)
		}
		if d != nil {
			pool.Differences = append(pool.Differences, compare(held, tables.Value(held.Row, jsontree.At(d.body, held.Path)))...)
		}
	}
	if pool.CPULimits = limitsOn; jsontree.At(description, "config.kubeletConfig.cpuCfsQuota") == false {
		pool.CPULimits = limitsOff
	}
	if d == nil {
		return pool, err
	}
	if pool.Address = d.address; pool.CPULimits == limitsOff && jsontree.At(d.body, "node_config.0.kubelet_config.0.cpu_cfs_quota") == false {
		pool.CPULimits = limitsOffAsDeclared
	}
	for _, difference := range pool.Differences {
		// What GKE has in the place of a secret is likely to be the last one.
		if jsontree.Format(c.secrets.Tree(difference.Declared)) != jsontree.Format(difference.Declared) {
			c.secrets.Add(difference.Held)
		}
	}
	return pool, err
}

func entries(held tables.Held) []Entry {
	list := []Entry{}
	for _, item := range held.Value.Items {
		entry := Entry{Key: item.Key, Value: item.Str, Owner: held.Owner(item)}
		if held.Row.Type == meaning.Blocks {
			part := func(name string) string { return item.At(held.Row.Index(name)).Str }
			entry.Key, entry.Value, entry.Effect = part("key"), part("value"), part("effect")
		}
		list = append(list, entry)
	}
	return list
}
