resource "google_container_cluster" "k" {
  name               = "k"
  location           = "us-central1-a"
  initial_node_count = 1
  node_config {
    disk_size_gb = 30
    oauth_scopes = ["cloud-platform"]
    tags         = ["first"]
  }
}
resource "google_container_node_pool" "q" {
  name     = "q"
  cluster  = google_container_cluster.k.name
  location = "us-central1-a"
  upgrade_settings {
    strategy = "BLUE_GREEN"
    blue_green_settings {
      node_pool_soak_duration = "60s"
      standard_rollout_policy {
        batch_percentage = 0.5
      }
    }
  }
  node_config {
    machine_type = "n2d-standard-4"
    tags         = ["second"]
    oauth_scopes = ["storage-ro", "logging-write", "monitoring"]
    node_group   = "hosts"
    boot_disk {
      size_gb = 80
    }
    confidential_nodes {
      enabled = true
    }
    sandbox_config {
      type = "GVISOR"
    }
    sole_tenant_config {
      node_affinity {
        key      = "compute.googleapis.com/node-group-name"
        operator = "IN"
        values   = ["hosts"]
      }
    }
  }
}
resource "google_container_node_pool" "p" {
  name               = "p"
  cluster            = google_container_cluster.k.name
  location           = "us-central1-a"
  initial_node_count = 2
  max_pods_per_node  = 64
  node_locations     = ["us-central1-b", "us-central1-a"]
  version            = "1.34.5-gke.100"
  management {
    auto_upgrade = false
  }
  upgrade_settings {
    max_surge       = 0
    max_unavailable = 1
  }
  node_drain_config {
    respect_pdb_during_node_pool_deletion = true
  }
  placement_policy {
    type = "COMPACT"
  }
  network_config {
    create_pod_range     = true
    pod_range            = "extra"
    pod_ipv4_cidr_block  = "/20"
    enable_private_nodes = true
    network_performance_config {
      total_egress_bandwidth_tier = "TIER_1"
    }
    pod_cidr_overprovision_config {
      disabled = true
    }
    additional_node_network_configs {
      network    = "second"
      subnetwork = "second"
    }
    additional_pod_network_configs {
      subnetwork          = "second"
      secondary_pod_range = "pods"
      max_pods_per_node   = 8
    }
  }
  node_config {
    machine_type              = "g2-standard-32"
    image_type                = "cos_containerd"
    disk_size_gb              = 50
    disk_type                 = "pd-ssd"
    boot_disk_kms_key         = "projects/p/locations/l/keyRings/r/cryptoKeys/k"
    min_cpu_platform          = "Intel Cascade Lake"
    spot                      = true
    max_run_duration          = "3600s"
    local_ssd_count           = 0
    local_ssd_encryption_mode = "EPHEMERAL_KEY_ENCRYPTION"
    logging_variant           = "MAX_THROUGHPUT"
    service_account           = "nodes@p.iam.gserviceaccount.com"
    oauth_scopes              = ["cloud-platform"]
    tags                      = ["web", "ssh"]
    resource_labels           = { team = "a" }
    resource_manager_tags     = { "tagKeys/1" = "tagValues/2" }
    metadata                  = { disable-legacy-endpoints = "true", team = "a" }
    advanced_machine_features {
      threads_per_core             = 0
      enable_nested_virtualization = true
    }
    containerd_config {
      private_registry_access_config {
        enabled = true
        certificate_authority_domain_config {
          fqdns = ["registry.example"]
          gcp_secret_manager_certificate_config {
            secret_uri = "projects/p/secrets/ca/versions/1"
          }
        }
      }
      registry_hosts {
        server = "registry.example"
        hosts {
          host         = "mirror.example"
          capabilities = ["HOST_CAPABILITY_PULL"]
          header {
            key   = "x-team"
            value = ["a"]
          }
        }
      }
    }
    ephemeral_storage_local_ssd_config {
      local_ssd_count = 1
    }
    fast_socket {
      enabled = false
    }
    gcfs_config {
      enabled = true
    }
    guest_accelerator {
      type  = "nvidia-l4"
      count = 1
      gpu_sharing_config {
        gpu_sharing_strategy       = "TIME_SHARING"
        max_shared_clients_per_gpu = 2
      }
    }
    gvnic {
      enabled = true
    }
    linux_node_config {
      sysctls                     = { "net.core.somaxconn" = "4096" }
      cgroup_mode                 = "CGROUP_MODE_V2"
      transparent_hugepage_defrag = "TRANSPARENT_HUGEPAGE_DEFRAG_NEVER"
      hugepages_config {
        hugepage_size_2m = 0
        hugepage_size_1g = 2
      }
      swap_config {
        enabled = true
        boot_disk_profile {
          swap_size_percent = 10
        }
      }
    }
    reservation_affinity {
      consume_reservation_type = "SPECIFIC_RESERVATION"
      key                      = "compute.googleapis.com/reservation-name"
      values                   = ["mine"]
    }
    secondary_boot_disks {
      disk_image = "global/images/a"
      mode       = "CONTAINER_IMAGE_CACHE"
    }
    shielded_instance_config {
      enable_secure_boot = true
    }
    workload_metadata_config {
      mode = "GCE_METADATA"
    }
  }
}
