# Each other resource here asks GKE the question of the dialect that it is named after.
# CONTRIBUTING.md says how to run one.

terraform {
  required_providers {
    google = { source = "hashicorp/google", version = "7.33.0" }
  }
}

variable "step" {
  type    = number
  default = 1
}

variable "zone" {
  default = "us-central1-a"
}

variable "tag" {
  description = "For tag_ids: a tag key that exists, as PROJECT/NAME, and one of its values."
  default     = { "my-project/question" = "yes" }
}

variable "key" {
  description = "For plain_encryption: a Cloud KMS key that GKE's service agent may use."
  default     = "projects/my-project/locations/us-central1/keyRings/question/cryptoKeys/question"
}

locals {
  later  = var.step > 1
  region = replace(var.zone, "/-[a-z]$/", "")
}

resource "google_container_cluster" "shared" {
  name                = "questions"
  location            = var.zone
  initial_node_count  = 1
  deletion_protection = false
}
