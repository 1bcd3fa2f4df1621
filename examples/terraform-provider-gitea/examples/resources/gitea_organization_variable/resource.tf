resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
}

resource "gitea_organization_variable" "example" {
  organization = gitea_organization.example.username
  name         = "examplevariable"
  value        = "example-value"
  description  = "example-description"
}
