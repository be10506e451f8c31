# A small project: variables, a local module, and a resource that is not run.
resource "google_service_account" "nodes" {
  account_id = "nodes"
}

resource "google_container_cluster" "main" {
  name     = var.cluster_name
  location = "us-central1-a"

  node_pool {
    name = "system"
  }
}

module "pools" {
  source   = "./modules/pool"
  for_each = var.pools

  name      = each.key
  cluster   = google_container_cluster.main.id
  max_nodes = var.max_nodes
  cfs_quota = each.value.cfs_quota
  labels    = { account = google_service_account.nodes.account_id, identity = google_service_account.nodes.unique_id }
}
