package containertest_test

import (
	"context"
	"fmt"
	"net/http"

	gke "google.golang.org/api/container/v1"
	"google.golang.org/api/option"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/rig"
)

func ExampleNewServer() {
	emulator, err := containertest.NewServer()
	if err != nil {
		panic(err)
	}
	defer emulator.Close()

	service := rig.Must(gke.NewService(context.Background(), option.WithEndpoint(emulator.URL), option.WithHTTPClient(http.DefaultClient)))
	clusters := service.Projects.Locations.Clusters
	rig.Must(clusters.Create("projects/p/locations/us-central1", &gke.CreateClusterRequest{Cluster: &gke.Cluster{Name: "c"}}).Do())
	rig.Must(0, emulator.Set("c/default-pool", "config.kubeletConfig.podPidsLimit", "4096"))

	kubelet := rig.Must(clusters.Get("projects/p/locations/us-central1/clusters/c").Do()).NodeConfig.KubeletConfig
	fmt.Println(kubelet.PodPidsLimit, kubelet.MaxParallelImagePulls, len(emulator.TakeRequests()))
	// Output: 4096 2 2
}
