# A cluster as modules write it: variables, locals, dynamic blocks and nulls.
variable "pools" {
  type = map(object({
    spot          = optional(bool, false)
    cpu_cfs_quota = optional(bool)
  }))
  default = {
    batch = { spot = true, cpu_cfs_quota = false }
    web   = {}
  }
}

locals {
  limits = { cpu = 64, memory = 256 }
}

resource "google_container_cluster" "demo" {
  name               = "demo"
  location           = "us-central1"
  initial_node_count = 1

  cluster_autoscaling {
    enabled = true

    dynamic "resource_limits" {
      for_each = local.limits
      content {
        resource_type = resource_limits.key
        maximum       = resource_limits.value
      }
    }

    auto_provisioning_defaults {
      management {
        auto_upgrade = false
      }
    }
  }
}

resource "google_container_node_pool" "pool" {
  for_each = var.pools
  name     = each.key
  cluster  = google_container_cluster.demo.id

  autoscaling {
    total_max_node_count = 9
  }

  node_config {
    spot         = each.value.spot
    disk_size_gb = 50
    labels       = { "example.com/class" = each.key }

    taint {
      key    = "example.com/class"
      value  = each.key
      effect = "NO_SCHEDULE"
    }

    kubelet_config {
      cpu_cfs_quota = each.value.cpu_cfs_quota
    }
  }
}
