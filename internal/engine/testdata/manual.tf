variable "region" { default = "east" }

resource "terraform_data" "network" {
  triggers_replace = var.region
}

resource "terraform_data" "server" {
  count            = 3
  triggers_replace = { network = terraform_data.network.id, size = "small" }
}

output "first" { value = "https://${terraform_data.server[0].id}" }
