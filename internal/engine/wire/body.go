package wire

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Body is a request's JSON, put together from values that are encoded already.
type Body struct {
	value   json.RawMessage
	members map[string]*Body
}

// Put sets the value at a dotted path. An empty object leaves alone what is there.
func (b *Body) Put(path string, value json.RawMessage) {
	for name := range strings.SplitSeq(path, ".") {
		if b.split(); b.members[name] == nil {
			b.members[name] = new(Body)
		}
		b = b.members[name]
	}
	if b.members == nil || string(value) != "{}" {
		*b = Body{value: value}
	}
}

// Has reports whether a value was put at a dotted path.
func (b *Body) Has(path string) bool {
	for name := range strings.SplitSeq(path, ".") {
		if b.split(); b.members[name] == nil {
			return false
		}
		b = b.members[name]
	}
	return true
}

// split turns an encoded object into its members, so that more can join them.
func (b *Body) split() {
	if b.members != nil {
		return
	}
	var object members
	_ = json.Unmarshal(b.value, &object) // anything else has no members to keep
	b.members = make(map[string]*Body, len(object))
	for name, value := range object {
		b.members[name] = &Body{value: value}
	}
}

// Edit lets a function change the request, from its envelope on, as a struct of
// the API version that like is of. It reports whether anything is left in it.
func (b *Body) Edit(method *Method, like Object, edit func(meaning.Message)) (left bool, err error) {
	encoded, err := json.Marshal(b)
	if err != nil {
		return false, err
	}
	request := Object{reflect.New(method.requestFor(like.Type().Elem()))}
	if err := Decode(encoded, request); err != nil {
		return false, err
	}
	inner := request.At(method.Envelope)
	message := MessageOf(inner)
	if edit(message); message.Err != nil {
		return false, message.Err
	}
	if encoded, err = Encode(inner); err != nil {
		return false, err
	}
	if *b = (Body{value: encoded}); method.Envelope != "" {
		*b = Body{members: map[string]*Body{method.Envelope: {value: encoded}}}
	}
	return string(encoded) != "{}", nil
}

// MarshalJSON implements [json.Marshaler].
func (b *Body) MarshalJSON() ([]byte, error) {
	if b.members == nil {
		return b.value, nil
	}
	return json.Marshal(b.members)
}
