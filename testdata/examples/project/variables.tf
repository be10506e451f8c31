variable "cluster_name" {
  type = string
}

variable "max_nodes" {
  type    = number
  default = 3
}

variable "pools" {
  type = map(object({ cfs_quota = optional(bool) }))
}
