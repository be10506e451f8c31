resource "google_container_cluster" "k" {
  name     = "k"
  location = "us-central1-a"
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
      machine_type = "n1-standard-4"
      oauth_scopes = ["storage-ro"]
      guest_accelerator {
        type  = "nvidia-tesla-t4"
        count = 1
      }
      taint {
        key    = "nvidia.com/gpu"
        value  = "present"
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
    max_node_count = 3
  }
  upgrade_settings {
    max_surge       = 0
    max_unavailable = 1
  }
  network_config {
    create_pod_range    = true
    pod_ipv4_cidr_block = "/20"
  }
  node_config {
    disk_size_gb    = 50
    labels          = { tier = "gold" }
    metadata        = { owner = "web" }
    resource_labels = { team = "web" }
    taint {
      key    = "team"
      value  = "a"
      effect = "NO_SCHEDULE"
    }
    linux_node_config {
      hugepages_config {
        hugepage_size_2m = 512
      }
    }
    kubelet_config {
      cpu_cfs_quota = false
    }
  }
}
resource "google_container_cluster" "plain" {
  name               = "plain"
  location           = "us-central1-a"
  initial_node_count = 1
}
resource "google_container_cluster" "emptied" {
  name                     = "emptied"
  location                 = "us-central1-a"
  initial_node_count       = 1
  remove_default_node_pool = true
  node_config {
    taint {
      key    = "boot"
      value  = "yes"
      effect = "NO_SCHEDULE"
    }
  }
}
