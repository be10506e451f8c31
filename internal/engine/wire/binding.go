package wire

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/engine/meaning"
)

// Binding says where each child of a block lives in one struct type.
type Binding struct {
	row         *meaning.Row
	typ         reflect.Type
	children    []child
	switchField hop
}

// child locates a row: through any wrapper messages, then in the last hop.
// An inline row has no hops.
type child struct {
	hops []hop
	elem *Binding
}

// hop is one field of a struct.
type hop struct {
	reflect.StructField
	force int
}

// Misfit is a row that a struct cannot hold.
type Misfit struct {
	// Path is made of Terraform names.
	Path, Problem string
	// Missing means that the struct has no such field, as in an older client.
	Missing bool
}

// Bind returns the binding of a block to a struct pointer type, or else every
// row that does not fit. Their paths start below the block.
func Bind(row *meaning.Row, t reflect.Type) (*Binding, []Misfit) {
	cached, _ := row.Bindings.Load(t)
	if b, ok := cached.(*Binding); ok {
		return b, nil
	}
	if !isMessage(t) {
		return nil, []Misfit{{Problem: t.String() + " is not a pointer to a struct of the GKE client"}}
	}
	var misfits []Misfit
	b := bind(row, t.Elem(), "", &misfits)
	if misfits != nil {
		return nil, misfits
	}
	row.Bindings.Store(t, b)
	return b, nil
}

func bind(row *meaning.Row, t reflect.Type, path string, misfits *[]Misfit) *Binding {
	b := &Binding{row: row, typ: t, children: make([]child, len(row.Fields))}
	if name := row.Request.Switch; name != "" {
		if hops := locate(t, name); len(hops) == 1 && hops[0].Type.Kind() == reflect.Bool {
			b.switchField = hops[0]
		} else {
			*misfits = append(*misfits, Misfit{Path: path, Problem: fmt.Sprintf("%s has no bool %q", t, name)})
		}
	}
	for i, f := range row.Fields {
		at, leaf := meaning.Join(path, f.Name), reflect.PointerTo(t)
		if f.API != meaning.Inline {
			hops := locate(t, f.API)
			if hops == nil {
				*misfits = append(*misfits, Misfit{at, fmt.Sprintf("%s has no field %q", t, f.API), true})
				continue
			}
			b.children[i].hops, leaf = hops, hops[len(hops)-1].Type
		}
		switch derived := f.Hooks.Read != nil && (f.Hooks.Write != nil || f.Mode == meaning.Output); {
		case derived, i == keyChild(row):
		case keyChild(f) >= 0 && isMessageMap(leaf):
			b.children[i].elem = bind(f, leaf.Elem(), at, misfits)
		case !holds(leaf, f.Type), keyChild(f) >= 0:
			*misfits = append(*misfits, Misfit{Path: at, Problem: fmt.Sprintf("the row's type cannot hold %s, the type of %q", leaf, f.API)})
		case f.Type == meaning.Block:
			b.children[i].elem = bind(f, leaf.Elem(), at, misfits)
		case f.Type == meaning.Blocks:
			b.children[i].elem = bind(f, leaf.Elem().Elem(), at, misfits)
		}
	}
	return b
}

// Child returns the binding of child i, which is a Block or Blocks.
func (b *Binding) Child(i int) *Binding { return b.children[i].elem }

// locate resolves a dotted JSON path, or returns nil if there is no such field.
func locate(t reflect.Type, path string) []hop {
	var hops []hop
	owner := reflect.PointerTo(t)
	for name := range strings.SplitSeq(path, ".") {
		if !isMessage(owner) {
			return nil
		}
		layout := LayoutOf(owner.Elem())
		f, ok := layout.Fields[name]
		if !ok || layout.force < 0 {
			return nil
		}
		hops, owner = append(hops, hop{f, layout.force}), f.Type
	}
	return hops
}

func holds(field reflect.Type, t meaning.Type) bool {
	switch t {
	case meaning.Bool, meaning.Toggle:
		return field.Kind() == reflect.Bool
	case meaning.Int:
		return field.Kind() == reflect.Int64
	case meaning.Float:
		return field.Kind() == reflect.Float64
	case meaning.Strings:
		return field == reflect.TypeFor[[]string]()
	case meaning.Map:
		return field == reflect.TypeFor[map[string]string]()
	case meaning.Block:
		return isMessage(field)
	case meaning.Blocks:
		return isMessageList(field)
	default:
		return field.Kind() == reflect.String
	}
}

func (h hop) in(owner reflect.Value) reflect.Value { return owner.Field(h.Index[0]) }

func (h hop) forced(owner reflect.Value) *[]string {
	list, _ := reflect.TypeAssert[*[]string](owner.Field(h.force).Addr())
	return list
}

// forceSend adds the field to ForceSendFields or takes it out. It never writes
// to the old list, which other structs may share.
func (h hop) forceSend(owner reflect.Value, force bool) {
	list := h.forced(owner)
	switch listed := slices.Contains(*list, h.Name); {
	case force && !listed:
		*list = append(slices.Clip(*list), h.Name)
	case listed && !force:
		*list = slices.DeleteFunc(slices.Clone(*list), func(name string) bool { return name == h.Name })
	}
}
