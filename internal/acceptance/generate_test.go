package acceptance

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/meaning"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// leaf is a row that holds a value: a scalar, or a whole collection.
type leaf struct {
	*meaning.Row
	// path has Terraform's names and api has GKE's, both from the top of the table.
	path, api string
	blocks    []leaf
}

func leavesOf(table container.Table) []leaf {
	return leavesUnder(leaf{Row: rig.Rows(table)})
}

func leavesUnder(block leaf) []leaf {
	var leaves []leaf
	for _, f := range block.Fields {
		l := leaf{f, meaning.Join(block.path, f.Name), meaning.Join(block.api, f.API), block.blocks}
		switch {
		case f.Mode == meaning.Output, f.API == "nodePools", f.API == "nodeConfig":
		case f.Type == meaning.Block:
			l.blocks = append(slices.Clip(l.blocks), l)
			leaves = append(leaves, leavesUnder(l)...)
		default:
			leaves = append(leaves, l)
		}
	}
	return leaves
}

// statePath returns the leaf's path in Terraform's state.
func (l leaf) statePath() string { return strings.ReplaceAll(l.path, ".", ".0.") }

// values holds Terraform values, in JSON's types, by leaf path.
type values map[string]jsontree.Node

func number[N int | int64 | float64](n N) json.Number { return json.Number(fmt.Sprint(n)) }

func pick[V any](t *rapid.T, label string, options ...V) V {
	return rapid.SampledFrom(options).Draw(t, label)
}

func chance(t *rapid.T, label string, oneIn int) bool {
	return rapid.IntRange(1, oneIn).Draw(t, label) == oneIn
}

func someOf(t *rapid.T, options ...string) []string {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(options), 0, len(options), rapid.ID).Draw(t, "entries")
}

const scope = "https://www.googleapis.com/auth/"

// freeText has values for the rows whose checks cannot be sampled.
var freeText = map[string][]string{
	"allowed_unsafe_sysctls": {"net.*", "kernel.sem", "kernel.shm*"},
	"reserved_system_cpus":   {"0", "0-3", "1,2"},
	"oauth_scopes":           {scope + "compute", scope + "trace.append", scope + "cloud-platform"},
}

// draw returns a valid value for a row, from its kind, check and default.
func draw(t *rapid.T, n *meaning.Row) jsontree.Node {
	texts, ok := freeText[n.Name]
	if !ok {
		texts = []string{"alpha", "beta", "gamma"}
	}
	switch {
	case n.Default.State == meaning.Known && (!n.Default.Zero() || n.Type == meaning.Bool) && chance(t, "default", 5):
		return rig.Must(jsontree.Parse([]byte(n.Format(n.Default))))
	case n.Type == meaning.Bool:
		return rapid.Bool().Draw(t, n.Name)
	case n.Type == meaning.Toggle:
		return pick(t, n.Name, "TRUE", "FALSE")
	case n.Check.Enum != nil && n.Type == meaning.Int:
		return json.Number(pick(t, n.Name, n.Check.Enum...))
	case n.Check.Enum != nil:
		return pick(t, n.Name, n.Check.Enum...)
	case n.Check.Ranged:
		return drawInRange(t, n)
	case n.Type == meaning.Strings:
		list := jsontree.List{}
		for _, text := range someOf(t, texts...) {
			list = append(list, text)
		}
		return list
	case n.Type == meaning.Map:
		entries := jsontree.Object{}
		for _, key := range someOf(t, "tier", "example.com/team", "0") {
			entries[key] = pick(t, "label", "", "a", "b")
		}
		return entries
	case n.Type == meaning.Blocks:
		return drawEntries(t, n)
	default:
		return pick(t, n.Name, texts...)
	}
}

func drawInRange(t *rapid.T, n *meaning.Row) jsontree.Node {
	between := func(unit float64) int64 {
		low := math.Ceil(n.Check.Min / unit)
		return rapid.Int64Range(int64(low), int64(min(n.Check.Max/unit, low+1e7))).Draw(t, n.Name)
	}
	switch n.Type {
	case meaning.Int:
		return number(between(1))
	case meaning.Float:
		return number(rapid.Float64Range(0.001, n.Check.Max).Draw(t, n.Name))
	case meaning.Percent:
		return fmt.Sprintf("%d%%", between(1))
	case meaning.Quantity:
		return fmt.Sprintf("%dMi", between(1<<20))
	default:
		return (time.Duration(between(1e6)) * time.Millisecond).String()
	}
}

func drawEntries(t *rapid.T, n *meaning.Row) jsontree.List {
	list := jsontree.List{}
	if n.Name == "taint" {
		for _, id := range someOf(t, "a:NO_SCHEDULE", "a:NO_EXECUTE", "example.com/b:PREFER_NO_SCHEDULE", "z:NO_SCHEDULE") {
			key, effect, _ := strings.Cut(id, ":")
			list = append(list, jsontree.Object{"key": key, "effect": effect, "value": pick(t, "value", "", "1", "2")})
		}
		return list
	}
	for _, resource := range rapid.Permutation(append(someOf(t, "nvidia-l4"), "cpu", "memory")).Draw(t, "order") {
		limit := jsontree.Object{"resource_type": resource, "maximum": number(pick(t, "maximum", 8, 64))}
		if chance(t, "has minimum", 2) {
			limit["minimum"] = number(pick(t, "minimum", 0, 2))
		}
		list = append(list, limit)
	}
	return list
}

