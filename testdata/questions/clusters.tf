# Does an update keep an auto-provisioning default that it leaves out?
resource "google_container_cluster" "merged_defaults" {
  name                = "merged-defaults"
  location            = var.zone
  deletion_protection = false
  initial_node_count  = 1
  cluster_autoscaling {
    enabled = true
    resource_limits {
      resource_type = "cpu"
      maximum       = 4
    }
    resource_limits {
      resource_type = "memory"
      maximum       = 16
    }
    auto_provisioning_defaults {
      dynamic "shielded_instance_config" {
        for_each = !local.later ? [1] : []
        content {
          enable_secure_boot = true
        }
      }
    }
  }
}

# Does an empty workload policy turn a flag off?
resource "google_container_cluster" "merged_settings" {
  name                = "merged-settings"
  location            = local.region
  deletion_protection = false
  enable_autopilot    = true
  allow_net_admin     = !local.later
}

# May an update repeat the add-ons that Autopilot manages?
resource "google_container_cluster" "strict_autopilot" {
  name                = "strict-autopilot"
  location            = local.region
  deletion_protection = false
  enable_autopilot    = true
  addons_config {
    gke_backup_agent_config {
      enabled = local.later
    }
  }
}

# Can an Autopilot cluster be in a zone?
resource "google_container_cluster" "regional_autopilot" {
  name                = "regional-autopilot"
  location            = var.zone
  deletion_protection = false
  enable_autopilot    = true
}

# Does a cluster without initial_node_count get a default pool?
resource "google_container_cluster" "poolless_clusters" {
  name                = "poolless-clusters"
  location            = var.zone
  deletion_protection = false
}

# Can the add-on go off before the nodes are re-created? This takes a third step.
resource "google_container_cluster" "lingering_policy" {
  name                = "lingering-policy"
  location            = var.zone
  deletion_protection = false
  initial_node_count  = 1
  network_policy {
    enabled = !local.later
  }
  addons_config {
    network_policy_config {
      disabled = var.step > 2
    }
  }
}

# Which state is reported?
resource "google_container_cluster" "plain_encryption" {
  name                = "plain-encryption"
  location            = var.zone
  deletion_protection = false
  initial_node_count  = 1
  database_encryption {
    state    = "ALL_OBJECTS_ENCRYPTION_ENABLED"
    key_name = var.key
  }
}

# Can logging be off while metrics are on?
resource "google_container_cluster" "metrics_need_logs" {
  name                = "metrics-need-logs"
  location            = var.zone
  deletion_protection = false
  initial_node_count  = 1
  logging_config {
    enable_components = []
  }
  monitoring_config {
    enable_components = ["SYSTEM_COMPONENTS"]
  }
}
