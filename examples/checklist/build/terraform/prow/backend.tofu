variable "state_dir" {
  type = string
}

terraform {
  backend "local" {
    path = "${var.state_dir}/prow.tfstate"
  }
}
