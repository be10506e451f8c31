// Package wire deals with GKE's side: the generated structs, their JSON, and
// what the client forgets of a reply. It knows nothing of Terraform.
//
// Structs are reached by JSON tag, so one table serves every version of the client.
package wire

import (
	"reflect"
	"strings"
	"sync"
)

// Layout indexes a generated struct by JSON name.
type Layout struct {
	Fields map[string]reflect.StructField
	// force is the index of ForceSendFields, or -1.
	force int
}

var layouts sync.Map

// LayoutOf returns the layout of a struct type.
func LayoutOf(t reflect.Type) *Layout {
	cached, _ := layouts.Load(t)
	if layout, ok := cached.(*Layout); ok {
		return layout
	}
	layout := &Layout{Fields: map[string]reflect.StructField{}, force: -1}
	for i := range t.NumField() {
		f := t.Field(i)
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case f.Name == "ForceSendFields" && f.Type == reflect.TypeFor[[]string]():
			layout.force = i
		case name != "" && name != "-" && f.IsExported():
			layout.Fields[name] = f
		}
	}
	layouts.Store(t, layout)
	return layout
}

// isMessage reports whether t is a pointer to a struct.
func isMessage(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
}

func isMessageList(t reflect.Type) bool { return t.Kind() == reflect.Slice && isMessage(t.Elem()) }

// Object is a pointer to a generated struct, or one of its fields. The zero
// Object stands for a field that the struct does not have.
type Object struct{ v reflect.Value }

// ObjectOf wraps a struct pointer, which may be nil.
func ObjectOf[T any](ptr *T) Object { return Object{reflect.ValueOf(ptr)} }

// Valid reports whether the struct has such a field, set or not.
func (o Object) Valid() bool { return o.v.IsValid() }

// Type returns the Go type of a valid Object.
func (o Object) Type() reflect.Type { return o.v.Type() }

// At follows a dotted path of JSON names. Below a nil pointer it gives zero values.
func (o Object) At(path string) Object {
	v := o.v
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		if !v.IsValid() || !isMessage(v.Type()) {
			return Object{}
		}
		f, ok := LayoutOf(v.Type().Elem()).Fields[name]
		switch {
		case !ok:
			return Object{}
		case v.IsNil():
			v = reflect.Zero(f.Type)
		default:
			v = v.Elem().Field(f.Index[0])
		}
	}
	return Object{v}
}

// Has reports whether the field at path is set to anything but zero.
func (o Object) Has(path string) bool {
	f := o.At(path).v
	return f.IsValid() && !f.IsZero() && (f.Kind() != reflect.Slice || f.Len() > 0)
}

// Empty reports whether a message is nil or has no field set.
func (o Object) Empty() bool {
	for name := range LayoutOf(o.Type().Elem()).Fields {
		if o.Has(name) {
			return false
		}
	}
	return true
}

// IsMessage reports whether the Object is a struct pointer.
func (o Object) IsMessage() bool { return o.Valid() && isMessage(o.Type()) }

// Text returns the string at path, or "".
func (o Object) Text(path string) string {
	if f := o.At(path).v; f.Kind() == reflect.String {
		return f.String()
	}
	return ""
}

// Elements returns the messages of a list, without its nulls.
func (o Object) Elements() []Object {
	if !o.Valid() || !isMessageList(o.Type()) {
		return nil
	}
	elements := make([]Object, 0, o.v.Len())
	for i := range o.v.Len() {
		if element := o.v.Index(i); !element.IsNil() {
			elements = append(elements, Object{element})
		}
	}
	return elements
}

// NewElement returns an empty message of the type that a list holds.
func (o Object) NewElement() Object { return Object{reflect.New(o.Type().Elem().Elem())} }

// Set overwrites a message with the fields of another.
func (o Object) Set(from Object) { o.v.Elem().Set(from.v.Elem()) }

// Clone copies a tree of messages, so that writing to the copy leaves the
// caller's reply as it was. Lists of scalars and maps stay shared: a Binding
// replaces those and never edits them. A nil pointer gives an empty message.
func (o Object) Clone() Object { return Object{clone(o.v)} }

func clone(ptr reflect.Value) reflect.Value {
	out := reflect.New(ptr.Type().Elem())
	if ptr.IsNil() {
		return out
	}
	out.Elem().Set(ptr.Elem())
	for _, f := range LayoutOf(ptr.Type().Elem()).Fields {
		switch field := out.Elem().Field(f.Index[0]); {
		case isMessage(f.Type) && !field.IsNil():
			field.Set(clone(field))
		case isMessageList(f.Type) && field.Len() > 0:
			list := reflect.MakeSlice(f.Type, field.Len(), field.Len())
			for i := range field.Len() {
				if element := field.Index(i); !element.IsNil() {
					list.Index(i).Set(clone(element))
				}
			}
			field.Set(list)
		}
	}
	return out
}

// forced returns a message's ForceSendFields, or nil if ptr is no such message.
func forced(ptr reflect.Value) *[]string {
	if !ptr.IsValid() || !isMessage(ptr.Type()) || ptr.IsNil() {
		return nil
	}
	index := LayoutOf(ptr.Type().Elem()).force
	if index < 0 {
		return nil
	}
	list, _ := reflect.TypeAssert[*[]string](ptr.Elem().Field(index).Addr())
	return list
}

// eachMessage visits every message at or under v. Unless it edits them, it writes to nothing.
func eachMessage(v reflect.Value, edits bool, visit func(forced *[]string)) {
	switch t := v.Type(); {
	case isMessageList(t):
		for i := range v.Len() {
			eachMessage(v.Index(i), edits, visit)
		}
	case isMessageMap(t) && edits:
		editEntries(v, func(_ string, entry reflect.Value) { eachMessage(entry, edits, visit) })
	case isMessageMap(t):
		for _, key := range keysOf(v) {
			eachMessage(entryOf(v, key), edits, visit)
		}
	}
	list := forced(v)
	if list == nil {
		return
	}
	visit(list)
	for message, i := v.Elem(), 0; i < message.NumField(); i++ {
		field := message.Field(i)
		if kind := field.Kind(); (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && !field.IsNil() && field.CanSet() {
			eachMessage(field, edits, visit)
		}
	}
}
