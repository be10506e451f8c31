package containertest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	beta "google.golang.org/api/container/v1beta1"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// Request is one call that the emulator received. Headers are not kept.
type Request struct {
	Method, Path string
	Body         []byte
	// Status is the HTTP status of the answer.
	Status int
}

// TakeRequests returns the requests received since it was last called.
func (e *Emulator) TakeRequests() []Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	requests := e.requests
	e.requests = nil
	return requests
}

// Get returns the JSON of a resource, which is "CLUSTER" or "CLUSTER/POOL".
func (e *Emulator) Get(resource string) ([]byte, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	c, body, err := e.lookup(resource)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(resource, "/") {
		body = c.view()
	}
	return []byte(jsontree.Format(body)), nil
}

// Set changes a resource behind the client's back, as gcloud or GKE would. The
// path is of JSON names, such as "config.kubeletConfig.cpuCfsQuota", and the
// value is JSON, where null removes the field. Nothing is filled in, but the
// boot disk, access to the control plane, logging and monitoring change under
// both of their names, and a cluster's labels and maintenance policy get new
// tokens. A field that the Go client lacks needs the dialect [NewerAPI].
func (e *Emulator) Set(resource, path, value string) error {
	parsed, err := jsontree.Parse([]byte(value))
	if err != nil {
		return fmt.Errorf("%s: the value is not JSON: %w", path, err)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	c, body, err := e.lookup(resource)
	if err != nil {
		return err
	}
	message := reflect.TypeFor[beta.Cluster]()
	if strings.Contains(resource, "/") {
		message = reflect.TypeFor[beta.NodePool]()
	}
	// The change goes through the parser as a request would, which catches a misspelt path.
	parent, key := splitPath(path)
	change := object{}
	jsontree.Ensure(change, parent)[key] = parsed
	if change, err = e.parser().message(message, change, ""); err != nil {
		return err
	}
	if strings.HasPrefix(path, ipEndpoints+".") && jsontree.At(body, ipEndpoints) == nil {
		liftEndpoints(body)
	}
	assign(body, path, jsontree.At(change, path))
	if strings.HasPrefix(path, "config.disk") || strings.HasPrefix(path, "config.bootDisk") {
		config, disk := jsontree.Ensure(body, "config"), jsontree.Ensure(change, "config")
		if disk["bootDisk"] != nil {
			disk["bootDisk"] = config["bootDisk"]
		}
		// The value is already stored, so a size that a request could not have stays under its one name.
		_ = setBootDisk(config, disk)
	}
	if path == "config" || path == "config.taints" {
		c.noteGPUTaint(body)
	}
	if !strings.Contains(resource, "/") {
		follow(body, path)
	}
	touch(body)
	return nil
}

// follow brings up to date what a cluster derives from the field that was set.
func follow(body object, path string) {
	switch field, _, _ := strings.Cut(path, "."); {
	case field == "controlPlaneEndpointsConfig", path == privateNodes:
		mirrorEndpoints(body)
	case field == "masterAuthorizedNetworksConfig", field == "privateClusterConfig":
		if jsontree.Get[bool](body, ipEndpoints+".enabled") {
			liftEndpoints(body)
			mirrorEndpoints(body)
		}
	case field == "resourceLabels":
		setClusterLabels(body, jsontree.Get[object](body, field))
	case field == "maintenancePolicy" && path != maintenanceVersion:
		versionMaintenance(jsontree.Ensure(body, field))
	}
	for _, s := range []signal{logging, monitoring} {
		if path == s.service {
			s.followService(body)
		} else if strings.HasPrefix(s.components(), path) {
			s.followComponents(body)
		}
	}
}

// Delete removes a resource behind the client's back.
func (e *Emulator) Delete(resource string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	c, _, err := e.lookup(resource)
	if err != nil {
		return err
	}
	if _, pool, ok := strings.Cut(resource, "/"); ok {
		return e.deletePool(&call{pool: pool}, c)
	}
	e.clusters = slices.DeleteFunc(e.clusters, func(other *cluster) bool { return other == c })
	return nil
}

// Resources lists each cluster, followed by its pools, as Get names them.
func (e *Emulator) Resources() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	var names []string
	for _, c := range e.clusters {
		name := jsontree.Get[string](c.body, "name")
		names = append(names, name)
		for _, pool := range c.pools() {
			names = append(names, name+"/"+jsontree.Get[string](pool, "name"))
		}
	}
	return names
}

func (e *Emulator) lookup(resource string) (*cluster, object, error) {
	name, pool, isPool := strings.Cut(resource, "/")
	named := slices.DeleteFunc(slices.Clone(e.clusters), func(c *cluster) bool { return c.body["name"] != name })
	switch {
	case len(named) > 1:
		return nil, nil, fmt.Errorf("%d clusters are named %q", len(named), name)
	case len(named) == 0, isPool && named[0].poolIndex(pool) < 0:
		return nil, nil, fmt.Errorf("the emulator holds no %q", resource)
	case isPool:
		return named[0], jsontree.Get[object](named[0].pools()[named[0].poolIndex(pool)], ""), nil
	default:
		return named[0], named[0].body, nil
	}
}
