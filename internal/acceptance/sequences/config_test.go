package sequences

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

const (
	taintPath   = "node_config.taint"
	machinePath = "node_config.machine_type"
	gpuPath     = "node_config.guest_accelerator"
)

// unit is a cluster or a pool, and what is written for it.
type unit struct {
	// name is the pool's, and empty for the cluster.
	name   string
	table  *meaning.Row
	leaves []leaf
	// groups can be updated, and fixed ones are for creation only.
	groups, fixed []group
	// cheap is "spot", "preemptible" or empty.
	cheap string
	// idle marks a node_config that stands for no pool.
	idle bool

	written values
	// opened has the blocks that are written even if they are empty.
	opened map[string]bool
	// born has the fixed values that it was created with.
	born values
	// ignored has the leaves under ignore_changes.
	ignored map[string]bool
	claims  claims
	// imported means that the state began with an import, and no apply has finished since.
	imported bool
}

func (s *sequence) newUnit(name string, table *meaning.Row, cheap string) *unit {
	table = table.In(func(p *meaning.Place) bool {
		return p.Flags["enable_autopilot"] != "" && s.shape == autopilot || p.Flags["spot"] != "" && cheap == ""
	})
	u := &unit{name: name, table: table, cheap: cheap, written: values{}, opened: map[string]bool{}, born: values{}, ignored: map[string]bool{}, claims: claims{}}
	u.leaves = slices.DeleteFunc(leavesUnder(leaf{Row: table}), s.outOfReach)
	u.fixed = groupsOf(slices.DeleteFunc(slices.Clone(u.leaves), func(l leaf) bool { return !l.atCreation() }))
	for _, g := range groupsOf(slices.DeleteFunc(slices.Clone(u.leaves), leaf.atCreation)) {
		// The groups that have the most logic of their own are picked more often.
		if u.groups = append(u.groups, g); g[0].Type > meaning.Strings || g[0].HasPresence() || len(g) > 1 {
			u.groups = append(u.groups, g, g)
		}
	}
	return u
}

// outOfReach reports whether GKE would refuse a leaf here, or docs/gke.md knows
// no request that could clear it.
func (s *sequence) outOfReach(l leaf) bool {
	return l.Variant.Settable == meaning.Never || s.shape == autopilot && l.Name == "resource_limits" ||
		l.parent().Name == "reserved_resources_config" || strings.HasPrefix(l.Name, "provisioned_") || l.Name == "confidential_instance_type" ||
		l.Name == "sandbox_type" || l.Name == "version" && s.schema.has("kubelet_config") ||
		s.speaks(containertest.NoLocationPolicy) && l.Name == "location_policy" ||
		s.speaks(containertest.MergedDefaults) && strings.HasSuffix(l.path, "defaults.boot_disk_kms_key") ||
		s.speaks(containertest.MergedBlocks) && (l.Name == "registry_hosts" || l.parent().Name == "node_drain_config" && l.Type != meaning.Bool)
}

func (s *sequence) clusterUnit() *unit {
	u := s.newUnit("", s.schema.cluster, "")
	s.conceive(u)
	return u
}

func (s *sequence) nodeConfigUnit() *unit {
	table := *s.schema.pool
	table.Fields = []*meaning.Row{table.Fields[table.Index("node_config")]}
	table.Finish()
	u := s.newUnit(defaultPool, &table, s.drawCheap())
	s.conceive(u)
	return u
}

// poolUnit returns what to write for a pool. One that exists keeps what it was created with.
func (s *sequence) poolUnit(name string) *unit {
	pool := jsontree.At(s.network.pools(), name)
	switch {
	case pool == nil && !s.lists(name):
		s.units[name] = s.newUnit(name, s.schema.pool, s.drawCheap())
		s.conceive(s.units[name])
	case s.units[name] == nil:
		s.units[name] = s.newUnit(name, s.schema.pool, "")
		if s.units[name].imported = s.fromImport; s.lists(name) && s.fromImport {
			s.units[name].forget(pool, true)
		}
	}
	return s.units[name]
}

func (s *sequence) drawCheap() string {
	if !s.schema.has("spot") {
		return ""
	}
	return pick(s.dice, "", "", "spot", "preemptible")
}

