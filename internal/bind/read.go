package bind

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/gkeshim/gkeshim/internal/model"
)

// Tracked in a struct's ForceSendFields says that the list names every zero
// that the reply held. The client ignores entries that are not field names.
const Tracked = "gkeshim:tracked"

// Read returns what the struct behind ptr holds. Absent fields are absent:
// no default is applied.
func (p *Plan) Read(ptr reflect.Value) (model.Value, error) {
	if ptr.IsNil() || p.node.Switch != "" && !ptr.Elem().Field(p.toggle.index).Bool() {
		return model.Value{}, nil
	}
	items := make([]model.Value, len(p.rows))
	for i := range p.rows {
		var err error
		if items[i], err = p.ReadRow(ptr, i); err != nil {
			return model.Value{}, err
		}
	}
	return model.Group(items), nil
}

// ReadRow is Read for child i alone.
func (p *Plan) ReadRow(ptr reflect.Value, i int) (model.Value, error) {
	n, r := p.node.Fields[i], p.rows[i]
	owner, field := ptr, ptr
	for _, h := range r.hops {
		if field.IsNil() {
			return model.Value{}, nil
		}
		owner = field.Elem()
		field = owner.Field(h.index)
	}
	if !n.Kind.Scalar() {
		v, err := r.readGroup(n, field)
		if err != nil {
			err = fmt.Errorf("%s: %w", n.Name, err)
		}
		return v, err
	}
	if field.IsZero() && !p.node.Literal {
		if !n.Presence {
			return model.Value{}, nil
		}
		last := r.hops[len(r.hops)-1]
		if forced := *last.forced(owner); !slices.Contains(forced, last.goName) {
			if slices.Contains(forced, Tracked) {
				return model.Value{}, nil
			}
			return model.Value{}, fmt.Errorf("%s: cannot tell an absent %s from a zero one: "+
				"fetch the reply through container.Transport (and call container.Restore before taking a block out of it), "+
				"or decode it with container.Decode", n.Name, n.API)
		}
	}
	return readScalar(n.Kind, field), nil
}

func (h hop) forced(owner reflect.Value) *[]string {
	list, _ := reflect.TypeAssert[*[]string](owner.Field(h.force).Addr())
	return list
}

func readScalar(k model.Kind, field reflect.Value) model.Value {
	switch {
	case k == model.Bool:
		return model.Value{State: model.Known, Bool: field.Bool()}
	case k == model.Int:
		return model.Value{State: model.Known, Int: field.Int()}
	case k == model.Float:
		return model.Value{State: model.Known, Float: field.Float()}
	case k != model.Toggle:
		return model.Text(field.String())
	case field.Bool():
		return model.Text("TRUE")
	default:
		return model.Text("FALSE")
	}
}

func (r row) readGroup(n *model.Node, field reflect.Value) (model.Value, error) {
	if n.Kind == model.Block {
		return r.elem.Read(field)
	}
	if field.Len() == 0 {
		return model.Value{}, nil
	}
	items := make([]model.Value, 0, field.Len())
	if entries, ok := reflect.TypeAssert[map[string]string](field); ok {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			items = append(items, model.Value{State: model.Known, Key: key, Str: entries[key]})
		}
		return model.Group(items), nil
	}
	for i := range field.Len() {
		switch element := field.Index(i); {
		case element.IsZero(): // a null in the reply
		case n.Kind == model.Strings:
			items = append(items, model.Text(element.String()))
		default:
			item, err := r.elem.Read(element)
			if err != nil {
				return model.Value{}, err
			}
			items = append(items, item)
		}
	}
	return model.Group(items), nil
}
