package expand

import (
	"context"
	"errors"
	"fmt"

	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/googleapi"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/internal/engine/calls"
	"github.com/gkeshim/gkeshim/internal/engine/wire"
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
	// SetManagement and SetSize are made only for rows that were added to a table.
	SetManagement Call = "nodePools.setManagement"
	SetSize       Call = "nodePools.setSize"
	// These too are made only for rows that were added.
	SetResourceLabels    Call = "clusters.setResourceLabels"
	SetMaintenancePolicy Call = "clusters.setMaintenancePolicy"
	SetNetworkPolicy     Call = "clusters.setNetworkPolicy"
	SetLegacyAbac        Call = "clusters.setLegacyAbac"
)

// Request is one call that an update needs.
type Request struct {
	Call Call
	// Pool is the name of the node pool. It is empty for a call on the cluster.
	Pool string
	// Path is the attribute behind the request. For CreateNodePool it is the
	// pool's block, such as "node_pool.2".
	Path string
	// Body is the request's JSON. It is empty for DeleteNodePool. It can have fields
	// that are newer than the client, so send it with [Request.Send] or a [Caller]. To get
	// the call's struct in any version of the client, use container.Decode.
	Body []byte

	// token is the etag or fingerprint in Body.
	token string
}

// Amend returns the request with its body edited as the call's struct, such as
// a CreateNodePoolRequest. Explicit zeros, and fields that the struct lacks, stay in it.
func Amend[T any](r Request, edit func(*T)) (Request, error) {
	body := new(T)
	err := container.Decode(r.Body, body)
	if err == nil {
		edit(body)
		r.Body, err = wire.Encode(wire.ObjectOf(body))
	}
	return r, err
}

func (r Request) call() (*calls.Call, error) {
	call := calls.Named(string(r.Call))
	if call == nil {
		return nil, fmt.Errorf("unknown call %q", r.Call)
	}
	_, err := call.Target("", r.Pool)
	return call, err
}

// Send makes the call on the v1 client and waits for its operation. The cluster
// is "projects/P/locations/L/clusters/C".
func (r Request) Send(ctx context.Context, client *gke.Service, cluster string) error {
	if _, err := r.call(); err != nil {
		return err
	}
	if client == nil {
		return errors.New("Request.Send needs a client")
	}
	op, err := r.start(wire.WithBody(ctx, r.Body), client, cluster)
	if err != nil {
		return err
	}
	return container.Wait(ctx, client, cluster, op)
}

// start goes through the generated methods, since the client does not give out its HTTP client.
func (r Request) start(ctx context.Context, client *gke.Service, cluster string) (*gke.Operation, error) {
	clusters := client.Projects.Locations.Clusters
	pools, pool := clusters.NodePools, cluster+"/nodePools/"+r.Pool
	switch r.Call {
	case UpdateCluster:
		return startWith(ctx, r, cluster, clusters.Update)
	case SetResourceLabels:
		return startWith(ctx, r, cluster, clusters.SetResourceLabels)
	case SetMaintenancePolicy:
		return startWith(ctx, r, cluster, clusters.SetMaintenancePolicy)
	case SetNetworkPolicy:
		return startWith(ctx, r, cluster, clusters.SetNetworkPolicy)
	case SetLegacyAbac:
		return startWith(ctx, r, cluster, clusters.SetLegacyAbac)
	case UpdateNodePool:
		return startWith(ctx, r, pool, pools.Update)
	case SetAutoscaling:
		return startWith(ctx, r, pool, pools.SetAutoscaling)
	case SetManagement:
		return startWith(ctx, r, pool, pools.SetManagement)
	case SetSize:
		return startWith(ctx, r, pool, pools.SetSize)
	case CreateNodePool:
		return startWith(ctx, r, cluster, pools.Create)
	case DeleteNodePool:
		return pools.Delete(pool).Context(ctx).Do()
	default:
		return nil, fmt.Errorf("unknown call %q", r.Call)
	}
}

// generatedCall is a call of the generated client, whose type is C.
type generatedCall[C any] interface {
	Context(context.Context) C
	Do(...googleapi.CallOption) (*gke.Operation, error)
}

func startWith[Body any, C generatedCall[C]](ctx context.Context, r Request, name string, method func(string, *Body) C) (*gke.Operation, error) {
	body := new(Body)
	if err := container.Decode(r.Body, body); err != nil {
		return nil, err
	}
	return method(name, body).Context(ctx).Do()
}
