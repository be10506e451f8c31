package flatten_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	gke "google.golang.org/api/container/v1"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

func TestWhichPoolsAndTaintsTheStateLists(t *testing.T) {
	var cluster gke.Cluster
	rig.Check(t, container.Decode([]byte(`{"nodePools": [
		{"name": "a", "config": {"taints": [{"key": "k", "effect": "NO_SCHEDULE"}]}},
		{"name": "nap", "autoscaling": {"enabled": true, "autoprovisioned": true}}]}`), &cluster))
	kept := container.Must(container.Cluster().Patch(container.KeepPools()))
	own := func(names ...string) map[string]any {
		var pools []map[string]any
		for _, name := range names {
			pools = append(pools, map[string]any{"name": name})
		}
		return map[string]any{"node_pool": pools}
	}
	// pool has the numbers of a pool's declared and effective taints.
	type pool struct{ Name, Declared, Effective any }
	imported, shown, nap := pool{"a", 1, 1}, pool{"a", 0, 1}, pool{"nap", 0, 0}
	for name, c := range map[string]struct {
		table   container.Table
		options flatten.Options
		want    []pool
	}{
		"import":                  {container.Cluster(), flatten.Options{}, []pool{imported}},
		"data source":             {container.Cluster(), flatten.Options{DataSource: true}, []pool{shown, nap}},
		"kept, in their order":    {kept, flatten.Options{Own: own("nap", "a")}, []pool{nap, imported}},
		"kept, none listed":       {kept, flatten.Options{Own: own()}, nil},
		"kept, for a data source": {kept, flatten.Options{Own: own("a", "nap"), DataSource: true}, []pool{shown, nap}},
	} {
		d, given := data(c.table), jsontree.Format(c.options.Own)
		rig.Check(t, flatten.With(c.table, d, &cluster, c.options))
		var got []pool
		for _, at := range []string{"node_pool.0.", "node_pool.1."} {
			if name, listed := d.GetOk(at + "name"); listed {
				got = append(got, pool{name, d.Get(at + "node_config.0.taint.#"), d.Get(at + "node_config.0.effective_taints.#")})
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		if after := jsontree.Format(c.options.Own); after != given {
			t.Errorf("%s: Own was changed to %s", name, after)
		}
	}
}
