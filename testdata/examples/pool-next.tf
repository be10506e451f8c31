# The next version of pool.tf. A written false must reach GKE.
resource "google_container_node_pool" "workers" {
  name     = "workers"
  cluster  = "demo"
  location = "us-central1-a"

  autoscaling {
    min_node_count  = 0
    max_node_count  = 10
    location_policy = null
  }

  node_config {
    kubelet_config {
      cpu_manager_policy = "static"
      cpu_cfs_quota      = false
    }
  }
}
