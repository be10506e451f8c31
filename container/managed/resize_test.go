package managed_test

import (
	"testing"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

const autoscaled = "autoscaling {\nmax_node_count = 9\n}\n"

func TestCapacityNeverDips(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"a pool grows before its rows change": {
			rig.Pool("node_count = 1"), rig.Pool("node_count = 2\n" + rig.Block("node_config", `labels = {a = "b"}`)), []string{"p:setSize 2", "PUT p"},
		},
		"a pool shrinks after they do": {
			rig.Pool("node_count = 2"), rig.Pool("node_count = 1\n" + rig.Block("node_config", `labels = {a = "b"}`)), []string{"PUT p", "p:setSize 1"},
		},
		"blue is emptied once green exists": {
			rig.Cluster(block("blue", "node_count = 3")), rig.Cluster(block("green", "node_count = 3") + block("blue", "node_count = 0")),
			[]string{"create green 3", "blue:setSize 0"},
		},
		"sizes go by name": {
			rig.Cluster(block("a", "node_count = 1") + block("b", "node_count = 2") + block("c", "node_count = 3")),
			rig.Cluster(block("c", "node_count = 1") + block("b", "node_count = 2") + block("a", "node_count = 3")),
			[]string{"a:setSize 3", "c:setSize 1"},
		},
		"autoscaling ends first": {
			rig.Pool("node_count = 1\n" + autoscaled), rig.Pool("node_count = 8"), []string{"p:setAutoscaling", "p:setSize 8"},
		},
		"the end of autoscaling always resizes": {
			rig.Pool("node_count = 2\n" + autoscaled), rig.Pool("node_count = 2"), []string{"p:setAutoscaling", "p:setSize 2"},
		},
		"but not to a size that nobody wrote": {rig.Pool(autoscaled), rig.Pool(""), []string{"p:setAutoscaling"}},
		"a pool leaves once the other has its size": {
			rig.Cluster(block("a", autoscaled) + block("b", "node_count = 4")), rig.Cluster(block("a", "node_count = 4")),
			[]string{"a:setAutoscaling", "a:setSize 4", "DELETE b"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			r.Converge(c.before)
			rig.Check(t, try(t, r, c.after))
			expect(t, "the writes", c.want, writes(r))
			expect(t, "the next plan", nil, r.Pending(c.after))
		})
	}
}

func TestAFailedResizeIsPlannedAgainWithoutComputeEngine(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"after autoscaling ends": {rig.Pool(autoscaled), rig.Pool("node_count = 0"), []string{"p:setSize 0"}},
		"after a pool is made": {
			rig.Cluster(block("blue", "node_count = 3")), rig.Cluster(block("blue", "node_count = 0") + block("green", "node_count = 3")),
			[]string{"blue:setSize 0"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, containertest.NoInstanceGroups)
			r.Converge(c.before)
			rig.Check(t, r.GKE.Inject(containertest.NoFault, containertest.Denied))
			expectError(t, "node_count: resizing", try(t, r, c.after))
			r.Sent()
			rig.Check(t, try(t, r, c.after))
			expect(t, "the writes of the retry", c.want, writes(r))
		})
	}
}

func TestAnIgnoredCountIsNotSentWhenAutoscalingEnds(t *testing.T) {
	const ignored = "node_count = 1\nlifecycle {\nignore_changes = [node_count]\n}\n"
	r := start(t)
	r.Converge(rig.Pool(ignored + autoscaled))
	resizeElsewhere(t, r, "c", "p", 7)
	rig.Check(t, try(t, r, rig.Pool(ignored)))
	expect(t, "the writes", []string{"p:setAutoscaling"}, writes(r))
}
