package roundtrip

import (
	"reflect"
	"slices"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// unshown has the tokens that every change alters, a cluster's credentials, and its copies of its pools.
var unshown = []string{"etag", "labelFingerprint", "resourceVersion", "masterAuth", "nodeConfig", "nodePools"}

// addChanged copies the values that differ from before into shown.
func addChanged(shown jsontree.Object, before, after jsontree.Node) {
	for name, value := range jsontree.Get[jsontree.Object](after, "") {
		was := jsontree.Get[jsontree.Object](before, "")[name]
		switch _, isObject := value.(jsontree.Object); {
		case slices.Contains(unshown, name), reflect.DeepEqual(was, value):
		case isObject && was != nil && shown[name] == nil:
			inner := jsontree.Object{}
			if addChanged(inner, was, value); len(inner) > 0 {
				shown[name] = inner
			}
		case isObject && was != nil:
			addChanged(jsontree.Get[jsontree.Object](shown[name], ""), was, value)
		default:
			shown[name] = value
		}
	}
}
