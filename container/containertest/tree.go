package containertest

import (
	"maps"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

type (
	node   = jsontree.Node
	list   = jsontree.List
	object = jsontree.Object
)

// put sets a list or map field, or leaves it out if it is empty, as proto3 does.
func put[T list | object](message object, key string, items T) {
	if message[key] = items; len(items) == 0 {
		delete(message, key)
	}
}

// fill sets the fields that message lacks.
func fill(message, defaults object) {
	for key, value := range defaults {
		if message[key] == nil && value != nil {
			message[key] = value
		}
	}
}

// fillDeep sets the fields that message lacks, at any depth.
func fillDeep(message, defaults object) {
	for key, value := range defaults {
		if nested, ok := value.(object); ok {
			fillDeep(jsontree.Ensure(message, key), nested)
		} else if message[key] == nil {
			message[key] = value
		}
	}
}

// mergeDeep sets every field of sent in message, and keeps the others at any depth.
func mergeDeep(message, sent object) {
	for key, value := range sent {
		if nested, ok := value.(object); ok {
			mergeDeep(jsontree.Ensure(message, key), nested)
		} else {
			message[key] = value
		}
	}
}

// assign sets the field at a path, or removes it if the value is nil.
func assign(message object, path string, value node) {
	if parent, key := splitPath(path); value == nil {
		delete(jsontree.Get[object](message, parent), key)
	} else {
		jsontree.Ensure(message, parent)[key] = value
	}
}

// setFlag sets a bool that has no presence, and so is left out when false.
func setFlag(message object, key string, on bool) {
	if message[key] = true; !on {
		delete(message, key)
	}
}

// splitPath returns the last step of a dotted path, and the steps before it.
func splitPath(path string) (parent, key string) {
	dot := strings.LastIndexByte(path, '.')
	return path[:max(dot, 0)], path[dot+1:]
}

// countSet counts the paths at which a message has a value.
func countSet(message object, paths ...string) (count int) {
	for _, path := range paths {
		if jsontree.At(message, path) != nil {
			count++
		}
	}
	return count
}

// sameValue compares two values, where an empty message is the same as none.
func sameValue(a, b node) bool {
	leaves := func(n node) map[string]string {
		leaves := jsontree.Leaves(object{"value": n})
		maps.DeleteFunc(leaves, func(_, text string) bool { return text == "{}" })
		return leaves
	}
	return maps.Equal(leaves(a), leaves(b))
}
