package bind

import "reflect"

// Clone copies a tree of messages, so that writing to the copy leaves the
// caller's reply as it was. Lists of scalars and maps stay shared: Write
// replaces those and never edits them. A nil pointer gives an empty message.
func Clone(ptr reflect.Value) reflect.Value {
	out := reflect.New(ptr.Type().Elem())
	if ptr.IsNil() {
		return out
	}
	out.Elem().Set(ptr.Elem())
	for _, f := range LayoutOf(ptr.Type().Elem()).Fields {
		switch field := out.Elem().Field(f.Index[0]); {
		case IsMessage(f.Type) && !field.IsNil():
			field.Set(Clone(field))
		case f.Type.Kind() == reflect.Slice && IsMessage(f.Type.Elem()) && field.Len() > 0:
			list := reflect.MakeSlice(f.Type, field.Len(), field.Len())
			for i := range field.Len() {
				if element := field.Index(i); !element.IsNil() {
					list.Index(i).Set(Clone(element))
				}
			}
			field.Set(list)
		}
	}
	return out
}
