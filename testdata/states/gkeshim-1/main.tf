resource "google_container_cluster" "k" {
  name     = "k"
  location = "us-central1-a"
  cluster_autoscaling {
    enabled = true
    resource_limits {
      resource_type = "cpu"
      maximum       = 32
    }
    resource_limits {
      resource_type = "memory"
      maximum       = 128
    }
    auto_provisioning_defaults {
      service_account = "nap@p.iam.gserviceaccount.com"
    }
  }
  node_pool {
    name       = "inline"
    node_count = 2
    node_config {
      machine_type = "t2a-standard-1"
      taint {
        key    = "x"
        value  = "1"
        effect = "NO_SCHEDULE"
      }
      kubelet_config {
        cpu_cfs_quota = false
      }
    }
  }
}
resource "google_container_node_pool" "p" {
  name     = "p"
  cluster  = google_container_cluster.k.name
  location = "us-central1-a"
  autoscaling {
    min_node_count = 0
    max_node_count = 3
  }
  node_config {
    labels = { tier = "gold" }
    taint {
      key    = "team"
      value  = "a"
      effect = "NO_SCHEDULE"
    }
    kubelet_config {
      cpu_manager_policy = "static"
      cpu_cfs_quota      = false
      topology_manager {
        scope = "pod"
      }
    }
  }
}
