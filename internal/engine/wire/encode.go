package wire

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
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

// Newer lists the names of the fields, at any depth, that the reply had and the struct lacks.
func Newer(o Object) (names []string) {
	eachMessage(o.v, false, func(list *[]string) {
		for _, note := range *list {
			if newer, ok := strings.CutPrefix(note, noteNewer); ok {
				name, _, _ := strings.Cut(newer, "=")
				names = append(names, name)
			}
		}
	})
	return names
}

func addNewer(encoded json.RawMessage, v reflect.Value) (json.RawMessage, error) {
	switch {
	case Newer(Object{v}) == nil:
		return encoded, nil
	case v.Kind() == reflect.Slice:
		return addNewerToList(encoded, v)
	case v.Kind() == reflect.Map:
		return addNewerToMap(encoded, v)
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

func addNewerToMap(encoded json.RawMessage, entries reflect.Value) (json.RawMessage, error) {
	var object members
	err := json.Unmarshal(encoded, &object)
	for key := range object {
		if err == nil {
			object[key], err = addNewer(object[key], entryOf(entries, key))
		}
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(object)
}
