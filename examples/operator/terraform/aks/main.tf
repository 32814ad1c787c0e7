resource "azurerm_kubernetes_cluster" "curfew" {
  name                = "curfew"
  location            = "westeurope"
  resource_group_name = "curfew"
  dns_prefix          = "curfew"
  kubernetes_version  = "1.33"

  default_node_pool {
    name       = "default"
    node_count = 1
    vm_size    = "Standard_D2s_v5"
  }

  identity {
    type = "SystemAssigned"
  }
}
