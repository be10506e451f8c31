package sequences

import (
	"flag"
	"math/rand/v2"
	"net/http"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

var (
	firstSeed = flag.Uint64("first", 1, "the seed of the first sequence")
	howMany   = flag.Uint64("sequences", 200, "how many sequences to run")
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(800)
	rig.Main(m)
}

// TestRulesHoldOnRandomSequences names each subtest by the seed that decides all of it.
// They run one at a time, since they share providers and the default transport.
func TestRulesHoldOnRandomSequences(t *testing.T) {
	defer func(original http.RoundTripper) { http.DefaultTransport = original }(http.DefaultTransport)
	for seed := *firstSeed; seed < *firstSeed+*howMany; seed++ {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			d := dice{rand.New(rand.NewPCG(seed, 0))}
			s := newSequence(d, drawSchema(t, d))
			// Configuring starts a goroutine that never ends, so it stays outside the bubble.
			s.schema.configure(t, s.reset)
			// The bubble's clock makes the pauses between retries free.
			synctest.Test(t, s.run)
		})
	}
}

// shape is the kind of resource that a sequence is about.
type shape string

const (
	poolResource shape = "a pool resource"
	// A standard cluster starts with node_config and its default pool, and may get node_pool blocks later.
	standard  shape = "a standard cluster"
	inline    shape = "a cluster with inline pools"
	autopilot shape = "an Autopilot cluster"
)

const defaultPool = "default-pool"

// sequence is one random life of a resource.
type sequence struct {
	*rig.Rig
	dice
	t       *testing.T
	schema  *schema
	network *network

	dialects []containertest.Dialect
	shape    shape
	reset    bool
	// gpusOneIn is how rare GPU pools are. At 1 the cluster has no others.
	gpusOneIn int

	// The configuration has the cluster's own rows, its node_config, and pools
	// as blocks or as the resource itself.
	cluster, nodeConfig *unit
	pools               []*unit
	removeDefaultPool   bool
	// ignoresPools puts node_pool under ignore_changes until the cluster first has blocks.
	ignoresPools bool
	// dependent is another resource in the file.
	dependent string
	// revert puts the file back as it was before the step.
	revert func()

	// units has every pool that a configuration has named, by its name.
	units map[string]*unit
	ledger
}

func newSequence(d dice, schema *schema) *sequence {
	s := &sequence{dice: d, schema: schema, units: map[string]*unit{}, ledger: newLedger()}
	s.shape = pick(d, poolResource, poolResource, poolResource, poolResource, standard, standard, inline, inline, inline)
	if schema.has("cluster_autoscaling") {
		s.shape = pick(d, s.shape, standard, standard, autopilot)
	}
	s.dialects = drawDialects(d)
	s.reset = !d.chance(8)
	s.gpusOneIn = pick(d, 1, 2, 10)
	return s
}

func (s *sequence) run(t *testing.T) {
	s.t = t
	t.Logf("%s; reset_on_removal = %t; dialects %q; rows %q", s.shape, s.reset, s.dialects, s.schema.rows)
	emulator := rig.Must(containertest.New(s.dialects...))
	s.network = &network{gke: emulator, taintsGPUs: map[string]bool{}}
	http.DefaultTransport = s.network
	s.Rig = (&rig.Rig{GKE: &containertest.Server{Emulator: emulator}}).With(t, driver.NewWorkspace(s.schema.provider))

	switch s.shape {
	case poolResource:
		rig.Check(t, emulator.Seed([]byte(`{"name": "k"}`)))
		if s.gpusOneIn > 1 {
			s.othersCreate("system")
		}
		if s.chance(6) {
			s.othersCreate("p")
		}
		s.pools = []*unit{s.poolUnit("p")}
	case inline:
		s.cluster, s.pools = s.clusterUnit(), []*unit{s.poolUnit(pick(s.dice, "a", "a", defaultPool)), s.poolUnit("b")}
	default:
		s.cluster, s.nodeConfig = s.clusterUnit(), s.nodeConfigUnit()
		s.removeDefaultPool, s.ignoresPools = s.shape == standard && s.chance(5), s.chance(3)
	}
	s.edit()
	if s.shape == autopilot || s.removeDefaultPool {
		s.nodeConfig.idle = true
	}
	s.apply(s.maybeFaults(6))
	for range 1 + s.IntN(4) {
		s.step()
	}
}

