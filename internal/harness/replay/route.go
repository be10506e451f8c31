package replay

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// Releases before 5.0 repeat the version when the endpoint is plain HTTP.
var gkePath = regexp.MustCompile(`(/v1|/v1beta1)/projects/[^/]+/(?:locations|zones)/([^/]+)/` +
	`(?:operations/([^/:]+)|clusters(?:/([^/:]+)(/nodePools(?:/([^/:]+))?)?)?(:\w+)?)$`)

// route is what a path of the GKE API names.
type route struct {
	// path starts at the API's version.
	path                               string
	location, operation, cluster, pool string
	// pools means that the path goes on from the cluster to its pools.
	pools bool
}

func routeOf(path string) (r route, isGKE bool) {
	m := gkePath.FindStringSubmatch(path)
	// Compute Engine has zones and operations too.
	if m == nil || strings.HasSuffix(path, "/compute"+m[0]) {
		return route{}, false
	}
	return route{path: m[0], location: m[2], operation: m[3], cluster: m[4], pool: m[6], pools: m[5] != ""}, true
}

// target is the route of a request, with the names that only its body has.
func target(path string, request jsontree.Node) route {
	r, _ := routeOf(path)
	r.cluster += jsontree.Get[string](request, "cluster.name")
	r.pool += jsontree.Get[string](request, "nodePool.name") + jsontree.Get[string](request, "update.desiredNodePoolId")
	return r
}

// home tells one cluster from another.
func (r route) home() string { return r.location + "/" + r.cluster }

// resource is "CLUSTER" or "CLUSTER/POOL".
func (r route) resource() string { return strings.TrimSuffix(r.cluster+"/"+r.pool, "/") }

func (e Exchange) target() route { return target(e.Path, e.Request) }

func (e Exchange) isWrite() bool { return e.Method != http.MethodGet }

func (e Exchange) accepted() bool { return e.Status < http.StatusBadRequest }
