package wire

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

var errPartial = errors.New("the reply was limited with fields=, so what it lacks may well be set: fetch the whole object")

// Read returns what a message holds. Absent fields are null: no default is applied.
func (b *Binding) Read(o Object) (meaning.Value, error) { return b.ReadExcept(o, nil) }

// ReadExcept is Read that leaves null the children that skip picks.
func (b *Binding) ReadExcept(o Object, skip func(child int) bool) (meaning.Value, error) {
	if o.v.IsNil() {
		return meaning.Value{}, nil
	}
	if list := forced(o.v); list != nil && slices.Contains(*list, notePartial) {
		return meaning.Value{}, errPartial
	}
	if b.row.Request.Switch != "" && !b.switchField.in(o.v.Elem()).Bool() {
		return meaning.Value{}, nil
	}
	items := make([]meaning.Value, len(b.children))
	for i, row := range b.row.Fields {
		if skip != nil && skip(i) {
			continue
		}
		var err error
		if items[i], err = b.readChild(o.v, i); err != nil {
			return meaning.Value{}, fmt.Errorf("%s: %w", row.Name, err)
		}
	}
	return meaning.Group(items), nil
}

func (b *Binding) readChild(ptr reflect.Value, i int) (meaning.Value, error) {
	row, c := b.row.Fields[i], b.children[i]
	switch {
	case row.Hooks.Read != nil:
		return row.Hooks.Read(MessageOf(Object{ptr})), nil
	case row.Request.Unread, c.hops == nil && row.Type != meaning.Block:
		return meaning.Value{}, nil
	}
	owner, field := ptr, ptr
	for _, h := range c.hops {
		if field.IsNil() {
			return meaning.Value{}, nil
		}
		owner = field.Elem()
		field = h.in(owner)
	}
	switch {
	case row.Type == meaning.Block:
		return c.elem.Read(Object{field})
	case !row.Type.Scalar():
		return c.readEntries(row, field)
	case !field.IsZero(), b.row.Literal, row.Send == meaning.SendEmpty, len(c.hops) > 1 && offInWrapper(row):
		return readScalar(row.Type, field), nil
	case !row.HasPresence():
		return meaning.Value{}, nil
	}
	switch last := c.hops[len(c.hops)-1]; {
	case slices.Contains(*last.forced(owner), last.Name):
		return readScalar(row.Type, field), nil
	case slices.Contains(*last.forced(owner), noteTracked):
		return meaning.Value{}, nil
	default:
		return meaning.Value{}, fmt.Errorf("cannot tell an absent %s from a zero one: "+
			"read through container.Transport, with container.Fetch or followed by container.Restore. "+
			"container.Decode takes only the bytes that GKE sent, since json.Marshal of this struct has lost its zeros", row.API)
	}
}

// offInWrapper reports whether a row is a flag that is on until its wrapper says
// otherwise. A reply spells that false as the wrapper's {}.
func offInWrapper(row *meaning.Row) bool {
	return !row.HasPresence() && (row.Default.Bool || slices.ContainsFunc(row.Variants, func(v meaning.Variant) bool { return v.Default.Bool }))
}

func readScalar(t meaning.Type, field reflect.Value) meaning.Value {
	switch {
	case t == meaning.Bool:
		return meaning.Value{State: meaning.Known, Bool: field.Bool()}
	case t == meaning.Int:
		return meaning.Value{State: meaning.Known, Int: field.Int()}
	case t == meaning.Float:
		return meaning.Value{State: meaning.Known, Float: field.Float()}
	case t != meaning.Toggle:
		return meaning.Text(field.String())
	case field.Bool():
		return meaning.Text("TRUE")
	default:
		return meaning.Text("FALSE")
	}
}

func (c child) readEntries(row *meaning.Row, field reflect.Value) (meaning.Value, error) {
	if field.Len() == 0 && row.Send != meaning.SendEmpty {
		return meaning.Value{}, nil
	} else if isMessageMap(field.Type()) {
		return c.readMap(row, field)
	}
	items := make([]meaning.Value, 0, field.Len())
	if entries, ok := reflect.TypeAssert[map[string]string](field); ok {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			items = append(items, meaning.Value{State: meaning.Known, Key: key, Str: entries[key]})
		}
		return meaning.Group(items), nil
	}
	for i := range field.Len() {
		switch element := field.Index(i); {
		case element.IsZero(): // a null in the reply
		case row.Type == meaning.Strings:
			items = append(items, meaning.Text(element.String()))
		default:
			item, err := c.elem.Read(Object{element})
			if err != nil {
				return meaning.Value{}, err
			}
			items = append(items, item)
		}
	}
	return meaning.Group(items), nil
}
