package bind

import (
	"reflect"
	"strings"
	"sync"
)

// Layout indexes a generated struct by JSON name.
type Layout struct {
	Fields map[string]reflect.StructField
	// Force is the index of ForceSendFields, or -1.
	Force int
}

var layouts sync.Map

// LayoutOf returns the layout of a struct type.
func LayoutOf(t reflect.Type) *Layout {
	if cached, ok := layouts.Load(t); ok {
		if layout, ok := cached.(*Layout); ok {
			return layout
		}
	}
	layout := &Layout{Fields: map[string]reflect.StructField{}, Force: -1}
	for i := range t.NumField() {
		f := t.Field(i)
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case f.Name == "ForceSendFields" && f.Type == reflect.TypeFor[[]string]():
			layout.Force = i
		case name != "" && name != "-" && f.IsExported():
			layout.Fields[name] = f
		}
	}
	layouts.Store(t, layout)
	return layout
}

// IsMessage reports whether t is a pointer to a struct.
func IsMessage(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
}

// Lookup follows a dotted path of JSON names from a struct pointer. Below a
// nil pointer it gives zero values, and off the struct an invalid one.
func Lookup(v reflect.Value, path string) reflect.Value {
	for name := range strings.SplitSeq(path, ".") {
		if !v.IsValid() || !IsMessage(v.Type()) {
			return reflect.Value{}
		}
		f, ok := LayoutOf(v.Type().Elem()).Fields[name]
		switch {
		case !ok:
			return reflect.Value{}
		case v.IsNil():
			v = reflect.Zero(f.Type)
		default:
			v = v.Elem().Field(f.Index[0])
		}
	}
	return v
}

// Has reports whether the field at path is set to anything but zero.
func Has(v reflect.Value, path string) bool {
	f := Lookup(v, path)
	return f.IsValid() && !f.IsZero() && (f.Kind() != reflect.Slice || f.Len() > 0)
}

// Text returns the string at path, or "".
func Text(v reflect.Value, path string) string {
	if f := Lookup(v, path); f.Kind() == reflect.String {
		return f.String()
	}
	return ""
}

// IsCluster tells a cluster from a node pool.
func IsCluster(v reflect.Value) bool { return Lookup(v, "nodePools").IsValid() }

// Pools returns a cluster's node pools, without null elements.
func Pools(cluster reflect.Value) []reflect.Value {
	list := Lookup(cluster, "nodePools")
	if list.Kind() != reflect.Slice {
		return nil
	}
	pools := make([]reflect.Value, 0, list.Len())
	for i := range list.Len() {
		if pool := list.Index(i); !pool.IsZero() {
			pools = append(pools, pool)
		}
	}
	return pools
}

// Pool returns a cluster's node pool by name.
func Pool(cluster reflect.Value, name string) (reflect.Value, bool) {
	for _, pool := range Pools(cluster) {
		if Text(pool, "name") == name {
			return pool, true
		}
	}
	return reflect.Value{}, false
}
