variable "state_dir" {
  type = string
}

terraform {
  backend "local" {
    path = "${var.state_dir}/e2e.tfstate"
  }
}
