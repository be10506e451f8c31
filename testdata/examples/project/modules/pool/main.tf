variable "name" {}
variable "cluster" {}
variable "max_nodes" {}
variable "cfs_quota" {}
variable "labels" {}

resource "google_container_node_pool" "this" {
  name    = var.name
  cluster = var.cluster

  autoscaling {
    max_node_count = var.max_nodes
  }

  node_config {
    labels = var.labels

    kubelet_config {
      cpu_cfs_quota = var.cfs_quota
    }
  }
}
