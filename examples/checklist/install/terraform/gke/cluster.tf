variable "cluster" {
  type    = map(string)
  default = {}
}

resource "google_container_cluster" "rooms" {
  name               = lookup(var.cluster, "name", "arcade")
  min_master_version = lookup(var.cluster, "kubernetesVersion", "1.33")
  initial_node_count = 3
}
