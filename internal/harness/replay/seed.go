package replay

import (
	"net/http"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// poolsIn returns the pools that a successful read shows.
func poolsIn(e Exchange) jsontree.List {
	if e.target().pool != "" {
		return jsontree.List{e.Response}
	}
	return jsontree.Get[jsontree.List](e.Response, "nodePools")
}

// seeds describes the clusters that were there before the log began. Each cluster and
// pool is as it was first read, unless the log had changed it by then.
func seeds(exchanges []Exchange) []byte {
	clusters, pools := map[string]jsontree.Object{}, map[string]jsontree.List{}
	// known has the clusters, as homes, and the pools that have been read or written.
	known, absent := map[string]bool{}, map[string]bool{}
	var order []route
	for _, e := range exchanges {
		r := e.target()
		home := r.home()
		if clusters[home] == nil {
			clusters[home], order = jsontree.Object{"name": r.cluster, "location": r.location}, append(order, r)
			absent[home] = !r.pools && (e.Status == http.StatusNotFound || e.Method == http.MethodPost && jsontree.At(e.Request, "cluster") != nil)
		}
		switch {
		case e.isWrite() && e.accepted() && r.pools:
			known[home+"/"+r.pool] = true
		case e.isWrite() && e.accepted():
			known[home], known[home+"/"+r.pool] = true, true
		case !e.isWrite() && e.accepted():
			if body, ok := e.Response.(jsontree.Object); ok && !r.pools && !known[home] {
				known[home], clusters[home] = true, jsontree.Copy(body)
			}
			for _, pool := range poolsIn(e) {
				if name := home + "/" + jsontree.Get[string](pool, "name"); !known[name] {
					known[name], pools[home] = true, append(pools[home], pool)
				}
			}
		}
	}
	all := jsontree.List{}
	for _, r := range order {
		if cluster := clusters[r.home()]; !absent[r.home()] {
			cluster["nodePools"] = append(jsontree.List{}, pools[r.home()]...)
			all = append(all, cluster)
		}
	}
	return []byte(jsontree.Format(all))
}
