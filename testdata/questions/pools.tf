# Do taints keep their order?
resource "google_container_node_pool" "sorted_lists" {
  name    = "sorted-lists"
  cluster = google_container_cluster.shared.id
  node_config {
    taint {
      key    = "z"
      value  = "1"
      effect = "NO_SCHEDULE"
    }
    taint {
      key    = "a"
      value  = "1"
      effect = "NO_SCHEDULE"
    }
  }
}

# Which scopes does GKE add?
resource "google_container_node_pool" "extra_scopes" {
  name    = "extra-scopes"
  cluster = google_container_cluster.shared.id
  node_config {
    oauth_scopes = ["https://www.googleapis.com/auth/devstorage.read_only"]
  }
}

# May an update repeat one of GKE's own taints?
resource "google_container_node_pool" "resent_taints" {
  name    = "resent-taints"
  cluster = google_container_cluster.shared.id
  node_config {
    machine_type = "t2a-standard-1"
    dynamic "taint" {
      for_each = local.later ? [1] : []
      content {
        key    = "kubernetes.io/arch"
        value  = "arm64"
        effect = "NO_SCHEDULE"
      }
    }
  }
}

# Does an update keep what it leaves out of containerdConfig?
resource "google_container_node_pool" "merged_blocks" {
  name    = "merged-blocks"
  cluster = google_container_cluster.shared.id
  node_config {
    containerd_config {
      private_registry_access_config {
        enabled = false
      }
      dynamic "writable_cgroups" {
        for_each = !local.later ? [1] : []
        content {
          enabled = true
        }
      }
    }
  }
}

# May an update repeat network fields that cannot change?
resource "google_container_node_pool" "strict_network" {
  name    = "strict-network"
  cluster = google_container_cluster.shared.id
  network_config {
    enable_private_nodes = local.later
  }
}

# May an update repeat GKE's own resource labels, as this provider does?
resource "google_container_node_pool" "refused_gke_labels" {
  name    = "refused-gke-labels"
  cluster = google_container_cluster.shared.id
  node_config {
    resource_labels = { step = var.step }
  }
}

# Does GKE's own label survive an update that leaves it out?
resource "google_container_node_pool" "lost_gke_labels" {
  name    = "lost-gke-labels"
  cluster = google_container_cluster.shared.id
  node_config {
    machine_type = "e2-standard-2"
    labels       = { step = var.step }
    sandbox_config {
      type = "GVISOR"
    }
  }
}

# Do tags come back by name or by ID?
resource "google_container_node_pool" "tag_ids" {
  name    = "tag-ids"
  cluster = google_container_cluster.shared.id
  node_config {
    resource_manager_tags = var.tag
  }
}

# What does GKE fill in for a machine with GPUs? The pool has no nodes.
resource "google_container_node_pool" "machine_extras" {
  name    = "machine-extras"
  cluster = google_container_cluster.shared.id
  node_config {
    machine_type = "a2-highgpu-1g"
  }
}

# Is an affinity for any reservation reported?
resource "google_container_node_pool" "sparse_replies" {
  name    = "sparse-replies"
  cluster = google_container_cluster.shared.id
  node_config {
    reservation_affinity {
      consume_reservation_type = "ANY_RESERVATION"
    }
  }
}

# Is SURGE taken with neither count?
resource "google_container_node_pool" "strict_surge" {
  name    = "strict-surge"
  cluster = google_container_cluster.shared.id
  upgrade_settings {
    strategy        = "SURGE"
    max_surge       = 0
    max_unavailable = 0
  }
}
