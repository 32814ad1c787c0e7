variable "role_arn" {}
variable "subnet_ids" {}

resource "aws_eks_cluster" "rooms" {
  name     = "arcade"
  version  = "1.33"
  role_arn = var.role_arn

  vpc_config {
    subnet_ids = var.subnet_ids
  }
}
