// Package inspect picks out of plans, states and the emulator what a reader of
// a report or a scenario wants to see.
package inspect

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// Unknown stands in a tree for a value that a plan does not know yet.
const Unknown = "(known after apply)"

// Tree converts a value to JSON's types.
func Tree(v cty.Value) jsontree.Node {
	switch t := v.Type(); {
	case !v.IsKnown():
		return Unknown
	case v.IsNull():
		return nil
	case t == cty.Bool:
		return v.True()
	case t == cty.String:
		return v.AsString()
	case t == cty.Number:
		if n := v.AsBigFloat(); n.IsInt() {
			return json.Number(n.Text('f', 0))
		}
		f, _ := v.AsBigFloat().Float64()
		return json.Number(jsontree.Format(f))
	case t.IsObjectType(), t.IsMapType():
		object := jsontree.Object{}
		for name, attribute := range v.AsValueMap() {
			object[name] = Tree(attribute)
		}
		return object
	default:
		list := jsontree.List{}
		for _, element := range v.AsValueSlice() {
			list = append(list, Tree(element))
		}
		return list
	}
}

// WithUnknowns merges the two trees in which Terraform reports a planned value.
func WithUnknowns(after, unknown jsontree.Node) jsontree.Node {
	switch unknown := unknown.(type) {
	case bool:
		if unknown {
			return Unknown
		}
	case jsontree.Object:
		for key, child := range unknown {
			if object, ok := after.(jsontree.Object); ok {
				object[key] = WithUnknowns(object[key], child)
			}
		}
	case jsontree.List:
		for i, child := range unknown {
			if list, ok := after.(jsontree.List); ok && i < len(list) {
				list[i] = WithUnknowns(list[i], child)
			}
		}
	}
	return after
}

// Difference is one attribute that a plan changes. Its values are JSON.
type Difference struct {
	Path   string          `json:"path"`
	Before json.RawMessage `json:"before"`
	After  json.RawMessage `json:"after"`
}

func (d Difference) String() string {
	return d.Path + ": " + string(d.Before) + " -> " + string(d.After)
}

// Empty reports whether a leaf is one of the SDK's ways to store "nothing".
func Empty(leaf string) bool {
	return slices.Contains([]string{"", `""`, "0", "false", "[]", "{}"}, leaf)
}

// Differences compares two trees, leaving out the SDK's churn among null, ""
// and [], and what is merely not yet known about something new.
func Differences(before, after jsontree.Node) []Difference {
	olds, news := jsontree.Leaves(before), jsontree.Leaves(after)
	paths := maps.Clone(olds)
	maps.Copy(paths, news)
	differences := []Difference{}
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		from, to := olds[path], news[path]
		meant := from == "" && (to == "0" || to == "false") || strings.Contains(path, ".labels.")
		if from == to || Empty(from) && Empty(to) && !meant || from == "" && to == jsontree.Format(Unknown) {
			continue
		}
		differences = append(differences, Difference{path, orNull(from), orNull(to)})
	}
	return differences
}

func orNull(leaf string) json.RawMessage {
	if leaf == "" {
		leaf = "null"
	}
	return json.RawMessage(leaf)
}

// Writes takes the emulator's requests and returns those that are not reads.
func Writes(e *containertest.Emulator) []containertest.Request {
	return slices.DeleteFunc(e.TakeRequests(), func(r containertest.Request) bool { return r.Method == http.MethodGet })
}

// Held returns each cluster and pool of the emulator, by "CLUSTER" or "CLUSTER/POOL".
func Held(e *containertest.Emulator) map[string]jsontree.Node {
	held := map[string]jsontree.Node{}
	for _, resource := range e.Resources() {
		if text, err := e.Get(resource); err == nil {
			held[resource], _ = jsontree.Parse(text)
		}
	}
	return held
}

// Covered returns the fields of a held resource that the library has rows for.
func Covered(resource string, held jsontree.Node) jsontree.Object {
	paths := []string{"autoscaling", "nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig", "nodePoolAutoConfig.nodeKubeletConfig"}
	if strings.Contains(resource, "/") {
		paths = []string{"autoscaling", "config.kubeletConfig", "config.labels", "config.taints"}
	}
	covered := jsontree.Object{}
	for _, path := range paths {
		if v, dot := jsontree.At(held, path), strings.LastIndexByte(path, '.'); v != nil {
			jsontree.Ensure(covered, path[:max(dot, 0)])[path[dot+1:]] = v
		}
	}
	return covered
}
