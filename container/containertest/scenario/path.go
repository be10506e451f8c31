package scenario

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// Nothing is ever at a misspelt path, so expecting null there would always
// pass. This file tells such a path from one whose value is absent.

// valueAt follows a fact's path. As in the SDK's checks, a last step of "#"
// counts a list or a set and one of "%" a map, and an absent one has no entries.
func valueAt(subject jsontree.Node, path string) (value jsontree.Node, absent bool) {
	if parent, counted := strings.CutSuffix(path, ".#"); counted {
		list := jsontree.Get[jsontree.List](subject, parent)
		return len(list), list == nil
	}
	if parent, counted := strings.CutSuffix(path, ".%"); counted {
		object := jsontree.Get[jsontree.Object](subject, parent)
		return len(object), object == nil
	}
	value = jsontree.At(subject, path)
	return value, value == nil
}

// inAPI reports whether a cluster or pool can have the fact's path.
func inAPI(f fact) bool {
	if strings.Contains(f.subject, "/") {
		return structHas(reflect.TypeFor[*gke.NodePool](), f.path) || structHas(reflect.TypeFor[*beta.NodePool](), f.path)
	}
	return structHas(reflect.TypeFor[*gke.Cluster](), f.path) || structHas(reflect.TypeFor[*beta.Cluster](), f.path)
}

func structHas(t reflect.Type, path string) bool {
	switch step, rest, _ := strings.Cut(path, "."); {
	case path == "#":
		return t.Kind() == reflect.Slice
	case path == "", t.Kind() == reflect.Map:
		return true
	case t.Kind() == reflect.Slice:
		return (isIndex(step) || structHas(t.Elem(), "name")) && structHas(t.Elem(), rest)
	case t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct:
		for field := range t.Elem().Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == step && name != "-" {
				return structHas(field.Type, rest)
			}
		}
	}
	return false
}

// inSchema reports whether a resource's state can have the fact's path. It
// takes the word of an address that is not plainly one of the provider's.
func inSchema(p *driver.Provider, f fact) bool {
	resourceType, _, _ := strings.Cut(f.subject, ".")
	resource := p.Resources[resourceType]
	return resource == nil || typeHas(resource.Type, f.path)
}

func typeHas(t cty.Type, path string) bool {
	switch step, rest, _ := strings.Cut(path, "."); {
	case path == "#":
		return t.IsListType() || t.IsSetType()
	case path == "", t.IsMapType():
		return true
	case t.IsCollectionType():
		return (isIndex(step) || typeHas(t.ElementType(), "name")) && typeHas(t.ElementType(), rest)
	default:
		return t.IsObjectType() && t.HasAttribute(step) && typeHas(t.AttributeType(step), rest)
	}
}

// isReadOnly reports whether a path is in an attribute that no configuration can set.
func isReadOnly(p *driver.Provider, address, path string) bool {
	resourceType, _, _ := strings.Cut(address, ".")
	block := p.Resources[resourceType]
	for step := range strings.SplitSeq(path, ".") {
		if block == nil || isIndex(step) {
			continue
		}
		if attribute := block.Attribute(step); attribute != nil {
			return !attribute.Optional && !attribute.Required
		}
		block = block.Block(step)
	}
	return false
}

func isIndex(step string) bool {
	_, err := strconv.ParseUint(step, 10, 32)
	return err == nil
}