// group is a set of leaves that constrain each other, and so change together.
type group []leaf

func groupsOf(leaves []leaf) []group {
	var groups []group
	positions := map[string]int{}
	for _, l := range leaves {
		id := l.path
		for _, couple := range [][]string{
			{"_gc_low", "_gc_high"}, {"_gc_age"}, {"shutdown_"}, {"rollout_policy"}, {"strategy", "max_surge", "max_unavailable"},
			{"cluster_autoscaling.enabled", "resource_limits"},
		} {
			if slices.ContainsFunc(couple, func(part string) bool { return strings.Contains(l.path, part) }) {
				id = couple[0]
			}
		}
		if parent := l.blocks[len(l.blocks)-1]; parent.Request.Switch != "" || parent.Literal {
			id = parent.path
		} else if strings.Contains(l.path, "eviction_soft") {
			id = l.Name
		}
		if _, ok := positions[id]; !ok {
			positions[id], groups = len(groups), append(groups, nil)
		}
		groups[positions[id]] = append(groups[positions[id]], l)
	}
	return groups
}

// draw returns values for some of the group's leaves that GKE takes together,
// whatever it held before.
func (g group) draw(t *rapid.T) values {
	v := values{}
	if chance(t, "none", 4) {
		return v
	}
	for _, l := range g {
		v[l.path] = draw(t, l.Row)
	}
	path := func(suffix string) string {
		return g[slices.IndexFunc(g, func(l leaf) bool { return strings.HasSuffix(l.path, suffix) })].path
	}
	drop := func(suffixes ...string) {
		for _, suffix := range suffixes {
			delete(v, path(suffix))
		}
	}
	first := g[0].path
	switch {
	case strings.HasPrefix(first, "autoscaling."):
		used, unused := ".", ".total_"
		if chance(t, "total", 2) {
			used, unused = unused, used
		}
		v[path(used+"min_node_count")], v[path(used+"max_node_count")] = number(pick(t, "min", 0, 1, 2)), number(pick(t, "max", 2, 9))
		if drop(unused+"min_node_count", unused+"max_node_count"); chance(t, "zeros", 3) {
			v[path(unused+"max_node_count")] = number(0)
		}
		if chance(t, "no minimum", 3) {
			drop(used + "min_node_count")
		}
		if chance(t, "no policy", 2) {
			delete(v, "autoscaling.location_policy")
		}
	case strings.Contains(first, "_gc_low"):
		v[first], v[g[1].path] = number(pick(t, "low", 10, 50, 80)), number(pick(t, "high", 81, 85))
	case strings.Contains(first, "_gc_age"):
		v[path("maximum_gc_age")] = pick(t, "age", "0s", "3m", "1.5h")
	case strings.Contains(first, "shutdown_"):
		v[g[1].path] = number(min(jsontree.Int(v[first], ""), jsontree.Int(v[g[1].path], "")))
	case strings.Contains(first, "strategy") && (v[first] != "SURGE" || chance(t, "no counts", 2)):
		drop("max_surge", "max_unavailable")
	case strings.Contains(first, "rollout_policy"):
		drop(pick(t, "rollout",
			[]string{"percentage", "node_count", "soak_duration"}, []string{"percentage", "drain_duration"},
			[]string{"node_count", "soak_duration", "drain_duration"}, []string{"percentage", "node_count", "drain_duration"})...)
	}
	return v
}

// respell returns another spelling of a value.
func respell(t *rapid.T, n *meaning.Row, v jsontree.Node) jsontree.Node {
	text, _ := v.(string)
	switch list, isList := v.(jsontree.List); {
	case isList:
		return rapid.Permutation(list).Draw(t, "order")
	case text == "":
		return v
	case n.Type == meaning.Duration, n.Type == meaning.ProtoDuration:
		return fmt.Sprintf("%dms", rig.Must(time.ParseDuration(text)).Milliseconds())
	case n.Type == meaning.Quantity && strings.HasSuffix(text, "Mi"):
		return fmt.Sprintf("%dKi", 1024*rig.Must(strconv.Atoi(strings.TrimSuffix(text, "Mi"))))
	case n.Type == meaning.Percent && !strings.Contains(text, "."):
		return strings.TrimSuffix(text, "%") + ".0%"
	case n.Type == meaning.Caseless:
		return strings.ToUpper(text)
	default:
		return v
	}
}

// hcl writes the leaves of v, and the blocks in opened even if they are empty.
func hcl(n *meaning.Row, path string, v values, opened map[string]bool) string {
	var out strings.Builder
	for _, f := range n.Fields {
		at := meaning.Join(path, f.Name)
		switch list, _ := v[at].(jsontree.List); {
		case f.Type == meaning.Block:
			if body := hcl(f, at, v, opened); body != "" || opened[at] {
				out.WriteString(rig.Block(f.Name, body))
			}
		case f.Type == meaning.Blocks:
			for _, entry := range list {
				out.WriteString(rig.Block(f.Name, hcl(f, "", jsontree.Get[jsontree.Object](entry, ""), nil)))
			}
		case v[at] != nil:
			out.WriteString(f.Name + " = " + jsontree.Format(v[at]) + "\n")
		}
	}
	return out.String()
}
