package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Message is what a row's own functions see of a struct. It implements meaning.Message.
type Message struct {
	// objects are tried in order, and the first that has a path's field answers.
	objects []Object
	// Err has the edits that could not be made.
	Err error
}

// MessageOf returns the view of a message, and of those around it.
func MessageOf(objects ...Object) *Message { return &Message{objects: objects} }

// find returns the message that has a path's last field, which may be nil, and that field.
func (m *Message) find(path string) (owner Object, field hop, found bool) {
	for _, o := range m.objects {
		if !o.IsMessage() {
			continue
		}
		if hops := locate(o.Type().Elem(), path); hops != nil {
			return o.At(path[:max(0, strings.LastIndexByte(path, '.'))]), hops[len(hops)-1], true
		}
	}
	return Object{}, hop{}, false
}

func (m *Message) value(path string) reflect.Value {
	owner, field, found := m.find(path)
	if !found || owner.v.IsNil() {
		return reflect.Value{}
	}
	if v := field.in(owner.v.Elem()); !v.IsZero() || slices.Contains(*field.forced(owner.v.Elem()), field.Name) {
		return v
	}
	return reflect.Value{}
}

func valueAs[T any](m *Message, path string) (value T) {
	if v := m.value(path); v.IsValid() {
		value, _ = reflect.TypeAssert[T](v)
	}
	return value
}

// Has implements meaning.Message.
func (m *Message) Has(path string) bool { return m.value(path).IsValid() }

// Bool implements meaning.Message.
func (m *Message) Bool(path string) bool { return valueAs[bool](m, path) }

// Text implements meaning.Message.
func (m *Message) Text(path string) string { return valueAs[string](m, path) }

// Strings implements meaning.Message.
func (m *Message) Strings(path string) []string { return slices.Clone(valueAs[[]string](m, path)) }

// JSON implements meaning.Message.
func (m *Message) JSON(path string) json.RawMessage {
	v := m.value(path)
	if !v.IsValid() {
		return nil
	}
	encoded, err := encodeField(v, false)
	m.Err = errors.Join(m.Err, err)
	return encoded
}

// Set implements meaning.Message.
func (m *Message) Set(path string, value any) {
	if err := set(m.objects[0], path, value); err != nil {
		m.Err = errors.Join(m.Err, fmt.Errorf("setting %q: %w", path, err))
	}
}

func set(o Object, path string, value any) error {
	hops := locate(o.Type().Elem(), path)
	if hops == nil {
		return fmt.Errorf("%s has no such field", o.Type().Elem())
	}
	encoded, err := json.Marshal(value)
	if err != nil || string(encoded) == "null" {
		return err
	}
	owner, field := reach(o.v, hops)
	if isMessage(field.Type()) {
		field.Set(reflect.New(field.Type().Elem()))
		return Decode(encoded, Object{field})
	}
	field.SetZero()
	hops[len(hops)-1].forceSend(owner, true)
	return json.Unmarshal(encoded, field.Addr().Interface())
}

// Delete implements meaning.Message.
func (m *Message) Delete(path string) {
	if owner, field, found := m.find(path); found && !owner.v.IsNil() {
		field.in(owner.v.Elem()).SetZero()
		field.forceSend(owner.v.Elem(), false)
	}
}

// reach returns the field that hops lead to and its struct, and makes the messages on the way.
func reach(ptr reflect.Value, hops []hop) (owner, field reflect.Value) {
	field = ptr
	for _, h := range hops {
		if field.IsNil() {
			field.Set(reflect.New(field.Type().Elem()))
		}
		owner = field.Elem()
		field = h.in(owner)
	}
	return owner, field
}
