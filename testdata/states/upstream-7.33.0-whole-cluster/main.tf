resource "google_container_cluster" "k" {
  name                        = "k"
  location                    = "us-central1-a"
  description                 = "Payments"
  initial_node_count          = 1
  remove_default_node_pool    = true
  min_master_version          = "1.33"
  network                     = "shared"
  subnetwork                  = "nodes"
  node_locations              = ["us-central1-b"]
  datapath_provider           = "ADVANCED_DATAPATH"
  enable_intranode_visibility = true
  enable_l4_ilb_subsetting    = true
  enable_fqdn_network_policy  = true
  enable_shielded_nodes       = false
  enable_legacy_abac          = true
  resource_labels             = { team = "a" }
  release_channel {
    channel = "STABLE"
  }
  ip_allocation_policy {
    cluster_ipv4_cidr_block = "/16"
  }
  private_cluster_config {
    enable_private_nodes   = true
    master_ipv4_cidr_block = "172.16.0.0/28"
    master_global_access_config {
      enabled = true
    }
  }
  master_authorized_networks_config {
    cidr_blocks {
      cidr_block   = "198.51.100.0/24"
      display_name = "office"
    }
  }
  control_plane_endpoints_config {
    dns_endpoint_config {
      allow_external_traffic = true
    }
  }
  dns_config {
    cluster_dns       = "CLOUD_DNS"
    cluster_dns_scope = "CLUSTER_SCOPE"
  }
  gateway_api_config {
    channel = "CHANNEL_STANDARD"
  }
  fleet {
    project = "p"
  }
  maintenance_policy {
    recurring_window {
      start_time = "2030-01-05T02:00:00Z"
      end_time   = "2030-01-05T10:00:00Z"
      recurrence = "FREQ=DAILY"
    }
    maintenance_exclusion {
      exclusion_name = "freeze"
      start_time     = "2030-12-20T00:00:00Z"
      end_time       = "2031-01-02T00:00:00Z"
      exclusion_options {
        scope = "NO_MINOR_UPGRADES"
      }
    }
  }
  addons_config {
    http_load_balancing {
      disabled = true
    }
    cloudrun_config {
      disabled = false
    }
    config_connector_config {
      enabled = false
    }
    gcs_fuse_csi_driver_config {
      enabled = true
    }
    dns_cache_config {
      enabled = true
    }
    ray_operator_config {
      enabled = true
      ray_cluster_logging_config {
        enabled = true
      }
    }
  }
  logging_config {
    enable_components = ["SYSTEM_COMPONENTS", "APISERVER"]
  }
  monitoring_config {
    enable_components = ["SYSTEM_COMPONENTS", "POD"]
    managed_prometheus {
      enabled = true
    }
    advanced_datapath_observability_config {
      enable_metrics = true
      enable_relay   = false
    }
  }
  notification_config {
    pubsub {
      enabled = true
      topic   = "projects/p/topics/t"
      filter {
        event_type = ["UPGRADE_EVENT"]
      }
    }
  }
  resource_usage_export_config {
    bigquery_destination {
      dataset_id = "usage"
    }
  }
  cost_management_config {
    enabled = true
  }
  vertical_pod_autoscaling {
    enabled = true
  }
  identity_service_config {
    enabled = true
  }
  pod_autoscaling {
    hpa_profile = "PERFORMANCE"
  }
  workload_identity_config {
    workload_pool = "p.svc.id.goog"
  }
  mesh_certificates {
    enable_certificates = true
  }
  authenticator_groups_config {
    security_group = "gke-security-groups@example.com"
  }
  binary_authorization {
    evaluation_mode = "PROJECT_SINGLETON_POLICY_ENFORCE"
  }
  database_encryption {
    state    = "ENCRYPTED"
    key_name = "projects/p/locations/us-central1/keyRings/r/cryptoKeys/k"
  }
  rbac_binding_config {
    enable_insecure_binding_system_unauthenticated = false
  }
  security_posture_config {
    mode               = "BASIC"
    vulnerability_mode = "VULNERABILITY_DISABLED"
  }
  anonymous_authentication_config {
    mode = "LIMITED"
  }
  secret_manager_config {
    enabled = true
    rotation_config {
      enabled           = true
      rotation_interval = "300s"
    }
  }
  enable_k8s_beta_apis {
    enabled_apis = ["networking.k8s.io/v1beta1/servicecidrs"]
  }
  master_auth {
    client_certificate_config {
      issue_client_certificate = false
    }
  }
  node_pool_defaults {
    node_config_defaults {
      logging_variant = "MAX_THROUGHPUT"
      gcfs_config {
        enabled = true
      }
    }
  }
  cluster_autoscaling {
    enabled = true
    resource_limits {
      resource_type = "cpu"
      maximum       = 8
    }
    resource_limits {
      resource_type = "memory"
      maximum       = 32
    }
  }
  node_pool_auto_config {
    network_tags {
      tags = ["auto"]
    }
  }
}
