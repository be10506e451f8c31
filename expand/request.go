package expand

import (
	"context"
	"encoding/json"
	"fmt"

	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/model"
)

// Call names a method of the GKE API.
type Call string

// The calls that [Update] makes.
const (
	UpdateCluster  Call = "clusters.update"
	UpdateNodePool Call = "nodePools.update"
	SetAutoscaling Call = "nodePools.setAutoscaling"
	// CreateNodePool and DeleteNodePool are for a cluster's inline pools.
	CreateNodePool Call = "nodePools.create"
	DeleteNodePool Call = "nodePools.delete"
)

// Request is one call that an update needs.
type Request struct {
	Call Call
	// Pool is the name of the node pool. It is empty for UpdateCluster.
	Pool string
	// Path is the attribute behind the request. For CreateNodePool it is the
	// pool's block, such as "node_pool.2".
	Path string
	// Body is the request's JSON. It is empty for DeleteNodePool. To get the
	// call's struct in any version of the client, use container.Decode.
	Body []byte
}

// Amend returns the request with its body edited as the call's struct, such as
// a CreateNodePoolRequest. Explicit zeros stay in it.
func Amend[T any](r Request, edit func(*T)) (Request, error) {
	body := new(T)
	err := container.Decode(r.Body, body)
	if err == nil {
		edit(body)
		r.Body, err = json.Marshal(body)
	}
	return r, err
}

// Send makes the call on the v1 client and waits for its operation. The cluster
// is "projects/P/locations/L/clusters/C".
func (r Request) Send(ctx context.Context, client *gke.Service, cluster string) error {
	if r.Call != UpdateCluster && !model.IsResourceName(r.Pool) {
		return fmt.Errorf("%q is not the name of a node pool", r.Pool)
	}
	op, err := r.start(ctx, client, cluster)
	if err != nil {
		return err
	}
	return container.Wait(ctx, client, cluster, op)
}

func (r Request) start(ctx context.Context, client *gke.Service, cluster string) (*gke.Operation, error) {
	clusters, pool := client.Projects.Locations.Clusters, cluster+"/nodePools/"+r.Pool
	switch r.Call {
	case UpdateCluster:
		return send(r, func(body *gke.UpdateClusterRequest) (*gke.Operation, error) {
			return clusters.Update(cluster, body).Context(ctx).Do()
		})
	case UpdateNodePool:
		return send(r, func(body *gke.UpdateNodePoolRequest) (*gke.Operation, error) {
			return clusters.NodePools.Update(pool, body).Context(ctx).Do()
		})
	case SetAutoscaling:
		return send(r, func(body *gke.SetNodePoolAutoscalingRequest) (*gke.Operation, error) {
			return clusters.NodePools.SetAutoscaling(pool, body).Context(ctx).Do()
		})
	case CreateNodePool:
		return send(r, func(body *gke.CreateNodePoolRequest) (*gke.Operation, error) {
			return clusters.NodePools.Create(cluster, body).Context(ctx).Do()
		})
	case DeleteNodePool:
		return clusters.NodePools.Delete(pool).Context(ctx).Do()
	default:
		return nil, fmt.Errorf("unknown call %q", r.Call)
	}
}

func send[T any](r Request, call func(*T) (*gke.Operation, error)) (*gke.Operation, error) {
	body := new(T)
	if err := container.Decode(r.Body, body); err != nil {
		return nil, err
	}
	return call(body)
}
