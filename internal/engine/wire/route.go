package wire

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Method is the shape of one call's request.
type Method struct {
	Name string
	// Envelope is the field of the request in which routes start, if there is one.
	Envelope string
	V1, Beta reflect.Type
}

// requestFor returns the request in the API version that a struct is of.
// Any struct that is not of v1 gets v1beta1, which has the most fields.
func (m *Method) requestFor(t reflect.Type) reflect.Type {
	if t.PkgPath() == m.V1.PkgPath() {
		return m.V1
	}
	return m.Beta
}

// Route says which request takes a row, and where.
type Route struct {
	Call *Method
	// Path is the row's JSON path in the call's request.
	Path string
}

// source is the part of a row's API path that its route takes: the field
// itself, or a message around it.
type source struct {
	hops []hop
	// quoted means that the request takes the number as a string.
	quoted bool
}

// CheckRoute returns why the row that steps lead to cannot be sent by a route, or nil.
func (b *Binding) CheckRoute(steps []int, route Route) *Misfit {
	_, misfit := b.source(steps, route)
	return misfit
}

func (b *Binding) source(steps []int, route Route) (source, *Misfit) {
	var (
		hops []hop
		row  *meaning.Row
		path string
	)
	request := route.Call.requestFor(b.typ)
	for _, i := range steps {
		row = b.row.Fields[i]
		hops, path, b = append(hops, b.children[i].hops...), meaning.Join(path, row.Name), b.Child(i)
	}
	target := locate(request, meaning.Join(route.Call.Envelope, route.Path))
	if target == nil {
		return source{}, &Misfit{path, fmt.Sprintf("a %s request has no field %q", route.Call.Name, route.Path), true}
	}
	field := target[len(target)-1]
	for ; len(hops) > 0; hops = hops[:len(hops)-1] {
		if sameShape(hops[len(hops)-1].Type, field.Type) {
			return source{hops, slices.Contains(strings.Split(field.Tag.Get("json"), ",")[1:], "string")}, nil
		}
	}
	return source{}, &Misfit{Path: path, Problem: fmt.Sprintf("a %s request takes a %s at %q, which %q is not", route.Call.Name, field.Type, route.Path, row.API)}
}

// sameShape compares a field of the caller's struct with one of a request. A
// struct that is not of the client's package is taken on trust.
func sameShape(ours, theirs reflect.Type) bool {
	switch {
	case ours.Kind() != theirs.Kind():
		return false
	case ours.Kind() == reflect.Slice:
		return sameShape(ours.Elem(), theirs.Elem())
	case isMessage(ours):
		return ours == theirs || ours.Elem().PkgPath() != theirs.Elem().PkgPath()
	default:
		return true
	}
}

// Put writes a new value for the row that steps lead to into owner, which is a
// copy of what GKE holds, and puts the result where the route takes it. Fields
// that no row maps are thus sent as they are held.
func (b *Binding) Put(body *Body, route Route, owner Object, steps []int, v meaning.Value) error {
	from, misfit := b.source(steps, route)
	if misfit != nil {
		return fmt.Errorf("%s: %s", misfit.Path, misfit.Problem)
	}
	message, last := owner.v, steps[len(steps)-1]
	for _, i := range steps[:len(steps)-1] {
		if _, message = reach(message, b.children[i].hops); message.IsNil() {
			message.Set(reflect.New(message.Type().Elem()))
		}
		b = b.Child(i)
	}
	row := b.row.Fields[last]
	if err := b.WriteChild(Object{message}, last, spellNull(row, v), Clear); err != nil {
		return err
	}
	field := owner.v
	for _, h := range from.hops {
		if field.IsNil() {
			field = reflect.Zero(h.Type)
		} else {
			field = h.in(field.Elem())
		}
	}
	value, err := encodeField(field, from.quoted)
	if v.State == meaning.Null && row.Request.Switch != "" {
		value, err = json.Marshal(map[string]bool{row.Request.Switch: false})
	}
	path := route.Path
	if dot := strings.LastIndexByte(path, '.'); dot >= 0 && row.Type.Collection() && (string(value) == "[]" || string(value) == "{}") {
		// An empty wrapper is how protobuf spells an empty list in it.
		path, value = path[:dot], []byte("{}")
	}
	body.Put(meaning.Join(route.Call.Envelope, path), value)
	return err
}

// spellNull turns a null scalar into its zero where GKE reads that as "none",
// since a request that leaves the field out changes nothing.
func spellNull(row *meaning.Row, v meaning.Value) meaning.Value {
	if v.State != meaning.Null || !row.Type.Scalar() {
		return v
	}
	if !row.HasPresence() && row.Type != meaning.ProtoDuration && row.Type != meaning.Toggle {
		v.State = meaning.Known
	}
	return v
}

func encodeField(field reflect.Value, quoted bool) ([]byte, error) {
	switch kind := field.Kind(); {
	case kind == reflect.Slice && field.IsNil():
		return []byte("[]"), nil
	case (kind == reflect.Pointer || kind == reflect.Map) && field.IsNil():
		return []byte("{}"), nil
	case kind == reflect.Int64 && quoted:
		return json.Marshal(strconv.FormatInt(field.Int(), 10))
	default:
		return Encode(Object{field})
	}
}
