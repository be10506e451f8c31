package wire

import (
	"fmt"
	"net/http"
	"reflect"
	"regexp"

	gke "google.golang.org/api/container/v1"
	beta "google.golang.org/api/container/v1beta1"
)

// Call is a method of the GKE API that changes something.
type Call struct {
	Name string
	// Method is the HTTP method, and Path what follows the cluster's name in the
	// URL, with %s for the pool's name.
	Method, Path string
	// Envelope is the field of the request in which routes start, if there is one.
	Envelope string
	// Etag means that the request takes the etag of what it changes.
	Etag bool

	v1, beta reflect.Type
}

func newCall[V1, Beta any](c Call) *Call {
	c.v1, c.beta = reflect.TypeFor[V1](), reflect.TypeFor[Beta]()
	return &c
}

// The calls.
var (
	UpdateCluster = newCall[gke.UpdateClusterRequest, beta.UpdateClusterRequest](
		Call{Name: "clusters.update", Method: http.MethodPut, Envelope: "update", Etag: true})
	UpdateNodePool = newCall[gke.UpdateNodePoolRequest, beta.UpdateNodePoolRequest](
		Call{Name: "nodePools.update", Method: http.MethodPut, Path: "/nodePools/%s", Etag: true})
	SetAutoscaling = newCall[gke.SetNodePoolAutoscalingRequest, beta.SetNodePoolAutoscalingRequest](
		Call{Name: "nodePools.setAutoscaling", Method: http.MethodPost, Path: "/nodePools/%s:setAutoscaling"})
	SetManagement = newCall[gke.SetNodePoolManagementRequest, beta.SetNodePoolManagementRequest](
		Call{Name: "nodePools.setManagement", Method: http.MethodPost, Path: "/nodePools/%s:setManagement"})
	SetSize = newCall[gke.SetNodePoolSizeRequest, beta.SetNodePoolSizeRequest](
		Call{Name: "nodePools.setSize", Method: http.MethodPost, Path: "/nodePools/%s:setSize"})
	CreateNodePool = &Call{Name: "nodePools.create", Method: http.MethodPost, Path: "/nodePools", Envelope: "nodePool"}
	DeleteNodePool = &Call{Name: "nodePools.delete", Method: http.MethodDelete, Path: "/nodePools/%s"}
)

// CallNamed returns a call by its Name, or nil.
func CallNamed(name string) *Call {
	for _, c := range []*Call{UpdateCluster, UpdateNodePool, SetAutoscaling, SetManagement, SetSize, CreateNodePool, DeleteNodePool} {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// TakesRows reports whether a row can name the call.
func (c *Call) TakesRows() bool { return c.v1 != nil }

// requestFor returns the call's request in the API version that a struct is of.
// Any struct that is not of v1 gets v1beta1, which has the most fields.
func (c *Call) requestFor(t reflect.Type) reflect.Type {
	if t.PkgPath() == c.v1.PkgPath() {
		return c.v1
	}
	return c.beta
}

var resourceName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

// IsResourceName reports whether a name is safe as one step of a URL. The
// generated client puts names there unescaped.
func IsResourceName(name string) bool { return resourceName.MatchString(name) }

// CheckPool refuses a pool name that would change the meaning of the call's URL.
func (c *Call) CheckPool(pool string) error {
	if c != UpdateCluster && !IsResourceName(pool) {
		return fmt.Errorf("%q is not the name of a node pool", pool)
	}
	return nil
}
