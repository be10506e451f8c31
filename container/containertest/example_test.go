package containertest_test

import (
	"context"
	"fmt"
	"net/http"

	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/option"

	"github.com/gkeshim/gkeshim/container/containertest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func ExampleNewServer() {
	emulator := must(containertest.NewServer())
	defer emulator.Close()

	service := must(gke.NewService(context.Background(), option.WithEndpoint(emulator.URL), option.WithHTTPClient(http.DefaultClient)))
	clusters := service.Projects.Locations.Clusters
	must(clusters.Create("projects/p/locations/us-central1", &gke.CreateClusterRequest{Cluster: &gke.Cluster{Name: "c"}}).Do())
	must(0, emulator.Set("c/default-pool", "config.kubeletConfig.podPidsLimit", "4096"))

	kubelet := must(clusters.Get("projects/p/locations/us-central1/clusters/c").Do()).NodeConfig.KubeletConfig
	fmt.Println(kubelet.PodPidsLimit, kubelet.MaxParallelImagePulls, len(emulator.TakeRequests()))
	// Output: 4096 2 2
}
