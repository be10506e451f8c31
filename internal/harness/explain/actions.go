package explain

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/effect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/tables"
)

// poolsOf returns a cluster's node_pool blocks by name. Those whose name is not known yet share one entry.
func poolsOf(cluster side) map[string]side {
	pools, list := map[string]side{}, cluster.at(poolsAttribute)
	for i := range list.list() {
		pool := list.at(strconv.Itoa(i))
		if limitsNote(side{}, pools[pool.text("name")]) == "" {
			pools[pool.text("name")] = pool
		}
	}
	return pools
}

// newPoolsOf returns the pools that a new cluster ends up with.
func newPoolsOf(cluster side) map[string]side {
	pools := poolsOf(cluster)
	if len(pools) == 0 && !isAutopilot(cluster) {
		pools[defaultPool] = cluster
	}
	if cluster.at("remove_default_node_pool").value == true {
		delete(pools, defaultPool)
	}
	return pools
}

func isAutopilot(cluster side) bool { return cluster.at("enable_autopilot").value == true }

func (x *explainer) create(t target, after side) {
	if created := x.add(t, effect.Creates); t.pool != "" {
		created.note(limitsNote(side{}, after))
		return
	}
	for name, pool := range newPoolsOf(after) {
		x.create(t.inline(name), pool)
	}
}

// destroy records a deletion or a replacement, for a cluster's pools too.
func (x *explainer) destroy(t target, kind effect.Kind, e edit) *Change {
	change := x.add(t, kind)
	if isProtected(e.before) {
		change.note(noteProtected)
	}
	if t.pool != "" {
		x.remade[t.subject] = true
		change.note(limitsNote(side{}, e.after))
		return change
	}
	olds, news := poolsOf(e.before), map[string]side{}
	if kind == effect.Replaces {
		news = newPoolsOf(e.after)
	}
	for name, pool := range news {
		if _, existed := olds[name]; existed {
			x.add(t.inline(name), effect.Replaces).note(limitsNote(side{}, pool))
		} else {
			x.create(t.inline(name), pool)
		}
	}
	for name := range olds {
		if _, returns := news[name]; !returns && !isAutopilot(e.before) {
			x.lost = append(x.lost, key{t.inline(name), kind})
		}
	}
	return change
}

// poolOfLostCluster reports a pool that no change of its own accounts for. Terraform plans
// nothing for a pool resource that names its cluster by a name which stays the same.
func (x *explainer) poolOfLostCluster(lost key) {
	if x.remade[lost.subject] {
		return
	}
	if change := x.add(lost.target, effect.Deletes); lost.kind == effect.Replaces {
		change.note(noteNotRemade)
	}
}

var reasons = map[string]string{
	"replace_because_tainted": "It is tainted.",
	"replace_by_request":      "The plan was made with -replace.",
	"replace_by_triggers":     "Its replace_triggered_by asks for that.",
}

func (c *Change) replacedFor(rc resourceChange, resource edit) {
	c.note(reasons[rc.Reason])
	for _, path := range rc.Change.ReplacePaths {
		e := resource.follow(path)
		if e.path == poolsAttribute {
			c.Causes = append(c.Causes, Cause{Path: e.path, Before: poolNames(resource.before), After: poolNames(resource.after)})
			continue
		}
		// The new resource has many values that are only not known yet.
		parts := slices.DeleteFunc(e.changes(), func(part edit) bool { return part.after.unknown() })
		if len(parts) == 0 {
			parts = []edit{e}
		}
		for _, part := range parts {
			if rest, inline := strings.CutPrefix(part.path, poolsAttribute+"."); inline {
				index, below, _ := strings.Cut(rest, ".")
				part.path = meaning.Join(poolsAttribute+"["+resource.before.at(poolsAttribute, index).text("name")+"]", below)
			}
			c.cause(part)
		}
	}
}

func poolNames(cluster side) json.RawMessage {
	names := jsontree.List{}
	for _, pool := range cluster.at(poolsAttribute).list() {
		names = append(names, jsontree.At(pool, "name"))
	}
	return json.RawMessage(jsontree.Format(names))
}

func (x *explainer) update(t target, e edit) {
	before := len(x.found)
	outputs := x.attributes(t, e, false)
	if len(x.found) > before {
		return
	}
	// Something that the rows take for an output is all that changes, or else only a value's sensitivity.
	kind := effect.StateOnly
	if len(outputs) > 0 {
		kind = effect.Unknown
	}
	change := x.add(t, kind)
	for _, output := range outputs {
		change.cause(output)
	}
}

// attributes records the changes of a cluster or a pool, and returns those of its outputs, which follow from the others.
func (x *explainer) attributes(t target, e edit, inline bool) (outputs []edit) {
	for _, name := range e.names() {
		attribute, about := e.attribute(name), t
		switch isCluster := t.pool == ""; {
		case isCluster && name == poolsAttribute && !attribute.after.unknown():
			outputs = append(outputs, x.inlinePools(t, e)...)
			continue
		case isCluster && (name == "node_config" || name == "node_version"):
			about = t.inline(defaultPool)
		case name == "remove_default_node_pool" && attribute.before.value != true && !isEmpty(attribute.after.value):
			if _, exists := poolsOf(e.before)[defaultPool]; exists {
				x.add(t.inline(defaultPool), effect.Deletes).cause(attribute)
				continue
			}
		}
		for _, part := range attribute.changes() {
			kind, note := cmp.Or(providersOwn[name], effectOf(part)), ""
			switch {
			case providersOwn[name] == "" && part.nearest != nil && part.nearest.Mode == meaning.Output:
				outputs = append(outputs, part)
				continue
			case name == "node_version":
				kind = effect.Recreates
			case inline && isUnsentInline(part.path):
				kind, note = effect.Unknown, noteUnsent
			case strings.HasPrefix(part.path, "node_config.0.kubelet_config"):
				note = limitsNote(e.before, e.after)
			}
			x.add(about, kind).cause(part).note(note)
		}
	}
	return outputs
}

func (x *explainer) inlinePools(t target, cluster edit) (outputs []edit) {
	olds, news := poolsOf(cluster.before), poolsOf(cluster.after)
	row := tables.Child(cluster.row, poolsAttribute)
	for _, name := range slices.Sorted(maps.Keys(news)) {
		if old, existed := olds[name]; existed {
			outputs = append(outputs, x.attributes(t.inline(name), edit{row: row, before: old, after: news[name]}, true)...)
		} else {
			x.create(t.inline(name), news[name])
		}
	}
	for name := range olds {
		if _, stays := news[name]; !stays {
			x.add(t.inline(name), effect.Deletes)
		}
	}
	return outputs
}

// effectOf judges an update of one attribute. One that has no row is unknown, unless its
// block re-creates nodes whatever changes in it. So is a block that is not known yet,
// if its children differ in what they do.
func effectOf(e edit) effect.Kind {
	if e.nearest == nil {
		return effect.Unknown
	}
	kind := tables.Effect(e.nearest)
	mixed := e.nearest.Any(func(r *meaning.Row) bool { return r.Mode != meaning.Output && tables.Effect(r) != kind })
	if kind != effect.Recreates && (e.row == nil || mixed) {
		return effect.Unknown
	}
	return kind
}
