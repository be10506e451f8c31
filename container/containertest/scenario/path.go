package scenario

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/bind"
)

// Nothing is ever at a misspelt path, so expecting null there would always
// pass. This file tells such a path from one whose value is absent.

// inAPI reports whether a cluster or pool can have the fact's path.
func inAPI(f fact) bool {
	if strings.Contains(f.subject, "/") {
		return structHas(reflect.TypeFor[*gke.NodePool](), f.path) || structHas(reflect.TypeFor[*beta.NodePool](), f.path)
	}
	return structHas(reflect.TypeFor[*gke.Cluster](), f.path) || structHas(reflect.TypeFor[*beta.Cluster](), f.path)
}

func structHas(t reflect.Type, path string) bool {
	switch step, rest, _ := strings.Cut(path, "."); {
	case path == "", t.Kind() == reflect.Map:
		return true
	case t.Kind() == reflect.Slice:
		return (isIndex(step) || structHas(t.Elem(), "name")) && structHas(t.Elem(), rest)
	case bind.IsMessage(t):
		field, ok := bind.LayoutOf(t.Elem()).Fields[step]
		return ok && structHas(field.Type, rest)
	default:
		return false
	}
}

// inSchema reports whether a resource's state can have the fact's path. It
// takes the word of an address that is not plainly one of the provider's.
func inSchema(p *schema.Provider, f fact) bool {
	resourceType, _, _ := strings.Cut(f.subject, ".")
	resource := p.ResourcesMap[resourceType]
	return resource == nil || typeHas(resource.CoreConfigSchema().ImpliedType(), f.path)
}

func typeHas(t cty.Type, path string) bool {
	switch step, rest, _ := strings.Cut(path, "."); {
	case path == "", t.IsMapType():
		return true
	case t.IsCollectionType():
		return (isIndex(step) || typeHas(t.ElementType(), "name")) && typeHas(t.ElementType(), rest)
	default:
		return t.IsObjectType() && t.HasAttribute(step) && typeHas(t.AttributeType(step), rest)
	}
}

func isIndex(step string) bool {
	_, err := strconv.ParseUint(step, 10, 32)
	return err == nil
}
