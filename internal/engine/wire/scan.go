package wire

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var fieldName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)

// scan lists what decoding a JSON document into the struct pointer type t
// would lose, in a form that is safe in a header. The notes are separated by
// commas. An explicit zero is its path, as in "nodePools.0.config.spot". A field
// that the struct lacks is its path, "=", and its JSON in base64.
func scan(document []byte, t reflect.Type) (notes string, ok bool) {
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	if decoder.Decode(&tree) != nil {
		return "", false
	}
	found := appendNotes(nil, tree, t, "")
	slices.Sort(found)
	return strings.Join(found, ","), true
}

// appendNotes adds the notes for one JSON value, whose struct or list type is t.
func appendNotes(notes []string, node any, t reflect.Type, prefix string) []string {
	if list, ok := node.([]any); ok && isMessageList(t) {
		for i, element := range list {
			notes = appendNotes(notes, element, t.Elem(), prefix+strconv.Itoa(i)+".")
		}
	}
	members, ok := node.(map[string]any)
	if isMessageMap(t) {
		for key, entry := range members {
			notes = appendNotes(notes, entry, reflect.PointerTo(t.Elem()), prefix+keyStep(key)+".")
		}
	}
	if !ok || !isMessage(t) {
		return notes
	}
	fields := LayoutOf(t.Elem()).Fields
	for name, member := range members {
		switch f, known := fields[name]; {
		case known && (isMessage(f.Type) || isMessageList(f.Type) || isMessageMap(f.Type)):
			notes = appendNotes(notes, member, f.Type, prefix+name+".")
		case known && isZero(member):
			notes = append(notes, prefix+name)
		case !known && member != nil && fieldName.MatchString(name):
			encoded, _ := json.Marshal(member) // what was decoded always encodes
			notes = append(notes, prefix+name+"="+base64.RawStdEncoding.EncodeToString(encoded))
		}
	}
	return notes
}

func isZero(node any) bool {
	if number, ok := node.(json.Number); ok {
		f, err := number.Float64()
		return err == nil && f == 0
	}
	// An int64 travels as a string.
	return node == false || node == "" || node == "0"
}
