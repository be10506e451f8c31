package wire

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
)

// members is a JSON object whose values are encoded already.
type members map[string]json.RawMessage

// Encode is json.Marshal that also writes the fields which the reply had and
// the struct lacks. GKE replaces blocks whole, so leaving them out would reset them.
func Encode(o Object) ([]byte, error) {
	encoded, err := json.Marshal(o.v.Interface())
	if err != nil {
		return nil, err
	}
	return addNewer(encoded, o.v)
}

func hasNewer(v reflect.Value) (found bool) {
	eachMessage(v, func(list *[]string) {
		found = found || slices.ContainsFunc(*list, func(note string) bool { return strings.HasPrefix(note, noteNewer) })
	})
	return found
}

func addNewer(encoded json.RawMessage, v reflect.Value) (json.RawMessage, error) {
	switch {
	case !hasNewer(v):
		return encoded, nil
	case v.Kind() == reflect.Slice:
		return addNewerToList(encoded, v)
	}
	var object members
	err := json.Unmarshal(encoded, &object)
	for name, f := range LayoutOf(v.Type().Elem()).Fields {
		if object[name] != nil && err == nil {
			object[name], err = addNewer(object[name], v.Elem().Field(f.Index[0]))
		}
	}
	for _, note := range *forced(v) {
		if newer, ok := strings.CutPrefix(note, noteNewer); ok && err == nil {
			name, value, _ := strings.Cut(newer, "=")
			object[name], err = base64.RawStdEncoding.DecodeString(value)
		}
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(object)
}

func addNewerToList(encoded json.RawMessage, list reflect.Value) (json.RawMessage, error) {
	var elements []json.RawMessage
	err := json.Unmarshal(encoded, &elements)
	for i := 0; i < len(elements) && err == nil; i++ {
		elements[i], err = addNewer(elements[i], list.Index(i))
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(elements)
}

// Body is a request's JSON, put together from values that are encoded already.
type Body struct {
	value   json.RawMessage
	members map[string]*Body
}

// Put sets the value at a dotted path.
func (b *Body) Put(path string, value json.RawMessage) {
	for name := range strings.SplitSeq(path, ".") {
		if b.members == nil {
			b.members = map[string]*Body{}
		}
		if b.members[name] == nil {
			b.members[name] = new(Body)
		}
		b = b.members[name]
	}
	b.value = value
}

// MarshalJSON implements [json.Marshaler].
func (b *Body) MarshalJSON() ([]byte, error) {
	if b.members == nil {
		return b.value, nil
	}
	return json.Marshal(b.members)
}