// conceive writes what only a new pool or cluster can be given.
func (s *sequence) conceive(u *unit) {
	for _, g := range u.fixed {
		switch l := g[0]; {
		case l.Name == "spot", l.Name == "preemptible":
			if l.Name == u.cheap || s.chance(3) {
				u.born[l.path] = l.Name == u.cheap
			}
		case l.path == gpuPath:
			if s.chance(s.gpusOneIn) {
				gpu := s.drawEntry(l.Row)
				gpu["count"] = number(1)
				u.born[l.path] = jsontree.List{gpu}
			} else if s.chance(5) {
				u.born[l.path] = jsontree.List{jsontree.Object{"type": "alpha", "count": number(0)}}
			}
		case s.schema.rows != nil || s.chance(4):
			maps.Copy(u.born, s.drawGroup(g))
		}
	}
	maps.Copy(u.written, u.born)
	// These machines bring hardware of their own, which an update cannot add.
	if u.name != "" && s.schema.has("machine_type") && s.chance(3) && jsontree.Format(jsontree.At(u.born[gpuPath], "0.count")) != "0" {
		u.written[machinePath] = pick(s.dice, "c3-standard-8-lssd", "g2-standard-4")
	}
}

func (u *unit) set(g group, v values) {
	for _, l := range g {
		delete(u.written, l.path)
	}
	maps.Copy(u.written, v)
}

// anyGroup returns a group that can be updated, or nil if there is none.
func (s *sequence) anyGroup() (*unit, group) {
	units := slices.DeleteFunc(s.live(), func(u *unit) bool { return len(u.groups) == 0 })
	if len(units) == 0 {
		return nil, nil
	}
	u := pick(s.dice, units...)
	return u, pick(s.dice, u.groups...)
}

func (s *sequence) edit() {
	for range 1 + s.IntN(7) {
		u, g := s.anyGroup()
		if u == nil {
			return
		}
		edit := pick(s.dice, "set", "set", "set", "set", "set", "set", "zero", "open", "close", "remove")
		// Leaving out what a pool was created with, or writing it again, must never replace it.
		if len(u.fixed) > 0 && s.chance(6) {
			g, edit = pick(s.dice, u.fixed...), pick(s.dice, "omit", "omit", "restore", "open", "close")
		}
		l := pick(s.dice, g...)
		block := pick(s.dice, l.chain()...)
		switch edit {
		case "set":
			u.set(g, s.drawGroup(g))
		case "zero":
			if len(g) == 1 && l.Type.Text() && !isRequired(l.Row) {
				u.written[l.path] = ""
			} else if len(g) == 1 && l.Type == meaning.Int {
				u.written[l.path] = number(0)
			}
		case "open":
			if block.Type == meaning.Block && !slices.ContainsFunc(block.chain(), func(b leaf) bool { return b.HasPresence() || b.OneOf != "" || b.Name == "swap_config" }) {
				u.opened[block.path] = true
			}
		case "close":
			u.close(block.path)
		case "remove":
			if written := slices.Sorted(maps.Keys(u.written)); len(written) > 0 {
				u.close(pick(s.dice, written...))
			}
		case "omit":
			if len(g) == 1 || l.ForceNew {
				delete(u.written, l.path)
			}
		case "restore":
			maps.Copy(u.written, u.born)
		}
	}
}

// close removes every group that has a leaf at or under a path.
func (u *unit) close(path string) {
	for _, g := range slices.Concat(u.groups, u.fixed) {
		if slices.ContainsFunc(g, func(l leaf) bool { return within(l.path, path) }) {
			u.set(g, nil)
		}
	}
	maps.DeleteFunc(u.opened, func(block string, _ bool) bool { return within(block, path) })
}

func (s *sequence) editTaints() {
	for _, u := range s.live() {
		if i := slices.IndexFunc(u.leaves, leaf.isTaint); i >= 0 && !s.chance(4) {
			u.written[taintPath] = s.draw(u.leaves[i].Row)
		}
	}
}

