variable "kubernetes_version" {
  type    = string
  default = "1.33"
}

resource "google_container_cluster" "curfew" {
  name               = "curfew"
  location           = "europe-west1"
  min_master_version = var.kubernetes_version
  initial_node_count = 1
}
