package container_test

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func TestFieldRoundTrips(t *testing.T) {
	// The SDK makes much garbage on a small heap, so the default setting collects all the time.
	usual := debug.SetGCPercent(800)
	t.Cleanup(func() { debug.SetGCPercent(usual) })
	for _, c := range readTables(t, reports, ofPools, ofClusters, ofClusterFeatures, ofClusterNetworks) {
		sharedTable := sync.OnceValue(func() container.Table { return narrowTable(c.in.table(), c.blocks()) })
		for _, version := range []rig.Version{rig.V1, rig.V1Beta1} {
			t.Run(string(version)+"/"+c.name, func(t *testing.T) {
				t.Parallel()
				table := sharedTable()
				start := func() trip {
					var dialects []containertest.Dialect
					if c.dialect != "" {
						dialects = append(dialects, c.dialect)
					}
					return trip{t, rig.For(t, rig.Least(version, c.in.resourceType, table), dialects...), c, rig.Rows(table)}
				}
				r := start()
				r.hasItsEffect()
				r.unset()
				if r.immutable() && c.in.held != pool.held && c.in.held != cluster.held {
					r.refused()
				} else if c.write != "" {
					r = r.written(start)
					r.drifted()
					r.removed()
				}
				r.driftedWhileUnset()
				if c.zero != "" {
					start().zeroed()
				}
			})
		}
	}
}

// narrowTable gives a table the named rows and few others, since the SDK's cost grows with the schema.
func narrowTable(table container.Table, names []string) container.Table {
	for _, name := range names {
		// Each refuses a name that is the other's, or that of a row which the table has anyway.
		for _, add := range []container.Patch{container.AddPoolRows(name), container.AddClusterRows(name)} {
			if wider, err := table.Patch(add); err == nil {
				table = wider
			}
		}
	}
	for _, name := range []string{"kubelet_config", "cluster_autoscaling"} {
		if narrower, err := table.Patch(container.Remove(name)); err == nil && !slices.Contains(names, name) {
			table = narrower
		}
	}
	return table
}

// trip takes one line of the table through its stages.
type trip struct {
	t *testing.T
	*rig.Rig
	tripCase
	top *meaning.Row
}

func (r trip) expect(stage, want, got string) {
	r.t.Helper()
	if want == "*" && got != "null" && got != `""` {
		return
	}
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Fatalf("%s (-want +got):\n%s", stage, diff)
	}
}

func (r trip) expectHeld(stage, want string) {
	r.t.Helper()
	r.expect(stage+", at GKE", want, r.Held(r.in.held, r.api))
}

func (r trip) expectNoPlan(stage, config string) {
	r.t.Helper()
	if pending := r.Pending(config); pending != nil {
		r.t.Fatalf("%s, it plans %q", stage, pending)
	}
}

// change applies a value, which must replace the resource if and only if the kind says so.
func (r trip) change(stage, value string) {
	r.t.Helper()
	plan, _ := r.Converge(r.config(r.top, value))
	r.expect(stage+", replaced", fmt.Sprint(r.immutable()), fmt.Sprint(plan.Changes[0].Action == driver.Replace))
}

func (r trip) immutable() bool { return r.kind == "replaces" || r.kind == "needed" }

// effects are the words of the effect column.
var effects = map[string]container.Effect{
	"restarts": container.RestartsControlPlane, "resizes": container.Resizes, "may-roll": container.MayRecreateNodes, "rolls": container.RecreatesNodes,
}

func (r trip) hasItsEffect() {
	if r.effect == "" {
		return
	}
	var want, got container.Effect
	for word := range strings.FieldsSeq(r.effect) {
		want |= effects[word]
	}
	row, _ := r.top.Find(r.path)
	row.Any(func(f *meaning.Row) bool {
		got |= container.Effect(f.Effect)
		return false
	})
	r.expect("effect", want.String(), got.String())
}

func (r trip) unset() {
	_, sent := r.Converge(r.config(r.top, ""))
	r.expect("unset, in the request", "null", jsontree.Format(jsontree.At(sent[0], meaning.Join(r.in.sent, r.api))))
	r.expectHeld("unset", r.filled)
	path := strings.ReplaceAll(meaning.Join(r.in.block, r.path), ".", ".0.")
	block, _ := splitLast(path)
	// The SDK stores an empty collection as null or as empty, depending on the step.
	stored, empty := r.Stored(r.in.address, path), r.reads == "[]" || r.reads == "{}"
	if r.Stored(r.in.address, block) != "null" && (stored != "null" || !empty) {
		r.expect("unset, in the state", r.reads, stored)
	}
	if r.reads != "*" && !inspect.Empty(r.reads) {
		r.expectNoPlan("with its default spelt out", r.config(r.top, r.reads))
	}
}

