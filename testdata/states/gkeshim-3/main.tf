resource "google_container_cluster" "k" {
  name                  = "k"
  location              = "us-central1-a"
  deletion_protection   = false
  min_master_version    = "latest"
  enable_shielded_nodes = false
  resource_labels       = { team = "web" }
  master_authorized_networks_config {
    cidr_blocks {
      cidr_block = "192.0.2.0/24"
    }
  }
  addons_config {
    http_load_balancing {
      disabled = true
    }
  }
  cluster_autoscaling {
    autoscaling_profile = "OPTIMIZE_UTILIZATION"
  }
  node_pool {
    name       = "inline"
    node_count = 2
    management {
      auto_upgrade = false
    }
    node_config {
      kubelet_config {
        cpu_cfs_quota = false
      }
    }
  }
  node_pool { name = "declared" }
}
resource "google_container_node_pool" "p" {
  name     = "p"
  cluster  = google_container_cluster.k.name
  location = "us-central1-a"
  version  = "latest"
  node_config {
    metadata = { owner = "web" }
    taint {
      key    = "team"
      value  = "a"
      effect = "NO_SCHEDULE"
    }
    kubelet_config {
      cpu_cfs_quota           = false
      single_process_oom_kill = false
    }
  }
}
resource "google_container_cluster" "plain" {
  name               = "plain"
  location           = "us-central1-a"
  initial_node_count = 1
}
