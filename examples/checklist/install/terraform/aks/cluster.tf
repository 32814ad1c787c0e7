variable "resource_group" {}

locals {
  kubernetes_version = "1.33"
}

resource "azurerm_kubernetes_cluster" "rooms" {
  name                = "arcade"
  dns_prefix          = "arcade"
  location            = var.resource_group.location
  resource_group_name = var.resource_group.name
  kubernetes_version  = local.kubernetes_version

  default_node_pool {
    name       = "rooms"
    node_count = 3
    vm_size    = "Standard_F4s_v2"
  }

  identity {
    type = "SystemAssigned"
  }
}
