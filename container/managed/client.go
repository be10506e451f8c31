package managed

import (
	"cmp"
	"context"
	"net/http"
	"regexp"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
)

// Client is what a resource needs of a configured provider. Only HTTP is required.
type Client struct {
	// HTTP authenticates the calls. It needs no container.Transport.
	HTTP *http.Client
	// Endpoint replaces "https://container.googleapis.com/". A version at its end
	// is ignored, since the resource's type decides that.
	Endpoint string
	// ComputeEndpoint replaces "https://compute.googleapis.com/compute/v1/", where
	// the sizes of pools are read. With an Endpoint and without this, nobody is asked.
	ComputeEndpoint string

	// Project and Location serve a new resource that names none.
	Project, Location string
	// DeletionPolicy serves a resource that writes no deletion_policy. The default is "DELETE".
	DeletionPolicy string
	// DefaultLabels go on each cluster whose table has resource_labels, unless that has the key.
	DefaultLabels map[string]string
	// KeepOnRemoval leaves a Computed attribute as it is when a configuration stops
	// writing it, as terraform-provider-google does. By default it is reset.
	KeepOnRemoval bool

	// Header returns the headers of the calls for a resource in a project.
	Header func(project string) http.Header
	// Lock is held around each write and the wait for its operation. The ID is that of
	// the pool or cluster that changes. The library needs no lock itself: it retries
	// while a cluster is busy.
	Lock func(id string) (unlock func())
}

var versionSuffix = regexp.MustCompile(`(/v1(beta1)?)?/*$`)

// connection makes the calls for one pool or cluster.
type connection struct {
	Client
	gke, compute calls.Client
	id           resourceID
}

func (c Client) connect(version string, id resourceID) connection {
	var header http.Header
	if c.Header != nil {
		header = c.Header(id.project)
	}
	compute := c.ComputeEndpoint
	root := versionSuffix.ReplaceAllString(cmp.Or(c.Endpoint, publicEndpoint), "")
	if root == publicEndpoint {
		compute = cmp.Or(compute, "https://compute.googleapis.com/compute/v1")
	}
	return connection{
		Client: c, id: id,
		gke:     calls.Client{HTTP: c.HTTP, Endpoint: root + "/" + version, Header: header},
		compute: calls.Client{HTTP: c.HTTP, Endpoint: compute, Header: header},
	}
}

const publicEndpoint = "https://container.googleapis.com"

// attempt makes a call once and waits for its operation. The pool is empty for a call on the cluster.
func (c connection) attempt(ctx context.Context, call *calls.Call, pool string, body []byte) error {
	if c.Lock != nil {
		defer c.Lock(c.id.withPool(pool).String())()
	}
	return c.gke.Do(ctx, call, c.id.clusterID(), pool, body)
}

// write repeats a call while the cluster is busy. It is for a request that does not depend on what GKE holds.
func (c connection) write(ctx context.Context, call *calls.Call, pool string, body []byte) error {
	return calls.Retry(ctx, calls.Busy, func() error { return c.attempt(ctx, call, pool, body) })
}

// remove deletes a pool, or the cluster if pool is empty, unless it is gone.
func (c connection) remove(ctx context.Context, pool string) error {
	call := calls.DeleteNodePool
	if pool == "" {
		call = calls.DeleteCluster
	}
	if err := c.write(ctx, call, pool, nil); !calls.NotFound(err) {
		return err
	}
	return nil
}
