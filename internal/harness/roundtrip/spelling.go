package roundtrip

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/agext/levenshtein"
	beta "google.golang.org/api/container/v1beta1"
)

// coveredInFull are the blocks in which the library has every attribute, at any depth.
var coveredInFull = []string{"autoscaling", "cluster_autoscaling", "kubelet_config", "node_kubelet_config", "taint"}

// misspelt tells a mistake from an attribute that only the real provider has.
// In a block that is covered in full, every unknown name is a mistake. Elsewhere
// it is one that is close to a name of its block, unless GKE's API has such a field.
func misspelt(block, name string, listed []string) (meant string) {
	isField, within := apiNames()[bare(name)], max(2, len(name)/3)
	if slices.ContainsFunc(strings.Split(block, "."), func(step string) bool { return slices.Contains(coveredInFull, step) }) {
		isField, within = false, math.MaxInt
	}
	for _, candidate := range listed {
		if distance := levenshtein.Distance(bare(name), bare(candidate), nil); distance == 0 {
			return candidate
		} else if distance <= within && !isField {
			meant, within = candidate, distance-1
		}
	}
	return meant
}

// bare makes Terraform's spelling of a name and the API's the same.
func bare(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// apiNames has the name of every field in a cluster or its pools, at any depth.
var apiNames = sync.OnceValue(func() map[string]bool {
	names, seen := map[string]bool{}, map[reflect.Type]bool{}
	var add func(reflect.Type)
	add = func(t reflect.Type) {
		switch kind := t.Kind(); {
		case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Map:
			add(t.Elem())
		case kind == reflect.Struct && !seen[t]:
			seen[t] = true
			for field := range t.Fields() {
				names[bare(field.Name)] = true
				add(field.Type)
			}
		}
	}
	add(reflect.TypeFor[beta.Cluster]())
	return names
})
