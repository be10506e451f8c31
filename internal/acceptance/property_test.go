package acceptance

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"pgregory.net/rapid"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

// seedProperties makes runs repeatable and short unless flags say otherwise.
func seedProperties() {
	rig.Must(0, flag.Set("rapid.seed", "1"))
	rig.Must(0, flag.Set("rapid.checks", "60"))
}

// unit is a cluster or a pool, and what is written for it.
type unit struct {
	resource string
	table    *meaning.Row
	leaves   []leaf
	groups   []group

	written values
	opened  map[string]bool
	// remembered is what the last apply wrote, and declared the taints that the state lists.
	remembered, declared map[string]bool
}

// sequence is one random life of a resource.
type sequence struct {
	*rig.Rig
	t        *rapid.T
	dialects []containertest.Dialect
	reset    bool
	shape    string
	cluster  *unit
	pools    []*unit
	machine  string
	spot     bool
}

func TestRulesHoldOnRandomSequences(t *testing.T) {
	server := rig.Must(provider.Serve(rig.Provider()))
	rapid.Check(t, func(t *rapid.T) {
		s := newSequence(t, server)
		s.apply(false)
		for range rapid.IntRange(1, 5).Draw(t, "steps") {
			switch pick(t, "step", "edit", "edit", "edit", "drift", "both", "race", "respell", "mistake", "move") {
			case "edit":
				s.edit()
				s.apply(false)
			case "drift":
				s.drift(s.anyGroup())
				s.apply(false)
			case "both":
				s.edit()
				s.drift(s.anyGroup())
				s.apply(false)
			case "race":
				s.edit()
				s.apply(true)
			case "respell":
				s.respell()
			case "mistake":
				s.mistake()
			case "move":
				s.move()
				s.apply(false)
			}
		}
	})
}

func newSequence(t *rapid.T, server tfprotov5.ProviderServer) *sequence {
	s := &sequence{t: t, shape: pick(t, "shape", "pool", "pool", "pool", "cluster", "cluster", "inline")}
	s.dialects = slices.DeleteFunc(containertest.Dialects(), func(d containertest.Dialect) bool { return !chance(t, string(d), 4) })
	// A removal from a pool that moves waits for the next plan, so the two do not mix.
	s.reset = s.shape != "inline" && chance(t, "reset_on_removal", 3)
	s.machine = pick(t, "machine", "e2-medium", "t2a-standard-1")
	s.spot = s.shape == "pool" && chance(t, "spot", 2)
	s.Rig = rig.For(t, server, s.dialects...)
	s.Configure(s.GKE.Endpoint, s.reset)
	switch s.shape {
	case "pool":
		s.pools = []*unit{s.newUnit("c/p", container.NodePool())}
	case "cluster":
		s.cluster, s.pools = s.newUnit("k", container.Cluster()), []*unit{s.newUnit("k/default-pool", container.NodePool())}
	default:
		s.pools = []*unit{s.newUnit("k/a", container.NodePool()), s.newUnit("k/b", container.NodePool())}
	}
	s.edit()
	return s
}

func (s *sequence) newUnit(resource string, table container.Table) *unit {
	u := &unit{resource: resource, table: rig.Rows(table), written: values{}, opened: map[string]bool{}}
	u.leaves = slices.DeleteFunc(leavesOf(table), func(l leaf) bool {
		return resource == "k/default-pool" && l.blocks[0].Name == "autoscaling" ||
			l.Name == "location_policy" && slices.Contains(s.dialects, containertest.NoLocationPolicy) ||
			// GKE refuses these on pools that are not Spot.
			strings.HasPrefix(l.Name, "shutdown_") && !s.spot ||
			// No request can clear it there; see docs/gke.md.
			l.Name == "boot_disk_kms_key" && slices.Contains(s.dialects, containertest.MergedDefaults)
	})
	u.groups = groupsOf(u.leaves)
	// Half of the picks go to the few groups that have the most logic of their own.
	for _, g := range u.groups {
		if g[0].Type > meaning.Strings || g[0].HasPresence() || len(g) > 2 {
			u.groups = append(u.groups, g, g, g)
		}
	}
	return u
}

func (s *sequence) units() []*unit {
	if s.cluster != nil {
		return append([]*unit{s.cluster, s.cluster}, s.pools...)
	}
	return s.pools
}

func (s *sequence) anyGroup() (*unit, group) {
	units := s.units()
	u := units[rapid.IntRange(0, len(units)-1).Draw(s.t, "unit")]
	// Two draws, since rapid favours small numbers.
	index := rapid.IntRange(0, len(u.groups)-1)
	return u, u.groups[(7*index.Draw(s.t, "group")+index.Draw(s.t, "group"))%len(u.groups)]
}