func (s *sequence) step() {
	steps := []string{"edit", "edit", "edit", "drift", "both", "race", "respell", "mistake", "replace", "taints", "taints", "import", "upstream", "lose", "ignore", "unknown", "fail"}
	if s.cluster != nil && s.shape != autopilot {
		steps = append(steps, "move", "move", "move", "move", "stranger", "stranger", "rename", "dependent", "hand over", "ignore and move")
	}
	step := pick(s.dice, steps...)
	s.t.Logf("step: %s", step)
	s.revert = s.snapshot()
	switch step {
	case "ignore":
		s.ignore()
		s.edit()
	case "ignore and move":
		s.ignore()
		s.pools = shuffled(s.dice, s.pools)
		s.move()
	case "unknown":
		s.edit()
		s.move()
		s.apply(unknowns)
		return
	case "fail":
		s.edit()
		s.apply(faults)
		return
	case "rename":
		s.rename()
		s.edit()
	case "dependent":
		s.addDependent()
		s.move()
	case "hand over":
		s.handOver()
		return
	case "edit":
		s.edit()
	case "drift":
		s.drift(s.anyGroup())
	case "both":
		s.edit()
		s.drift(s.anyGroup())
	case "race":
		s.edit()
		s.apply(race)
		return
	case "respell":
		s.respell()
		return
	case "mistake":
		s.mistake()
		return
	case "replace":
		s.replace()
		return
	case "taints":
		s.othersTaint()
		s.editTaints()
	case "import", "upstream":
		s.othersArrive()
		s.reimport(step == "upstream")
		s.changeMind()
	case "lose":
		s.losePool()
	case "move":
		s.move()
	case "stranger":
		s.othersArrive()
		s.move()
	}
	s.apply(s.maybeFaults(3))
}

// changeMind sometimes edits the file, and applies it without a refresh.
func (s *sequence) changeMind() {
	s.move()
	if s.chance(2) {
		s.editTaints()
	}
	if s.chance(3) {
		s.applyInHaste()
	}
}

// move adds, removes and reorders node_pool blocks.
func (s *sequence) move() {
	if s.cluster == nil || s.shape == autopilot {
		return
	}
	s.ignoresPools = false
	for range 1 + s.IntN(2) {
		name := pick(s.dice, "a", "b", "c", defaultPool)
		switch i := slices.IndexFunc(s.pools, func(u *unit) bool { return u.name == name }); {
		case i >= 0:
			s.pools = slices.Delete(s.pools, i, i+1)
		case name != defaultPool:
			s.pools = append(s.pools, s.poolUnit(name))
		case !s.removeDefaultPool:
			s.pools = append(s.pools, s.defaultPoolBlock())
		}
	}
	if s.chance(2) {
		s.pools = shuffled(s.dice, s.pools)
	}
	if s.chance(2) {
		s.edit()
	}
}

// defaultPoolBlock moves the cluster's node_config, if it has one, into a block.
func (s *sequence) defaultPoolBlock() *unit {
	old := s.nodeConfig
	if s.nodeConfig = nil; old == nil || old.idle {
		return s.poolUnit(defaultPool)
	}
	u := s.newUnit(defaultPool, s.schema.pool, old.cheap)
	u.written, u.opened, u.born = old.written, old.opened, old.born
	u.claims, u.imported = old.claims, old.imported
	s.units[defaultPool] = u
	return u
}

// configured lists what the configuration has rows for.
func (s *sequence) configured() []*unit {
	return slices.DeleteFunc(append([]*unit{s.cluster, s.nodeConfig}, s.pools...), func(u *unit) bool { return u == nil })
}

// live leaves out a node_config that stands for no pool.
func (s *sequence) live() []*unit {
	return slices.DeleteFunc(s.configured(), func(u *unit) bool { return u.idle })
}

func (s *sequence) speaks(d containertest.Dialect) bool { return slices.Contains(s.dialects, d) }

func drawDialects(d dice) []containertest.Dialect {
	// The configurations are zonal, write no node count, and may write both surge counts as 0.
	unfit := []containertest.Dialect{containertest.RegionalAutopilot, containertest.PoollessClusters, containertest.StrictSurge}
	return slices.DeleteFunc(containertest.Dialects(), func(dialect containertest.Dialect) bool { return slices.Contains(unfit, dialect) || !d.chance(4) })
}
