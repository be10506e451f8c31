package sequences

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// This file has what people do with Terraform beside writing values.

var indexes = regexp.MustCompile(`\.(\d+)`)

// pathIn returns the path of a leaf in the resource, with indexes.
func (s *sequence) pathIn(u *unit, l leaf) string {
	if s.isBlock(u) {
		return fmt.Sprintf("node_pool.%d.%s", slices.Index(s.pools, u), l.statePath())
	}
	return l.statePath()
}

// nameIn returns a leaf's name as a warning has it.
func (s *sequence) nameIn(u *unit, l leaf) string {
	if s.isBlock(u) {
		return fmt.Sprintf("node_pool[%s].%s", u.name, l.path)
	}
	return l.path
}

// ignore puts a written leaf under ignore_changes, and has someone else change it.
func (s *sequence) ignore() {
	u, g := s.anyGroup()
	if len(g) != 1 || g[0].isTaint() || g[0].Type == meaning.Blocks || u.in(s.network.cluster()) == nil {
		return
	}
	if u.set(g, s.drawGroup(g)); g[0].says(u.written[g[0].path]) {
		s.apply(calm)
		u.ignored[g[0].path] = true
		s.drift(u, g)
	}
}

func (s *sequence) lifecycle() string {
	var paths []string
	if s.ignoresPools {
		paths = []string{"node_pool"}
	}
	for _, u := range s.configured() {
		for _, l := range u.leaves {
			if u.ignored[l.path] {
				paths = append(paths, indexes.ReplaceAllString(s.pathIn(u, l), "[$1]"))
			}
		}
	}
	if paths == nil {
		return ""
	}
	return rig.Block("lifecycle", "ignore_changes = ["+strings.Join(paths, ", ")+"]")
}

// underIgnore returns the fate of an ignored leaf. Terraform ignores nothing in a block that the file or
// the state lacks. It also goes by position, so for a pool that has moved it may have nothing to put in the place of the written value.
func (s *sequence) underIgnore(u *unit, l leaf, f fate, a *attempt) fate {
	switch inPlace := jsontree.At(a.prior, s.pathIn(u, l)); {
	case !u.ignored[l.path], u.in(a.before) == nil:
		return f
	case !u.writesAround(l), jsontree.At(a.prior, strings.TrimSuffix(s.pathIn(u, l), "."+l.Name)) == nil,
		s.moved(u, a) && (inPlace == nil || effect(l.Row, toAPI(l.Row, inPlace)) == effect(l.Row, toAPI(l.Row, u.written[l.path]))):
		return unforeseen
	default:
		return kept
	}
}

// drawUnknowns picks written values that the plan is not to know.
func (s *sequence) drawUnknowns() (paths []string) {
	for _, u := range s.live() {
		for _, l := range u.leaves {
			if u.written[l.path] != nil && l.Type != meaning.Blocks && !l.atCreation() && !u.ignored[l.path] && s.chance(3) {
				paths = append(paths, s.pathIn(u, l))
			}
		}
	}
	return paths
}

// hiding returns a hook that makes those values unknown.
func (s *sequence) hiding(paths []string) func(*tfconfig.Instance) error {
	return func(instance *tfconfig.Instance) (err error) {
		if paths == nil || instance.Address() != s.address() {
			return nil
		}
		instance.Config, err = cty.Transform(instance.Config, func(path cty.Path, v cty.Value) (cty.Value, error) {
			if slices.Contains(paths, dotted(path)) {
				return cty.UnknownVal(v.Type()), nil
			}
			return v, nil
		})
		return err
	}
}

func dotted(path cty.Path) (text string) {
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			text = meaning.Join(text, step.Name)
		case cty.IndexStep:
			if step.Key.Type() == cty.Number {
				text = meaning.Join(text, step.Key.AsBigFloat().String())
			} else {
				text += "[]"
			}
		}
	}
	return text
}

