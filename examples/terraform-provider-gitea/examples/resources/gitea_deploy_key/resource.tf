resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
}

resource "gitea_repository" "example" {
  owner = gitea_organization.example.username
  name  = "example-repository"
}

resource "gitea_deploy_key" "example" {
  owner      = gitea_repository.example.owner
  repository = gitea_repository.example.name
  key        = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAID64VZVXB1INs1FDeb3tpnz64iiVqYE6NSUHEI+fn3+G"
  title      = "example-key"
}
