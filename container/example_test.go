package container_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	"golang.org/x/oauth2"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/option"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
)

// must keeps the examples short. A provider returns the error.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func installed(table container.Table) *schema.Resource {
	r := &schema.Resource{}
	return must(r, table.Install(r))
}

// planned returns the ResourceData of creating a resource with flat attributes.
func planned(table container.Table, attributes map[string]string) *schema.ResourceData {
	diff := terraform.NewInstanceDiff()
	for key, value := range attributes {
		diff.Attributes[key] = &terraform.ResourceAttrDiff{New: value}
	}
	return must(schema.InternalMap(installed(table).Schema).Data(nil, diff))
}

func ExampleTable_Install() {
	r := &schema.Resource{Schema: map[string]*schema.Schema{
		"name": {Type: schema.TypeString, Required: true},
	}}
	if err := container.NodePool().Install(r); err != nil {
		panic(err)
	}
	fmt.Println(slices.Sorted(maps.Keys(r.Schema)))
	// Output: [autoscaling name node_config undeclared written]
}

func ExampleTransport() {
	emulator := must(containertest.NewServer())
	defer emulator.Close()
	must(0, emulator.Seed([]byte(`{"name": "c", "nodePools": [{"name": "p", "config": {"kubeletConfig": {"cpuCfsQuota": false}}}]}`)))

	authenticated := &oauth2.Transport{Source: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: "token"})}
	client := &http.Client{Transport: container.Transport(authenticated)}
	service := must(gke.NewService(context.Background(), option.WithHTTPClient(client), option.WithEndpoint(emulator.URL)))

	pool := must(service.Projects.Locations.Clusters.NodePools.Get("projects/p/locations/l/clusters/c/nodePools/p").Do())
	d := installed(container.NodePool()).Data(nil)
	fmt.Println(flatten.Resource(container.NodePool(), d, pool), d.Get("node_config.0.kubelet_config.0.cpu_cfs_quota"))
	// Output: <nil> false
}

func ExampleWait() {
	ctx, emulator := context.Background(), must(containertest.NewServer(containertest.SlowOperations))
	defer emulator.Close()
	must(0, emulator.Inject(containertest.TooManyOperations))
	service := must(gke.NewService(ctx, option.WithHTTPClient(http.DefaultClient), option.WithEndpoint(emulator.URL)))
	const location, cluster = "projects/p/locations/l", "projects/p/locations/l/clusters/c"

	create := service.Projects.Locations.Clusters.Create(location, &gke.CreateClusterRequest{Cluster: &gke.Cluster{Name: "c"}})
	op := must(container.Start(ctx, create.Context(ctx).Do))
	fmt.Println(op.Status, container.Wait(ctx, service, cluster, op))
	fmt.Println(must(container.Fetch(ctx, service.Projects.Locations.Clusters.Get(cluster).Context(ctx).Do)).Name)
	// Output:
	// RUNNING <nil>
	// c
}

func ExampleDecode() {
	var kubelet gke.NodeKubeletConfig
	if err := container.Decode([]byte(`{"cpuCfsQuota": false}`), &kubelet); err != nil {
		panic(err)
	}
	fmt.Printf("%s\n", must(kubelet.MarshalJSON()))
	// Output: {"cpuCfsQuota":false}
}

// An edit can change a row's range, default, send rule or mode.
func ExampleEdit() {
	table := must(container.KubeletConfig().Patch(
		container.Edit("pod_pids_limit", func(f *container.Field) {
			f.Check = container.Between(2048, 65536)
			f.Default = cty.NumberIntVal(4096)
			f.Send = container.SendZero
			f.Mode = container.Computed
		}),
	))
	diags := installed(table).Validate(terraform.NewResourceConfigRaw(map[string]any{
		"kubelet_config": []any{map[string]any{"pod_pids_limit": 1024}},
	}))
	fmt.Println(diags[0].Detail)

	d := installed(table).Data(nil)
	must(0, d.Set("kubelet_config", must(flatten.Block[gke.NodeKubeletConfig](table, nil))))
	fmt.Println(d.Get("kubelet_config.0.pod_pids_limit"))
	// Output:
	// kubelet_config.0.pod_pids_limit is 1024; it must be from 2048 to 65536.
	// 4096
}

