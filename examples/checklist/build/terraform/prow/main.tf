variable "kubernetes_version" {
  type    = string
  default = "1.33"
}

resource "terraform_data" "cluster" {
  input = {
    name               = "prow"
    kubernetes_version = var.kubernetes_version
  }
}
