package containertest

import (
	"reflect"
	"strings"
	"sync"
)

//go:generate go run -C gen . -o ../traits_gen.go

// traits is what the client's structs, which stand in for the proto schema, cannot say of a field.
type traits struct {
	// hasPresence is set for a scalar whose zero is told from no value.
	hasPresence bool
	// duration and timestamp are set for protobuf's types of those names.
	duration, timestamp bool
	// output is set for a field that only GKE writes.
	output bool
	// oneof names the group of which a message may have one member.
	oneof string
	// values has an enum's values. The first is its zero.
	values []string
}

// field describes one field of a message.
type field struct {
	reflect.Type
	traits
	// quoted is set for an int64, which JSON spells as a string.
	quoted bool
}

var messages sync.Map // from reflect.Type to map[string]field

// fieldsOf returns a message's fields by their JSON names.
func fieldsOf(message reflect.Type) map[string]field {
	cached, _ := messages.Load(message)
	if fields, ok := cached.(map[string]field); ok {
		return fields
	}
	fields := map[string]field{}
	for f := range message.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		path := message.Name() + "." + name
		known := traitsOf[path]
		// The published protos lack this field. That Autopilot refuses its false shows the presence.
		known.hasPresence = known.hasPresence || path == "ScaleToZeroConfig.enabled"
		fields[name] = field{Type: f.Type, traits: known, quoted: strings.HasSuffix(options, "string")}
	}
	messages.Store(message, fields)
	return fields
}

// hasField reports whether the client knows a field of the message T.
func hasField[T any](name string) bool {
	_, ok := fieldsOf(reflect.TypeFor[T]())[name]
	return ok
}

// dropOutputs takes the output-only fields out of a parsed value of the type t, as GKE ignores them.
func dropOutputs(t reflect.Type, n node) {
	switch t.Kind() {
	case reflect.Pointer:
		dropOutputs(t.Elem(), n)
	case reflect.Slice:
		items, _ := n.(list)
		for _, item := range items {
			dropOutputs(t.Elem(), item)
		}
	case reflect.Struct:
		message, _ := n.(object)
		for name, value := range message {
			if f, known := fieldsOf(t)[name]; f.output {
				delete(message, name)
			} else if known {
				dropOutputs(f.Type, value)
			}
		}
	default:
	}
}
