resource "google_container_node_pool" "p" {
  name     = "p"
  cluster  = "k"
  location = "us-central1-a"
  node_config {
    tags = ["web"]
  }
  network_config {
    enable_private_nodes = false
  }
}