func (s *sequence) edit() {
	for range rapid.IntRange(1, 6).Draw(s.t, "edits") {
		u, g := s.anyGroup()
		block := g[0].blocks[rapid.IntRange(0, len(g[0].blocks)-1).Draw(s.t, "block")]
		switch pick(s.t, "edit", "set", "set", "set", "set", "zero", "open", "close") {
		case "open":
			u.opened[block.path] = !block.HasPresence() && block.OneOf == ""
		case "close":
			for _, other := range u.groups {
				if slices.ContainsFunc(other, func(l leaf) bool { return strings.HasPrefix(l.path, block.path+".") }) {
					u.set(other, nil)
				}
			}
			maps.DeleteFunc(u.opened, func(path string, _ bool) bool { return strings.HasPrefix(path, block.path) })
		case "zero":
			if l := g[0]; len(g) == 1 && l.Type.Text() {
				u.written[l.path] = ""
			} else if len(g) == 1 && l.Type == meaning.Int && l.OneOf == "" {
				u.written[l.path] = number(0)
			}
		default:
			u.set(g, g.draw(s.t))
		}
	}
}

func (u *unit) set(g group, v values) {
	for _, l := range g {
		delete(u.written, l.path)
	}
	maps.Copy(u.written, v)
}

func (s *sequence) move() {
	if s.shape != "inline" {
		return
	}
	name := pick(s.t, "pool", "k/a", "k/b", "k/c")
	if i := slices.IndexFunc(s.pools, func(u *unit) bool { return u.resource == name }); i < 0 {
		s.pools = append(s.pools, s.newUnit(name, container.NodePool()))
	} else if len(s.pools) > 1 && chance(s.t, "remove", 2) {
		s.pools = slices.Delete(s.pools, i, i+1)
	}
	order := rapid.Permutation([]int{2, 1, 0}).Draw(s.t, "order")
	slices.SortFunc(s.pools, func(a, b *unit) int { return order[a.resource[2]-'a'] - order[b.resource[2]-'a'] })
	if chance(s.t, "edit too", 2) {
		s.edit()
	}
}

// drift changes a group at GKE, to values that GKE would accept.
func (s *sequence) drift(u *unit, g group) {
	if !slices.Contains(s.GKE.Resources(), u.resource) {
		return
	}
	v, before := g.draw(s.t), inspect.Held(s.GKE.Emulator)[u.resource]
	set := func(path string, value jsontree.Node) {
		s.t.Logf("drift: %s %s = %s", u.resource, path, jsontree.Format(value))
		rig.Check(s.t, s.GKE.Set(u.resource, path, jsontree.Format(value)))
	}
	for _, l := range g {
		if parent := l.blocks[len(l.blocks)-1]; parent.Request.Switch != "" || parent.OneOf != "" {
			set(parent.api, nil)
		}
	}
	for _, l := range g {
		value := toAPI(l.Row, v[l.path])
		if l.Entries.AllIn != "" {
			own := slices.DeleteFunc(jsontree.Get[jsontree.List](before, l.api), func(taint jsontree.Node) bool {
				return jsontree.At(taint, "key") != "kubernetes.io/arch"
			})
			value = append(jsontree.Get[jsontree.List](value, ""), own...)
		}
		if set(l.api, value); value != nil && l.blocks[0].Request.Switch != "" {
			set("autoscaling.enabled", true)
		}
	}
}

func (s *sequence) config() string {
	body := func(u *unit) string {
		text := hcl(u.table, "", u.written, u.opened)
		if s.shape == "pool" {
			text = strings.Replace(text, "node_config {\n", "node_config {\n"+s.machineType(), 1)
		}
		if s.spot && !strings.Contains(text, "node_config {\n") {
			text += "node_config {\n}\n"
		}
		if s.spot {
			text = strings.Replace(text, "node_config {\n", "node_config {\nspot = true\n", 1)
		}
		return text
	}
	switch s.shape {
	case "pool":
		return rig.Pool(body(s.pools[0]))
	case "cluster":
		return rig.Cluster("initial_node_count = 1\n" + body(s.cluster) + body(s.pools[0]))
	default:
		var blocks string
		for _, u := range s.pools {
			blocks += rig.Block("node_pool", fmt.Sprintf("name = %q\n%s", u.resource[2:], body(u)))
		}
		return rig.Cluster(blocks)
	}
}

// machineType is written at creation only, since changing it changes GKE's own taints.
func (s *sequence) machineType() string {
	if len(s.State) > 0 {
		return ""
	}
	return fmt.Sprintf("machine_type = %q\n", s.machine)
}

// at returns a unit's part of a planned or stored value of the resource.
func (s *sequence) at(u *unit, resource jsontree.Node) jsontree.Node {
	if s.shape == "inline" {
		return jsontree.At(resource, "node_pool."+u.resource[2:])
	}
	return resource
}
