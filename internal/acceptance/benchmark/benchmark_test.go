package benchmark

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/option"

	"github.com/gkeshim/gkeshim/container"
	"github.com/gkeshim/gkeshim/expand"
	"github.com/gkeshim/gkeshim/flatten"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
)

// result holds what one pool's round trip makes: two requests and two states.
type result [4]any

func library(f *fixture, d *schema.ResourceData, i int) result {
	return result{
		rig.Must(expand.Block[gke.NodeKubeletConfig](container.KubeletConfig(), d, f.kubeletPaths[i])),
		rig.Must(expand.Block[gke.NodePoolAutoscaling](container.Autoscaling(), d, f.autoscalingPaths[i])),
		rig.Must(flatten.Block(container.KubeletConfig(), f.pools[i].Config.KubeletConfig)),
		rig.Must(flatten.Block(container.Autoscaling(), f.pools[i].Autoscaling)),
	}
}

func handwritten(f *fixture, d *schema.ResourceData, i int) result {
	return result{
		expandKubelet(d.Get(f.kubeletPaths[i])), expandAutoscaling(d.Get(f.autoscalingPaths[i])),
		flattenKubelet(f.pools[i].Config.KubeletConfig), flattenAutoscaling(f.pools[i].Autoscaling),
	}
}

// The comparison is fair only while both sides do the same work.
func TestBothSidesAgree(t *testing.T) {
	f := newFixture(t, 2)
	leaves := func(r result) map[string]string {
		return jsontree.Leaves(rig.Must(jsontree.Parse([]byte(jsontree.Format(r)))))
	}
	want, got := leaves(handwritten(f, f.creating(), 1)), leaves(library(f, f.creating(), 1))
	// A new row makes the library do more, which is fair too.
	maps.DeleteFunc(got, func(path, _ string) bool { return want[path] == "" })
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-handwritten +library):\n%s", diff)
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	side := func(name string, roundTrip func(*fixture, *schema.ResourceData, int) result) {
		b.Run(name, func(b *testing.B) {
			bySize(b, func(b *testing.B, f *fixture) {
				for b.Loop() {
					d := f.creating()
					for i := range f.pools {
						roundTrip(f, d, i)
					}
				}
			})
		})
	}
	side("library", library)
	side("handwritten", handwritten)
}

func BenchmarkUpdate(b *testing.B) {
	side := func(name string, update func(d *schema.ResourceData, path string, held *gke.NodeKubeletConfig) *gke.NodeKubeletConfig) {
		b.Run(name, func(b *testing.B) {
			bySize(b, func(b *testing.B, f *fixture) {
				for updating := f.updating(); b.Loop(); {
					b.StopTimer()
					d := updating()
					b.StartTimer()
					for i, path := range f.kubeletPaths {
						if update(d, path, f.pools[i].Config.KubeletConfig).PodPidsLimit != 4096 {
							b.Fatal("the change is lost")
						}
					}
				}
			})
		})
	}
	side("library", func(d *schema.ResourceData, path string, held *gke.NodeKubeletConfig) *gke.NodeKubeletConfig {
		kubelet, _ := expand.BlockUpdate(container.KubeletConfig(), d, path, held)
		return kubelet
	})
	side("handwritten", func(d *schema.ResourceData, path string, _ *gke.NodeKubeletConfig) *gke.NodeKubeletConfig {
		if !d.HasChange(path) {
			return nil
		}
		return expandKubelet(d.Get(path))
	})
}

// BenchmarkValidation includes the SDK's own walk, which calls the checks of single attributes.
func BenchmarkValidation(b *testing.B) {
	bySize(b, func(b *testing.B, f *fixture) {
		for b.Loop() {
			resp := schema.ValidateResourceConfigFuncResponse{Diagnostics: f.resource.Validate(f.config)}
			f.resource.ValidateRawResourceConfigFuncs[0](b.Context(), schema.ValidateResourceConfigFuncRequest{RawConfig: f.raw}, &resp)
			if resp.Diagnostics != nil {
				b.Fatal(resp.Diagnostics)
			}
		}
	})
}

// BenchmarkSuppression asks about one key of each shape in every pool.
func BenchmarkSuppression(b *testing.B) {
	bySize(b, func(b *testing.B, f *fixture) {
		nested := func(block map[string]*schema.Schema, name string) map[string]*schema.Schema {
			return block[name].Elem.(*schema.Resource).Schema
		}
		node := nested(nested(f.resource.Schema, "node_pool"), "node_config")
		kubelet, d := nested(node, "kubelet_config"), f.updating()()
		for b.Loop() {
			for _, path := range f.kubeletPaths {
				config := strings.TrimSuffix(path, "kubelet_config")
				if !kubelet["image_minimum_gc_age"].DiffSuppressFunc(path+".0.image_minimum_gc_age", "1m", "60s", d) ||
					!kubelet["allowed_unsafe_sysctls"].DiffSuppressFunc(path+".0.allowed_unsafe_sysctls.0", "", "", d) ||
					node["kubelet_config"].DiffSuppressFunc(path+".#", "1", "1", d) ||
					!node["taint"].DiffSuppressFunc(config+"taint.0.key", "", "", d) ||
					!node["labels"].DiffSuppressFunc(config+"labels.tier", "", "", d) {
					b.Fatal("a wrong answer")
				}
			}
		}
	})
}

type cannedReply []byte

func (body cannedReply) RoundTrip(*http.Request) (*http.Response, error) {
	header := http.Header{"Content-Type": {"application/json"}}
	return &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(bytes.NewReader(body))}, nil
}

// BenchmarkReply decodes a cluster of 100 pools with the generated client.
func BenchmarkReply(b *testing.B) {
	reply := cannedReply(newFixture(b, 100).reply)
	side := func(name string, transport http.RoundTripper, after func(*gke.Cluster) error) {
		service := rig.Must(gke.NewService(b.Context(), option.WithHTTPClient(&http.Client{Transport: transport})))
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(reply)))
			for b.Loop() {
				rig.Check(b, after(rig.Must(service.Projects.Locations.Clusters.Get("projects/p/locations/l/clusters/c").Do())))
			}
		})
	}
	side("plain", reply, func(*gke.Cluster) error { return nil })
	side("tracked", container.Transport(reply), container.Restore)
}
