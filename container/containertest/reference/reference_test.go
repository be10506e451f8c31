package reference_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/container/containertest/reference"
)

const config = `
provider "google" {
  project                   = "p"
  zone                      = "us-central1-a"
  access_token              = "none"
  container_custom_endpoint = "%[1]s/v1/"
  compute_custom_endpoint   = "%[1]s/compute/v1/"
}

resource "google_container_cluster" "k" {
  name = "k"
  node_pool {
    name       = "inline"
    node_count = 1
    node_config {
      tags = ["web"]
    }
  }
  deletion_protection = false
}

resource "google_container_cluster" "bare" {
  name                = "bare"
  initial_node_count  = 1
  deletion_protection = false
}

resource "google_container_node_pool" "p" {
  name       = "p"
  cluster    = google_container_cluster.bare.name
  node_count = 2
  node_config {
    labels = { team = "a" }
    tags   = ["ssh"]
    fast_socket {
      enabled = false
    }
    taint_config {
      architecture_taint_behavior = "ARCHITECTURE_TAINT_BEHAVIOR_UNSPECIFIED"
    }
    kubelet_config {
      cpu_cfs_quota = false
    }
  }
}

data "google_container_cluster" "bare" {
  name = google_container_node_pool.p.cluster
}`

// This is the example to copy. As any resource.Test, it runs only with TF_ACC=1.
func TestAccImportEqualsCreate(t *testing.T) {
	gke, err := containertest.NewServer()
	if err != nil {
		t.Fatal(err)
	}
	defer gke.Close()
	resource.Test(t, resource.TestCase{
		ProtoV5ProviderFactories: map[string]func() (tfprotov5.ProviderServer, error){"google": reference.New},
		Steps: []resource.TestStep{
			{
				Config: fmt.Sprintf(config, gke.URL),
				Check:  resource.TestCheckResourceAttr("data.google_container_cluster.bare", "node_pool.1.node_count", "2"),
			},
			{ResourceName: "google_container_node_pool.p", ImportState: true, ImportStateVerify: true},
			{
				ResourceName: "google_container_cluster.k", ImportState: true, ImportStateVerify: true,
				ImportStateVerifyIgnore: []string{"deletion_protection"}, // GKE does not hold it
			},
		},
	})
}
