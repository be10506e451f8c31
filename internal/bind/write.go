package bind

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/gkeshim/gkeshim/internal/model"
)

// Absence says what writing an absent value does to a field.
type Absence bool

// The two ways to write. Fields that no row maps are untouched by both.
const (
	Clears Absence = true
	Skips  Absence = false
)

// Write stores a block in the struct behind ptr. Zeros are force-sent.
func (p *Plan) Write(ptr reflect.Value, v model.Value, absence Absence) error {
	if p.node.Switch != "" {
		ptr.Elem().Field(p.toggle.index).SetBool(v.State == model.Known)
		p.toggle.send(ptr.Elem(), v.State != model.Known)
	}
	for i := range p.rows {
		if err := p.WriteRow(ptr, i, v.At(i), absence); err != nil {
			return err
		}
	}
	return nil
}

// WriteRow is Write for child i alone.
func (p *Plan) WriteRow(ptr reflect.Value, i int, v model.Value, absence Absence) error {
	n, r, known := p.node.Fields[i], p.rows[i], v.State == model.Known
	if !known && absence == Skips {
		return nil
	}
	owner, field := ptr, ptr
	for _, h := range r.hops {
		if field.IsNil() {
			if !known {
				return nil
			}
			field.Set(reflect.New(field.Type().Elem()))
		}
		owner = field.Elem()
		field = owner.Field(h.index)
	}
	var err error
	switch {
	case !known:
		field.SetZero()
	case n.Kind.Scalar():
		err = writeScalar(n.Kind, field, v)
	default:
		err = r.writeGroup(n, field, v, absence)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", n.Name, err)
	}
	r.hops[len(r.hops)-1].send(owner, known && field.IsZero())
	return nil
}

// send adds the field to ForceSendFields or takes it out. It never writes to
// the old list, which other structs may share.
func (h hop) send(owner reflect.Value, force bool) {
	list := h.forced(owner)
	switch listed := slices.Contains(*list, h.goName); {
	case force && !listed:
		*list = append(slices.Clip(*list), h.goName)
	case listed && !force:
		*list = slices.DeleteFunc(slices.Clone(*list), func(name string) bool { return name == h.goName })
	}
}

func writeScalar(k model.Kind, field reflect.Value, v model.Value) error {
	switch k {
	case model.Bool:
		field.SetBool(v.Bool)
	case model.Int:
		field.SetInt(v.Int)
	case model.Float:
		// Rounded here, since parsers differ on a value halfway between two float32s.
		rounded, err := strconv.ParseFloat(strconv.FormatFloat(v.Float, 'g', -1, 32), 64)
		field.SetFloat(rounded)
		return err
	case model.Toggle:
		if !k.WellFormed(v.Str) {
			return fmt.Errorf(`%q is not "TRUE" or "FALSE"`, v.Str)
		}
		field.SetBool(v.Str == "TRUE")
	case model.ProtoDuration:
		seconds, err := model.Seconds(v.Str)
		field.SetString(seconds)
		return err
	default:
		field.SetString(v.Str)
	}
	return nil
}

func (r row) writeGroup(n *model.Node, field reflect.Value, v model.Value, absence Absence) error {
	switch {
	case n.Kind == model.Block:
		if field.IsNil() {
			field.Set(reflect.New(r.elem.typ))
		}
		return r.elem.Write(field, v, absence)
	case len(v.Items) == 0:
		field.SetZero()
	case n.Kind == model.Strings:
		list := make([]string, len(v.Items))
		for i, item := range v.Items {
			list[i] = item.Str
		}
		field.Set(reflect.ValueOf(list))
	case n.Kind == model.Map:
		entries := make(map[string]string, len(v.Items))
		for _, item := range v.Items {
			entries[item.Key] = item.Str
		}
		field.Set(reflect.ValueOf(entries))
	default:
		return r.writeBlocks(n, field, v, absence)
	}
	return nil
}

// writeBlocks writes each entry over the element that has its identity, or,
// for an entry that has none yet, over the one at its position.
func (r row) writeBlocks(n *model.Node, field reflect.Value, v model.Value, absence Absence) error {
	existing := make(map[string]reflect.Value, field.Len())
	for i := range field.Len() {
		key := make([]model.Value, len(n.Fields))
		for _, k := range n.Key {
			key[k] = model.Text(Text(field.Index(i), n.Fields[k].API))
		}
		existing[n.Identity(model.Group(key))] = field.Index(i)
	}
	list := reflect.MakeSlice(field.Type(), len(v.Items), len(v.Items))
	for i, item := range v.Items {
		id := n.Identity(item)
		element, ok := existing[id]
		if id == "" && i < field.Len() {
			element, ok = field.Index(i), true
		}
		if !ok || element.IsNil() {
			element = reflect.New(r.elem.typ)
		}
		if err := r.elem.Write(element, item, absence); err != nil {
			return err
		}
		list.Index(i).Set(element)
	}
	field.Set(list)
	return nil
}
