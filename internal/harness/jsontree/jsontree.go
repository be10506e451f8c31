// Package jsontree handles JSON of no fixed shape, for the emulator and for
// reports. It is the one place where that makes `any` unavoidable.
package jsontree

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
)

type (
	// Node is nil, a bool, a string, a json.Number, a List or an Object.
	Node = any
	// List is a JSON array.
	List = []Node
	// Object is a JSON object.
	Object = map[string]Node
)

// Parse decodes one JSON value, keeping numbers as they are spelt.
func Parse(text []byte) (Node, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var n Node
	if err := decoder.Decode(&n); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text after the JSON value")
	}
	return n, nil
}

// Format encodes a node on one line, with sorted keys.
func Format(n Node) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(n); err != nil {
		return err.Error()
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// Copy returns a deep copy.
func Copy[T Node](n T) T {
	var out Node = n
	switch n := out.(type) {
	case Object:
		object := make(Object, len(n))
		for key, value := range n {
			object[key] = Copy(value)
		}
		out = object
	case List:
		list := make(List, len(n))
		for i, value := range n {
			list[i] = Copy(value)
		}
		out = list
	}
	typed, _ := out.(T)
	return typed
}

// At follows a dotted path, or returns nil. In a list, a step is an index or an
// element's name. The last step may be a key that has dots of its own.
func At(n Node, path string) Node {
	for path != "" && n != nil {
		step, rest, _ := strings.Cut(path, ".")
		switch parent := n.(type) {
		case Object:
			if whole, ok := parent[path]; ok {
				return whole
			}
			n = parent[step]
		case List:
			n = nil
			if i := find(parent, step); i >= 0 {
				n = parent[i]
			}
		default:
			return nil
		}
		path = rest
	}
	return n
}

// find returns the position that an index or a name stands for, or -1.
func find(list List, step string) int {
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
		return i
	}
	return slices.IndexFunc(list, func(element Node) bool {
		object, ok := element.(Object)
		return ok && object["name"] == step
	})
}

// Get is At for a caller that knows the type. Anything else gives the zero value.
func Get[T Node](n Node, path string) T {
	value, _ := At(n, path).(T)
	return value
}

// Int returns the integer at path, whether it is a number or a string, or 0.
func Int(n Node, path string) int64 {
	i, _ := strconv.ParseInt(strings.Trim(Format(At(n, path)), `"`), 10, 64)
	return i
}

// Ensure returns the object at a dotted path of keys, making what is missing.
func Ensure(object Object, path string) Object {
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		child, ok := object[key].(Object)
		if !ok || child == nil {
			child = Object{}
			object[key] = child
		}
		object = child
	}
	return object
}

// Leaves lists what is under n by dotted path, as JSON. Empty objects and lists
// of scalars count as leaves, and nulls are left out.
func Leaves(n Node) map[string]string {
	leaves := map[string]string{}
	addLeaves(leaves, "", n)
	return leaves
}

func addLeaves(leaves map[string]string, prefix string, n Node) {
	object, _ := n.(Object)
	list, _ := n.(List)
	switch {
	case len(object) > 0:
		for key, value := range object {
			addLeaves(leaves, prefix+key+".", value)
		}
	case len(list) > 0 && Get[Object](list, "0") != nil:
		for i, value := range list {
			addLeaves(leaves, prefix+strconv.Itoa(i)+".", value)
		}
	case n != nil && prefix != "":
		leaves[strings.TrimSuffix(prefix, ".")] = Format(n)
	}
}
