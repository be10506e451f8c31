package wire

import (
	"encoding/base64"
	"reflect"
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// isMessageMap reports whether t is a map of messages, which the client holds by value.
func isMessageMap(t reflect.Type) bool {
	return t.Kind() == reflect.Map && t.Key().Kind() == reflect.String && t.Elem().Kind() == reflect.Struct
}

// entryOf returns a copy of one message of a map, or an empty one.
func entryOf(entries reflect.Value, key string) reflect.Value {
	ptr := reflect.New(entries.Type().Elem())
	if entry := entries.MapIndex(reflect.ValueOf(key)); entry.IsValid() {
		ptr.Elem().Set(entry)
	}
	return clone(ptr)
}

func keysOf(entries reflect.Value) []string {
	keys := make([]string, 0, entries.Len())
	for key := range entries.Seq() {
		keys = append(keys, key.String())
	}
	slices.Sort(keys)
	return keys
}

// editEntries replaces a map of messages with a copy, of which edit gets each entry.
func editEntries(field reflect.Value, edit func(key string, entry reflect.Value)) {
	entries := reflect.MakeMapWithSize(field.Type(), field.Len())
	for _, key := range keysOf(field) {
		entry := entryOf(field, key)
		edit(key, entry)
		entries.SetMapIndex(reflect.ValueOf(key), entry.Elem())
	}
	field.Set(entries)
}

// keyStep spells a map's key as one step of a note.
func keyStep(key string) string { return base64.RawURLEncoding.EncodeToString([]byte(key)) }

// keyChild returns the position of the child that is the key in a map of messages, or -1.
func keyChild(row *meaning.Row) int {
	if len(row.Key) != 1 || row.Fields[row.Key[0]].API != meaning.Inline {
		return -1
	}
	return row.Key[0]
}

func (c child) readMap(row *meaning.Row, field reflect.Value) (meaning.Value, error) {
	var items []meaning.Value
	for _, key := range keysOf(field) {
		item, err := c.elem.Read(Object{entryOf(field, key)})
		if err != nil {
			return meaning.Value{}, err
		}
		item.Items[keyChild(row)] = meaning.Text(key)
		items = append(items, item)
	}
	return meaning.Group(items), nil
}

func (c child) writeMap(row *meaning.Row, field reflect.Value, v meaning.Value, onNull OnNull) error {
	entries := reflect.MakeMapWithSize(field.Type(), len(v.Items))
	for _, item := range v.Items {
		key := row.Identity(item)
		entry := entryOf(field, key)
		if err := c.elem.Write(Object{entry}, item, onNull); err != nil {
			return err
		}
		entries.SetMapIndex(reflect.ValueOf(key), entry.Elem())
	}
	field.Set(entries)
	return nil
}
