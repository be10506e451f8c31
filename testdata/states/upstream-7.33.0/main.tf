resource "google_container_cluster" "k" {
  name               = "k"
  location           = "us-central1-a"
  initial_node_count = 1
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
      cpu_cfs_quota      = true
      eviction_soft {
        memory_available = "200Mi"
      }
      eviction_soft_grace_period {
        memory_available = "1m"
      }
    }
  }
}
