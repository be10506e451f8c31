package wire

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// OnNull says what writing a null value does to a field.
type OnNull bool

// The two ways to write. Fields that no row maps are untouched by both.
const (
	// Clear is for an update, which starts from what GKE holds.
	Clear OnNull = true
	// Skip is for a new object, in which the caller may have set fields.
	Skip OnNull = false
)

// Write stores a block in a message. Zeros are force-sent.
func (b *Binding) Write(o Object, v meaning.Value, onNull OnNull) error {
	if b.row.Request.Switch != "" {
		b.switchField.in(o.v.Elem()).SetBool(v.State == meaning.Known)
		b.switchField.forceSend(o.v.Elem(), v.State != meaning.Known)
	}
	for i := range b.children {
		if err := b.WriteChild(o, i, v.At(i), onNull); err != nil {
			return err
		}
	}
	return nil
}

// WriteChild is Write for child i alone.
func (b *Binding) WriteChild(o Object, i int, v meaning.Value, onNull OnNull) error {
	row, c, known := b.row.Fields[i], b.children[i], v.State == meaning.Known
	switch {
	case !known && onNull == Skip, known && row.Mode == meaning.Output:
		return nil
	case known && row.Hooks.Write != nil:
		draft := MessageOf(o)
		if row.Hooks.Write(draft, v); draft.Err != nil {
			return fmt.Errorf("%s: %w", row.Name, draft.Err)
		}
		return nil
	case c.hops == nil && row.Type == meaning.Block:
		return c.elem.Write(o, v, onNull)
	case c.hops == nil, !known && row.Hooks.Read != nil && row.Mode == meaning.Output:
		return nil
	case !known:
		MessageOf(o).Delete(row.API)
		return nil
	}
	owner, field := reach(o.v, c.hops)
	var err error
	if row.Type.Scalar() {
		err = writeScalar(row, field, v)
	} else {
		err = c.writeGroup(row, field, v, onNull)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", row.Name, err)
	}
	c.hops[len(c.hops)-1].forceSend(owner, field.IsZero())
	return nil
}

func writeScalar(row *meaning.Row, field reflect.Value, v meaning.Value) error {
	switch row.Type {
	case meaning.Bool:
		field.SetBool(v.Bool)
	case meaning.Int:
		field.SetInt(v.Int)
	case meaning.Float:
		// Rounded here, since parsers differ on a value halfway between two float32s.
		rounded, err := strconv.ParseFloat(strconv.FormatFloat(v.Float, 'g', -1, 32), 64)
		field.SetFloat(rounded)
		return err
	case meaning.Toggle:
		if !row.Type.WellFormed(v.Str) {
			return fmt.Errorf(`%q is not "TRUE" or "FALSE"`, v.Str)
		}
		field.SetBool(v.Str == "TRUE")
	case meaning.ProtoDuration:
		seconds, err := meaning.Seconds(v.Str)
		field.SetString(seconds)
		return err
	default:
		field.SetString(row.Canonical(v.Str))
	}
	return nil
}

func (c child) writeGroup(row *meaning.Row, field reflect.Value, v meaning.Value, onNull OnNull) error {
	switch {
	case row.Type == meaning.Block:
		if field.IsNil() {
			field.Set(reflect.New(c.elem.typ))
		}
		return c.elem.Write(Object{field}, v, onNull)
	case len(v.Items) == 0:
		field.SetZero()
	case row.Type == meaning.Strings:
		list := make([]string, len(v.Items))
		for i, item := range v.Items {
			list[i] = row.Canonical(item.Str)
		}
		field.Set(reflect.ValueOf(list))
	case row.Type == meaning.Map:
		entries := make(map[string]string, len(v.Items))
		for _, item := range v.Items {
			entries[item.Key] = row.Canonical(item.Str)
		}
		field.Set(reflect.ValueOf(entries))
	case isMessageMap(field.Type()):
		return c.writeMap(row, field, v, onNull)
	default:
		return c.writeBlocks(row, field, v, onNull)
	}
	return nil
}

// writeBlocks writes each entry over the element that it is, if there is one,
// so that the element keeps the fields that no row maps.
func (c child) writeBlocks(row *meaning.Row, field reflect.Value, v meaning.Value, onNull OnNull) error {
	elements := Object{field}.Elements()
	positions := c.match(row, elements, v.Items)
	list := reflect.MakeSlice(field.Type(), len(v.Items), len(v.Items))
	for i, item := range v.Items {
		element := Object{reflect.New(c.elem.typ)}
		if positions[i] >= 0 {
			element = elements[positions[i]]
		} else if onNull == Skip && row.Identity(item) == "" && i < len(elements) {
			// The caller prepared it, and may have made up its name.
			element = elements[i]
		}
		if err := c.elem.Write(element, item, onNull); err != nil {
			return err
		}
		list.Index(i).Set(element.v)
	}
	field.Set(list)
	return nil
}

// match returns the position of each entry among the elements, or -1.
func (c child) match(row *meaning.Row, elements []Object, entries []meaning.Value) []int {
	held := make([]meaning.Value, len(elements))
	if !row.Keyed() {
		for i, element := range elements {
			held[i], _ = c.elem.Read(element) // one that cannot be read matches nothing
		}
		return meaning.Match(held, entries, row.SameEntry)
	}
	byIdentity := make(map[string]int, len(elements))
	for i, element := range elements {
		key := make([]meaning.Value, len(row.Fields))
		for _, k := range row.Key {
			key[k] = meaning.Text(element.Text(row.Fields[k].API))
		}
		byIdentity[row.Identity(meaning.Group(key))] = i + 1
	}
	positions := make([]int, len(entries))
	for i, entry := range entries {
		positions[i] = byIdentity[row.Identity(entry)] - 1
	}
	return positions
}
