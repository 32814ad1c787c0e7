variable "kubernetes_version" {
  type    = string
  default = "1.33"
}

resource "terraform_data" "cluster" {
  input = {
    name               = "e2e"
    kubernetes_version = var.kubernetes_version
  }
}