const (
	dependentPool    = "side"
	dependentAddress = provider.NodePoolType + ".other"
)

// otherResource imports a pool as a resource that refers to the cluster, and changes nothing in it.
func otherResource(name string) string {
	return fmt.Sprintf(`import {
to = %[1]s
id = "p/us-central1-a/k/%[2]s"
}
resource "google_container_node_pool" "other" {
name     = %[2]q
cluster  = %[3]s.id
location = %[3]s.location
}
`, dependentAddress, name, rig.ClusterAddress)
}

// addDependent gives the cluster a pool resource, which no change to the cluster may touch.
func (s *sequence) addDependent() {
	if s.dependent == "" {
		s.othersCreate(dependentPool)
		s.dependent = otherResource(dependentPool)
	}
}

// handOver moves a pool from its block to a resource. Doing both at once must
// either be refused or spare the pool, and the refusal's remedy must work.
func (s *sequence) handOver() {
	if len(s.pools) < 2 || s.dependent != "" {
		return
	}
	i := s.IntN(len(s.pools))
	name, others := s.pools[i].name, slices.Delete(slices.Clone(s.pools), i, i+1)
	if name == defaultPool {
		return
	}
	s.pools = others
	both := s.config() + strings.Replace(otherResource(name), "\nlocation", "\nlifecycle {\nignore_changes = all\n}\nlocation", 1)
	plan, err := s.TryPlan(both)
	switch {
	case err == nil && strings.Contains(strings.Join(plan.Warnings, ""), fmt.Sprintf("%q will be deleted", name)):
		s.t.Fatalf("rule 7: one plan both imports %q and deletes it", name)
	case err != nil && !strings.Contains(err.Error(), "apply once with no node_pool blocks"):
		s.t.Fatalf("the plan fails: %v", err)
	}
	s.pools = nil
	s.apply(calm)
	s.pools = others
	if s.apply(calm); jsontree.At(s.network.pools(), name) == nil {
		s.t.Fatalf("rule 7: %q is gone, though the remedy was followed", name)
	}
}

// rename gives a block a new name, which is how a pool is replaced.
func (s *sequence) rename() {
	name := pick(s.dice, "a", "b", "c")
	if len(s.pools) == 0 || jsontree.At(s.network.pools(), name) != nil || s.lists(name) || s.names(name) {
		return
	}
	i := s.IntN(len(s.pools))
	old := s.pools[i]
	u := s.newUnit(name, s.schema.pool, old.cheap)
	u.written, u.opened, u.born = maps.Clone(old.written), maps.Clone(old.opened), maps.Clone(old.born)
	s.pools[i], s.units[name] = u, u
}

// snapshot returns a function that puts the file back as it is now.
func (s *sequence) snapshot() func() {
	pools, nodeConfig, removes := slices.Clone(s.pools), s.nodeConfig, s.removeDefaultPool
	written, opened := map[*unit]values{}, map[*unit]map[string]bool{}
	for _, u := range s.configured() {
		written[u], opened[u] = maps.Clone(u.written), maps.Clone(u.opened)
	}
	return func() {
		// Once the default pool has moved into a block or gone, going back is another change.
		if s.nodeConfig != nodeConfig || s.removeDefaultPool != removes || slices.ContainsFunc(pools, func(u *unit) bool { return s.units[u.name] != u }) {
			return
		}
		s.pools = pools
		for u := range written {
			u.written, u.opened = written[u], opened[u]
		}
	}
}

// change returns what a plan does to the resource, and wants no change to any other.
func (s *sequence) change(plan *driver.Plan) driver.Change {
	for _, c := range plan.Pending() {
		if c.Address != s.address() {
			s.t.Fatalf("rule 7: the plan has %s %s, for %q", c.Action, c.Address, c.Forced)
		}
	}
	return plan.Changes[slices.IndexFunc(plan.Changes, func(c driver.Change) bool { return c.Address == s.address() })]
}
