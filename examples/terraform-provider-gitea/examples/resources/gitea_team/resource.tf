resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
}

resource "gitea_team" "example" {
  organization = gitea_organization.example.username
  name         = "example-team"
  permission   = "read"
  units        = ["repo.code"]
  description  = "example-description"
}
