cluster_name = "demo"
max_nodes    = 10

pools = {
  batch = { cfs_quota = false }
  web   = {}
}
