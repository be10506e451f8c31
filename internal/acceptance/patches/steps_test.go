package patches

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/option"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/provider"
)

func TestMain(m *testing.M) { rig.Main(m) }

// sequence is some rows of a fork's, and a pool's life with them.
type sequence struct {
	name string
	// block is where the rows go and the steps write: "node_config", or "" for the pool itself.
	block    string
	rows     []container.Field
	rules    []container.Rule
	dialects []containertest.Dialect
	steps    []step
}

// step writes HCL into the sequence's block, applies it, and requires the next plan to be empty.
type step struct {
	// drift is "PATH = JSON", which someone else sets on the pool first.
	drift string
	write string
	// want has a line for each request: "create" or "replace" with the new pool,
	// or else the body of an update. It is idle if nothing may be planned.
	want string
	// refused is a part of the plan's error, and warns a part of its warnings.
	refused, warns string
}

const idle = ""

// run runs each sequence on a pool resource and on a cluster's inline pool.
func run(t *testing.T, sequences []sequence) {
	for _, s := range sequences {
		t.Run(s.name+"/resource", func(t *testing.T) {
			t.Parallel()
			s.run(t, "c/p", rig.Pool)
		})
		t.Run(s.name+"/inline", func(t *testing.T) {
			t.Parallel()
			s.run(t, "k/p", func(body string) string { return rig.Cluster(rig.Block("node_pool", "name = \"p\"\n"+body)) })
		})
	}
}

// patch drops the largest built-in block, so that the tables stay small.
func (s sequence) patch(table container.Table, pool string) container.Table {
	path := strings.Trim(pool+"."+s.block, ".")
	return rig.Must(table.Patch(container.Remove("kubelet_config"), container.Edit(path, func(block *container.Field) {
		block.Fields, block.Rules = append(block.Fields, s.rows...), append(block.Rules, s.rules...)
	})))
}

func (s sequence) rig(t *testing.T) *rig.Rig {
	cluster := rig.Must(container.Cluster().Patch(container.Remove("cluster_autoscaling")))
	return newRig(t, s.patch(container.NodePool(), ""), s.patch(cluster, "node_pool"), s.dialects...)
}

func (s sequence) run(t *testing.T, pool string, configuration func(body string) string) {
	r := s.rig(t)
	for i, step := range s.steps {
		if path, value, drifts := strings.Cut(step.drift, " = "); drifts {
			rig.Check(t, r.GKE.Set(pool, path, value))
		}
		config := configuration(rig.Block(s.block, step.write))
		plan, err := r.TryPlan(config)
		if strings.HasPrefix(step.want, "replace") && pool == "k/p" {
			if err == nil || !strings.Contains(err.Error(), `node pool "p" cannot be changed in place`) {
				t.Errorf("step %d: got the error %v, want a refusal by the pool's name", i+1, err)
			}
			return
		}
		if (err != nil) != (step.refused != "") || err != nil && !strings.Contains(err.Error(), step.refused) {
			t.Fatalf("step %d: got the error %v, want one with %q", i+1, err, step.refused)
		} else if err != nil {
			continue
		}
		if warnings := strings.Join(plan.Warnings, "\n"); (warnings != "") != (step.warns != "") || !strings.Contains(warnings, step.warns) {
			t.Errorf("step %d: got the warnings %q, want one with %q", i+1, warnings, step.warns)
		}
		if diff := gocmp.Diff(step.want, outcome(r, config)); diff != "" {
			t.Errorf("step %d (-want +got):\n%s", i+1, diff)
		}
	}
}

// outcome applies a configuration, and spells what happened as step.want does.
func outcome(r *rig.Rig, config string) string {
	plan, bodies := r.Converge(config)
	if len(plan.Pending()) == 0 {
		return idle
	}
	action := plan.Pending()[0].Action
	if action != driver.Update {
		last := bodies[len(bodies)-1]
		pool := jsontree.Get[jsontree.Object](last, "nodePool")
		if pool == nil {
			pool = jsontree.Get[jsontree.Object](last, "cluster.nodePools.0")
		}
		delete(pool, "name")
		return string(action) + " " + jsontree.Format(pool)
	}
	var lines []string
	for _, body := range bodies {
		lines = append(lines, jsontree.Format(body))
	}
	return cmp.Or(strings.Join(lines, "\n"), "a plan, and no request")
}

// newRig serves what rig.Pool and rig.Cluster declare, from two tables.
func newRig(t *testing.T, poolTable, clusterTable container.Table, dialects ...containertest.Dialect) *rig.Rig {
	const location = "projects/p/locations/us-central1-a"
	const parent, pool, cluster = location + "/clusters/c", location + "/clusters/c/nodePools/p", location + "/clusters/k"
	api := rig.Must(gke.NewService(t.Context(), option.WithHTTPClient(&http.Client{Transport: container.Transport(nil)})))
	clusters := api.Projects.Locations.Clusters
	p := &schema.Provider{ResourcesMap: map[string]*schema.Resource{
		provider.NodePoolType: resource(poolTable, api, parent, calls[gke.NodePool]{
			get:    func() (*gke.NodePool, error) { return clusters.NodePools.Get(pool).Do() },
			delete: func() (*gke.Operation, error) { return clusters.NodePools.Delete(pool).Do() },
			create: func(p *gke.NodePool) (*gke.Operation, error) {
				p.Name = "p"
				return clusters.NodePools.Create(parent, &gke.CreateNodePoolRequest{NodePool: p}).Do()
			},
		}),
		provider.ClusterType: resource(clusterTable, api, cluster, calls[gke.Cluster]{
			get:    func() (*gke.Cluster, error) { return clusters.Get(cluster).Do() },
			delete: func() (*gke.Operation, error) { return clusters.Delete(cluster).Do() },
			create: func(c *gke.Cluster) (*gke.Operation, error) {
				c.Name = "k"
				return clusters.Create(location, &gke.CreateClusterRequest{Cluster: c}).Do()
			},
		}),
	}}
	rig.Check(t, p.InternalValidate())
	r := rig.For(t, schema.NewGRPCProviderServer(p), dialects...)
	api.BasePath = r.GKE.URL
	return r
}

type calls[T any] struct {
	get    func() (*T, error)
	create func(*T) (*gke.Operation, error)
	delete func() (*gke.Operation, error)
}

func resource[T any](table container.Table, api *gke.Service, cluster string, c calls[T]) *schema.Resource {
	read := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		held, err := c.get()
		return diag.FromErr(errors.Join(err, flatten.Resource(table, d, held)))
	}
	text := &schema.Schema{Type: schema.TypeString, Optional: true}
	r := &schema.Resource{
		Schema:      map[string]*schema.Schema{"name": text, "cluster": text, "location": text},
		ReadContext: read,
		CreateContext: func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			object := new(T)
			err := expand.Create(table, d, "", object)
			if err == nil {
				_, err = c.create(object)
			}
			if err != nil {
				return diag.FromErr(err)
			}
			d.SetId(cluster)
			return read(ctx, d, nil)
		},
		UpdateContext: func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			diags := expand.Update(ctx, table, d, c.get, func(r expand.Request) error { return r.Send(ctx, api, cluster) })
			return append(diags, read(ctx, d, nil)...)
		},
		DeleteContext: func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
			_, err := c.delete()
			return diag.FromErr(err)
		},
	}
	return rig.Must(r, table.Install(r))
}