// written returns the trip to go on with, since a value that counts only at creation needs a new resource.
func (r trip) written(start func() trip) trip {
	if r.kind == "once" {
		r.expectNoPlan("written later", r.config(r.top, r.write))
		r = start()
	}
	r.change("written", r.write)
	r.expectHeld("written", r.writeHeld)
	return r
}

func (r trip) refused() {
	if _, err := r.TryPlan(r.config(r.top, r.write)); !strings.Contains(fmt.Sprint(err), "cannot be changed in place") {
		r.t.Fatalf("written, the error is %v", err)
	}
}

func (r trip) drifted() {
	if r.drift != "" {
		r.setAtGKE(r.drift)
		r.change("drifted", r.write)
		r.expectHeld("drifted", r.writeHeld)
	}
}

func (r trip) removed() {
	if r.kind == "resets" || r.kind == "needed" {
		r.change("removed", "")
		r.expectHeld("removed", r.removedHeld)
		return
	}
	if r.kind != "keeps" {
		r.expectNoPlan("removed", r.config(r.top, ""))
		r.expectNoPlan("removed with its blocks", r.in.resource(""))
		return
	}
	_, sent := r.Converge(r.config(r.top, ""))
	r.expect("removed, requests", "null", jsontree.Format(sent))
	r.expectHeld("removed", r.writeHeld)
}

// driftedWhileUnset gives GKE a value that nobody wrote, which must stay.
func (r trip) driftedWhileUnset() {
	value := r.drift
	if r.kind == "resets" && (strings.Contains(r.api, ".0.") || len(r.otherwise) > 0) {
		return // a written entry of a list is held whole, and a written rival rules the value out
	} else if r.kind == "resets" || r.kind == "needed" {
		value = r.writeHeld
	}
	if value != "" {
		r.setAtGKE(value)
		r.expectNoPlan("drifted while unset", r.config(r.top, ""))
	}
}

func (r trip) zeroed() {
	r.Converge(r.config(r.top, r.zero))
	r.expectHeld("zero", r.zeroHeld)
}

// setAtGKE changes a value inside a list by setting the whole list, since the emulator takes no index.
func (r trip) setAtGKE(value string) {
	list, inner, inList := strings.Cut(r.api, ".0.")
	if inList {
		entries := rig.Must(jsontree.Parse([]byte(r.Held(r.in.held, list))))
		parent, key := splitLast("0." + inner)
		jsontree.Get[jsontree.Object](entries, parent)[key] = rig.Must(jsontree.Parse([]byte(value)))
		value = jsontree.Format(entries)
	}
	rig.Check(r.t, r.GKE.Set(r.in.held, list, value))
}

func TestEveryFieldHasARoundTrip(t *testing.T) {
	covered := map[string]bool{}
	for _, c := range readTables(t, ofPools, ofClusters, ofClusterFeatures, ofClusterNetworks) {
		markWritten(covered, meaning.Join(c.in.resourceType, meaning.Join(c.in.block, c.path)), rig.Must(jsontree.Parse([]byte(c.write))))
	}
	var check func(row *meaning.Row, path string)
	check = func(row *meaning.Row, path string) {
		// A cluster's pools have the rows of a pool resource.
		if row.Mode == meaning.Output || slices.Contains([]string{"nodePools", "nodeConfig"}, row.API) {
			return
		}
		if len(row.Fields) == 0 && !covered[path] {
			t.Errorf("%s has no line in roundtrip_test.go", path)
		}
		for _, child := range row.Fields {
			check(child, path+"."+child.Name)
		}
	}
	for _, in := range []place{pool, cluster} {
		check(rig.Rows(rig.Must(in.table().Patch(container.AddPoolRows()))), in.resourceType)
	}
}

func markWritten(covered map[string]bool, path string, value jsontree.Node) {
	covered[path] = true
	for _, entry := range jsontree.Get[jsontree.List](value, "") {
		markWritten(covered, path, entry)
	}
	for name, child := range jsontree.Get[jsontree.Object](value, "") {
		markWritten(covered, path+"."+name, child)
	}
}