// mend takes out of a configuration what GKE or the schema would refuse because of another group.
func (s *sequence) mend(u *unit) {
	for _, l := range u.leaves {
		v := u.written[l.path]
		switch {
		case l.atCreation() && u.born[l.path] != nil && slices.ContainsFunc(l.chain(), func(row leaf) bool {
			return row.Mode == meaning.Optional && row.path == l.path || row.Mode == meaning.Resettable && u.claims[row.path] != never
		}):
			// Removing one that a configuration wrote is a change, which the step "replace" is for.
			u.written[l.path] = u.born[l.path]
		case isRequired(l.Row) && v == nil:
			u.close(l.parent().path)
		case v == true && l.parent().Name == "queued_provisioning" && u.born["node_config.reservation_affinity.consume_reservation_type"] != "NO_RESERVATION":
			u.written[l.path], u.born[l.path] = false, false
		case l.path == "node_config.image_type" && u.ignored[l.path]:
			u.close("node_config.node_image_config")
		case l.path == "node_config.image_type" && u.writes("node_config.node_image_config"):
			// An image needs a custom type.
			delete(u.written, l.path)
		case v == "BALANCED" && l.Name == "location_policy" && u.born["node_config.flex_start"] == true:
			u.written[l.path] = "ANY"
		case l.path == "node_config.local_ssd_count" && (u.writes("node_config.ephemeral_storage_local_ssd_config") || u.written[machinePath] == "c3-standard-8-lssd"),
			s.speaks(containertest.SparseReplies) && (v == "STANDARD" || v == "COMPACT"):
			delete(u.written, l.path)
		}
	}
}

// prepare mends the configuration, and gives what is about to be created all its fixed values.
func (s *sequence) prepare(held jsontree.Node) {
	for _, u := range s.configured() {
		isNew := u.in(held) == nil && (!u.idle || held == nil)
		if isNew {
			maps.Copy(u.written, u.born)
			u.claims, u.ignored = claims{}, map[string]bool{}
		}
		if s.mend(u); isNew {
			maps.DeleteFunc(u.born, func(path string, _ jsontree.Node) bool { return u.written[path] == nil })
		}
	}
}

func (s *sequence) config() string {
	body := func(u *unit) string {
		if u == nil {
			return ""
		}
		return hcl(u.table, "", u.written, u.opened)
	}
	if s.shape == poolResource {
		return strings.Replace(rig.Pool(body(s.pools[0])+s.lifecycle()), `cluster = "c"`, `cluster = "k"`, 1)
	}
	text := "deletion_protection = false\n"
	if s.shape == autopilot {
		text += "enable_autopilot = true\n"
	}
	if s.removeDefaultPool {
		text += "remove_default_node_pool = true\n"
	}
	text += body(s.cluster) + body(s.nodeConfig)
	for _, u := range s.pools {
		text += rig.Block("node_pool", fmt.Sprintf("name = %q\n%s", u.name, body(u)))
	}
	return rig.Cluster(text+s.lifecycle()) + s.dependent
}

// hcl writes the leaves of v, and the blocks in opened even if they are empty.
func hcl(n *meaning.Row, path string, v values, opened map[string]bool) string {
	var out strings.Builder
	for _, f := range n.Fields {
		at := meaning.Join(path, f.Name)
		switch list, isList := v[at].(jsontree.List); {
		case f.Type == meaning.Block && !isList:
			if body := hcl(f, at, v, opened); body != "" || opened[at] {
				out.WriteString(f.Name + " {\n" + body + "}\n")
			}
		case f.Fields != nil:
			for _, entry := range list {
				out.WriteString(f.Name + " {\n" + hcl(f, "", jsontree.Get[jsontree.Object](entry, ""), nil) + "}\n")
			}
		case v[at] != nil:
			out.WriteString(f.Name + " = " + jsontree.Format(v[at]) + "\n")
		}
	}
	return out.String()
}

func (s *sequence) address() string {
	if s.shape == poolResource {
		return rig.PoolAddress
	}
	return rig.ClusterAddress
}

// in returns a unit's part of what GKE holds for the cluster, or nil.
func (u *unit) in(cluster jsontree.Node) jsontree.Node {
	if u.name == "" {
		return cluster
	}
	return jsontree.At(cluster, "nodePools."+u.name)
}

// at returns a unit's part of a planned or stored value of the resource.
func (s *sequence) at(u *unit, resource jsontree.Node) jsontree.Node {
	if s.isBlock(u) {
		return jsontree.At(resource, "node_pool."+u.name)
	}
	return resource
}

func (s *sequence) isBlock(u *unit) bool {
	return s.cluster != nil && u != s.cluster && u != s.nodeConfig
}
