resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
}

resource "gitea_organization_secret" "example" {
  organization = gitea_organization.example.username
  name         = "EXAMPLE_SECRET"
  data         = "example-data"
  description  = "example-description"
}