func ExampleEdit_crossFieldCheck() {
	table := must(container.Autoscaling().Patch(
		container.Edit("autoscaling", func(f *container.Field) {
			f.Rules = append(f.Rules, container.Rule{
				Reads: []string{"min_node_count", "location_policy"},
				Check: func(v container.Values) error {
					if v.Text("location_policy") == "ANY" && v.Int("min_node_count") > 0 {
						return errors.New(`min_node_count must be 0 under location_policy = "ANY"`)
					}
					return nil
				},
			})
		}),
	))
	r := installed(table)
	config := must(schema.JSONMapToStateValue(map[string]any{
		"autoscaling": []any{map[string]any{"min_node_count": 1, "max_node_count": 3, "location_policy": "ANY"}},
	}, r.CoreConfigSchema()))

	var resp schema.ValidateResourceConfigFuncResponse
	r.ValidateRawResourceConfigFuncs[0](context.Background(), schema.ValidateResourceConfigFuncRequest{RawConfig: config}, &resp)
	fmt.Println(resp.Diagnostics[0].Detail)
	// Output: autoscaling.0: min_node_count must be 0 under location_policy = "ANY".
}

// A taint under one of GKE's own keys is not adopted on import, and is never sent back.
func ExampleEdit_ownTaintKeys() {
	table := must(container.NodePool().Patch(
		container.Edit("taint", func(f *container.Field) { f.Owned = append(f.Owned, "cloud.google.com/new-hardware") }),
	))
	var pool gke.NodePool
	must(0, container.Decode([]byte(`{"config": {"taints": [
		{"key": "cloud.google.com/new-hardware", "effect": "NO_SCHEDULE"},
		{"key": "team", "effect": "NO_SCHEDULE"}
	]}}`), &pool))

	d := installed(table).Data(nil)
	must(0, flatten.Resource(table, d, &pool))
	fmt.Println(d.Get("node_config.0.taint"))
	// Output: [map[effect:NO_SCHEDULE key:team value:]]
}

func ExampleAdd() {
	table := must(container.NodePool().Patch(
		container.Add("node_config", container.Field{
			Name: "gvnic", API: "gvnic", Type: container.Block, Update: "gvnic",
			Fields: []container.Field{{Name: "enabled", API: "enabled", Type: container.Bool}},
		}),
		container.Add("autoscaling", container.Field{Name: "autoprovisioned", API: "autoprovisioned", Type: container.Bool}),
	))
	d := planned(table, map[string]string{
		"node_config.#": "1", "node_config.0.gvnic.#": "1", "node_config.0.gvnic.0.enabled": "true",
		"autoscaling.#": "1", "autoscaling.0.autoprovisioned": "true",
	})
	var pool gke.NodePool
	must(0, expand.Create(table, d, "", &pool))
	fmt.Printf("%s\n", must(pool.MarshalJSON()))
	// Output: {"autoscaling":{"autoprovisioned":true,"enabled":true},"config":{"gvnic":{"enabled":true}}}
}

// A fork on an older google.golang.org/api is told which rows to drop.
func ExampleRemove() {
	type OldAutoscaling struct {
		Enabled           bool     `json:"enabled,omitempty"`
		MinNodeCount      int64    `json:"minNodeCount,omitempty"`
		MaxNodeCount      int64    `json:"maxNodeCount,omitempty"`
		TotalMinNodeCount int64    `json:"totalMinNodeCount,omitempty"`
		TotalMaxNodeCount int64    `json:"totalMaxNodeCount,omitempty"`
		ForceSendFields   []string `json:"-"`
	}
	held := &OldAutoscaling{Enabled: true, MaxNodeCount: 3}
	_, err := flatten.Block(container.Autoscaling(), held)
	fmt.Println(err)

	table := must(container.Autoscaling().Patch(container.Remove("autoscaling.location_policy")))
	fmt.Println(must(flatten.Block(table, held)))
	// Output:
	// the table does not fit container_test.OldAutoscaling:
	// autoscaling.location_policy: container_test.OldAutoscaling has no field "locationPolicy"; upgrade google.golang.org/api, or drop the row with container.Remove("autoscaling.location_policy")
	// [map[max_node_count:3 min_node_count:0 total_max_node_count:0 total_min_node_count:0]]
}

func ExampleTable_Patch_misspeltPath() {
	_, err := container.Cluster().Patch(container.Remove("kubelet_config.pod_pid_limit"))
	fmt.Println(err)
	// Output: "kubelet_config.pod_pid_limit": no such row; a path has names and no indexes
}

func ExampleWrap() {
	provider := &schema.Provider{ResourcesMap: map[string]*schema.Resource{"google_container_node_pool": installed(container.NodePool())}}

	server := must(container.Wrap(provider.GRPCProvider(),
		map[string]container.Table{"google_container_node_pool": container.NodePool()}, container.ServerOptions{}))

	// In main, return it from plugin.ServeOpts.GRPCProviderFunc.
	metadata := must(server.GetMetadata(context.Background(), &tfprotov5.GetMetadataRequest{}))
	fmt.Println(metadata.Resources[0].TypeName)
	// Output: google_container_node_pool
}
